"""What a `bayes` block found, and its tables and charts."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from sitegen.blocks import Chart, Formula, Mistake, Number, Prose, Table, Undefined, reads
from sitegen.blocks._wording import counted, entry, percent
from sitegen.stats.distribution import Distribution
from sitegen.stats.distribution.finite import Finite, is_number, literal
from sitegen.stats.distribution.floats import Floats, floats
from sitegen.stats.distribution.regions import Stretch
from sitegen.stats.inference.hypotheses import OverLabels, Weighing, weighed
from sitegen.stats.inference.model import Inference
from sitegen.stats.numbers import Approx, Refusal, divide
from sitegen.values.formats import PERCENT, as_given

_MOST_ROWS = 200
_MOST_BARS = 60
_FEW_OBSERVATIONS = 6  # which a caption lists
_ENOUGH_FOR_A_HISTOGRAM = 20
_CELLS = 40
_UNSEEN = Fraction(1, 1000)


@dataclass(frozen=True)
class Weighed:
    rows: Mapping[str, Weighing]
    evidence: Number
    posterior: OverLabels
    is_scaled: bool  # the priors as written did not add up to 1

    def table(self) -> Table:
        scaled = " The priors are scaled to add up to 1." * self.is_scaled
        return _bayes_table("Hypothesis", self.rows, self.evidence, f"{_RULE}{scaled}")

    def density(self) -> Chart:
        priors, posteriors = ([row[column] for row in self.rows.values()] for column in (0, -1))
        caption = "The chance of each hypothesis, before and after the data."
        return _paired_bars(list(self.rows), priors, posteriors, "Hypothesis", caption)


_RULE = "Each posterior is the product of prior and likelihood, divided by the total of those products."


def _bayes_table(heading: str, rows: Mapping[Any, Weighing], evidence: Number, caption: str) -> Table:
    body = [[label, *map(entry, row)] for label, row in rows.items()]
    total = ["Total", entry(1), "", entry(evidence), entry(1)]
    return Table([heading, "Prior", "Likelihood", "Product", "Posterior"], body, Prose(caption), total=total)


def _paired_bars(labels: list[str], priors: list[Number], posteriors: list[Number], title: str, caption: str) -> Chart:
    from sitegen.blocks.charting import Layer, chart_of

    best = max(range(len(labels)), key=lambda position: posteriors[position])
    if len(labels) > _MOST_BARS:
        caption += f" The {_MOST_BARS // 2} likeliest of {len(labels):,} are shown."
    shown = sorted(range(len(labels)), key=lambda position: -float(posteriors[position]))
    shown = shown[: _MOST_BARS // 2] if len(labels) > _MOST_BARS else sorted(shown)
    names = [labels[position] for position in shown]
    layers = [
        Layer("bars", x=names, y=floats([priors[i] for i in shown]), label="Prior", colour=None),
        Layer("bars", x=names, y=floats([posteriors[i] for i in shown]), label="Posterior"),
    ]
    description = (
        f"The chance of {labels[best]} goes from {reads(priors[best], PERCENT)} to {reads(posteriors[best], PERCENT)}."
    )
    return chart_of(layers, Prose(caption), description, x_label=title, y_label="Probability")


class Wishes(Protocol):
    """The block's parameters, each read only by the views that use it."""

    @property
    def model(self) -> Formula | None: ...
    @property
    def level(self) -> Number: ...
    @property
    def of(self) -> list[str] | None: ...


