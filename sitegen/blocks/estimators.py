r"""Which rule guesses p best?

A rule $f$ turns $h$ successes in $n$ trials into an estimate. At each possible $p$ it has a bias and a loss:

$$ \operatorname{bias}(p) = \sum_h P(h \mid p)\, f(h) - p, \qquad
   \operatorname{loss}(p) = \sum_h P(h \mid p)\, (f(h) - p)^2 $$

| Method | The estimate |
|---|---|
| `frequency` | $h/n$ |
| `clipped` | $h/n$, moved into the range of the possible $p$ |
| `bayes`, `mode` | The posterior's mean, and its mode |
| `laplace`, `jeffreys` | $(h + 1)/(n + 2)$, and $(h + 1/2)/(n + 1)$ |
| `minimax` | That of the rule with the least maximum loss |
| `unbiased_minimax` | The same, among unbiased rules |

Each rule is `NAME.METHOD`, or `NAME["label"]` for one of your own.

````markdown
```{estimators} game
prior: die(6)
trials: 7
methods: [frequency, bayes, minimax]
custom:
  padded: (h + 2) / (n + 4)
show: [loss, loss_plot]
```

No rule has a maximum loss below {{ game.minimax.max_loss }}; the frequency's is {{ game.frequency.max_loss }}.
````
"""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from operator import methodcaller
from typing import Annotated, Literal

import numpy as np

from sitegen.blocks import (
    Axis,
    Cell,
    Chart,
    Format,
    Formula,
    Line,
    Mistake,
    Number,
    Parameters,
    Prose,
    Table,
    Undefined,
    Values,
    Within,
    or_undefined,
    reads,
    value,
    view,
)
from sitegen.blocks._beliefs.estimator import Estimator
from sitegen.blocks._former import curve_at
from sitegen.blocks._words.phrases import counted, entry, named, spread_out
from sitegen.stats import estimators
from sitegen.stats.estimators import rules
from sitegen.stats.inputs import written
from sitegen.stats.numerical.curves import WITH_LANDMARKS, sampled
from sitegen.stats.numerical.floats import Floats
from sitegen.stats.priors import Prior, uniform
from sitegen.stats.successes import binomial_chance
from sitegen.values.digits import places_of
from sitegen.values.formats import as_given, in_full

Method = Literal["frequency", "clipped", "bayes", "mode", "laplace", "jeffreys", "minimax", "unbiased_minimax"]

_NOISE = 1e-13  # what rounding leaves of a sum that cancels
_NARROW = Format("decimals", 3)
_TENTHS = [Fraction(k, 10) for k in range(11)]


class EstimatorsParameters(Parameters):
    trials: Annotated[int, Within(0, estimators.MOST_TRIALS), "How many trials a rule sees."]
    prior: Annotated[Prior, "Which p are possible, and their weights. A density makes every p possible."] = uniform
    methods: Annotated[list[Method], "The named rules to judge."] = ("frequency", "bayes")  # type: ignore[assignment]
    custom: Annotated[
        dict[str, Formula] | None, "Your own rules, each a list of estimates or an expression in `h` and `n`."
    ] = None


class Estimators(Values):
    def __init__(self, given: EstimatorsParameters, rules: dict[str, Estimator]) -> None:
        self.trials, self.prior, self.rules = given.trials, given.prior, rules

    def members(self) -> Mapping[str, Estimator]:
        return self.rules

    @value
    def freedom(self) -> int:
        """The dimension of the family of unbiased rules. At 0, the frequency is the only one."""
        return estimators.freedom(self.trials, self.prior)


