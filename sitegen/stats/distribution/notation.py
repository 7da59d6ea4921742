"""Distributions and their values as an author would write them, for captions and messages."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import islice

from sitegen.stats.inputs import written
from sitegen.stats.numbers import Approx, Number

_LONGEST_NAME = 60


def call(family: str, *arguments: Number, **named: Number) -> str:
    """A family as an author would write it."""
    texts = [*map(written, arguments), *(f"{name}={written(value)}" for name, value in named.items())]
    return f"{family}({', '.join(texts)})"


def literal(value: object) -> str:
    """A value as an author would write it."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | Fraction | Approx):
        return written(value)
    return f'"{value}"' if isinstance(value, str) else str(value)


def listing(word: str, entries: Iterable[str], weights: Iterable[Number] | None) -> str:
    """A call of `points` or `mix` as an author would write it, or nothing if that is too long for a caption."""
    weighting = "" if weights is None else f", weights=[{', '.join(map(written, islice(weights, _LONGEST_NAME)))}]"
    name = f"{word}([{', '.join(islice(entries, _LONGEST_NAME))}]{weighting})"
    return name if len(name) <= _LONGEST_NAME else ""