class Learned:
    def __init__(self, inference: Inference, priors: Mapping[str, Distribution], wishes: Wishes) -> None:
        self.inference = inference
        self.priors = priors
        self.wishes = wishes
        self.names = list(priors)
        self.observed = inference.question.observed
        self._posteriors: dict[str, Distribution] = {}

    def posterior(self, name: str) -> Distribution:
        if name not in self._posteriors:
            self._posteriors[name] = self.inference.posterior(self.names.index(name))
        return self._posteriors[name]

    @cached_property
    def next(self) -> Distribution:
        return self.inference.next()

    @property
    def shown(self) -> list[str]:
        return list(dict.fromkeys(self.wishes.of or self.names))

    def data_in_words(self) -> str:
        return f"after {counted(len(self.observed), 'observation')}" if self.observed else "before any observation"

    def in_words(self, names: list[str]) -> str:
        """For a caption, after "The belief about"."""
        priors = [str(self.priors[name]) for name in names]
        if not all(_is_nameable(prior) for prior in priors):
            return f"{_listed(names)} {self.data_in_words()}"
        return f"{_listed(names)} {self.data_in_words()}, from the {_listed(priors)} prior{'s' * (len(names) > 1)}"

    def table(self) -> Table:
        from sitegen.stats.inference.enumerated import Enumerated

        prior = self.inference.question.priors[0]
        if not isinstance(self.inference, Enumerated) or self.names[1:] or len(prior.outcomes().values) > _MOST_ROWS:
            raise Mistake(f"the `table` view is for one unknown with at most {_MOST_ROWS} values; use `summary`")
        listed = prior.outcomes()
        products = dict(zip(self.inference.cases, self.inference.weights, strict=True))
        likelihoods = [divide(products.get((x,), 0), w) for x, w in zip(listed.values, listed.weights, strict=True)]
        rows, evidence = weighed(list(listed.weights), likelihoods)
        labels = [_label(x) for x in listed.values]
        caption = f"The belief about {self.names[0]} {self.data_in_words()}. {_RULE}"
        return _bayes_table(self.names[0], dict(zip(labels, rows, strict=True)), evidence, caption)

    def density(self) -> Chart:
        from sitegen.blocks.charting import together

        charts = [self._density_of(name) for name in self.shown]
        if len(charts) == 1:
            return charts[0]
        caption = f"The belief about {self.in_words(self.shown)}."
        if any(self.posterior(name).is_continuous for name in self.shown):
            caption += f" The central {percent(self.wishes.level)} of each density is shaded."
        return together(charts, Prose(caption), " ".join(chart.description for chart in charts))

    def _density_of(self, name: str) -> Chart:
        from sitegen.blocks.charting import Layer, chart_of

        prior, posterior = self.priors[name], self.posterior(name)
        caption = f"The belief about {self.in_words([name])}."
        if _is_text(prior):
            values = prior.outcomes().values
            before, after = ([belief.at(x) for x in values] for belief in (prior, posterior))
            return _paired_bars(list(map(_label, values)), before, after, name, caption)
        low, high = posterior.interval(self.wishes.level)
        ends = f"{_place(low, posterior)} to {_place(high, posterior)}"
        if posterior.is_continuous:
            caption += f" The central {percent(self.wishes.level)}, from {ends}, is shaded."
        elif low != high:
            caption += f" At least {percent(self.wishes.level)} of it lies from {ends}."
        shade = [Stretch(low, high)] if posterior.is_continuous else None
        layers = [Layer("distribution", of=posterior, label="Posterior" if self.observed else "Prior", shade=shade)]
        if self.observed:
            layers.insert(0, Layer("distribution", of=prior, label="Prior", colour=None, dashed=True))
        median = _place(posterior.median, posterior)
        description = f"The distribution of {name} {self.data_in_words()}, with median {median}."
        return chart_of(layers, Prose(caption), description, x_label=name)


def summary(found: Learned) -> Table:
    level = found.wishes.level
    rows: list[list[Any]] = []
    for name in found.shown:
        if _is_text(found.priors[name]):
            continue
        stages = {"prior": found.priors[name], **({"posterior": found.posterior(name)} if found.observed else {})}
        for stage, belief in stages.items():
            low, high = belief.interval(level)
            moments = [_if_it_exists(lambda b=belief, m=member: getattr(b, m)) for member in ("mean", "sd")]  # type: ignore[misc]
            rows.append([f"{name}, {stage}", *map(entry, (*moments, belief.median, low, high))])
    if not rows:
        raise Mistake("the `summary` view needs an unknown that is a number; use `table` or `density`")
    columns = ["Unknown", "Mean", "Standard deviation", "Median", f"{percent(level)} lower", f"{percent(level)} upper"]
    return Table(columns, rows, Prose(f"The belief about {found.in_words(found.shown)}."))


def _if_it_exists(compute: Callable[[], Number]) -> Any:
    try:
        return compute()
    except Undefined:
        return None
    except Refusal:
        return "unsettled"


def predictive(found: Learned) -> Chart:
    from sitegen.blocks.charting import Layer, chart_of

    ahead, observed = found.next, found.observed
    caption = f"The {'chance of each value' if ahead.is_discrete else 'density'} of the next observation, "
    caption += f"{found.data_in_words()}. It allows for what is still unknown about {_listed(found.names)}."
    if _is_text(ahead):
        listed = ahead.outcomes()
        layers = [Layer("bars", x=list(map(_label, listed.values)), y=listed.chances)]
        description = f"Bars for {counted(len(listed.values), 'value')}."
    else:
        layers = [Layer("distribution", of=ahead, label="Predicted")]
        description = f"A distribution with median {_place(ahead.median, ahead)}."
        if ahead.is_whole:
            low, high = _span(ahead)
            if high - low <= _MOST_BARS:
                x = np.arange(low, high + 1)
                layers = [Layer("bars", x=x.astype(int), y=ahead.heights(x), label="Predicted")]
        if len(observed) >= _ENOUGH_FOR_A_HISTOGRAM and ahead.is_continuous:
            layers.insert(0, Layer("histogram", x=floats(observed), label="Observed", colour=None))
        elif len(observed) >= _ENOUGH_FOR_A_HISTOGRAM and layers[0].mark == "bars":
            counts = Counter(map(int, observed))
            shares = floats(list(counts.values())) / len(observed)
            layers.append(Layer("dots", x=list(counts), y=shares, label="Share observed"))
    y_label = "Probability" if ahead.is_discrete else "Density"
    return chart_of(layers, Prose(caption), description, x_label="Next observation", y_label=y_label)