def compute(given: EstimatorsParameters) -> Estimators:
    n, prior = given.trials, given.prior
    if n * len(prior.parts) > estimators.MOST_WORK:
        raise Mistake(
            f"`trials` times the {len(prior.parts):,} parts of the prior may be at most {estimators.MOST_WORK:,}",
            parameter="trials",
        )
    chosen: dict[str, Estimator] = {
        name: Estimator(_label(name), partial(estimators.METHODS[name], n, prior)) for name in given.methods
    }
    own = {}
    for name, formula in (given.custom or {}).items():
        if name in chosen or name == "freedom":
            raise Mistake(f"`{name}` is taken; give your rule another name", parameter="custom")
        own[name] = Estimator(name, partial(estimators.custom, _estimates(name, formula, n), prior))
    if not chosen and not own:
        raise Mistake("there is no rule to judge; name one in `methods` or `custom`", parameter="methods")
    return Estimators(given, {**chosen, **own})


def _label(method: str) -> str:
    return method.replace("_", " ").capitalize()


def _estimates(name: str, formula: Formula, n: int) -> list[Number]:
    first = formula(h=0, n=n)
    if isinstance(first, list | tuple | range):
        entries = list(first)
    else:
        entries = formula.for_each("h", range(n + 1), lambda h: formula(h=h, n=n), n=n)
    if len(entries) != n + 1:
        message = f"`{name}` has {len(entries):,} estimates and needs {n + 1:,}: one for each of 0 to {n:,} successes"
        raise Mistake(message, parameter="custom")
    numbers = [x for x in entries if isinstance(x, Number) and not isinstance(x, bool)]
    if len(numbers) != len(entries):
        raise Mistake(f"each estimate of `{name}` must be a number", parameter="custom")
    return numbers


@view
def loss(game: Estimators) -> Table:
    """Each rule's loss at each possible p, with its maximum and its mean. The least in a row is marked."""
    points, which = _rows(game)
    rows = [_least(game, name, methodcaller("loss", p)) for name, p in points.items()]
    rows += [_least(game, "Maximum", lambda rule: rule.max_loss), _least(game, "Mean", lambda rule: rule.mean_loss)]
    caption = (
        f"Mean squared error after {counted(game.trials, 'trial')}, {which}. The mean is under the {named(game.prior)}."
    )
    return Table(_columns(game, Prose("$p$")), rows, Prose(caption))


@view
def bias(game: Estimators) -> Table:
    """Each rule's bias at each possible p."""
    points, which = _rows(game)
    rows = [[name, *_across(game, methodcaller("bias", p))] for name, p in points.items()]
    return Table(_columns(game, Prose("$p$")), rows, Prose(f"Bias after {counted(game.trials, 'trial')}, {which}."))


@view
def estimates(game: Estimators) -> Table:
    """Each rule's estimate after each number of successes."""
    outcomes = spread_out(range(game.trials + 1), 61 if game.trials <= 60 else 21)
    rows = [
        [h, *(x if rules.is_certified(x) else "not certified" for x in _across(game, methodcaller("estimate", h)))]
        for h in outcomes
    ]
    which = "each number" if len(outcomes) > game.trials else f"{len(outcomes)} of the numbers"
    trials = counted(game.trials, "trial")
    caption = f"The estimate of $p$ after {which} of successes in {trials}, from the {named(game.prior)}."
    return Table(_columns(game, "Successes"), rows, Prose(caption))


@view
def loss_plot(game: Estimators) -> Chart:
    """Each rule's loss against p."""
    return _plot(game, "Mean squared error", 2)


@view
def bias_plot(game: Estimators) -> Chart:
    """Each rule's bias against p."""
    return _plot(game, "Bias", 1)


@view
def system(game: Estimators) -> Table:
    """The equations that an unbiased rule satisfies: one row of coefficients for each possible p."""
    n, (points, which) = game.trials, _rows(game)
    outcomes = spread_out(range(n + 1), 9)
    rows: list[list[str | Cell]] = []
    for name, p in points.items():
        chances = [binomial_chance(h, n, p) for h in outcomes]
        rows.append([name, *(Cell(entry(x), _NARROW) for x in [*chances, p])])
    shown = "" if len(outcomes) > n else f" Of the {reads(n + 1)} columns, {len(outcomes)} are shown."
    caption = (
        f"The equations for an unbiased rule $f$ after {counted(n, 'trial')}, {which}. Each entry is $P(h \\mid p)$, "
        f"and along a row the sum of $P(h \\mid p)\\, f(h)$ must be $p$.{shown}"
    )
    return Table([Prose("$p$"), *(Prose(f"$f({h})$") for h in outcomes), "Sum"], rows, Prose(caption))


