import io
import random
import zipfile
from datetime import date, datetime, time, timedelta
from fractions import Fraction

import pytest
from openpyxl import Workbook

from sitegen.problems import Mistake
from sitegen.reading.sheets.text import workbook
from tests.reading.sheets.one_file import read_sheet


def book(**sheets):
    made = Workbook()
    made.remove(made.active)
    for name, rows in sheets.items():
        sheet = made.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return made


def saved(made):
    file = io.BytesIO()
    made.save(file)
    return file.getvalue()


def rewritten(content, change):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)))
    return file.getvalue()


def test_cells_are_exact_and_keep_their_rows():
    rows = [
        ["Report"],
        [],
        [None, "x", "day", "code", "ok", 2026],
        [None, 1.234, date(2026, 3, 1), "007", True, 1e-7],
        [None, "#REF!", datetime(2026, 3, 2), 12, False, "0,5"],
    ]
    sheet = read_sheet(saved(book(one=rows)), "d.xlsx")
    assert {name: list(sheet.column(name)) for name in sheet.names} == {
        "x": [Fraction(617, 500), "#REF!"],
        "day": [date(2026, 3, 1), date(2026, 3, 2)],
        "code": ["007", "12"],
        "ok": [True, False],
        "2026": [Fraction(1, 10**7), Fraction(1, 2)],
    }
    assert sheet.column("x")[1].place.line == 5
    assert "error" in sheet.column("x")[1].doubt


def test_a_merged_label_fills_its_rows_and_a_merged_number_does_not():
    made = book(one=[["land", "n", "m"], ["NO", 1, 5], [None, 2, None]])
    made["one"].merge_cells("A2:A3")
    made["one"].merge_cells("C2:C3")
    sheet = read_sheet(saved(made), "d.xlsx")
    assert (sheet.column("land"), sheet.column("m")) == (["NO", "NO"], [5, ""])


def test_a_formatted_empty_cell_in_the_last_row_is_nothing():
    made = book(one=[[f"c{n}" for n in range(30)], [1] * 30])
    made["one"]["A1048576"].number_format = "0.0"
    assert len(read_sheet(saved(made), "d.xlsx")) == 1


def test_a_merged_header_of_two_rows():
    made = book(one=[["shop", "Sales", None, "Costs", None], [None, 2026, 2027, 2026, 2027], ["Oak", 1.5, 2, 3, 4]])
    for cells in ("A1:A2", "B1:C1", "D1:E1"):
        made["one"].merge_cells(cells)
    sheet = read_sheet(saved(made), "d.xlsx")
    assert [sheet.column(name) for name in ("shop", "Sales 2027", "Costs 2026")] == [["Oak"], [2], [3]]


def test_times_and_durations_are_in_order():
    rows = [["at", "took"], [time(10, 15), timedelta(hours=30)], [time(9, 30), timedelta(hours=9)]]
    sheet = read_sheet(saved(book(one=rows)), "d.xlsx")
    assert [list(sheet.column(name).order()) for name in sheet.names] == [[1, 0], [1, 0]]


def test_choosing_a_sheet():
    content = saved(book(empty=[], first=[["a"], [1]], second=[["a"], [2]]))
    assert read_sheet(content, "d.xlsx").column("a") == [1]
    assert read_sheet(content, "d.xlsx", "second").column("a") == [2]
    with pytest.raises(Mistake, match="did you mean `second`") as caught:
        read_sheet(content, "d.xlsx", "secnod")
    assert caught.value.parameter == "sheet"
    with pytest.raises(Mistake, match="`sheet: data`"):
        read_sheet(saved(book(cover=[["Read me"], ["Made up"]], data=[["a"], [1]])), "d.xlsx")


def test_limits(monkeypatch):
    made = book(one=[["a"], [1]])
    made["one"]["XFD1048576"].number_format = "0.0"
    assert len(read_sheet(saved(made), "d.xlsx")) == 1
    made["one"]["XFD1048576"] = 1
    with pytest.raises(Mistake, match="20,000,000 cells"):
        read_sheet(saved(made), "d.xlsx")
    monkeypatch.setattr(workbook, "LARGEST_UNPACKED_MB", 1)
    with pytest.raises(Mistake, match="unpacks"):
        read_sheet(rewritten(saved(made), lambda xml: xml + b" " * 200_000), "d.xlsx")


def test_damage_gives_a_sheet_or_a_mistake():
    content = saved(book(one=[["a", "b"], ["x", 1.5], ["y", date(2026, 3, 1)]]))
    chance = random.Random(1)

    def damage(data):
        at = chance.randrange(len(data))
        return data[:at] + chance.choice([b"", b"9999999999", b"<", b"\xff", b"Z"]) + data[at + 1 :]

    refused = 0
    for _ in range(100):
        for damaged in damage(content), rewritten(content, lambda xml: damage(xml) if b"<sheet" in xml else xml):
            try:
                sheet = read_sheet(damaged, "d.xlsx")
                assert all(len(sheet.column(name)) == len(sheet) for name in sheet.names)
            except Mistake:
                refused += 1
    assert refused > 50
