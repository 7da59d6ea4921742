"""The graph of a model whose unknowns are left open: its linear arguments, and its distribution over float arrays."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from sitegen.stats.distribution import Distribution
from sitegen.stats.distribution.finite import Finite
from sitegen.stats.distribution.floats import floats
from sitegen.stats.inference.model import Combination, NotOnArrays
from sitegen.stats.inputs import number
from sitegen.stats.numbers import Number
from sitegen.stats.numerical.floats import Floats
from sitegen.values import lists, operators
from sitegen.values.arrays.exactly import ORDER_TESTS
from sitegen.values.calls import Callee, bound
from sitegen.values.columns import Column
from sitegen.values.demands import as_list, as_number
from sitegen.values.many import Failed, Operation, attempted
from sitegen.values.random.families import FamilyFunction
from sitegen.values.random.nodes import Derived, Draw, FamilyDraw, Random, Supplied, under
from sitegen.values.random.parts import telling_parts
from sitegen.values.random.quantity import Quantity

_MOST_ONE_BY_ONE = 20_000
_SAME = 1e-12  # relative: values that differ by less came from equal fractions


def _is_same(a: Floats, b: Floats) -> Any:
    return abs(a - b) <= _SAME * abs(b)


_IN_NUMPY: dict[str, Callable[..., Any]] = {
    **{name: getattr(np, name) for name in ("add", "subtract", "multiply", "divide", "power", "negative", "abs")},
    "exp": lambda x: np.exp(np.minimum(x, 700)),  # so that exp(x) / (1 + exp(x)) stays 1
    "lesser": np.minimum,
    "larger": np.maximum,
    "truth": lambda x: x != 0,
    "opposite": lambda x: x == 0,
    "either": lambda test, first, second: np.where(test != 0, first, second),
}
# An allowance for rounding would move a boundary along a continuous unknown, and so change an integral.
_FOR_CONTINUOUS = _IN_NUMPY | ORDER_TESTS | {"floor": np.floor}
_FOR_DISCRETE = _IN_NUMPY | {
    "floor": lambda x: np.floor(x + _SAME * abs(x)),
    "equal": _is_same,
    "unequal": lambda a, b: ~_is_same(a, b),
    "less": lambda a, b: (a < b) & ~_is_same(a, b),
    "greater": lambda a, b: (a > b) & ~_is_same(a, b),
    "at_most": lambda a, b: (a < b) | _is_same(a, b),
    "at_least": lambda a, b: (a > b) | _is_same(a, b),
}


class Choice(Derived):
    """`mix` or `points`, with unknowns in its lists. The operands are the entries, and then their weights."""


class Choosing(Callee):
    """Stands in for `mix` or `points`, which would need the values of the unknowns at once."""

    def __init__(self, function: FamilyFunction) -> None:
        self._function = function

    @property
    def usage(self) -> str:
        return self._function.usage

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        given = bound(self._function.family.make, arguments, keywords)
        entries = list(as_list(next(iter(given.values()))))
        weights = list(as_list(given.get("weights", [1] * len(entries))))
        if not any(isinstance(node, Supplied) for node in under([*entries, *weights])):
            return self._function(*arguments, **keywords)
        if len(weights) != len(entries):
            from sitegen.stats.distribution.point import Point

            return self._function.family.make([Point(0)] * len(entries), [1] * len(weights))
        return Choice(Operation("", self._function), [*entries, *weights])


class OnArrays:
    def __init__(self, top: Any, code: Callable[[Any], float], continuous: Iterable[Random]) -> None:
        self.top = top
        self._code = code
        self._constants: dict[int, Any] = {}
        self._nodes = under([top])
        self._random: set[Random] = set()
        for node in self._nodes:
            if not isinstance(node, Supplied) and (type(node) is not Derived or self._random & set(node.inputs)):
                self._random.add(node)
        self._continuous = set(continuous)  # and all that depends on those unknowns
        for node in self._nodes:
            if self._continuous.intersection(node.inputs):
                self._continuous.add(node)
        self._is_open = {node: any(isinstance(x, Supplied | Choice) for x in under([node])) for node in self._random}
        self._is_tangled = any(self._tests_its_branches(node) for node in self._random if self._is_open[node])

    def _tests_its_branches(self, node: Random) -> bool:
        """As `m + e if e > 0 else m` does. It is no mix of its branches, as the test tells something about them."""
        if not isinstance(node, Derived) or node.operation is not operators.either:
            return False
        test, *branches = node.operands
        return bool(self._random.intersection(under([test]), under(branches)))

    @property
    def has_random_arguments(self) -> bool:
        return any(node in self._random for node in self.top.inputs)

    def distribution(self, known: Mapping[Supplied, Any]) -> Distribution:
        if not self._is_random(self.top):
            raise NotOnArrays("nothing in `model` is random; say how an observation varies, as in `normal(mu, 1)`")
        if self._is_tangled:
            raise NotOnArrays()
        found = self._distribution(self.top, dict(known.items()))
        if not (found.is_discrete or found.is_continuous):
            raise NotOnArrays()
        return found

    def telling_parts(self, known: Mapping[Supplied, Any], observed: Floats) -> list[Floats]:
        """Beside those of any formula: one of several models can spike where an argument of it meets an observation."""
        value_of = partial(self.value, known=dict(known))
        formulas = [node for node in self._nodes if type(node) is Derived and node not in self._random]
        parts = list(telling_parts(formulas, value_of))
        random = [node for node in self._nodes if node in self._random and isinstance(node, Derived)]
        if any(isinstance(node, Choice) or node.operation is operators.either for node in random):
            arguments = dict.fromkeys(x for node in random for x in node.inputs if x not in self._random)
            parts += [value_of(x) - observed for x in arguments]
        return [np.atleast_2d(part) for part in parts]

    def _is_random(self, operand: object) -> bool:
        return isinstance(operand, Random) and operand in self._random

    def _distribution(self, node: Any, known: dict[Random, Any]) -> Distribution:
        from sitegen.stats.distribution.point import Point
        from sitegen.stats.families.mix import mix

        if not self._is_random(node):
            return Point(node if type(node) is int else self.value(node, known))
        if not self._is_open[node] and node.length is None:
            plain = Quantity(node).distribution
            return plain.mapped(self._code) if isinstance(plain, Finite) and not plain.is_numeric else plain
        if isinstance(node, FamilyDraw):
            return node.family.over(**{name: self.value(x, known) for name, x in node.arguments.items()})
        if isinstance(node, Choice):
            entries, weights = node.operands[: len(node.operands) // 2], node.operands[len(node.operands) // 2 :]
            return mix([self._distribution(x, known) for x in entries], [self.value(x, known) for x in weights])
        if isinstance(node, Draw) or not isinstance(node, Derived):
            raise NotOnArrays()
        if node.operation is operators.either:
            test, *branches = node.operands
            holds = self._chance_of(test, known)
            return mix([self._distribution(x, known) for x in branches], [holds, np.asarray(1 - holds)])  # type: ignore[list-item]
        return self._moved(node, known)

    def _chance_of(self, test: Any, known: dict[Random, Any]) -> Any:
        if not self._is_random(test):
            return floats(self.value(test, known))
        if not self._is_open[test]:
            return floats(Quantity(test).distribution.at(True))
        if test.operation is not operators.truth:
            raise NotOnArrays()
        tested = self._distribution(test.operands[0], known)
        holds = floats(tested.heights(floats(1)))
        if not tested.is_discrete or np.any(tested.heights(floats(0)) + holds < 1 - _SAME):
            raise NotOnArrays("`if` in `model` needs a test, or a quantity that is 0 or 1, such as `bernoulli(p)`")
        return holds

    def _moved(self, node: Derived, known: dict[Random, Any]) -> Distribution:
        from sitegen.stats.inference.moved import Moved

        random = [position for position, x in enumerate(node.operands) if self._is_random(x)]
        if len(random) > 1:
            raise NotOnArrays()
        base = self._distribution(node.operands[random[0]], known)
        if node.operation is operators.negative:
            return Moved(base, floats(-1), floats(0))
        other = self.value(node.operands[1 - random[0]], known) if len(node.operands) == 2 else None
        if base.is_discrete and other is not None and self._is_smooth(node.operands[1 - random[0]], other):
            raise NotOnArrays("`model` shifts or scales a count by a continuous unknown; make that unknown discrete")
        match node.operation, random[0]:
            case operators.add, _:
                return Moved(base, floats(1), other)
            case operators.subtract, side:
                return Moved(base, floats(-1), other) if side else Moved(base, floats(1), -floats(other))
            case operators.multiply, _:
                return Moved(base, other, floats(0))
            case operators.divide, 0:
                return Moved(base, 1 / floats(other), floats(0))
        raise NotOnArrays()

    def _is_smooth(self, operand: object, values: Floats) -> bool:
        return isinstance(operand, Random) and operand in self._continuous and bool(np.any(values % 1 > 0))

    def value(self, operand: Any, known: Mapping[Any, Any]) -> Any:
        """A float array for something that is not random, once the unknowns are given."""
        if not isinstance(operand, Random):
            if id(operand) not in self._constants:
                self._constants[id(operand)] = self._constant(operand)
            return self._constants[id(operand)]
        if operand in self._random:
            raise NotOnArrays()
        if operand not in known:
            assert isinstance(operand, Derived) and isinstance(known, dict)
            known[operand] = np.asarray(self._computed(operand, known), float)
        return known[operand]

    def _constant(self, operand: Any) -> Floats:
        if isinstance(operand, Column):
            return floats([float(as_number(item)) for item in operand])
        if isinstance(operand, Failed):
            return floats(np.nan)
        if not isinstance(operand, Number | str):
            raise NotOnArrays()
        return floats(self._code(operand))

    def _computed(self, node: Derived, known: Mapping[Any, Any]) -> Any:
        operation = node.operation
        owner = node.operands[0]
        if operation is lists.item and isinstance(owner, Derived) and owner.operation is lists.listed:
            items = [self.value(x, known) for x in owner.operands]
            index = self.value(node.operands[1], known)
            return np.select([(index == k) | (index == k - len(items)) for k in range(len(items))], items, np.nan)
        functions: Any = _FOR_CONTINUOUS if node in self._continuous else _FOR_DISCRETE
        function = functions.get(operation.name) or (operation.on_floats and getattr(np, operation.on_floats))
        if function and not operation.whole:
            return function(*(self.value(x, known) for x in node.operands))
        return self._one_by_one(node, known)

    def _one_by_one(self, node: Derived, known: Mapping[Any, Any]) -> Floats:
        """Any other function, if it meets few different values, as it does with discrete unknowns."""
        whole = node.operation.whole
        varying = [
            i
            for i, x in enumerate(node.operands)
            if isinstance(x, Random) or (isinstance(x, Column) and i not in whole)
        ]
        arrays = np.broadcast_arrays(*(self.value(node.operands[i], known) for i in varying))
        rows, codes = np.unique(np.stack([array.ravel() for array in arrays], axis=1), axis=0, return_inverse=True)
        if len(rows) > _MOST_ONE_BY_ONE:
            raise NotOnArrays()
        results = []
        for row in rows.tolist():
            given = dict(zip(varying, row, strict=True))
            operands = [
                number(given[i]) if i in given and np.isfinite(given[i]) else x for i, x in enumerate(node.operands)
            ]
            result = attempted(node.operation.single, *operands) if np.isfinite(row).all() else None
            if not (result is None or isinstance(result, Failed | str | Number)):
                raise NotOnArrays()
            results.append(np.nan if result is None or isinstance(result, Failed) else self._code(result))
        return floats(results)[codes].reshape(arrays[0].shape)


def combination_of(argument: object, unknowns: Sequence[Random]) -> Combination | None:
    terms = _terms(argument)
    if terms is None or not all(node is None or node in unknowns for node in terms):
        return None
    plain = {
        node: [as_number(x) for x in factor] if isinstance(factor, Column) else factor for node, factor in terms.items()
    }
    return Combination(plain.pop(None, 0), {unknowns.index(node): factor for node, factor in plain.items()})


def _terms(operand: Any) -> dict[Random | None, Any] | None:
    """The factor of each unknown, with the constant under `None`. A factor is a number or a column."""
    if not isinstance(operand, Random):
        return {None: operand} if isinstance(operand, Number | Column) else None
    if type(operand) is not Derived:
        return {operand: 1}
    operation: Any = operand.operation
    parts: list[Any] = [_terms(x) for x in operand.operands]
    if None in parts:
        return None
    nodes = dict.fromkeys(node for part in parts for node in part)
    is_constant = [list(part) == [None] for part in parts]
    if operation in (operators.add, operators.subtract, operators.negative):
        return {node: operation(*(part.get(node, 0) for part in parts)) for node in nodes}
    if operation is operators.either and is_constant[0]:
        return {node: operation(parts[0][None], *(part.get(node, 0) for part in parts[1:])) for node in nodes}
    if operation in (operators.multiply, operators.divide) and is_constant[1]:
        return {node: operation(factor, parts[1][None]) for node, factor in parts[0].items()}
    if operation is operators.multiply and is_constant[0]:
        return {node: operation(factor, parts[0][None]) for node, factor in parts[1].items()}
    return None
