"""Ordinary and awkward charts, with made-up data."""

from datetime import date

import numpy as np

from sitegen.blocks import Area, Axis, Bars, Box, Chart, Dots, Line, Ranges, Rule, Stems
from sitegen.blocks.charting import Layer, chart_of, together
from sitegen.model.prose import Prose
from sitegen.values.formats import Format

P = np.linspace(0, 1, 141)
N = np.arange(1, 21)
UNIT = Axis("Chance of heads, p", limits=(0, 1))
DENSITY = Axis("Density", ticks="none")
LONG = "Visitors who saw the redesigned checkout page in the second week of the trial"
MONTHS = [date(2027, month, 1) for month in range(1, 13)]
CAMPAIGNS = [f"{month:%B} {2025 + month.month // 7} campaign" for month in MONTHS]
random = np.random.default_rng(1)


def hump(centre, spread, x=P):
    return np.exp(-(((x - centre) / spread) ** 2) / 2) / spread


def lines(x, ys, label="Series {}", **options):
    return [Line(x, y, label=label.format(i + 1), colour=i, **options) for i, y in enumerate(ys)]


def days(count):
    return date(2026, 11, 20).toordinal() + np.arange(count)


def intervals(names):
    middle = 0.5 + 0.2 * np.sin(np.arange(len(names)))
    marks = [Ranges(range(len(names)), middle - 0.1, middle + 0.15, middle), Rule(x=0.5, label="Fair")]
    return Chart(Axis("Rate", ticks="percent"), Axis(names=names), marks)


