"""Holds a page against a snapshot of format 1.

That format has one entry for each number, with five samples and a weighted mean of each curve, in the default state of
the controls and at their ends. Its keys and samples are made here as they were then. What it never held is no change.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from sitegen.model.answers import Answer, Answers, Choices, Exhibit, Shown
from sitegen.model.article import Question
from sitegen.model.charts import Chart, former_curves
from sitegen.model.fragments import Control
from sitegen.model.printing import printed_columns
from sitegen.model.review import Change, Subject
from sitegen.model.shapes import Coordinates
from sitegen.model.slots import When
from sitegen.model.tables import Table, is_number
from sitegen.problems import Place
from sitegen.snapshots.changes import came, moved, went
from sitegen.snapshots.entries import Fact, holds, value_in
from sitegen.snapshots.record import items_of, one_line
from sitegen.stats.numbers import Approx, approx
from sitegen.values.formats import Format, reads

_SAMPLES = 5
_CURVE_DIGITS = 10  # counted from the curve's largest sample
_IN_A_VIEW = re.compile(r"([\w-]+\.\w+)\[(.*)\](\.(?:x|y|low|middle|high)(?:\d|_all))?(?: #\d+)?(?: at the .*)?")


class _Number(NamedTuple):
    """In a view its key is `start`, a name that may hold printed digits, and `end`."""

    key: str
    fact: Fact
    where: Change
    start: str = ""
    end: str = ""
    row: str = ""  # the key up to a cell's column


def changes_since(stored: dict[str, str], answers: Answers, questions: Sequence[Question]) -> list[Change]:
    numbers = _numbers(answers, questions)
    orphans = {key: entry for key, entry in stored.items() if key not in numbers}
    olds = {key: stored[key] for key in numbers if key in stored}
    olds |= _renamed([number for key, number in numbers.items() if key not in stored], orphans)
    known_rows = {numbers[key].row for key in olds} - {""}
    changes = []
    for key, number in numbers.items():
        is_curve = number.where.subject.sort == "figure"
        if key in olds and not _holds(olds[key], number.fact):
            changes.append(number.where if is_curve else moved(number.where, olds[key], number.fact))
        elif key not in olds and number.row not in known_rows and not _was_text(number):
            changes.append(came(number.where, None if is_curve else number.fact))
    subjects = {number.where.subject.name: number.where.subject for number in numbers.values()}
    for key, entry in orphans.items():
        view = _IN_A_VIEW.fullmatch(key)
        if view and view[3]:
            changes.append(went(Change(subjects.get(view[1], Subject(view[1], "figure")), view[2])))
        elif view and view[1] in subjects:
            changes.append(went(Change(subjects[view[1]], view[2].replace("][", ", ")), entry))
        else:
            changes.append(went(Change(Subject(key)), entry))
    return list(dict.fromkeys(changes))


def _holds(old: str, fact: Fact) -> bool:
    """Months and truth values in data files were text, and a time had no zone."""
    if old.startswith("“"):
        was, now = old[1:-1], str(fact.value)
        return was.lower() == now.lower() if isinstance(fact.value, bool) else was == now
    if isinstance(fact.value, datetime):
        fact = fact._replace(value=fact.value.replace(tzinfo=None))
    return holds(old, fact)


def _had_an_entry(value: object) -> bool:
    return value is None or isinstance(value, bool | date) or is_number(value)


def _was_text(number: _Number) -> bool:
    value = number.fact.value
    is_month = isinstance(value, date) and value.isoformat().count("-") == 1
    return is_month or (bool(number.row) and isinstance(value, bool))


def _renamed(news: list[_Number], orphans: dict[str, str]) -> dict[str, str]:
    """Takes from `orphans` the entries of rows, columns and curves whose names are printed otherwise now."""
    by_value: dict[object, list[str]] = {}
    for key, entry in orphans.items():
        by_value.setdefault(_roughly(value_in(entry)), []).append(key)
    found = {}
    for number in news:
        candidates = by_value.get(_roughly(number.fact.value), [])
        for key in candidates:
            in_its_row = number.row and key.startswith(number.row)
            in_its_column = number.start and key.startswith(number.start) and key.endswith(number.end)
            if (in_its_row or in_its_column) and _holds(orphans[key], number.fact):
                found[number.key] = orphans.pop(key)
                candidates.remove(key)
                break
    return found


def _roughly(value: object) -> object:
    return f"{float(approx(value)):.3g}".lstrip("-") if is_number(value) else None


def _numbers(answers: Answers, questions: Sequence[Question]) -> dict[str, _Number]:
    numbers: dict[str, _Number] = {}
    for position, varying in sorted(answers.questions.items()):
        for suffix, state, choices in _default_and_ends([answers.controls[name] for name in varying.controls]):
            repeats: Counter[str] = Counter()  # rows or curves that share a name are told apart by their order
            for number in _flattened(varying.answers.get(choices), questions[position]):
                repeats[number.key] += 1
                tail = (f" #{repeats[number.key]}" if repeats[number.key] > 1 else "") + suffix
                where = number.where._replace(state=state)
                key = number.key + tail
                numbers.setdefault(key, number._replace(key=key, end=number.end + tail, where=where))
    return numbers


def _default_and_ends(controls: list[Control]) -> Iterator[tuple[str, str, Choices]]:
    default = tuple(control.default for control in controls)
    yield "", "", default
    for i, control in enumerate(controls):
        for end, choice in {"first": 0, "last": len(control.labels) - 1}.items():
            if choice != control.default:
                state = f"{control.name} = {control.labels[choice]}"
                yield f" at the {end} {control.name}", state, (*default[:i], choice, *default[i + 1 :])


def _flattened(answer: Answer, question: Question) -> Iterator[_Number]:
    def in_prose(key: str, fact: Fact) -> _Number:
        return _Number(key, fact, Change(Subject(key, place=place)))

    def values(name: str, shown: Shown) -> Iterator[_Number]:
        for key, item in items_of(name, shown.value):
            if _had_an_entry(item):
                yield in_prose(key, Fact(item, shown.format))

    place = question.part.place
    if isinstance(question.part, When) and answer is not None:
        yield in_prose(f"when {one_line(question.part.test)}", Fact(answer))
    elif isinstance(answer, Shown):
        yield from values(one_line(answer.expression), answer)
        for key, verdict in answer.verdicts.items():
            yield in_prose(key, Fact(verdict if isinstance(verdict, bool) else one_line(str(verdict))))
    for exhibit in answer if isinstance(answer, list) else []:
        yield from _view(exhibit, place)
        for shown in exhibit.in_labels:
            yield from values(f"{exhibit.block}: {shown.expression}", shown)


def _view(exhibit: Exhibit, place: Place) -> Iterator[_Number]:
    name = f"{exhibit.block}.{exhibit.name}"
    if isinstance(exhibit.view, Table):
        return _cells(Subject(name, "table", place), exhibit.view, exhibit.format)
    return _samples(Subject(name, "figure", place), exhibit.view)


def _cells(subject: Subject, table: Table, block_format: Format | None) -> Iterator[_Number]:
    if not table.columns:
        return
    first, *others = printed_columns(table, block_format)
    ends = [f"][{key}]" for key in table.keys or table.columns[1:]] or ["]"]
    headings = table.headings[1:] or [""]
    for row in range(len(table.rows)):
        label = first.values[row]
        name = _row_name(label)
        start = f"{subject.name}["
        title = Fact(label, first.formats[row]).text
        for column, end, heading in zip(others or [first], ends, headings, strict=True):
            if _had_an_entry(column.values[row]):
                where = Change(subject, ", ".join(filter(None, [title, heading])))
                fact = Fact(column.values[row], column.formats[row])
                prefix = start if _may_have_read_otherwise(label) else ""
                yield _Number(start + name + end, fact, where, prefix, end, f"{start}{name}]")


def _may_have_read_otherwise(label: object) -> bool:
    """Rows were named as they read: with digits rounded in words, with separators, and in a data file's spelling."""
    if isinstance(label, str):
        return any(map(str.isdigit, label))
    if isinstance(label, int):
        return isinstance(label, bool) or abs(label) >= 1000
    return isinstance(label, date) and type(label) is not date


