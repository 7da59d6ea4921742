"""An expression that a kind evaluates itself, with variables of its own."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from inspect import isfunction
from typing import TYPE_CHECKING, Any

from sitegen.compute.expressions import Compiled, compiled, equalities
from sitegen.compute.running import Names
from sitegen.problems import Mistake, Place
from sitegen.stats.numbers import Approx, Refusal
from sitegen.values.budget import spend_on_a_row
from sitegen.values.formats import Format
from sitegen.values.many import NotSingle
from sitegen.values.registry import built_ins

if TYPE_CHECKING:
    from sitegen.values.columns import Column

_MANY_ITEMS = 500  # fewer are done before numpy is imported
_ARITHMETIC = ("abs", "floor", "ceil", "round", "mod", "min", "max")
_EXACT = {int, Fraction}
_NUMBERS = {*_EXACT, Approx, bool}


class BoundFormula:
    """It has the values of the names around it. Those still missing must come from the kind."""

    def __init__(self, expression: Compiled, place: Place) -> None:
        self.expression = expression
        self.place = place
        self.names: Names = {}
        self.missing: dict[str, Mistake] = {}

    @property
    def format(self) -> Format | None:
        return self.expression.format

    @property
    def written(self) -> str:
        return self.expression.written

    @property
    def uses(self) -> Sequence[str]:
        return self.expression.names

    def __call__(self, **variables: object) -> Any:
        spend_on_a_row()
        try:
            for name in self.missing.keys() - variables.keys():
                given = f" (the block itself gives {' and '.join(variables)})" if variables else ""
                raise Mistake(f"{self.missing[name]}{given}")
            return self.expression.run(self.names | variables)
        except Mistake as mistake:
            mistake.place = mistake.place or self.place
            raise

    def over(self, variable: str, together: object, apart: Sequence[object]) -> "Column":
        from sitegen.values.batches import Batch
        from sitegen.values.columns import Column

        try:
            result = self(**{variable: together})
        except NotSingle:
            result = None
        if isinstance(result, Batch):
            return Column(result.case_by_case())
        return Column.of(self(**{variable: case}) for case in apart)

    def for_each(
        self, variable: str, items: Sequence[object], one: Callable[[object], Any], /, **fixed: object
    ) -> list[Any]:
        if len(items) < _MANY_ITEMS or not self._is_arithmetic_in(variable) or not set(map(type, items)) <= _EXACT:
            return list(map(one, items))
        from sitegen.values.arrays.coded import array_of
        from sitegen.values.arrays.itemwise import Care
        from sitegen.values.batches import Batch

        try:
            result = self(**fixed, **{variable: Batch(array_of(items), Care.EXACT)})
        except (Mistake, Refusal):
            result = None
        if not isinstance(result, Batch) or result.length is not None:
            return list(map(one, items))
        found = zip(items, result.array.stored(), strict=True)
        return [value if type(value) in _NUMBERS else one(item) for item, value in found]

    def _is_arithmetic_in(self, variable: str) -> bool:
        """Arrays give just what single values do, and need no more room than their result, for plain arithmetic."""
        others = (value for name, value in self.names.items() if name != variable)
        arithmetic = [built_ins()[name].value for name in _ARITHMETIC]
        return all(type(value) in _EXACT or (isfunction(value) and value in arithmetic) for value in others)

    def requires(self, variable: str) -> tuple[str, object] | None:
        test = self.expression.first_equality
        if not test or test.variable != variable:
            return None
        wanted = compiled(test.wanted)
        return (test.key, wanted.run(self.names)) if self._knows(wanted, variable) else None

    def sought(self, variable: str) -> list[tuple[str, object, bool]]:
        found = []
        for test, is_wanted in equalities(self.expression.parsed):
            other = compiled(test.wanted)
            if test.variable == variable and self._knows(other, variable):
                with suppress(Mistake, Refusal):  # it may stand in a branch that no row takes
                    found.append((test.key, other.run(self.names), is_wanted))
        return found

    def _knows(self, expression: Compiled, but: str) -> bool:
        return set(expression.names) <= self.names.keys() - {but}