def joint(found: Learned) -> Chart:
    from sitegen.blocks.charting import Layer, chart_of
    from sitegen.stats.inference.jointly import chances_in_cells

    names = found.shown[:2]
    if len(names) < 2:
        raise Mistake("the `joint` view needs two unknowns")
    (across, x_edges), (up, y_edges) = (_cells(found.priors[name], found.posterior(name)) for name in names)
    positions = [found.names.index(name) for name in names]
    chances = chances_in_cells(found.inference, dict(zip(positions, (x_edges, y_edges), strict=True)))
    x, y = [place for place in across for _ in up], up * len(across)
    titles = {"x": names[0], "y": names[1], "value": "Probability"}
    layer = Layer("heatmap", x=x, y=y, value=chances.round(6).ravel(), titles=titles)
    caption = f"The belief about {_listed(names)} together, {found.data_in_words()}: the chance of each cell."
    for other in (name for name in found.names if name not in names):
        caption += f" It allows for all values of {other}."
    i, j = np.unravel_index(chances.argmax(), chances.shape)
    description = (
        f"A heat map that is strongest near {names[0]} = {_label(across[i])} and {names[1]} = {_label(up[j])}."
    )
    return chart_of([layer], Prose(caption), description)


def _cells(prior: Distribution, posterior: Distribution) -> tuple[list[Any], Floats]:
    """What stands for each cell along one side of a heat map, and the edges between them."""
    if _is_text(prior):
        values = prior.outcomes().values
        if all(map(is_number, values)):
            return list(map(_label, values)), floats([float(x) - 0.5 for x in values] + [float(values[-1]) + 0.5])
        return list(map(_label, values)), np.arange(len(values) + 1) - 0.5
    low, high = _span(posterior)
    if prior.is_discrete:
        values = tuple(x for x in posterior.outcomes().values if low <= float(x) <= high)
        every = math.ceil(len(values) / _MOST_BARS)
        groups = [values[start : start + every] for start in range(0, len(values), every)]
        edges = [float(group[0]) for group in groups] + [float(values[-1])]
        margins = 1e-13 * (1 + abs(low) + abs(high)) * floats([-1] * len(groups) + [1])
        return [divide(group[0] + group[-1], 2) for group in groups], floats(floats(edges) + margins)
    rough = ((high - low) or 1) / _CELLS
    unit = Fraction(10) ** math.floor(math.log10(rough))
    step = unit * next(size for size in (1, 2, Fraction(5, 2), 4, 5, 10) if size * unit >= 0.8 * rough)
    first, last = math.floor(Fraction(low) / step), math.floor(Fraction(high) / step) + 1
    return [step * (k + Fraction(1, 2)) for k in range(first, last)], floats([step * k for k in range(first, last + 1)])


def _span(of: Distribution) -> tuple[float, float]:
    tails = floats([_UNSEEN, 1 - _UNSEEN])
    low, high = of.places(tails, tails[::-1])
    return float(low), float(high)


def _is_text(of: Distribution) -> bool:
    return isinstance(of, Finite) and (not of.is_numeric or any(isinstance(x, bool) for x in of.values))


def _is_nameable(prior: str) -> bool:
    """A list of values may be a private column, and a long name swamps a caption."""
    return "[" not in prior and not prior.startswith(("a ", "the ")) and not prior[0].isdigit()


def _label(x: Any) -> str:
    return as_given(x) if is_number(x) and not isinstance(x, bool) else literal(x).strip('"')


def _place(x: Number, among: Distribution) -> str:
    """With enough digits to tell it from the other likely values."""
    from sitegen.values.formats import DEFAULT, telling_apart

    if among.is_discrete and not isinstance(x, Approx):
        return as_given(x)
    return reads(x, telling_apart([among.quantile(Fraction(k, 10)) for k in (1, 5, 9)], DEFAULT))


def _listed(words: list[str]) -> str:
    return words[0] if len(words) == 1 else f"{', '.join(words[:-1])} and {words[-1]}"
