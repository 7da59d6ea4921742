"""Evaluates what an author wrote, with the names that can be seen from one place in the article."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sitegen.compute.conversion import check_showable
from sitegen.compute.expressions import Compiled, Names, compiled
from sitegen.model.answers import Shown
from sitegen.model.outline import Items, Node, Scalar, as_scalar
from sitegen.model.results import Prose
from sitegen.problems import Mistake, Place
from sitegen.values.budget import spend_on_a_row
from sitegen.values.formats import PLAIN, Format, reads

_MATH_OR_VALUE = re.compile(rf"{Prose.MATH.pattern}|\{{\{{(.+?)\}}\}}", re.DOTALL)
_VALUE_IN_MATH = re.compile(r"\\val\{([^{}]*)\}|\{\{ ([^{}\\]*) \}\}")
_AS_TEX_TEXT = str.maketrans({sign: f"\\{sign}" for sign in "%#&_$"} | dict.fromkeys("\\{}^~", ""))


@dataclass
class BoundFormula:
    """An expression with the values of the names around it. Those still missing must come from the kind."""

    expression: Compiled
    names: Names
    missing: dict[str, Mistake]
    place: Place

    @property
    def format(self) -> Format | None:
        return self.expression.format

    @property
    def written(self) -> str:
        return self.expression.written

    def __call__(self, **variables: object) -> object:
        spend_on_a_row()
        try:
            if not self.missing.keys() <= variables.keys():
                name = next(name for name in self.missing if name not in variables)
                raise Mistake(f"{self.missing[name]} (the block itself gives {' and '.join(variables)})")
            return self.expression.run(self.names | variables)
        except Mistake as mistake:
            mistake.place = mistake.place or self.place
            raise

    def requires(self, variable: str) -> tuple[str, object] | None:
        test = self.expression.first_equality
        if test and test.variable == variable and set(compiled(test.wanted).names) <= self.names.keys() - {variable}:
            return test.key, compiled(test.wanted).run(self.names)
        return None


class Evaluator:
    def __init__(self, look_up: Callable[[str], object]) -> None:
        self._look_up = look_up
        self.in_labels: list[Shown] = []

    def evaluate(self, source: str) -> tuple[Any, Compiled]:
        expression = compiled(source)
        return expression.run({name: self._look_up(name) for name in expression.names}), expression

    def knows(self, name: str) -> bool:
        try:
            self._look_up(name)
        except Mistake:
            return False
        return True

    def shown(self, source: str) -> Shown:
        value, expression = self.evaluate(source)
        check_showable(value, expression.written, expression.format)
        verdicts = self._verdicts(expression, value) if isinstance(value, str) else {}
        return Shown(expression.written, value, reads(value, expression.format or PLAIN), verdicts)

    def value(self, node: Node) -> Any:
        """An expression, or a list of them."""
        if isinstance(node, Items):
            return list(map(self.item, node.items))
        if not as_scalar(node).word:
            raise Mistake("the value is missing")
        value, expression = self.evaluate(as_scalar(node).text)
        if expression.format:
            raise Mistake("a format belongs where a number is shown; for a block's tables there is `format:`")
        return value

    def item(self, node: Node) -> Any:
        """Where any value will do, quotes make text."""
        return node.text if isinstance(node, Scalar) and node.quoted else self.value(node)

    def text(self, written: str) -> str:
        """Words in which each `{{ … }}` is filled in."""
        has_math = Prose.MATH.search(written)

        def text_of(source: str) -> str:
            self.in_labels.append(self.shown(source))
            return self.in_labels[-1].text

        def in_math(value: re.Match[str]) -> str:
            return rf"\text{{{text_of(value[1] or value[2] or '').translate(_AS_TEX_TEXT)}}}"

        def filled(match: re.Match[str]) -> str:
            if not match[2]:
                return _VALUE_IN_MATH.sub(in_math, match[0])
            return text_of(match[2]).replace("$", r"\$") if has_math else text_of(match[2])

        text = _MATH_OR_VALUE.sub(filled, written)
        return Prose(text) if has_math else text

    def formula(self, source: str, place: Place) -> BoundFormula:
        expression = compiled(source)
        formula = BoundFormula(expression, {}, {}, place)
        for name in expression.names:
            try:
                formula.names[name] = self._look_up(name)
            except Mistake as unknown:
                formula.missing[name] = unknown
        return formula

    def _verdicts(self, expression: Compiled, words: str) -> dict[str, object]:
        verdicts: dict[str, object] = {expression.written: words} if expression.is_lookup else {}
        for test in expression.branches:
            verdicts[f"if {test}"] = holds = self.evaluate(test)[0]
            if holds:
                break
        return verdicts
