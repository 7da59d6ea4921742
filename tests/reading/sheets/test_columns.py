import pickle
import random
from datetime import UTC, date, datetime
from fractions import Fraction as F

import pytest

from sitegen.problems import Mistake
from sitegen.values.choices import FileChoices
from sitegen.values.comparing import equal, in_order
from sitegen.values.dates import Month
from tests.reading.sheets.one_file import read_sheet


def sheet_of(cells, separator=";", beside="x", name="b", **choices):
    rows = [f'{beside}{separator}"{cell}"' for cell in cells]
    text = "\n".join([f"a{separator}{name}", *rows])
    return read_sheet(text.encode(), "d.csv", choices=FileChoices.written(header=["1"], **choices))


def column(*arguments, name="b", **options):
    return list(sheet_of(*arguments, name=name, **options).column(name))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["0.1", "-0.05", "12.0", "1e-3", "+2", ".5"], [F(1, 10), F(-1, 20), 12, F(1, 1000), 2, F(1, 2)]),
        (["1.234,5", "1.234", "1,234"], [F(2469, 2), 1234, F(617, 500)]),
        (["1,234.5", "1,234", "1.234", "1,00,000"], [F(2469, 2), 1234, F(617, 500), 100000]),
        (["1 234", "1\u202f000\u202f000", "1'234"], [1234, 10**6, 1234]),
        (["12,5 %", "100%", "0"], [F(1, 8), 1, 0]),
        (["$5", "-$5", "$-5", "($5)", "5-", "−5", "５"], [5, -5, -5, -5, -5, -5, 5]),
        (["007", "123", "A1"], ["007", "123", "A1"]),
        (["10²", "1-2", "1.2.10", "3:1", "12 kg", "NaN", "--1", "1,23,4", "."], None),
        (["12345678901234567890123"], [12345678901234567890123]),
        (["31/01/2024", "01/02/2024"], [date(2024, 1, 31), date(2024, 2, 1)]),
        (["1/31/24", "1/2/24"], [date(2024, 1, 31), date(2024, 1, 2)]),
        (["01.02.2024", "2024/2/1", "1 Feb 2024", "February 1st, 2024", "01-Feb-24"], [date(2024, 2, 1)] * 5),
        (["2024-02-01 00:00:00"], [date(2024, 2, 1)]),
        (
            ["2024-02-01", "2024-02-01T13:05Z"],
            [datetime(2024, 2, 1, tzinfo=UTC), datetime(2024, 2, 1, 13, 5, tzinfo=UTC)],
        ),
        (["1/31/2024 12:05 AM"], [datetime(2024, 1, 31, 0, 5)]),
    ],
)
def test_spellings(cells, expected):
    read = column(cells)
    assert read == (expected or cells)
    assert not any(getattr(cell, "doubt", "") for cell in read)


def test_the_separator_and_other_columns_settle_a_mark():
    assert column(["1.234", "1,234"], ",") == [F(617, 500), 1234]
    assert column(["1.234"], ",") == [F(617, 500)]
    assert column(["1.234"], beside="0,5") == [1234]
    assert column(["1.234"], beside="0.5") == [F(617, 500)]


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["1.234", "900"], "`decimal: "),
        (["1,234", "0.5", "0,5"], "thousands or decimals"),
        (["01/02/2024", "2024-01-31"], "`dates: day first` or `dates: month first`"),
        (["24/01/31"], "`dates: year first`"),
        (["2024-02-30"], "no such day"),
        (["#DIV/0!", "1"], "spreadsheet"),
        (["$5", "€5"], "mixes"),
        (["30", "25%"], "percent sign"),
        (["1e999999999"], "exponent"),
        (["9" * 101], "100 digits"),
    ],
)
def test_a_doubtful_cell_fails_only_where_it_is_used(cells, words):
    cell = pickle.loads(pickle.dumps(column(cells)[0]))
    assert cell == cells[0]
    assert words in str(cell.is_not("a number"))
    assert cell.place.line == 2


