"""A computed number, as it reads in prose, in TeX."""

import re

from sitegen.model.slots import token
from sitegen.patterns import lazy_pattern

_DIGITS = "[0-9]+(?:[.,'’\u202f\xa0][0-9]+)*"
_NUMBER = lazy_pattern(rf"([<>≈]?)([+−]?)({_DIGITS})(?: × 10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+))?([\u202f\xa0]?%| points)?")
_FRACTION = lazy_pattern("(−?)([0-9]+)/([0-9]+)")
_TEXT = lazy_pattern(r"\\text\{((?:[^{}$\\]|\\[%#&_$])*+)\}")
_NUMERIC = lazy_pattern(r"[<>≈]?[+−]?[$€£¥]?[0-9]")
_LOWERED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_UNITS = {None: "", "%": r"\%", "\xa0%": r"\,\%", "\u202f%": r"\,\%", " points": r"\text{ points}"}
_SEPARATORS = str.maketrans({",": "{,}", "'": r"\text{'}", "’": r"\text{’}", "\u202f": r"\,", "\xa0": r"\,"})


def number_as_tex(text: str) -> str | None:
    """None for anything but a number, a fraction or odds."""
    if fraction := _FRACTION.fullmatch(text):
        sign = "{−}" if fraction[1] else ""
        return rf"{sign}\frac{{{fraction[2]}}}{{{fraction[3]}}}"
    sides = []
    for side in text.split(":", 1):
        number = _NUMBER.fullmatch(side)
        if not number:
            return None
        bound, sign, digits, exponent, unit = number.groups()
        power = rf"\times10^{{{exponent.translate(_LOWERED)}}}" if exponent else ""
        marks = "".join(f"{{{mark}}}" for mark in bound + sign)
        sides.append(marks + digits.translate(_SEPARATORS) + power + _UNITS[unit])
    return "{:}".join(sides)


def label_formula(tex: str) -> tuple[str, list[str]]:
    r"""A label's TeX comes with each value filled in as `\text{…}`. This makes values of the numbers again."""
    values: list[str] = []

    def taken_out(text: re.Match[str]) -> str:
        value = re.sub(r"\\(.)", r"\1", text[1])
        if not _NUMERIC.match(value):
            return text[0]
        values.append(value)
        return rf"\text{{{token(len(values) - 1)}}}"

    return _TEXT.sub(taken_out, tex), values