def _columns(game: Estimators, first: str) -> list[str]:
    return [first, *(estimator.label for estimator in game.rules.values())]


def _rows(game: Estimators) -> tuple[dict[str, Number], str]:
    """The p that a table shows, under their names, and words for them."""
    possible = [p for p, _ in game.prior.points]
    points = [*_TENTHS] if game.prior.betas else spread_out(possible, 60 if len(possible) <= 60 else 21)
    names = list(map(_name_of, points))
    are_short_fractions = all(isinstance(p, (Fraction, int)) and p.denominator < 1000 for p in points)
    if are_short_fractions and "/" in "".join(names):
        names = list(map(str, points))  # 1/2 beside 1/3, and not 0.5
    if len(set(names)) < len(names):
        names = [in_full(p) for p in points]
    which = "each possible value" if points == possible else f"{len(points)} of the possible values"
    return dict(zip(names, points, strict=True)), f"at {which} of $p$"


def _name_of(p: Number) -> str:
    """A decimal that the author typed keeps all its digits."""
    is_typed = isinstance(p, Fraction) and p.denominator >= 1000 and places_of(p) is not None
    return as_given(p) if is_typed else written(p)


def _across(game: Estimators, measure: Callable[[rules.EstimationRule], Number]) -> list[Number | None]:
    return [entry(or_undefined(partial(measure, estimator.rule))) for estimator in game.rules.values()]


def _least(game: Estimators, name: str, measure: Callable[[rules.EstimationRule], Number]) -> list[str | Cell]:
    entries = _across(game, measure)
    least = min((x for x in entries if x is not None), default=None)
    is_least = [x is not None and (x is least or x == least) for x in entries]
    return [name, *(Cell(x, best=best and not all(is_least)) for x, best in zip(entries, is_least, strict=True))]


def _curve(estimator: Estimator, power: int, colour: int) -> Line:
    def function(p: Floats) -> Floats:
        return estimator.rule.curve(p, power)

    x, y, _ = sampled(function, (0, 1), WITH_LANDMARKS, noise=_NOISE)
    former = partial(curve_at, np.arange(101) / 100, function, estimator.label)
    y = np.where(np.abs(y) > _NOISE, y, 0)
    return Line(x, y, label=estimator.label, colour=colour, is_sampled=True, former=former)


def _at_points(estimator: Estimator, power: int, colour: int) -> Line:
    points = spread_out([p for p, _ in estimator.rule.prior.points], 160)
    measure = estimator.rule.bias if power == 1 else estimator.rule.loss
    x, y = list(map(float, points)), [float(measure(p)) for p in points]
    return Line(x, y, label=estimator.label, colour=colour, dots=len(points) <= 25)


def _plot(game: Estimators, quantity: str, power: int) -> Chart:
    lines, absent = [], ""
    for colour, estimator in enumerate(game.rules.values()):
        try:
            lines.append((_curve if game.prior.betas else _at_points)(estimator, power, colour))
        except Undefined:
            absent += f" {estimator.label} is left out: after some outcome it has no estimate."
    where = "against the true $p$" if game.prior.betas else f"at the values of $p$ that the {named(game.prior)} allows"
    caption = Prose(f"{quantity} after {counted(game.trials, 'trial')}, {where}.{absent}")
    description = f"Curves of {quantity.lower()} against p: {', '.join(line.label for line in lines)}."
    across = Axis("True p", limits=(0, 1))
    if power == 1:
        from sitegen.blocks import Rule

        return Chart(across, Axis(quantity), [Rule(y=0), *lines], caption, description)
    highest = max((float(max(line.y)) for line in lines), default=0)
    return Chart(across, Axis(quantity, limits=(0, 1.08 * highest or 1)), lines, caption, description)
