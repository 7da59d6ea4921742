"""Every mark of `plot`, judged by what a reader gets: the download, the words on the figure, and its caption."""

import csv
import io
import json
import math
import re
from html import unescape
from statistics import NormalDist, quantiles

import numpy as np
import pytest

from sitegen.problems import Failure

FILE = """shop,month,unit_price,sold,share
North,2027-01,$2.50,10,10%
North,2027-02,$2.75,,20%
North,2027-04,$3.10,30,30%
South,2027-01,$4.00,-5,5%
South,2027-02,$4.25,7,15%
South,2027-03,$4.50,8,20%
South,2027-04,$4.10,9,25%
South,2027-05,$4.20,4,25%
"""
DATA = "```{data} d\nfile: d.csv\n```\n\n"


class Figure:
    def __init__(self, site, keys, before="", data=FILE):
        files = site.write(
            {"content/a.md": f"{DATA}{before}\n```{{plot}} p\n{keys}\n```\n", "content/d.csv": data}
        ).files()
        self.page = files["a/index.html"].decode()
        self.svg = re.search(r'(?s)<svg id="figure.*?</svg>', self.page)[0]
        self.caption = unescape(
            re.sub("<.*?>", "", re.search(r"(?s)<figcaption.*?(<details|</figcaption)", self.page)[0])
        )
        self.words = [unescape(re.sub("<.*?>", " ", text)).strip() for text in re.findall("<text.*?</text>", self.svg)]
        self.rows = list(csv.DictReader(io.StringIO(files["a/p-plot.csv"].decode("utf-8-sig"))))

    def column(self, heading, series=None):
        rows = [row for row in self.rows if series in (None, row["series"])]
        return [float(row[heading] or "nan") for row in rows]

    def strokes(self, kind):
        return sum(path.count("M") for path in re.findall(rf'<path class="{kind} [^"]*" d="([^"]*)"', self.svg))


def test_axes_take_their_names_and_units_from_the_columns(site):
    figure = Figure(site, "mark: dots\nx: d.unit_price\ny: d.share\nby: d.shop")
    assert {"unit price", "share", "$3.00", "20%", "North", "South"} <= set(figure.words)
    assert "Share, by unit price and shop." in figure.caption


@pytest.mark.parametrize(
    ("y", "title"),
    [
        ("d.sold * d.unit_price", "sold × unit price"),
        ('d["sold"] / 1000', "sold / 1,000"),
        ("[r.share for r in d]", "share"),
        ("cumulative(d.share)", "cumulative share"),
        ("d.share if d.shop == 'North' else 0", None),
    ],
)
def test_labels_never_show_code(site, y, title):
    figure = Figure(site, f"mark: dots\nx: d.month\ny: {y}", data=FILE.replace(",,", ",1,"))
    assert title is None or title in figure.words
    assert not re.search(r"\b[dr][.\[]|==", " ".join([*figure.words, figure.caption]))


def test_a_missing_value_and_a_missing_month_are_gaps(site):
    assert Figure(site, "mark: line\nx: d.month\ny: d.sold\nby: d.shop").strokes("line") == 3
    assert Figure(site, "mark: line\nx: d.month\ny: d.sold / 10\nby: d.shop").strokes("line") == 3
    assert Figure(site, "mark: line\nx: d.month\ny: d.share\nby: d.shop").strokes("line") == 3


@pytest.mark.parametrize(
    ("days", "strokes"),
    [
        ("2027-01-01 2027-02-01 2027-04-01 2027-05-01 2027-09-01 2027-10-01", 3),
        ("2027-01-01 2027-04-01 2027-10-01 2028-01-01 2029-01-01 2029-04-01", 3),
        ("2027-01-04 2027-01-11 2027-01-25 2027-02-01 2027-03-01 2027-03-08", 3),
        ("2027-01-04 2027-01-11 2027-01-26 2027-02-01 2027-03-01 2027-03-08", 1),
        ("2027-01-01T01:00 2027-01-01T02:00 2027-01-01T05:00 2027-01-01T06:00 2027-01-01T11:00 2027-01-01T19:00", 1),
        ("1900-01-01 1950-01-01 1980-01-01 2000-01-01 2010-01-01 2011-01-01", 1),
    ],
)
def test_missing_weeks_months_and_quarters_are_gaps_however_many(site, days, strokes):
    assert Figure(site, f"mark: line\nx: {days.split()}\ny: range(6)").strokes("line") == strokes


