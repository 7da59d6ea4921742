"""Evaluates what an author wrote, with the names that can be seen from one place in the article."""

import re
from collections.abc import Callable
from typing import Any

from sitegen.compute.access import showable
from sitegen.compute.expressions import Compiled, compiled
from sitegen.compute.formulas import BoundFormula
from sitegen.compute.running import CALLED
from sitegen.model.answers import Shown
from sitegen.model.dollars import split_math
from sitegen.model.outline import Items, Node, Scalar, as_scalar
from sitegen.model.prose import Prose
from sitegen.patterns import lazy_pattern
from sitegen.problems import Mistake, Place
from sitegen.values.dates import dates_in
from sitegen.values.formats import DEFAULT, reads

_VALUE = lazy_pattern(r"\{\{(.+?)\}\}", re.DOTALL)
_VALUE_IN_MATH = lazy_pattern(r"\\val\{([^{}]*)\}|\{\{ ([^{}\\]*) \}\}")
_AS_TEX_TEXT = str.maketrans({sign: f"\\{sign}" for sign in "%#&_$"} | dict.fromkeys("\\{}^~", ""))


class Evaluator:
    def __init__(self, look_up: Callable[[str], object]) -> None:
        self.look_up = look_up
        self.in_labels: list[Shown] = []

    def evaluate(self, source: str) -> tuple[Any, Compiled]:
        expression = compiled(source)
        return expression.run({name: self.look_up(name) for name in expression.names}), expression

    def knows(self, name: str) -> bool:
        try:
            self.look_up(name)
        except Mistake:
            return False
        return True

    def shown(self, source: str) -> Shown:
        value, expression = self.evaluate(source)
        value = showable(value, expression.written, expression.format)
        format = expression.format or DEFAULT
        if format.name in ("date", "month") and isinstance(value, str) and len(days := dates_in(value)) == 1:
            (value,) = days  # a typed date is text until it is used as one
        verdicts = self._verdicts(expression, value) if isinstance(value, str) else {}
        return Shown(expression.written, value, reads(value, format), verdicts, format)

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
        if "$" not in written and "{{" not in written:
            return written
        pieces = split_math(written)
        has_math = len(pieces) > 1

        def text_of(source: str) -> str:
            self.in_labels.append(self.shown(source))
            return self.in_labels[-1].text

        def in_math(value: re.Match[str]) -> str:
            return rf"\text{{{text_of(value[1] or value[2] or '').translate(_AS_TEX_TEXT)}}}"

        def in_words(value: re.Match[str]) -> str:
            return text_of(value[1]).replace("$", r"\$") if has_math else text_of(value[1])

        pieces[::2] = [_VALUE.sub(in_words, words) for words in pieces[::2]]
        pieces[1::2] = [f"${_VALUE_IN_MATH.sub(in_math, tex)}$" for tex in pieces[1::2]]
        return Prose("".join(pieces)) if has_math else "".join(pieces)

    def formula(self, source: str, place: Place) -> BoundFormula:
        expression = compiled(source)
        formula = BoundFormula(expression, place)
        for name in expression.names:
            try:
                formula.names[name] = self.look_up(name)
            except Mistake as unknown:
                formula.missing[name.removesuffix(CALLED)] = unknown
        return formula

    def _verdicts(self, expression: Compiled, words: str) -> dict[str, object]:
        verdicts: dict[str, object] = {expression.written: words} if expression.is_lookup else {}
        for test in expression.branches:
            verdicts[f"if {test}"] = holds = self.evaluate(test)[0]
            if holds:
                break
        return verdicts
