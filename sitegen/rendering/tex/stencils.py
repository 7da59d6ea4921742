"""A formula that follows a slider is typeset once, and only its digits are put in for each state."""

from collections.abc import Callable, Hashable, Sequence
from itertools import count

from sitegen.patterns import lazy_pattern

_DIGITS = lazy_pattern("[0-9]+")
_MARKER = "80417293650"  # digits that no author writes
_STAND_IN = lazy_pattern(f"{_MARKER}([0-9]+){_MARKER}")


class Stencils:
    def __init__(self) -> None:
        self._seen: set[Hashable] = set()
        self._stencils: dict[Hashable, list[str] | None] = {}  # MathML, and the position of a run of digits, by turns

    def mathml(self, formula: Hashable, values: Sequence[str], typeset: Callable[[Sequence[str]], str]) -> str:
        """What `typeset` gives for the values."""
        shape = formula, tuple(_DIGITS.sub("0", value) for value in values)
        if stencil := self._stencils.get(shape):
            return _filled(stencil, values)
        mathml = typeset(values)
        if shape in self._seen and shape not in self._stencils:
            stencil = _STAND_IN.split(typeset(_stand_ins(values)))
            # It does not fit where TeX changes the digits themselves, as `\mathbf` does.
            self._stencils[shape] = stencil if _filled(stencil, values) == mathml else None
        self._seen.add(shape)
        return mathml


def _stand_ins(values: Sequence[str]) -> list[str]:
    positions = count()
    return [_DIGITS.sub(lambda _: f"{_MARKER}{next(positions)}{_MARKER}", value) for value in values]


def _filled(stencil: Sequence[str], values: Sequence[str]) -> str:
    digits = [run for value in values for run in _DIGITS.findall(value)]
    return "".join(digits[int(piece)] if i % 2 else piece for i, piece in enumerate(stencil))
