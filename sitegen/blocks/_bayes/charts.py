"""The charts of a `bayes` block."""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from sitegen.blocks import Chart, Mistake, Number, Prose, reads
from sitegen.blocks._bayes.found import Learned, Weighed, label_of
from sitegen.blocks._words.phrases import counted, percent
from sitegen.blocks._words.titles import listed
from sitegen.blocks.charting import Layer, chart_of, together
from sitegen.stats.distribution import Distribution
from sitegen.stats.distribution.floats import floats
from sitegen.stats.distribution.regions import Stretch
from sitegen.stats.inputs import is_exact
from sitegen.stats.numbers import divide
from sitegen.stats.numerical.floats import Floats, sorted_union
from sitegen.values.formats import PERCENT, as_given, telling_apart

_FEW_VALUES = 12  # which are all shown, each under its own label
_MOST_BARS = 45
_MOST_PLACES = 400  # on a curve through whole numbers
_ENOUGH_TO_COMPARE = 20  # observations
_CELLS = 40
_LIKELY = (Fraction(1, 10), Fraction(1, 2), Fraction(9, 10))  # the chances below three typical values


def density(found: Weighed | Learned) -> Chart:
    if isinstance(found, Weighed):
        rows = found.rows.values()
        priors, posteriors = [row.prior for row in rows], [row.posterior for row in rows]
        caption = "The chance of each hypothesis, before and after the data."
        return _paired_bars(list(found.rows), priors, posteriors, "Hypothesis", caption)
    charts = [_density_of(found, name) for name in found.shown]
    if len(charts) == 1:
        return charts[0]
    caption = found.in_words(found.shown)
    if any(found.posterior(name).is_continuous for name in found.shown):
        caption += f" The central {percent(found.wishes.level)} of each density is shaded."
    return together(charts, Prose(caption), " ".join(chart.description for chart in charts))


def _paired_bars(labels: list[str], priors: list[Number], posteriors: list[Number], title: str, caption: str) -> Chart:
    likeliest = sorted(range(len(labels)), key=lambda position: -float(posteriors[position]))[:_MOST_BARS]
    if len(labels) > _MOST_BARS:
        caption += f" The {_MOST_BARS} likeliest of {len(labels):,} are shown."
    shown = sorted(likeliest)
    names = [labels[position] for position in shown]
    layers = [
        Layer("bars", x=names, y=floats(priors)[shown], label="Prior", colour=None),
        Layer("bars", x=names, y=floats(posteriors)[shown], label="Posterior"),
    ]
    best = likeliest[0]
    before, after = reads(priors[best], PERCENT), reads(posteriors[best], PERCENT)
    description = f"The chance of {labels[best]} goes from {before} to {after}."
    return chart_of(layers, Prose(caption), description, x_label=title, y_label="Probability")


def _density_of(found: Learned, name: str) -> Chart:
    prior, posterior = found.priors[name], found.posterior(name)
    caption = found.in_words([name])
    values = found.inference.inquiry.priors[found.names.index(name)].outcomes().values if prior.is_discrete else ()
    if prior.is_of_text or 0 < len(values) <= _FEW_VALUES:
        before, after = ([belief.at(x) for x in values] for belief in (prior, posterior))
        return _paired_bars(list(map(label_of, values)), before, after, name, caption)
    level = found.wishes.level
    low, high = posterior.interval(level)
    start, median, stop = _places([low, posterior.median, high], posterior)
    ends = f"{start} to {stop}"
    if posterior.is_continuous:
        caption += f" The central {percent(level)}, from {ends}, is shaded."
    else:
        caption += f" At least {percent(level)} of it lies {f'from {ends}' if low != high else f'at {label_of(low)}'}."
    description = f"The distribution of {name} {found.data_in_words()}, with median {median}."
    label = "Posterior" if found.observed else "Prior"
    if prior.is_discrete:
        x = _around(floats(values), posterior)
        mark = "bars" if len(x) <= _MOST_BARS else "line"
        before_it = Layer(mark, x=x, y=prior.heights(x), label="Prior", colour=None, dashed=True)
        after_it = Layer(mark, x=x, y=posterior.heights(x), label=label)
    else:
        before_it = Layer("distribution", of=prior, label="Prior", colour=None, dashed=True)
        shade = [Stretch(low, high)] if posterior.is_continuous else None
        after_it = Layer("distribution", of=posterior, label=label, shade=shade, shaded_chance=level)
    layers = [before_it, after_it] if found.observed else [after_it]
    return chart_of(layers, Prose(caption), description, x_label=name, y_label=_heights_title(prior))


