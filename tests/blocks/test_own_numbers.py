"""`data`, `table` and `plot`, and one report for each value of a column."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

CSV = "day,country,n,rate,owner\n2026-02-27,NO,3,0.125,quokka\n2026-03-02,NO,4,0.5,\n2026-03-02,SE,,1,quokka\n"


def with_data(body, extra="", csv=CSV):
    return {"content/d.csv": csv, "content/a.md": f"```{{data}} d\nfile: d.csv\n{extra}```\n\n{body}"}


def test_where_keeps_rows_by_text_and_date(site):
    where = 'where: row.country == "NO" and row.day >= "2026-03-01"\n'
    assert site.text(with_data("{{ [len(d), sum(d.n), d['day'][0]] }}", where)).endswith("1, 4, 2026-03-02")


def test_blank_cells_can_be_skipped_but_not_used(site):
    assert site.text(with_data("{{ sum(d.n) }}", 'where: row.n != ""\n')).endswith("7")
    for files in (
        with_data("{{ sum(d.n) }}"),
        with_data("", "where: row.n == 3\n"),
        with_data("", "where: row.n > 3\n"),
    ):
        assert site.problems(files).startswith("content/d.csv:4: the cell in column `n` is blank")


def test_text_in_a_column_of_dates_is_not_compared_as_text(site):
    files = with_data("", 'where: row.day > "2026-03-01"\n', CSV + "soon,NO,1,1,\n")
    assert site.problems(files).startswith("content/d.csv:5:")


@pytest.mark.parametrize(
    ("extra", "words"), [('where: row.country == "no"\n', "no row"), ("where: row.contry == 1\n", "`country`")]
)
def test_mistakes_in_where(site, extra, words):
    problems = site.problems(with_data("", extra))
    assert problems.startswith("content/a.md:3:")
    assert words in problems


def test_shown_data_keeps_its_digits_and_hides_other_columns(site):
    files = site.write(with_data("", "show: table\ncolumns: [country, rate]\n")).files()
    assert "NO 0.125 NO 0.5 SE 1" in site.text()
    assert not any(b"quokka" in content for content in files.values())


def test_a_table_has_formats_math_and_undefined_cells(site):
    block = "```{table} t\nfor: n\nin: range(3)\nvalues:\n  $1/n$: 1/n | fraction\n"
    block += "  Twice: 2 * n\nformat: decimals(1)\n```\n"
    assert "0 undefined 0.0 1 1 2.0 2 1/2 4.0 6" in site.text(block + "{{ sum(t.Twice) }}")
    assert '<th scope="col" class="right"><math' in site.html()


@pytest.mark.parametrize(
    ("over", "rows"),
    [
        ("from: 1\nto: 100\nlog: both\nvalues: {y: x ** 2}", ["y,1,1", "y,10,100", "y,100,10000"]),
        ("in: d.day\nvalues: {y: 1}", ["y,2026-02-27,1"]),
        ('in: ["b", "aa"]\nvalues: {y: len(x)}', ["y,b,1", "y,aa,2"]),
        ("in: d\nvalues: {y: x.rate}", ["y,2026-02-27,0.125"]),
    ],
)
def test_a_plot_runs_over_numbers_dates_names_and_rows(site, over, rows):
    files = site.write(with_data(f"```{{plot}} p\nfor: x\n{over}\n```")).files()
    assert set(rows) <= set(files["a/p-plot.csv"].decode().splitlines())


REPORT = """---
title: Sales in {{ country }}
each: {file: d.csv, by: country}
---
```{data} d
file: d.csv
where: row.country == country
```
{{ sum(d.rate) }}
"""


def test_each_makes_a_page_and_a_snapshot_for_each_value(site):
    site.write({"content/d.csv": CSV, "content/a.md": REPORT})
    assert site.text(page="a/no/").endswith("Sales in NO 0.625")
    assert site.text().startswith("Sales in each country Sales in NO Sales in SE")
    site.run("check", "--update")
    assert list(site.tree("tests/snapshots")) == ["a/no.json", "a/se.json"]


def test_a_year_names_a_report_without_a_separator(site):
    files = {"content/d.csv": "country,rate\n2026,1\n", "content/a.md": REPORT}
    assert "Sales in 2026" in site.text(files, page="a/2026/")


@pytest.mark.parametrize(
    ("row", "words"), [(",no,1,1,", "`NO` and `no` differ"), (",,1,1,", "content/d.csv:5: the cell")]
)
def test_values_that_cannot_name_a_page(site, row, words):
    assert words in site.problems({"content/d.csv": CSV + row + "\n", "content/a.md": REPORT})


def test_a_mistake_in_every_report_is_told_once(site):
    problems = site.problems({"content/d.csv": CSV, "content/a.md": REPORT + "{{ 1/0 }}"})
    assert problems == "content/a.md:10: for NO, SE: division by zero"


def test_rows_are_summed_by_a_column_and_placed_by_an_expression(site):
    table = '```{table} t\nfor: day\nin: d.by("day")\nvalues: {Rate: sum(day.rate)}\n```\n'
    plot = "```{plot} p\nfor: row\nin: d\nx: 8 * row.rate\nvalues: {y: 1}\nstyle: dots\n```"
    assert "2026-02-27 0.125 2026-03-02 1.5" in site.text(with_data(table + plot))
    assert site.files()["a/p-plot.csv"].splitlines()[1:] == [b"y,1,1", b"y,4,1", b"y,8,1"]


def test_t_means_true_even_where_no_f_is_left(site):
    block = "```{posterior} p\nsequence: d.ok\nshow: none\n```\n{{ p.successes }}"
    assert site.text(with_data(block, 'where: row.g == "A"\n', "g,ok\nA,T\nA,T\nB,F\n")).endswith(" 2")


def test_what_names_a_report_or_a_row_is_not_rounded(site):
    files = {"content/d.csv": "country,rate\n1234.5,1\n-1,2\n1,3\nB2,4\n", "content/a.md": REPORT}
    assert [site.text(files, f"a/{slug}/").split(" in ")[-1] for slug in ("1234-5", "minus-1", "1", "b2")] == [
        "1234.5 1",
        "−1 2",
        "1 3",
        "B2 4",
    ]
    assert "0.1234 1 0.1231 1" in site.text("```{table}\nfor: x\nin: [0.1234, 0.1231]\nvalues: {y: 1}\n```")


@pytest.mark.parametrize(
    ("variable", "items", "first"),
    [("year", "[2025, 2026]", "2025"), ("years", "[1000, 5000]", "1000"), ("d", "[2026-10-11]", "2026-10-11")],
)
def test_only_years_and_dates_are_plotted_as_dates(site, variable, items, first):
    files = site.write(f"```{{plot}} p\nfor: {variable}  # note\nin: {items}\nvalues: {{y: 1}}\n```").files()
    assert files["a/p-plot.csv"].decode().splitlines()[1] == f"y,{first},1"


def test_a_filter_may_call_functions_on_many_rows(site):
    csv = "v\n" + "-2\n1\n" * 50_000
    assert site.text(with_data("{{ len(d) }}", "where: abs(row.v) > 1\n", csv)).endswith("50,000")


def test_rows_can_be_sorted_and_dates_spelt_out(site):
    assert site.text(with_data("{{ d.rate }} {{ min(d.day) | date }}", "order: -row.rate\n")).endswith(
        "1, 0.5, 0.125 27 February 2026"
    )


def test_a_stray_decimal_elsewhere_does_not_turn_thousands_into_decimals(site):
    files = with_data("{{ sum(d.n) }}", csv="r;n;version\nN;1.200;2.1\nS;700;2.2\n")
    assert site.problems(files).startswith("content/d.csv:2:")


def test_totals_under_an_unfamiliar_name_are_not_counted_twice(site):
    assert site.problems(with_data("", csv="r;n\nN;10\nS;25\nO;7\nWorld;42\n")).startswith("content/d.csv:5:")


@given(st.lists(st.tuples(*[st.integers(0, 2)] * 3), min_size=1, max_size=30))
def test_a_filter_keeps_the_rows_that_python_would(new_site, rows):
    rows = [*rows, (2, 2, 2)]
    csv = "i,a,b,c\n" + "".join(f"{i + 1}00000,{a},{b},{c}\n" for i, (a, b, c) in enumerate(rows))
    where = "where: row.a > 1 or (row.b > 0 and row.c != row.a)\n"
    kept = [f"{(i + 1) * 10**5:,}" for i, (a, b, c) in enumerate(rows) if a > 1 or (b > 0 and c != a)]
    assert new_site().text(with_data("{{ d.i }}", where, csv)) == "a " + ", ".join(kept)


@pytest.mark.parametrize("cell", ["60", "2.5", "NA", ""])
def test_a_bad_count_in_a_column_is_reported_at_its_own_line(site, cell):
    files = with_data("```{posterior}\nprior: fit_beta(d.h, d.n)\n```", csv=f"h,n\n3,50\n{cell},50\n25,50\n")
    assert site.problems(files).startswith("content/d.csv:3:")
