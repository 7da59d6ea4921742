"""What compiled expressions do as they run: loop, remember, explain a false claim, and try again one at a time."""

import operator
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import repeat
from typing import Any, NamedTuple, TypeAlias

from sitegen.problems import Mistake
from sitegen.stats.numbers import Approx
from sitegen.values import budget
from sitegen.values.budget import spend
from sitegen.values.demands import LISTS, as_truth, needed
from sitegen.values.formats import Format, reads
from sitegen.values.many import Many, NotSingle
from sitegen.values.operators import both
from sitegen.values.random.lifting import at_each_outcome, items_to_loop_over
from sitegen.values.random.nodes import newest_serial

Names: TypeAlias = dict[str, Any]
Run: TypeAlias = Callable[[Names], Any]

CALLED = "()"  # ends the key under which a name is looked up as a function
# No author's name has a space, so these can keep notes among the names.
RECURSING_ON_MANY = " recursing on many"  # the key of the function that does
_COMPARED = " compared"


class Loop(NamedTuple):
    """One `for … in … if …` of a comprehension."""

    variables: list[str]
    unpacks: bool
    source: Run
    tests: list[Run]


def comprehension(loops: Sequence[Loop], element: Run, names: Names) -> Any:
    """A list, or one for each case where its tests differ from case to case."""
    tests: list[object] = []
    items = list(_looped(loops, element, names, tests))
    doubt = next((test for test in tests if isinstance(test, Many)), None)
    return doubt.filtered(items, tests) if doubt else items


def _looped(
    loops: Sequence[Loop], element: Run, names: Names, tests: list[object], so_far: Any = True
) -> Iterator[Any]:
    """`tests` receives the verdict on each item."""
    loop, *inner = loops
    source = loop.source(names)
    items = items_to_loop_over(source)
    presence = source.presence() if isinstance(source, Many) else repeat(True)
    spend(len(items))
    for item, is_there in zip(items, presence, strict=False):
        spend(0)
        values = items_to_loop_over(item) if loop.unpacks else (item,)
        if len(values) != len(loop.variables):
            raise Mistake(f"an item has {len(values)} values, for {len(loop.variables)} names")
        names.update(zip(loop.variables, values, strict=True))
        holds = so_far if is_there is True else _narrowed(so_far, is_there)
        for test in loop.tests:
            if holds is not False:
                holds = _narrowed(holds, test(names))
        if holds is False:
            continue
        if inner:
            yield from _looped(inner, element, names, tests, holds)
        else:
            tests.append(holds)
            yield element(names)


def _narrowed(so_far: object, test: object) -> object:
    verdict = test if isinstance(test, Many) and test.may_filter() else as_truth(test)
    return verdict if so_far is True else both(so_far, lambda: verdict)


def remembering(run: Run, used: Sequence[str]) -> Run:
    """In `x / sum(xs)` the sum is the same for every x, and is worked out once. A new random quantity never is."""
    keys = {*used, *[name.removesuffix(CALLED) for name in used]}

    def remembered(names: Names) -> Any:
        last_results = budget.current.get().last_results
        values = list(map(names.get, keys))
        if run in last_results and all(map(operator.is_, values, last_results[run][0])):
            return last_results[run][1]
        before = newest_serial()
        result = run(names)
        if newest_serial() == before:
            last_results[run] = values, result
        return result

    return remembered


def outcome_by_outcome_if_need_be(run: Run, used: Sequence[str]) -> Run:
    """For what only plain values can do, such as `range(N)` or a filter, when some of them are random."""

    def attempt(names: Names) -> Any:
        try:
            return run(names)
        except NotSingle as refusal:
            values = {name: names[name] for name in used if name in names}
            return at_each_outcome(lambda single: run(names | single), values, refusal)

    return attempt


def callee(name: str) -> Run:
    """Calling a name that is no function finds the function of that name."""

    def find(names: Names) -> Any:
        if name in names and (callable(names[name]) or name + CALLED not in names):
            return names[name]
        return names[name + CALLED]

    return find


def deciding(test: Run, used_by_branches: Sequence[str]) -> Run:
    """Recursion on many values at once would never end, since some always take the other branch."""

    def decide(names: Names) -> Any:
        verdict = test(names)
        if isinstance(verdict, Many) and names.get(RECURSING_ON_MANY) in used_by_branches:
            raise verdict.is_not("a test")
        return verdict

    return decide


def comparison(operands: list[Run], tests: list[Callable[[Any, Any], Any]], noted: dict[str, Run]) -> Run:
    """`a < b <= c`. `noted` are the operands that a false claim shows."""

    def onward(left: object, step: int, names: Names) -> Any:
        right = operands[step + 1](names)
        holds = tests[step](left, right)
        return both(holds, lambda: onward(right, step + 1, names)) if step + 1 < len(tests) else holds

    def compare(names: Names) -> Any:
        if _COMPARED in names:
            names[_COMPARED].update((written, (run, dict(names))) for written, run in noted.items())
        return onward(operands[0](names), 0, names)

    return compare


def claim(words: Run, test: Run, written: str) -> Run:
    def assured(names: Names) -> str:
        text = words(names)
        if not isinstance(text, str):
            raise needed("the claim's words, in quotes,", text)
        if as_truth(test(names)):
            return text
        compared: dict[str, tuple[Run, Names]] = {}
        budget.current.get().last_results.clear()
        test(names | {_COMPARED: compared})
        facts = "".join(f"; {operand} is {_in_detail(run(at))}" for operand, (run, at) in list(compared.items()))
        raise Mistake(f'the claim "{text}" is false: `{written}` does not hold{facts}')

    return assured


def _in_detail(value: object) -> str:
    if isinstance(value, Approx):
        return reads(value, Format("sig", min(6, value.digits))) if value.digits else repr(value)
    if isinstance(value, Fraction):
        return reads(value, Format("sig", 6))
    if isinstance(value, Many):
        return value.noun
    return "a list" if isinstance(value, LISTS) else reads(value)[:80]
