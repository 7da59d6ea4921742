"""The values for which an article with `each` makes its reports."""

from collections.abc import Mapping
from datetime import date, datetime
from fractions import Fraction
from typing import Any

from sitegen.model.article import Each, slug_of
from sitegen.model.outline import Node, as_entries, as_items, as_scalar
from sitegen.problems import Mistake
from sitegen.reading.attachments import NamedFile
from sitegen.storage.files import SiteFiles
from sitegen.values.alphabet import in_index_order
from sitegen.values.cells import CellText, Datum
from sitegen.values.choices import FileChoices
from sitegen.values.dates import Month
from sitegen.values.formats import Setting, in_full, reads, verbatim

MOST_REPORTS = 5000


def read_reports(files: SiteFiles, each: Each) -> dict[str, Datum]:
    """Each value of the column that `each` goes by, under its slug, in the order of their list."""
    from sitegen.values.comparing import has_an_order, in_order

    sheet = NamedFile(files, each.file).sheet(each.sheet, _choices(each.options))
    column = each.by.text
    groups = sheet.groups(column)
    if len(groups) > MOST_REPORTS:
        raise Mistake(f"`{column}` has {len(groups):,} values, and `each` makes from 1 to {MOST_REPORTS:,} pages")
    lone_rows = [rows[0] for rows in groups.values() if len(rows) == 1]
    for place, doubt in sheet.only(lone_rows).doubts():  # a total or a note would become a page
        raise Mistake(doubt.message, place)
    values: dict[str, Any] = {}
    for cell, rows in groups.items():
        if isinstance(cell, CellText) and cell.is_unclear:
            raise cell.is_not("the name of a page")
        slug = slug_of(_spelt(_parameter(cell)))
        if slug in values:
            first, second = (reads(_parameter(rival)) for rival in (values[slug], cell))
            clash = f"`{first}` and `{second}` would share the address `{slug}`"
            raise Mistake(f"{clash}; spell them alike if they are one", sheet.place(rows[0]))
        values[slug] = cell
    ranked = [slug for slug, cell in values.items() if has_an_order(cell)]
    slugs = [ranked[at] for at in in_order([values[slug] for slug in ranked])]
    slugs += sorted(values.keys() - set(ranked), key=lambda slug: (in_index_order(values[slug]), slug))
    return {slug: _parameter(values[slug]) for slug in slugs}


def stored(value: Datum) -> list[str]:
    """For the cache, which holds JSON."""
    match value:
        case Month():
            return ["month", value.isoformat(), str(value)]
        case date():
            return [type(value).__name__, value.isoformat()]
        case str():
            return ["text", value]
    return ["number", str(Fraction(value))]


def restored(kind: str, text: str, written: str = "") -> Datum:
    match kind:
        case "month":
            year, month = map(int, text.split("-"))
            return Month.of(year, month, written)
        case "date":
            return date.fromisoformat(text)
        case "datetime":
            return datetime.fromisoformat(text)
        case "number":
            return verbatim(Fraction(text) if "/" in text else int(text))
    return text


def _parameter(cell: Datum) -> Datum:
    if isinstance(cell, bool):
        return str(cell).upper()
    return str(cell) if isinstance(cell, str) else verbatim(cell)


def _spelt(value: Datum) -> str:
    if isinstance(value, datetime):
        return value.replace(tzinfo=None).isoformat()
    return in_full(value).replace("-", "−") if isinstance(value, Setting) else reads(value)


def _choices(options: Mapping[str, Node]) -> FileChoices:
    def words(node: Node) -> str:
        return as_scalar(node).word

    given: dict[str, Any] = {}
    for key, node in options.items():
        if key == "types":
            given[key] = {name: words(type) for name, type in as_entries(node).items()}
        elif key in ("missing", "header", "keep", "skip"):
            given[key] = list(map(words, as_items(node)))
        else:
            given[key] = words(node)
    return FileChoices.written(**given)
