"""A page's answers, flattened to named strings: `13/22` if exact, or `~` and the certain digits."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from fractions import Fraction

from sitegen.model.answers import Answer, Answers, Choices, Control, Exhibit, Shown
from sitegen.model.article import Question
from sitegen.model.charts import Chart, Floats, curves_of
from sitegen.model.slots import When
from sitegen.model.tables import Entry, Table, cell_of
from sitegen.stats.numbers import WIDE, Approx, Number, approx
from sitegen.values.formats import in_full, reads

TOLERANCE = Decimal("1e-9")
SAMPLES = 5
CURVE_DIGITS = 10  # counted from the curve's largest sample, so that float noise near zero is left out
_WORD = r"“.*”|undefined|true|false|\d{4}-\d\d-\d\d(T[\d:.]+)?"
ENTRY = re.compile(r"-?\d{1,4200}(/[1-9]\d{0,4200})?|~-?\d{1,99}(\.\d{1,99})?(e[-+]?\d{1,15})?|" + _WORD)


def entries_of(answers: Answers, questions: Sequence[Question]) -> dict[str, tuple[int, str]]:
    """By key: the question's position and the number."""
    entries: dict[str, tuple[int, str]] = {}
    for position, varying in sorted(answers.questions.items()):
        for suffix, choices in _default_and_ends([answers.controls[name] for name in varying.controls]):
            repeats: Counter[str] = Counter()  # rows or curves that share a name are told apart by their order
            for key, text in _flattened(varying.answers.get(choices), questions[position]):
                repeats[key] += 1
                entries.setdefault(key + (f" #{repeats[key]}" if repeats[key] > 1 else "") + suffix, (position, text))
    return entries


def agree(old: str, new: str) -> bool:
    if (
        old == new
        or not (old.startswith("~") or new.startswith("~"))
        or any(re.fullmatch(_WORD, x) for x in (old, new))
    ):
        return old == new
    (a, last_a), (b, last_b) = _parsed(old), _parsed(new)
    return WIDE.subtract(a, b).copy_abs() <= max(WIDE.multiply(TOLERANCE, a.copy_abs()), last_a, last_b)


def spoken(entry: str) -> str:
    """For a message: `13/22 (0.591)`."""
    if not re.fullmatch(r"-?\d+/\d+", entry):
        return entry.removeprefix("~")
    number = Fraction(entry)
    if len(entry) > 40 or (abs(number) > 100 and Fraction(in_full(number)) == number):
        return in_full(number)
    return f"{entry} ({reads(number)})"


def _parsed(entry: str) -> tuple[Decimal, Decimal]:
    """The number, and one unit in its last certain place."""
    if not entry.startswith("~"):
        return approx(Fraction(entry)).value, Decimal(0)
    value = Decimal(entry[1:])
    return value, Decimal((0, (1,), int(value.as_tuple().exponent)))


def _default_and_ends(controls: list[Control]) -> Iterator[tuple[str, Choices]]:
    default = tuple(control.default for control in controls)
    yield "", default
    for i, control in enumerate(controls):
        for end, choice in {"first": 0, "last": len(control.labels) - 1}.items():
            if choice != control.default:
                yield f" at the {end} {control.name}", (*default[:i], choice, *default[i + 1 :])


def _flattened(answer: Answer, question: Question) -> Iterator[tuple[str, str]]:
    if isinstance(question.part, When) and answer is not None:
        yield f"when {' '.join(question.part.test.split())}", str(answer).lower()
    elif isinstance(answer, Shown):
        yield from _values(" ".join(answer.expression.split()), answer.value)
        for key, verdict in answer.verdicts.items():
            yield key, str(verdict).lower() if isinstance(verdict, bool) else f"“{' '.join(str(verdict).split())}”"
    for exhibit in answer if isinstance(answer, list) else []:
        yield from _view(exhibit)
        for shown in exhibit.in_labels:
            yield from _values(f"{exhibit.block}: {shown.expression}", shown.value)


def _values(key: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, list | tuple | range):
        for i, item in enumerate(value):
            yield from _values(f"{key}[{i}]", item)
    elif value is None or isinstance(value, bool):
        yield key, "undefined" if value is None else str(value).lower()
    elif isinstance(value, Approx | float):
        near = approx(value)
        yield key, f"~{in_full(near)}" if near.digits else f"~0e{near.error.adjusted() + 2}"
    elif isinstance(value, Number):
        yield key, str(value)
    elif isinstance(value, date):
        yield key, value.isoformat()


def _view(exhibit: Exhibit) -> Iterator[tuple[str, str]]:
    name, view = f"{exhibit.block}.{exhibit.name}", exhibit.view
    if isinstance(view, Table):
        for first, *others in view.rows:
            row = _row_name(cell_of(first).value)
            if not others:
                yield from _values(f"{name}[{row}]", cell_of(first).value)
            for column, entry in zip(view.keys or view.columns[1:], others, strict=True):
                yield from _values(f"{name}[{row}][{column}]", cell_of(entry).value)
    else:
        yield from _samples(name, view)


def _row_name(value: Entry) -> str:
    if isinstance(value, Fraction) and value.denominator < 1000:
        return str(value)
    return f"{float(value):.7g}" if isinstance(value, Fraction | Approx | float) else reads(value)


def _samples(name: str, chart: Chart) -> Iterator[tuple[str, str]]:
    for mark, columns in curves_of(chart):
        for coordinate, values in columns.items():
            picks = {str(i): x for i, x in enumerate(values, 1)} if len(values) <= SAMPLES else _summary(values)
            is_log = (chart.x if coordinate == "x" else chart.y).scale == "log"
            for sample, text in zip(picks, _rounded(list(picks.values()), is_log), strict=True):
                yield f"{name}[{mark.key or mark.title}].{coordinate}{sample}", text


def _summary(values: Floats) -> dict[str, float]:
    """Evenly spaced samples, and a weighted mean, which moves if any point does or two change places."""
    last = len(values) - 1
    picks = {str(i + 1): values[last * (2 * i + 1) // (2 * SAMPLES)] for i in range(SAMPLES)}
    terms = [x * (1 + i / last) for i, x in enumerate(map(float, values)) if math.isfinite(x)]
    return picks | {"_all": math.fsum(terms) / len(values)}


def _rounded(values: Floats, is_log: bool) -> Iterator[str]:
    largest = max((abs(x) for x in values if math.isfinite(x)), default=0)
    for x in map(float, values):
        if not math.isfinite(x):
            yield "undefined"
        else:
            place = Decimal(abs(x) if is_log else largest).adjusted() - CURVE_DIGITS + 1
            yield f"~{WIDE.plus(Decimal(x).quantize(Decimal((0, (1,), place)))):g}"