def test_a_weekend_is_no_gap_among_working_days(site):
    days = [f"2027-03-{day:02}" for day in range(1, 27) if day % 7 not in (6, 0)]
    assert Figure(site, f"mark: line\nx: {days}\ny: range(20)").strokes("line") == 1


def test_bars_add_up_rows_and_say_so(site):
    figure = Figure(site, "mark: bars\nx: d.shop\ny: d.sold")
    assert [(row["shop"], row["total sold"]) for row in figure.rows] == [("North", "40"), ("South", "23")]
    assert "1 row with a missing value is left out." in figure.caption
    assert Figure(site, "mark: bars\nx: d.shop").column("Count") == [3, 5]


def test_stacked_bars_download_their_own_values_and_hang_from_zero(site):
    figure = Figure(site, "mark: bars\nx: d.month\ny: d.sold\nby: d.shop\nstacked: true")
    assert figure.column("sold", "South") == [-5, 7, 8, 9, 4]
    readings = re.findall(r'(?m)^([\d ]+)\t([^\t]*)\t([^"\n]*)', figure.svg)
    boxes = {(month, sold): [int(side) for side in box.split()] for box, month, sold in readings}
    assert boxes["January 2027", "−5"][1] == boxes["January 2027", "10"][3]
    assert boxes["April 2027", "9"][3] == boxes["April 2027", "30"][1]


def test_long_names_turn_bars_on_their_side(site):
    names = [f"{month} {year} campaign" for year in (2025, 2026) for month in ("January", "February", "June")]
    figure = Figure(site, f"mark: bars\nx: {names}\ny: range(6)")
    assert set(names) <= {" ".join(words.split()) for words in figure.words}
    assert "rotate" not in figure.svg


@pytest.mark.parametrize("seed", range(4))
def test_a_histogram_counts_each_value_in_its_bin(site, seed):
    values = np.random.default_rng(seed).gamma(2, 10**seed, 500).round(2)
    figure = Figure(site, "mark: histogram\nx: d.v", data="v\n" + "\n".join(map(str, values)))
    edges = [*figure.column("from"), figure.column("to")[-1]]
    assert figure.column("count") == np.histogram(values, edges)[0].tolist()
    assert 8 <= len(edges) <= 50


@pytest.mark.parametrize("values", ["range(1, 7)", "range(3, 300)", "range(0, 600, 5)", "[k / 30 for k in range(300)]"])
def test_values_that_come_in_steps_make_no_comb(site, values):
    counts = Figure(site, f"mark: histogram\nx: {values}").column("count")
    assert len(set(counts[1:-1])) == 1


@pytest.mark.parametrize(
    ("values", "bins"), [("range(100)", 7), ("range(1, 7)", 3), ("d.unit_price", 4), ("range(101)", 10)]
)
def test_a_histogram_has_the_bins_that_were_asked_for(site, values, bins):
    assert len(Figure(site, f"mark: histogram\nx: {values}\nbins: {bins}").rows) == bins


@pytest.mark.parametrize(
    "beside",
    ["{mark: distribution, of: X}", "{for: x, from: 0, to: 8, values: {N: X.density(x)}}"],
)
def test_beside_a_density_a_histogram_has_an_area_of_one(site, beside):
    figure = Figure(
        site,
        f"layers:\n  - {{mark: histogram, x: d.unit_price, label: H}}\n  - {beside}",
        "```{let}\nX: normal(4, 1)\n```\n",
    )
    widths = np.subtract(figure.column("to", "H"), figure.column("from", "H"))
    assert widths @ figure.column("Density", "H") == pytest.approx(1)


def test_beside_chances_a_histogram_shows_shares(site):
    figure = Figure(site, "layers:\n  - {mark: histogram, x: [1, 1, 2, 6], label: H}\n  - {of: roll(6)}")
    assert figure.column("Probability", "H") == [0.5, 0.25, 0, 0, 0, 0.25]


