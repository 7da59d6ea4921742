"""The `model` of a `bayes` block, as the inference asks for it: at exact values, and over float arrays."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from sitegen.blocks import Formula, Mistake, Number
from sitegen.blocks._bayes.graph import Choosing, OnArrays, combination_of
from sitegen.stats.distribution import Distribution
from sitegen.stats.distribution.finite import Finite
from sitegen.stats.distribution.floats import floats
from sitegen.stats.inference.model import Combination, NotOnArrays
from sitegen.stats.numbers import Refusal
from sitegen.stats.numerical.floats import Floats
from sitegen.values.columns import Column
from sitegen.values.demands import describe
from sitegen.values.many import NotSingle, succeeded
from sitegen.values.random.families import FamilyFunction
from sitegen.values.random.nodes import Derived, FamilyDraw, Random, Supplied, under
from sitegen.values.random.quantity import Quantity


class WrittenModel:
    def __init__(self, formula: Formula, priors: dict[str, Distribution], observations: int) -> None:
        self._formula = formula
        self._names = list(priors)
        self._observations = observations
        self._unknowns = [Supplied() for _ in priors]
        self._continuous = [x for x, prior in zip(self._unknowns, priors.values(), strict=True) if prior.is_continuous]
        self._graphs: dict[tuple[Any, ...], OnArrays] = {}
        self._combinations: dict[str, Combination | None] = {}
        self._codes: dict[object, float] = {}
        # As for any random quantity, `if sick` works where the values are 1 and 0.
        self._are_tests = [prior.is_whole and prior.support == (0, 1) for prior in priors.values()]
        self._texts = [_first_text(prior) for prior in priors.values()]

    @cached_property
    def _graph(self) -> Random | None:
        """With the unknowns left open, if the expression allows that."""
        try:
            top = self._on_arrays(self._texts).top
        except Refusal:
            return None
        return top if isinstance(top, Random) else None

    @cached_property
    def has_columns(self) -> bool:
        lengths = {len(column) for column in _columns_under(self._graph)}
        for length in lengths - {self._observations}:
            raise Mistake(
                f"`model` holds a column of {length:,} items, and `observed` has {self._observations:,}",
                parameter="model",
            )
        return bool(lengths)

    @cached_property
    def family(self) -> str:
        is_plain = isinstance(self._graph, FamilyDraw) and all(text is None for text in self._texts)
        if not is_plain or self._on_arrays(self._texts).has_random_arguments:
            return ""
        return self._call.family.name

    @property
    def _call(self) -> FamilyDraw:
        assert isinstance(self._graph, FamilyDraw)
        return self._graph

    def at(self, values: Sequence[Any]) -> Sequence[Distribution]:
        given = zip(self._names, values, self._are_tests, strict=True)
        made = _required(self._formula(**{name: bool(x) if is_test else x for name, x, is_test in given}))
        if not self.has_columns:
            return [_distribution(made)]
        if isinstance(made, FamilyDraw) and not made.inputs:
            rows = [list(x) if isinstance(x, Column) else [x] * self._observations for x in made.operands]
            return [made.family.make(**dict(zip(made.arguments, row, strict=True))) for row in zip(*rows, strict=True)]
        return [_distribution(_for_row(made, row)) for row in range(self._observations)]

    def over(self, values: Sequence[Any]) -> Distribution:
        return self._on_arrays(values).distribution(dict(zip(self._unknowns, values, strict=True)))

    def argument_over(self, argument: str, values: Sequence[Any]) -> Floats:
        known = dict(zip(self._unknowns, values, strict=True))
        return floats(self._on_arrays(values).value(self._call.arguments[argument], known))

    def telling_parts(self, values: Sequence[Any], observed: Floats) -> list[Floats]:
        return self._on_arrays(values).telling_parts(dict(zip(self._unknowns, values, strict=True)), observed)

    def combination(self, argument: str) -> Combination | None:
        arguments = self._call.arguments
        if argument not in arguments or not set(arguments) <= _USUAL_ARGUMENTS[self.family]:
            return None
        if argument not in self._combinations:
            self._combinations[argument] = combination_of(arguments[argument], self._unknowns)
        return self._combinations[argument]

    def coded(self, observations: Sequence[Any]) -> Floats:
        return floats([self._code(x) for x in observations])

    def _code(self, value: Any) -> float:
        """Text stands for a number that no model of numbers gives a chance."""
        if isinstance(value, Number):
            return float(value)
        return self._codes.setdefault(value, -1e15 - len(self._codes) - 0.5)

    def _on_arrays(self, values: Sequence[Any]) -> OnArrays:
        texts = tuple(None if text is None else value for text, value in zip(self._texts, values, strict=True))
        if texts not in self._graphs:
            variables: dict[str, object] = {
                name: Choosing(function)
                for name, function in self._formula.names.items()
                if isinstance(function, FamilyFunction) and function.family.name in ("points", "mix")
            }
            for name, text, unknown in zip(self._names, texts, self._unknowns, strict=True):
                variables[name] = unknown if text is None else text
            try:
                self._graphs[texts] = OnArrays(_required(self._formula(**variables)), self._code, self._continuous)
            except NotSingle:
                raise NotOnArrays() from None
        return self._graphs[texts]


# Any other argument is there to be refused, which the general methods do.
_USUAL_ARGUMENTS = {
    "bernoulli": {"p"},
    "binomial": {"n", "p"},
    "geometric": {"p"},
    "negative_binomial": {"r", "p"},
    "poisson": {"mean"},
    "exponential": {"rate"},
    "normal": {"mean", "sd"},
}


def _first_text(prior: Distribution) -> Any:
    listed = prior.outcomes() if prior.is_discrete and not prior.is_whole else None
    return listed.values[0] if listed and not listed.is_numeric else None


def _required(made: object) -> Any:
    if isinstance(made, Random | Number | str):
        return made
    raise Mistake(f"`model` must be a random quantity such as `normal(mu, 1)`, not {describe(made)}", parameter="model")


def _distribution(made: Any) -> Distribution:
    found = Quantity(made).distribution if isinstance(made, Random) else Finite.of([succeeded(made)])
    if not (found.is_discrete or found.is_continuous):
        raise Mistake("`model` must be discrete or have a density, not both", parameter="model")
    return found


def _columns_under(top: object) -> list[Column]:
    """Those that are taken item by item."""
    return [
        operand
        for node in under([top])
        if isinstance(node, Derived)
        for position, operand in enumerate(node.operands)
        if isinstance(operand, Column) and position not in node.operation.whole
    ]


def _for_row(top: Any, row: int) -> object:
    own: dict[Random, object] = {}
    for node in under([top]):
        own[node] = node
        if isinstance(node, Derived):
            operands = [own[x] if isinstance(x, Random) else x for x in node.operands]
            whole = node.operation.whole
            own[node] = node.again(
                [x[row] if isinstance(x, Column) and i not in whole else x for i, x in enumerate(operands)]
            )
    return own[top] if isinstance(top, Random) else top
