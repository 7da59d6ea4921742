"""A function that an author defines in a `let` block. It may call itself, and remembers its results."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sitegen.problems import Mistake
from sitegen.values.budget import spend
from sitegen.values.calls import Callee
from sitegen.values.many import Many, NotSingle, Operation
from sitegen.values.random.lifting import at_each_outcome
from sitegen.values.random.nodes import Random, newest_serial

DEEPEST_RECURSION = 10_000
_DEEPEST_STACK = 12  # calls under way in Python, whose own stack is far shorter than an author's recursion


class _Call:
    def __init__(self, arguments: dict[str, Any]) -> None:
        self.arguments = arguments
        self.key = tuple(map(_key_of, arguments.values()))


class _TooDeep(Exception):
    """Unwinds Python's stack. The calls on it are then made again, from the innermost outward."""

    def __init__(self) -> None:
        self.calls: list[_Call] = []


class Defined(Callee):
    def __init__(
        self,
        name: str,
        parameters: Sequence[str],
        defaults: Mapping[str, object],
        body: Callable[[dict[str, Any]], Any],
        holds_random: bool,
    ) -> None:
        self.holds_random = holds_random  # whether the body uses a random quantity from around it
        self._name = name
        self._parameters = parameters
        self._defaults = defaults
        self._body = body
        self._results: dict[object, object] = {}
        self._new_quantities: dict[object, object] = {}  # each serves one call, since the next must draw anew
        self._depth = 0

    @property
    def usage(self) -> str:
        return f"{self._name}({', '.join(self._parameters)})"

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        given = dict(zip(self._parameters, arguments, strict=False))
        named = {**self._defaults, **given, **keywords}
        if len(arguments) > len(given) or given.keys() & keywords.keys() or named.keys() != set(self._parameters):
            raise Mistake(f"the call should look like `{self.usage}`")
        call = _Call({name: named[name] for name in self._parameters})
        if self._depth:
            return self._result(call)
        try:
            return self._from_the_top(call)
        except NotSingle as refusal:
            return self._one_at_a_time(call.arguments, refusal)

    def _from_the_top(self, call: _Call) -> Any:
        waiting = [call]
        while True:
            try:
                result = self._result(waiting[-1])
            except _TooDeep as deep:
                waiting[-1:] = reversed(deep.calls)
                if len(waiting) > DEEPEST_RECURSION:
                    raise Mistake(
                        f"`{self._name}` calls itself more than {DEEPEST_RECURSION:,} deep; "
                        "it needs a case in which it surely stops; for one that stops by chance, write a `chain`"
                    ) from None
                continue
            done = waiting.pop()
            if not waiting:
                return result
            if done.key not in self._results:
                self._new_quantities[done.key] = result

    def _result(self, call: _Call) -> Any:
        if call.key in self._results:
            return self._results[call.key]
        if call.key in self._new_quantities:
            return self._new_quantities.pop(call.key)
        spend(1)
        before = newest_serial()
        self._depth += 1
        try:
            if self._depth > _DEEPEST_STACK:
                raise _TooDeep()
            result = self._body(call.arguments)
        except _TooDeep as deep:
            deep.calls.append(call)
            raise
        finally:
            self._depth -= 1
        if newest_serial() == before:
            self._results[call.key] = result
        return result

    def _one_at_a_time(self, arguments: dict[str, Any], refusal: NotSingle) -> Any:
        if self.holds_random:
            raise refusal
        arrays = {
            name: value
            for name, value in arguments.items()
            if isinstance(value, Many) and not isinstance(value, Random)
        }
        if not arrays:
            return at_each_outcome(lambda plain: self(**arguments | plain), arguments, refusal)

        def for_one(*values: object) -> Any:
            return self(**arguments | dict(zip(arrays, values, strict=True)))

        return Operation("", for_one, gives="anything")(*arrays.values())


def _key_of(value: object) -> object:
    if isinstance(value, list | tuple):
        return tuple(map(_key_of, value))
    return type(value), value
