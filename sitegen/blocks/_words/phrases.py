"""Phrases and choices that the captions of several kinds share."""

from collections.abc import Container, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, TypeVar

from sitegen.blocks import Number, reads
from sitegen.stats.inputs import remembered
from sitegen.values.digits import places_of
from sitegen.values.formats import PERCENT, percent_in_full
from sitegen.values.languages import marked, unmarked

if TYPE_CHECKING:
    from sitegen.stats.priors import Prior

T = TypeVar("T")


def percent(level: Number) -> str:
    """A level with the decimals that it needs: 95%, 99.9%."""
    return marked(_percent_in_english(level))


@remembered
def _percent_in_english(level: Number) -> str:
    return unmarked(reads(level, PERCENT if places_of(level) is None else percent_in_full([level], most_places=12)))


def counted(number: int, one: str, several: str = "") -> str:
    return f"{reads(number)} {one if number == 1 else several or one + 's'}"


def named(prior: "Prior") -> str:
    """For a caption, after "the": "beta(2, 2) prior"."""
    name = str(prior)
    return f"{name.replace('jeffreys', 'Jeffreys')} prior" if "(" in name or " " not in name else "given prior"


def titled(prior: "Prior", taken: Container[str] = ()) -> str:
    """For a row or a curve, beside others whose labels the author chose: "Uniform prior"."""
    title = named(prior)[0].upper() + named(prior)[1:]
    while title in taken:
        title += " (main)"
    return title


def spread_out(items: Sequence[T], most: int) -> Sequence[T]:
    """All the items, or evenly spaced ones from the first to the last."""
    if len(items) <= most:
        return items
    return [items[k * (len(items) - 1) // (most - 1)] for k in range(most)]


def entry(x: Number | None) -> Number | None:
    """A number for a table, which would take an `int` for a count and leave it unformatted."""
    return Fraction(x) if isinstance(x, int) else x