def test_a_box_has_the_quartiles_and_a_dot_for_each_outlier(site):
    values = [1, 7, 8, 9, 10, 11, 12, 13, 40]
    figure = Figure(site, f"mark: box\ny: {values}")
    box = figure.rows[0]
    assert [float(box[name]) for name in ("lower quartile", "median", "upper quartile")] == quantiles(
        values, method="inclusive"
    )
    assert (box["lower whisker"], box["upper whisker"]) == ("7", "13")
    assert [row["y"] for row in figure.rows[1:]] == ["1", "40"]


def test_a_heat_map_writes_its_values_and_counts_without_any(site):
    assert {"30", "−5"} <= set(Figure(site, "mark: heatmap\nx: d.month\ny: d.shop\nvalue: d.sold").words)
    assert Figure(site, 'mark: heatmap\nx: ["a", "a", "b"]\ny: ["c", "c", "c"]').column("Count") == [2, 1]


def test_panels_share_what_has_no_column(site):
    figure = Figure(site, "x: d.month\npanels: d.shop\nlayers:\n  - {mark: dots, y: d.share}\n  - {mark: rule, y: 0.2}")
    assert {"North", "South"} <= set(figure.words)
    assert figure.strokes("rule") == 2
    assert [row["panel"] for row in figure.rows] == ["North"] * 3 + ["South"] * 5


def test_a_density_and_its_shaded_tail_are_true(site):
    figure = Figure(site, "mark: distribution\nof: X\nshade: X > 130", "```{let}\nX: normal(100, 15)\n```\n")
    assert min(figure.column("X", "X, shaded")) == 130
    assert figure.column("Density") == pytest.approx(
        [NormalDist(100, 15).pdf(at) for at in figure.column("X")], rel=1e-9
    )
    assert "2.3%" in figure.words


def test_chances_are_true_and_the_event_takes_whole_bars(site):
    figure = Figure(site, "of: X\nshade: X >= 8", "```{let}\nX: binomial(10, 1/2)\n```\n")
    assert figure.column("Probability") == pytest.approx([math.comb(10, k) / 1024 for k in range(11)])
    assert figure.column("X", "X, shaded") == [8, 9, 10]
    so_far = Figure(site, "of: roll(4)\ncumulative: true").column("Cumulative probability")
    assert so_far == [0.25, 0.5, 0.75, 1]


@pytest.mark.parametrize(
    ("quantity", "event", "label"),
    [
        ("poisson(1000000)", "X > 1001000", "15.9%"),
        ("poisson(4)", "X < 2 or X > 6", "20.2% in all"),
        ("normal(0, 1)", "abs(X) > 1.96", "5.0% in all"),
        ('points(["red", "blue"], weights=[3, 1])', 'X == "blue"', "25.0%"),
    ],
)
def test_a_shaded_event_is_labelled_with_its_chance(site, quantity, event, label):
    assert label in Figure(site, f"of: X\nshade: {event}", f"```{{let}}\nX: {quantity}\n```\n").words


def test_a_heavy_tail_that_is_left_out_is_told_of(site):
    figure = Figure(site, "of: student_t(1)")
    outside = 1 - 2 * math.atan(max(figure.column("x"))) / math.pi
    assert f"A chance of {outside:.1%} lies beyond the axis." in figure.caption


@pytest.mark.parametrize(
    ("expression", "highest"),
    [
        ("exp(-(x - 503.7) ** 2 / 0.5)", 1),
        ("1 + exp(-(x - 1.7 * 311) ** 2 / 0.5)", 2),
        ("exp(-(x - 503.7) ** 2 / 0.0000001)", 1),
        ("normal(503.7, 0.01).density(x)", NormalDist(0, 0.01).pdf(0)),
    ],
)
def test_a_spike_is_drawn(site, expression, highest):
    figure = Figure(site, f"for: x\nfrom: 0\nto: 1000\nvalues:\n  f: {expression}")
    assert max(figure.column("y")) == pytest.approx(highest, rel=0.002)


def test_a_curve_is_not_joined_across_a_pole_or_a_jump(site):
    assert Figure(site, "for: x\nfrom: 0\nto: 1\nvalues:\n  f: 1 / (x - 0.3337)").strokes("line") == 2
    steps = Figure(site, "for: x\nfrom: 0\nto: 1.9\nvalues:\n  f: floor(2 * x) + 1")
    assert (steps.strokes("line"), steps.strokes("dots")) == (4, 0)


