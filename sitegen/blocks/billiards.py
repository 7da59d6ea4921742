r"""Where did the first ball stop on Bayes' table?

A first ball stops at a uniformly random place $p$ along the table. Each later throw is a success if it stops to
the left of it. Someone who is told only the $s$ successes and $f$ failures believes

$$ p \sim \operatorname{Beta}(s + 1, f + 1) $$

````markdown
```{billiards} game
throws: 20
seed: 3
```

The first ball stopped at {{ game.p }}, and {{ game.successes }} throws stopped to its left.
````
"""

from fractions import Fraction
from typing import Annotated, Any

import numpy as np

from sitegen.blocks import (
    Area,
    Axis,
    Box,
    Chart,
    Dots,
    Line,
    Mark,
    Number,
    Parameters,
    Prose,
    Seed,
    Values,
    Within,
    reads,
    value,
    view,
)
from sitegen.blocks._beliefs.curves import density_curve, former_places, heights
from sitegen.blocks._former import NONE, Former
from sitegen.blocks._words.phrases import counted
from sitegen.stats.numerical.floats import Floats
from sitegen.stats.priors import Prior, uniform
from sitegen.stats.random import uniforms

_PLACE = "Place along the table"
_MOST_BALLS = 300
_EDGE = 0.4  # the height of the posterior, where the table's is 1


class BilliardsParameters(Parameters):
    throws: Annotated[int, Within(0, 10**6), "How many balls follow the first."] = 20
    seed: Annotated[Seed, "Picks where the balls stop. More throws with one seed continue the same game."] = 1


class Game(Values):
    def __init__(self, given: BilliardsParameters) -> None:
        self.throws = given.throws
        self.along, self.across = uniforms(given.seed, 2 * (given.throws + 1)).reshape(-1, 2).T

    @value
    def p(self) -> Number:
        """Where the first ball stopped, from 0 at the left to 1 at the right."""
        return Fraction(self.along[0])

    @value
    def successes(self) -> int:
        """How many throws stopped to its left."""
        return int((self.along < self.along[0]).sum())

    @value
    def failures(self) -> int:
        """How many did not."""
        return self.throws - self.successes

    @value
    def posterior(self) -> Prior:
        """The belief about p of someone who knows only those counts."""
        return uniform.updated(self.successes, self.failures)


def compute(given: BilliardsParameters) -> Game:
    return Game(given)


@view
def table_top(game: Game) -> Chart:
    """The first ball, each later throw, and the posterior along the edge."""
    p = float(game.p)
    along = game.along[: _MOST_BALLS + 1]
    across = _EDGE + 0.1 + 0.9 * game.across[: _MOST_BALLS + 1]
    bottom, top = _EDGE + 0.05, _EDGE + 1.05  # of the table, whose cushions keep the balls a little inside
    throws = np.arange(len(along))

    def balls(which: Any) -> dict[str, Any]:
        return {"Throw": throws[which], _PLACE: along[which]}

    left, right = along < p, along > p
    marks: list[Mark] = [
        Box(x=(0, 1), y=(bottom, top), stands_for={}),
        *_along_the_edge(game.posterior),
        Line([p, p], [0, top], colour=None, dashed=True, name="p", stands_for={}),
        Dots(along[left], across[left], name="Successes", stands_for=balls(left)),
        Dots(along[right], across[right], colour=1, hollow=True, name="Failures", stands_for=balls(right)),
        Dots([p], across[:1], colour=None, large=True, label="First ball", stands_for=balls([0])),
    ]
    caption = (
        f"The first ball stopped at $p$ = {reads(game.p)}. Of {counted(game.throws, 'later throw')}, "
        f"{reads(game.successes)} stopped to its left (filled) and {reads(game.failures)} to its right (hollow). "
        "The curve along the edge is the belief about $p$ that those two counts give."
    )
    if game.throws > _MOST_BALLS:
        caption += f" The first {_MOST_BALLS} throws are drawn."
    description = f"A billiard table from above, with a line through the first ball at {reads(game.p)}."
    axes = Axis(_PLACE, limits=(0, 1)), Axis(limits=(0, top), ticks="none")
    return Chart(*axes, marks, Prose(caption), description, aspect=0.66)


def _along_the_edge(posterior: Prior) -> list[Mark]:
    def marks(x: Floats, density: Floats, former: Former | None = None) -> list[Mark]:
        y = density * ((_EDGE - 0.05) / density.max())
        area = Area(x, y, colour=2, name="Posterior, shaded", stands_for={}, former=former)
        data = {_PLACE: x, "Density": density}
        line = Line(
            x, y, colour=2, label="Posterior", stands_for=data, is_sampled=True, former=NONE if former else None
        )
        return [area, line]

    def former() -> list[Mark]:
        x = former_places(posterior, (0, 1))
        return marks(x, heights(posterior, x))

    curve = density_curve(posterior, (0, 1))
    return marks(curve.x, curve.y, former)