@pytest.mark.parametrize(
    "rising",
    [
        "Dec 2026|Jan 2027|February 2027",
        "2026-12|2027-02|2027-10",
        "12/2026|2/2027|10/2027",
        "12.2026|02.2027|10.2027",
        "Dec-26|Jan-27|Feb-27",
        "Dez 2026|März 2027|Okt. 2027",
        "2026M12|2027M01",
        "Jan|Feb|Apr|Dec",
        "Monday|Friday|Sunday",
        "Q4 2026|Q1 2027|Q2 2027",
        "2026-W52|2027-W2|2027-W10",
        "30-Jan|2-Feb|10-Feb",
        "Jan 30|Feb 2|Feb 10|Feb 11",
        "3. März 2027|1. April 2027|12. April 2027",
        "31 janv. 2027|1 févr. 2027",
        "5 de enero de 2027|1 de abril de 2027",
        "2027年1月31日|2027年10月1日",
        "Sun Jan 31 23:00:00 UTC 2027|Mon Feb  1 01:00:00 UTC 2027",
        "8:00|9:30|10:15",
        "12:05 AM|9:30 AM|12:15 PM|1:00 PM|3pm",
        "9:59:59|10:00:00|100:00:00",
        "4:35|59:30|1:02:10",
        "0:59.5|1:02.25|10:00.1",
        "45 min|1h 30m|2 hours|1 day",
        "PT9M|PT1H|P1D",
        "2027-02-01T03:00:00Z|2027-01-31T23:30:00-05:00|2027-02-01 06:00 +0100",
        "2027-01-31 20:00 EST|2027-01-31 18:00 PST",
        "1.2.9|1.2.10|1.10.0",
        "v1.9|v1.10|v2.0rc1|v2.0",
        "08|9|10",
        "Week 9|Week 10",
        "5-17|18-24|65+",
        "-5 °C|9.25 °C|9.5 °C|12 °C",
        "2009-10|2010-11|2019-20",
    ],
)
def test_what_has_an_order_is_put_in_it(rising):
    cells = rising.split("|")[::-1]
    assert in_order(column(cells)) == list(range(len(cells)))[::-1]


@pytest.mark.parametrize(
    "cells",
    [
        "02/01/2027|10/12/2026",
        "31/01/2027|01/31/2027",
        "500 g|2 kg",
        "$900K|$1.2M",
        "4:35|1:02:10",
        "3 maaliskuuta 2027|1 huhtikuuta 2027",
        "Spring 2027|Fall 2026",
        "9|10|soon",
        "2027-01-31 10:00 IST|2027-01-31 09:00 UTC",
    ],
)
def test_what_only_looks_ordered_is_not_put_in_the_order_of_the_alphabet(cells):
    with pytest.raises(Mistake) as caught:
        in_order(column(cells.split("|")))
    assert caught.value.place.file == "d.csv"


@pytest.mark.parametrize(
    "cells",
    [
        "+4712345678|+4787654321",
        "+47 123 456 789|+47 987 654 321",
        "$5|$6",
        "12.5%|13%",
        "1.234,5|2,5",
        "(5)|5",
        "007|7",
        "TRUE|FALSE",
        "31/01/2027|13/02/2027",
        "Jan 2027|Feb 2027",
        "9:30|9:45",
        "-|5|6",
        "NA|5",
        "101|B2",
        "2027-01-31T23:30:00-05:00|2027-01-31T23:30:00Z",
    ],
)
def test_a_cell_equals_its_own_text_and_no_other(cells):
    texts = cells.split("|")
    for text in texts[:1]:
        assert [equal(cell, text) for cell in column(texts)] == [each == text for each in texts]


def test_spellings_of_one_name_are_one_group():
    cells = column(["north", "North", "North.", "NORTH ", "New  York", "new york", "North"])
    assert cells == ["North"] * 4 + ["New  York"] * 2 + ["North"]
    assert equal(cells[0], "north")
    assert column(["9:30", "09:30", "9:30:00", "10:00:00"]) == ["9:30"] * 3 + ["10:00:00"]
    assert column(["North", "north"], types={"b": "text"}) == ["North", "north"]