@pytest.mark.parametrize(
    ("expression", "low", "high"),
    [
        ("(1 - cos(x)) / x ** 2", 0.45, 0.5),
        ("(x + 10 ** 20) - 10 ** 20", -1, 1),
        ("exp(800 + x) / exp(800)", 0.36, 2.72),
    ],
)
def test_what_floats_would_get_wrong_is_computed_exactly(site, expression, low, high):
    heights = Figure(site, f"for: x\nfrom: -1\nto: 1\nvalues:\n  f: {expression}").column("y")
    assert (np.nanmin(heights), np.nanmax(heights)) == pytest.approx((low, high), abs=0.01)


def test_a_curve_of_whole_numbers_still_has_its_even_places(site):
    assert Figure(site, "for: n\nfrom: 2\nto: 122\nvalues:\n  f: choose(n, 2)").column("y")[:3] == [1, 3, 6]


def test_what_coincides_is_still_seen(site):
    values = "values: {a: x, b: 2 * x / 2, c: 4 - x}"
    assert re.findall(r'class="line (c\d) over', Figure(site, f"for: x\nfrom: 0\nto: 4\n{values}").svg) == ["c0"]
    assert re.findall(r'class="dots (c\d) under', Figure(site, f"for: x\nin: [1, 3]\nstyle: dots\n{values}").svg) == [
        "c0"
    ]


def test_three_charts_of_many_rows_stay_light(site):
    x, y = np.random.default_rng(0).normal(size=(2, 30_000)).round(4)
    data = "x,y,g\n" + "\n".join(f"{a},{b},{'ABC'[i % 3]}" for i, (a, b) in enumerate(zip(x, y, strict=True)))
    before = "```{plot}\nmark: dots\nx: d.y\ny: d.x\n```\n\n```{plot}\nmark: line\nx: d.x\ny: d.y\n```\n"
    figure = Figure(site, "mark: dots\nx: d.x\ny: d.y\nby: d.g", before, data)
    assert len(figure.page.encode()) < 100_000
    assert len(figure.rows) == 30_000


@pytest.mark.parametrize(
    ("keys", "line", "words"),
    [
        ("mark: bar\nx: d.shop", 6, "did you mean `bars`"),
        ("x: d.shop\ny: d.sold", 6, "say what to draw"),
        ("mark: line\nx: d.month", 7, "needs `x` and `y`"),
        ("mark: line\nx: d.month\ny: d.sold\nbins: 3", 9, "does not take `bins`"),
        ("mark: dots\nx: d.month\ny: [1, 2]", 8, "`x` has 8 values, and `y` has 2"),
        ("mark: dots\nx: []\ny: []", 5, "nothing to draw"),
        ("mark: histogram\nx: d.sold[d.shop == 'North' and d.share > 1]", 7, "nothing to draw"),
        ("mark: histogram\nx: d.shop", 7, "`mark: bars` counts"),
        ("mark: histogram\nx: d.sold\nbins: 0", 8, "from 1 to 1,000"),
        ("mark: histogram\nx: normal(0, 1)", 7, "`mark: distribution`"),
        ("mark: dots\nx: d\ny: d.sold", 7, "`x`"),
        ("mark: bars\nx: d.sold\ny: d.shop", 8, "names go in `x`"),
        ("mark: bars\nx: d.shop\ny: d.sold\ny_range: [10, 50]", 9, "start at zero"),
        ("mark: bars\nx: d.shop\ny: d.share", 8, "percentages are not added up"),
        ("mark: bars\nx: d.shop\ny: d.share\ny_format: percent(0)", 8, "percentages are not added up"),
        ("mark: bars\nx: d.shop\ny: d.share\ny_format: change", 8, "percentages are not added up"),
        ("mark: bars\nx: d.shop\ny: d.share\nlog: y", 9, "start at zero"),
        ("mark: dots\nx: d.share\ny: d.sold\nlog: y", 9, "`sold` is not above 0"),
        ("mark: dots\nx: d.share\ny: d.sold\nx_range: [3, 1]", 9, "the lower first"),
        ("mark: dots\nx: d.month\ny: d.sold\nx_format: percent", 9, "no format for dates"),
        ("mark: dots\nx: range(13)\ny: range(13)\nby: range(13)", 9, "use `panels`"),
        ("mark: dots\nx: range(31)\ny: range(31)\npanels: range(31)", 9, "at most 30 panels, not 31"),
        ("mark: heatmap\nx: [1, 1]\ny: [2, 2]\nvalue: [3, 4]", 7, "2 rows have the same"),
        ("mark: ranges\nx: [1]\nlow: [3]\nhigh: [2]", 7, "`low` is above `high`"),
        ("mark: area\nx: d.month\ny: d.sold\nby: d.shop\nstacked: true", 7, "every series at every `x`"),
        ("mark: distribution\nof: d.sold", 7, "a random quantity"),
        ("of: normal(0, 1)\nshade: normal(0, 1) > 1", 7, "give that a name"),
        ("by: d.shop\nlayers:\n  - {of: roll(6)}", 6, "no layer takes `by`"),
        ("layers:\n  - {mark: bars, x: d.shop}\n  - {mark: rule, x: 'Nort'}", 8, "did you mean `North`"),
        ("layers:\n  - {mark: dots, x: d.month, y: d.sold}\n  - {mark: rule, x: 3}", 8, "both dates and numbers"),
    ],
)
def test_what_cannot_be_drawn_is_said_at_its_line(site, keys, line, words):
    problem = site.problems({"content/a.md": f"{DATA}```{{plot}} p\n{keys}\n```\n", "content/d.csv": FILE})
    assert problem.startswith(f"content/a.md:{line}:"), problem
    assert words.lower() in problem.lower()