def _row_name(value: object) -> str:
    if isinstance(value, Fraction) and value.denominator < 1000:
        return str(value)
    if isinstance(value, datetime):
        return value.replace(tzinfo=None).isoformat()
    return f"{float(value):.7g}" if isinstance(value, Fraction | Approx | float) else reads(value)


def _samples(subject: Subject, chart: Chart) -> Iterator[_Number]:
    for name, columns in former_curves(chart):
        for coordinate, values in columns.items():
            picks = {str(i): x for i, x in enumerate(values, 1)} if len(values) <= _SAMPLES else _summary(values)
            is_log = (chart.x if coordinate == "x" else chart.y).scale == "log"
            for sample, value in zip(picks, _rounded(list(picks.values()), is_log), strict=True):
                start, end = f"{subject.name}[", f"].{coordinate}{sample}"
                prefix = start if any(map(str.isdigit, name)) else ""
                yield _Number(start + name + end, Fact(value), Change(subject, name), prefix, end)


def _summary(values: Coordinates) -> dict[str, float]:
    last = len(values) - 1
    picks = {str(i + 1): values[last * (2 * i + 1) // (2 * _SAMPLES)] for i in range(_SAMPLES)}
    terms = [x * (1 + i / last) for i, x in enumerate(map(float, values)) if math.isfinite(x)]
    return picks | {"_all": math.fsum(terms) / len(values)}


def _rounded(values: Coordinates, is_log: bool) -> Iterator[Approx | None]:
    largest = max((abs(x) for x in values if math.isfinite(x)), default=0)
    for x in map(float, values):
        if math.isfinite(x):
            last = Decimal(abs(x) if is_log else largest).adjusted() - _CURVE_DIGITS + 1
            yield Approx(Decimal(x).quantize(Decimal((0, (1,), last))), Decimal((0, (1,), last - 1)))
        else:
            yield None