def _around(values: Floats, posterior: Distribution) -> Floats:
    """All the values if they fit. Otherwise those where the posterior lies, and enough to show where it ends."""
    if len(values) <= _MOST_BARS:
        return values
    start, stop = np.searchsorted(values, _span(posterior, 1e-3))
    margin = max(3, (stop - start) // 10)
    return values[max(0, start - margin) : stop + margin + 1]


def predictive(found: Learned) -> Chart:
    ahead = found.next
    subject = "chance of each value" if ahead.is_discrete else "density"
    caption = f"The {subject} of the next observation, {found.data_in_words()}. "
    caption += f"It allows for what is still unknown about {listed(found.names)}."
    if ahead.is_of_text:
        values = ahead.outcomes()
        layers = [Layer("bars", x=list(map(label_of, values.values)), y=values.chances)]
        description = f"Bars for {counted(len(values.values), 'value')}."
    else:
        layers = _beside_the_data(ahead, found.observed if len(found.observed) >= _ENOUGH_TO_COMPARE else ())
        description = f"A distribution with median {_places([ahead.median], ahead)[0]}."
    return chart_of(layers, Prose(caption), description, x_label="Next observation", y_label=_heights_title(ahead))


def _beside_the_data(ahead: Distribution, observed: Sequence[Any]) -> list[Layer]:
    looks: dict[str, Any] = {"label": "Predicted" if observed else "", "key": "predicted"}
    if not ahead.is_whole:
        predicted = Layer("distribution", of=ahead, titles={"of": "Predicted"}, **looks)
        if not observed or ahead.is_discrete:
            return [predicted]
        return [Layer("histogram", x=floats(observed), label="Observed", colour=None), predicted]
    low, high = _span(ahead, 1e-3)
    if high - low > 20 * _MOST_BARS:  # a long tail would squeeze all the rest
        high = min(high, 2 * _span(ahead, 0.05)[1] - low)
    x = sorted_union(np.linspace(low, high, _MOST_PLACES).round())
    layers = [Layer("bars" if len(x) <= _MOST_BARS else "area", x=x.astype(int), y=ahead.heights(x), **looks)]
    if observed and len(x) <= _MOST_BARS:
        counts = Counter(map(int, observed))
        shares = floats(list(counts.values())) / len(observed)
        layers.append(Layer("dots", x=list(counts), y=shares, label="Share observed"))
    return layers


def joint(found: Learned) -> Chart:
    from sitegen.stats.inference.jointly import chances_in_cells

    names = found.shown[:2]
    if len(names) < 2:
        raise Mistake("the `joint` view needs two unknowns")
    across, x_edges = _cells(found, names[0])
    up, y_edges = _cells(found, names[1])
    edges = {found.names.index(names[0]): x_edges, found.names.index(names[1]): y_edges}
    chances = chances_in_cells(found.inference, edges)
    layer = Layer(
        "heatmap",
        x=[place for place in across for _ in up],
        y=up * len(across),
        value=chances.round(6).ravel(),
        titles={"x": names[0], "y": names[1], "value": "Probability"},
    )
    caption = f"The belief about {listed(names)} together, {found.data_in_words()}: the chance of each cell."
    caption += "".join(f" It allows for all values of {other}." for other in found.names if other not in names)
    i, j = np.unravel_index(chances.argmax(), chances.shape)
    peak = f"{names[0]} = {label_of(across[i])} and {names[1]} = {label_of(up[j])}"
    return chart_of([layer], Prose(caption), f"A heat map that is strongest near {peak}.")


def _cells(found: Learned, name: str) -> tuple[list[Any], Floats]:
    """What stands for each cell along one side of a heat map, and the edges between them."""
    prior = found.priors[name]
    if prior.is_of_text:
        values = prior.outcomes().values
        first = int(values[0]) if all(isinstance(x, Number) for x in values) else 0
        return list(map(label_of, values)), floats(np.arange(len(values) + 1) + first - 0.5)
    low, high = _span(found.posterior(name), 3e-3)
    if prior.is_discrete:
        return _cells_of_values([x for x in found.posterior(name).outcomes().values if low <= float(x) <= high])
    rough = ((high - low) or 1) / _CELLS
    unit = Fraction(10) ** math.floor(math.log10(rough))
    step = unit * next(size for size in (1, 2, Fraction(5, 2), 4, 5, 10) if size * unit >= 0.8 * rough)
    steps = range(math.floor(Fraction(low) / step), math.floor(Fraction(high) / step) + 2)
    return [step * (k + Fraction(1, 2)) for k in steps[:-1]], floats([step * k for k in steps])


def _cells_of_values(values: list[Number]) -> tuple[list[Any], Floats]:
    every = math.ceil(len(values) / (2 * _CELLS))
    groups = [values[start : start + every] for start in range(0, len(values), every)]
    edges = np.nextafter(floats([group[0] for group in groups]), -np.inf)
    edges = np.append(edges, np.nextafter(float(values[-1]), np.inf))
    return [divide(group[0] + group[-1], 2) for group in groups], edges


def _span(of: Distribution, unseen: float) -> Floats:
    tails = floats([unseen, 1 - unseen])
    return of.places(tails, tails[::-1])


def _heights_title(of: Distribution) -> str:
    return "Probability" if of.is_discrete else "Density"


def _places(places: list[Number], among: Distribution) -> list[str]:
    """With enough digits to tell each from the other likely values."""
    if among.is_discrete and is_exact(*places):
        return list(map(as_given, places))
    format = telling_apart(list(map(among.rough_quantile, _LIKELY)))
    return [as_given(x) if among.is_discrete and is_exact(x) else reads(x, format) for x in places]