def test_a_word_among_numbers_is_reported_in_its_file(site):
    files = {
        "content/a.md": DATA + "```{plot}\nmark: dots\nx: d.a\ny: d.b\n```",
        "content/d.csv": "a,b\n1,2\n2,3\n3,lost\n4,5\n",
    }
    assert site.problems(files).startswith("content/d.csv:4:")


OWN_MARK = '''"""Crosses."""
from sitegen.blocks import Axis, Chart, Parameters, Series, Spans, Spots, Values, view

class Crosses(Series):
    def shapes(self, among):
        return [Spots(self.x, self.y), Spans(self.y, [x - 1 for x in self.x], [x + 1 for x in self.x])]

class Given(Parameters):
    top: int

class Result(Values):
    def __init__(self, top):
        self.top = top

def compute(given: Given) -> Result:
    return Result(given.top)

@view
def picture(result: Result) -> Chart:
    return Chart(Axis("Across"), Axis("Up"), [Crosses([1, 9], [2, result.top], label="Mine")], "Crosses.")
'''


def test_a_new_mark_needs_only_its_shapes(site):
    files = site.write({"blocks/crosses.py": OWN_MARK, "content/a.md": "```{crosses} c\ntop: 7\n```"}).files()
    page = files["a/index.html"].decode()
    assert re.search(r'data-readings="Mine\tAcross\tUp\n\d+ \d+\t1\t2\n\d+ \d+\t9\t7"', page)
    assert {"Mine", "0", "10"} <= set(re.findall(r">([^<]+)</text>", page))
    assert files["a/c-picture.csv"].decode().split() == ["series,Across,Up", "Mine,1,2", "Mine,9,7"]
    assert site.run("check", "--update").status == 0
    assert site.write("```{crosses} c\ntop: 8\n```").run("check").status == 1


def test_an_edit_to_the_prose_imports_neither_numpy_nor_matplotlib(site):
    article = "```{plot}\nmark: histogram\nx: range(100)\n```\n\n"
    # Forked workers inherit the hook.
    prelude = """import sys
def tell(event, arguments):
    if event == "import" and arguments[0] in ("numpy", "matplotlib"):
        print(arguments[0], file=sys.stderr)
sys.addaudithook(tell)"""
    assert site.write(article).spawn("build", prelude=prelude).err == "numpy\n"
    assert site.write(article + "More words.").spawn("build", prelude=prelude).err == ""