narrow = np.linspace(0.499999, 0.500001, 101)
centres = random.normal(0.5, 0.08, 50)
missed = abs(centres - 0.5) > 0.14
GALLERY = {
    "posterior": Chart(
        UNIT,
        DENSITY,
        [
            Area(P[63:78], hump(0.6, 0.1)[63:78], label="25.1%"),
            Line(P, hump(0.6, 0.1), label="Posterior"),
            Line(P, P * 0 + 2.5, label="Prior", colour=None, dashed=True),
        ],
    ),
    "humps": Chart(UNIT, Axis("Density"), lines(P, [hump(0.4, 0.08), hump(0.5, 0.05), hump(0.55, 0.1)], "Group {}")),
    "same end": Chart(Axis("n", ticks="counts"), Axis("Chance"), lines(N, [1 / (N + 1), 0.5**N, 0.8**N], dots=True)),
    "log": Chart(Axis("n", ticks="counts"), Axis("Chance", scale="log"), lines(N, [1 / (N + 1), 0.5**N])),
    "log log": Chart(Axis(scale="log"), Axis(scale="log", ticks="percent"), lines(N**5.0, [1 / N, 1 / N**2])),
    "twelve fanning": Chart(UNIT, Axis(), lines(P, [P * k for k in range(12)])),
    "twelve ends": Chart(Axis("p"), Axis("Loss"), [*lines(P, [P * k for k in range(12)]), Rule(y=9, label="Limit")]),
    "twelve humps": Chart(UNIT, DENSITY, lines(P, [hump(0.3 + k / 30, 0.06) for k in range(12)])),
    "twelve long": Chart(UNIT, Axis(LONG), lines(P, [P**k for k in range(1, 13)], LONG + " {}")),
    "fifty": Chart(UNIT, Axis(), lines(P, [np.sin(P * k / 9) for k in range(50)])),
    "long": Chart(Axis(LONG), Axis(LONG), lines(P, [hump(0.2, 0.05), hump(0.4, 0.2)], LONG[:45] + " {}")),
    "identical": Chart(UNIT, Axis(), lines(P, [P * (1 - P)] * 2)),
    "narrow": Chart(Axis("p"), Axis("Density"), lines(narrow, [hump(0.5, 3e-7, narrow)])),
    "narrow y": Chart(Axis(ticks="counts", limits=(0, 1e9)), Axis("p"), lines(np.linspace(0, 1e9, 101), [narrow])),
    "tiny": Chart(Axis(), Axis(), lines(P * 1e-9, [P**2 * -3e-12])),
    "days": Chart(Axis(ticks="dates"), Axis("Rate", ticks="percent"), lines(days(9), [0.03 + N[:9] % 3 / 400])),
    "months": Chart(Axis(ticks="dates"), Axis(), lines(days(400), [random.normal(size=400).cumsum() * 4000])),
    "bars": Chart(
        Axis("Heads", ticks="counts"),
        Axis("Chance", ticks="percent"),
        [Bars(N, hump(12, 3, N) / 2.5, label="Predictive"), Bars(N, hump(9, 2, N) / 2.5, label="Fair", colour=1)],
    ),
    "named bars": Chart(
        Axis(names=["Wald", "Agresti–Coull", LONG, "日本語の名前"]), Axis(), [Bars(N[:4] - 1, [3, -1, 2, 5])]
    ),
    "stems": Chart(
        UNIT,
        Axis("Probability"),
        [
            Stems(P[::14], hump(0.6, 0.1)[::14] / 25, label="Posterior"),
            Dots(P[::14], [1 / 11] * 11, label="Prior", hollow=True, colour=None),
        ],
    ),
    "intervals": intervals(["Wald", "Wilson", "Agresti–Coull", "Clopper–Pearson", LONG]),
    "thousand rows": intervals([f"Shop number {k}" for k in range(1000)]),
    "thousand columns": Chart(
        Axis(names=[f"Shop {k}" for k in range(1000)]), Axis(), [Bars(range(1000), random.random(1000))]
    ),
    "repeats": Chart(
        Axis("Experiment", ticks="counts"),
        Axis("p"),
        [
            *(
                Ranges(np.flatnonzero(some), centres[some] - 0.14, centres[some] + 0.14, upright=True, **options)
                for some, options in ((~missed, {"label": "Covers"}), (missed, {"label": "Misses", "colour": 1}))
            ),
            Rule(y=0.5, label="True p"),
        ],
    ),
    "table": Chart(
        UNIT,
        Axis(limits=(0, 1), ticks="none"),
        [
            Box(x=(0, 0.4), y=(0, 1), label="Successes", colour=0),
            Dots(*random.random((2, 30)), hollow=True, colour=1),
            Dots([0.4], [0.5], large=True, label="First ball", colour=2),
        ],
    ),
    "cut off": Chart(
        Axis(limits=(0.1, 0.9)),
        Axis(limits=(0, 6)),
        [
            Area(P, hump(0.3, 0.1), label="Tall"),
            *lines(P, [hump(0.3, 0.1), np.where(abs(P - 0.7) < 0.05, np.inf, 5 * P)]),
        ],
    ),
    "one point": Chart(Axis(ticks="counts"), Axis(), lines([3], [[0.25]])),
    "flat": Chart(Axis(), Axis(), lines(P, [P * 0]), aspect=0.3),
    "long curve": Chart(Axis(), Axis(), lines(np.arange(100_000), [random.normal(size=100_000).cumsum()])),
    "cloud": Chart(Axis(), Axis(), [Dots(*random.normal(size=(2, 100_000)), label="Draws")]),
    "panels": chart_of([Layer("dots", x=P[:140] * 1e4, y=P[:140], by=np.arange(140) % 2, panels=CAMPAIGNS[:7] * 20)]),
    "dated panels": chart_of([Layer("bars", x=MONTHS * 3, y=np.arange(36) - 9, panels=np.arange(36) // 12)]),
    "monthly": chart_of(
        [Layer("bars", x=MONTHS, y=np.arange(12) * 1e5)], x_label="Month", y_format=Format("money", symbol="$")
    ),
    "campaigns": chart_of([Layer("bars", x=CAMPAIGNS, y=np.arange(12) - 3)], x_label="Campaign"),
    "upright campaigns": chart_of([Layer("box", x=CAMPAIGNS * 5, y=P[:60] ** 3, horizontal=False)], x_label="Campaign"),
    "heat": chart_of(
        [Layer("heatmap", x=CAMPAIGNS[:4] * 3, y=sorted(CAMPAIGNS[:3] * 4), value=P[:12] - 0.02, label=LONG[:30])]
    ),
    "together": together([chart_of([Layer("histogram", x=P**k)], x_label=f"Power {k}") for k in (1, 2)], "Two."),
    "markup": Chart(
        Axis("<b>&amp;</b> $5 and $6"),
        Axis(Prose(r"Loss at $\theta^2$, in \$")),
        [Line(P, P, label='</svg>"\x00\n'), Line(P, 1 - P, label=Prose(r"$\frac{h+1}{n_1}$"), colour=1)],
    ),
}