def test_letter_case_that_may_mean_something_is_in_doubt():
    with pytest.raises(Mistake, match=r"types: {b: name}"):
        equal(column(["Aa", "AA", "aa"])[1], "Aa")
    assert column(["m", "M", "M"], types={"b": "name"}) == ["M"] * 3


def test_versions_are_not_merged():
    assert column(["1.1", "1.10"], ",", name="App version") == ["1.1", "1.10"]
    assert column(["1.1", "1.10"], ",") == [F(11, 10)] * 2
    with pytest.raises(Mistake, match=r"types: {b: version}"):
        sheet_of(["1.1", "1.10"], ",").groups("b")
    assert len(sheet_of(["1.1", "1.10"], ",", types={"b": "number"}).groups("b")) == 1


@pytest.mark.parametrize("beside", ["1,2", "3.1.4"])
def test_a_list_in_another_column_settles_no_mark(beside):
    assert column(["1.250", "2.375"], "\t", beside)[0].doubt


@pytest.mark.parametrize(
    ("cells", "choices", "expected"),
    [
        (["1.234"], {"decimal": ","}, [1234]),
        (["1.234"], {"decimal": "."}, [F(617, 500)]),
        (["01/02/2027"], {"dates": "day first"}, [date(2027, 2, 1)]),
        (["01/02/2027"], {"dates": "month first"}, [date(2027, 1, 2)]),
        (["-", "-999", "-998"], {"missing": ["-", "-999"]}, ["", "", -998]),
        (["?", "a"], {"missing": ["?"]}, ["", "a"]),
        (["08", "9"], {"types": {"B": "number"}}, [8, 9]),
        (["1.10", "5"], {"types": {"b": "text"}}, ["1.10", "5"]),
        (["20270131", "46418", "202703"], {"types": {"b": "date"}}, [date(2027, 1, 31)] * 2 + [Month.of(2027, 3)]),
        (["yes", "No"], {"types": {"b": "truth"}}, [True, False]),
    ],
)
def test_the_author_settles_it(cells, choices, expected):
    assert column(cells, **choices) == expected


def test_many_numbers_and_moments_agree_with_the_standard_library():
    chance = random.Random(1)
    floats = [repr(chance.uniform(-1, 1) * 10 ** chance.randrange(-30, 30)) for _ in range(2000)]
    assert column(floats, ",") == list(map(F, floats))
    cents = [chance.randrange(-(10**9), 10**9) for _ in range(2000)]
    assert column([f"${each / 100:,.2f}" for each in cents], ",") == [F(each, 100) for each in cents]
    moments = [datetime.fromtimestamp(chance.randrange(4 * 10**9), UTC).replace(tzinfo=None) for _ in range(2000)]
    for form in ("%Y-%m-%dT%H:%M:%S", "%m/%d/%Y %I:%M:%S %p", "%d.%m.%Y %H:%M:%S", "%a, %d %b %Y %H:%M:%S"):
        assert column([moment.strftime(form) for moment in moments]) == moments


def test_a_long_column_that_repeats_is_read_as_a_short_one():
    for cells in (["5", "5", "5", "-", "n.d.", "x"], ["north", "North", "North"], ["31/01/2027", "01/02/2027", ""]):
        sheet = sheet_of(cells * 8000)
        assert list(sheet.column("b")) == column(cells) * 8000
    assert sheet.column("b")[-1].place.line == 24_001
    with pytest.raises(Mistake) as caught:
        sheet_of(["1.1"] * 30_000 + ["1.10"]).groups("b")
    assert caught.value.place.line == 30_002


def test_numbers_are_days_only_under_a_name_for_dates():
    for cell in ("46418", "20270131"):
        assert column([cell], name="Order date") == [date(2027, 1, 31)]
        assert column([cell], name="Sales to date") == [int(cell)]