@pytest.mark.parametrize("expression", ["n * (n + 1) / 7", "floor(sqrt(n))", "1 if log(n) > 5 else 0", "1 / (n - 9)"])
def test_a_long_sweep_gives_what_a_short_one_does(site, expression):
    long, short = (Figure(site, f"for: n\nin: range(1, {end})\nvalues:\n  f: {expression}") for end in (2500, 200))
    assert long.rows[:199] == short.rows


def test_every_mark_keeps_its_axis_under_a_control(site):
    article = """---\nparams: {n: 5}\n---\n```{controls}\nn: [5, 10, 15]\n```
```{plot}\nlayers:\n  - {mark: histogram, x: range(n)}\n  - {of: "normal(n / 2, n / 4)"}\n```
```{plot}\nmark: bars\nx: ["A", "B"]\ny: [n, -1]\nhorizontal: true\n```"""
    chunks = json.loads(site.write(article).files()["a/states-0.json"])["chunks"]
    axes = re.findall(r'class="axis" d="(M[\d.]+ \d+h[\d.]+M[^M"]*)', "".join(chunks))
    assert len(set(axes)) == 2
    assert len(set(re.findall(r'class="bins[^>]*', "".join(chunks)))) == 3


def test_quotes_keep_an_expression_together_and_make_text_of_the_rest(site):
    bars = """{mark: bars, x: "d.shop[d.share > 0.2]"}"""
    figure = Figure(site, f"layers:\n  - {bars}\n  - {{mark: rule, x: 'South'}}")
    assert [(row["shop"], row["Count"]) for row in figure.rows] == [("North", "1"), ("South", "2")]
    swept = Figure(site, """for: r\nin: d\nx: "r['unit_price']"\nvalues: {f: r.share}""")
    assert swept.column("unit price")[:2] == [2.5, 2.75]


def test_in_a_stack_a_series_without_a_row_adds_nothing(site):
    data = "day,shop,sold\n1,North,5\n2,North,6\n3,North,7\n1,South,2\n3,South,4\n"
    figure = Figure(site, "mark: area\nx: d.day\ny: d.sold\nby: d.shop\nstacked: true", data=data)
    assert figure.column("sold", "South") == [2, 0, 4]
    assert "counts as 0 where it has no row" in figure.caption


@pytest.mark.parametrize(
    ("keys", "mend"),
    [
        ("mark: line\nx: d.month\ny: [d.sold, d.share]", "give each a layer"),
        ("mark: pie\nx: d.shop\ny: d.sold", "`bars` show shares"),
        ("mark: rule\ny: sum(d.sold)", 'test `row.sold != ""` first'),
    ],
)
def test_a_first_try_is_told_what_to_write(site, keys, mend):
    with pytest.raises(Failure, match=re.escape(mend)):
        Figure(site, keys)


@pytest.mark.parametrize("quantity", ["points([-1, 1]).sum_of(400)", "roll(6).mean_of(30)"])
def test_bars_in_any_step_are_as_high_as_their_normal_curve(site, quantity):
    layers = "layers:\n  - {mark: distribution, of: S}\n  - {mark: distribution, of: N}"
    figure = Figure(site, layers, f"```{{let}}\nS: {quantity}\nN: normal(S.mean, S.sd)\n```\n")
    assert max(figure.column("Density", "S")) == pytest.approx(max(figure.column("Density", "N")), rel=0.01)


@pytest.mark.parametrize("shade", ["[4, 4.25]", "d.unit_price >= 4 and d.unit_price <= 4.25"])
def test_a_histogram_shades_rows_and_counts_them(site, shade):
    figure = Figure(site, f"mark: histogram\nx: d.unit_price\nshade: {shade}")
    assert "holds 4 of 8, or 50.0%" in figure.caption
    assert sum(figure.column("count", "Shaded")) == 4


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("monthname(month)", ["January", "February", "March", "April", "May"]),
        ("strftime(month - interval 2 month, '%b %Y')", ["Nov 2026", "Dec 2026", "Jan 2027", "Feb 2027", "Mar 2027"]),
        ("dayname(month)", ["Monday", "Thursday", "Friday", "Saturday"]),
    ],
)
def test_names_that_a_query_makes_of_dates_go_by_the_calendar(site, name, expected):
    query = f"```{{query}} q\nsql: |\n  select {name} as name, count(*) as n from d group by 1\n```\n"
    words = Figure(site, "mark: line\nx: q.name\ny: q.n", query).words
    assert list(dict.fromkeys(word for word in words if word in expected)) == expected


def test_a_season_across_the_new_year_stays_as_it_is_given(site):
    words = Figure(site, 'mark: bars\nx: ["Dec", "Feb", "Mar"]\ny: [1, 2, 3]').words
    assert [word for word in words if word in ("Dec", "Feb", "Mar")][:3] == ["Dec", "Feb", "Mar"]


def test_a_line_over_many_names_is_not_turned_on_its_side(site):
    query = "```{query} q\nsql: select range::text as year, range as n from range(1960, 2016)\n```\n"
    keys = "mark: line\nx: q.year\ny: q.n"
    assert Figure(site, keys, query).svg == Figure(site, f"{keys}\nhorizontal: false", query).svg


AVERAGES = "```{query} q\nsql: select shop, month, avg(share) as usual, sum(sold) as sold from d group by all\n```\n"


@pytest.mark.parametrize(
    "keys",
    ["x: q.shop\ny: q.usual", "x: q.shop[1:]\ny: q.usual[1:]", "x: d.shop\ny: 100 * d.sold / d['unit_price']"],
)
def test_bars_add_up_no_averages_or_quotients(site, keys):
    with pytest.raises(Failure, match="averages and quotients are not added up"):
        Figure(site, f"mark: bars\n{keys}", AVERAGES)


@pytest.mark.parametrize("keys", ["x: q.shop\ny: q.sold", "x: d.shop\ny: 8 * d.sold / len(d)"])
def test_bars_add_up_sums_and_parts_of_a_whole(site, keys):
    figure = Figure(site, f"mark: bars\n{keys}", AVERAGES)
    assert [float(list(row.values())[-1]) for row in figure.rows] == [40, 23]


@pytest.mark.parametrize("mark", ["line", "steps", "area"])
def test_series_that_are_run_into_one_are_refused_but_a_jump_is_drawn(site, mark):
    with pytest.raises(Failure, match="a line would zigzag; tell the series apart with `by`"):
        Figure(site, f"mark: {mark}\nx: [1, 2, 3, 1, 2, 3]\ny: [1, 2, 3, 7, 8, 9]")
    assert len(Figure(site, f"mark: {mark}\nx: [1, 2, 2, 3]\ny: [1, 1, 4, 4]").rows) == 4


def test_rows_that_repeat_a_point_make_no_zigzag(site):
    assert len(Figure(site, "for: n\nin: [1, 2, 3, 1, 2, 3]\nvalues:\n  square: n * n").rows) == 6


def test_bins_that_were_asked_for_hold_equally_many_whole_numbers(site):
    assert Figure(site, "mark: histogram\nx: range(3, 9)\nbins: 3").column("count") == [2, 2, 2]


@pytest.mark.parametrize("mark", ["line", "steps", "area"])
@pytest.mark.parametrize("heights", ["range(8)", "[9, 8, 6, 5, 5, 3, 2, 0]", "[0, 1, 1, 0, 0, 1, 1, 0]"])
def test_running_totals_and_staircases_make_no_zigzag(site, mark, heights):
    assert len(Figure(site, f"mark: {mark}\nx: [1, 1, 2, 2, 3, 3, 4, 4]\ny: {heights}").rows) == 8


def test_a_blank_is_no_second_height(site):
    data = {"content/d.csv": "x,y\n1,\n1,2\n2,\n2,3\n3,\n3,1\n"}
    article = "```{data} d\nfile: d.csv\n```\n\n```{plot}\nmark: line\nx: d.x\ny: d.y\n```"
    assert "y, by x" in site.text(data | {"content/a.md": article})


@pytest.mark.parametrize("divisor", ["X.mean", "rates[0]"])
def test_bars_add_up_amounts_that_one_number_divides(site, divisor):
    figure = Figure(site, f"mark: bars\nx: d.shop\ny: d.sold / {divisor}", "```{let}\nX: roll(3)\nrates: [2]\n```\n")
    assert [float(list(row.values())[-1]) for row in figure.rows] == [20, 11.5]
