"""The files that an article names. It can name only data and bibliographies, so it reads nothing else."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from unicodedata import normalize

from sitegen.model.article import Each, slug_of
from sitegen.model.outline import Node, Scalar, as_entries, as_items, as_scalar
from sitegen.model.works import Work
from sitegen.problems import Mistake
from sitegen.storage.files import SiteFiles, beside, is_hidden
from sitegen.values.cells import CellText, Datum
from sitegen.values.choices import NO_CHOICES, Choices
from sitegen.values.formats import Setting, in_full, reads, verbatim
from sitegen.values.orders import natural
from sitegen.values.sheet import Sheet

MOST_REPORTS = 5000
LARGEST_BIBLIOGRAPHY_MB = 20
_DATA_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".parquet")


@dataclass(frozen=True)
class NamedFile:
    files: SiteFiles
    name: Scalar

    def sheet(self, name: str | None = None, choices: Choices = NO_CHOICES) -> Sheet:
        from sitegen.reading.sheets import LARGEST_FILE_MB, read_files

        def read() -> Sheet:
            contents = ((each, self.files.read(each, LARGEST_FILE_MB)) for each in self._matches(path))
            return read_files(path, contents, name, choices).sheet()

        with self._path(_DATA_SUFFIXES) as path:
            return self.files.once((path, name, choices), read)

    def works(self) -> dict[str, Work]:
        from sitegen.reading.bibliography import read_bibliography

        with self._path((".bib",)) as path:
            return self.files.once(
                path, lambda: read_bibliography(self.files.text(path, LARGEST_BIBLIOGRAPHY_MB), path)
            )

    @contextmanager
    def _path(self, suffixes: tuple[str, ...]) -> Iterator[str]:
        """A mistake that has no better place is put at the file's name."""
        try:
            path = beside(self.name.place.file, self.name.text)
            if is_hidden(path) or not path.lower().endswith(suffixes):
                raise Mistake(f"`{self.name.text}` cannot be read; this takes a visible {', '.join(suffixes)} file")
            yield path
        except Mistake as mistake:
            if not mistake.place and not mistake.parameter:
                mistake.place = self.name.place
            raise

    def _matches(self, path: str) -> list[str]:
        folder, pattern = posixpath.split(path)
        if "*" in folder:
            raise Mistake("`*` can stand only in the name of a file, not of a folder")
        if "*" not in pattern:
            return [path]
        names = matching(pattern, self.files.names_in(folder))
        if not names:
            raise Mistake(f"no file matches {path}")
        return [posixpath.join(folder, name) for name in names]


def matching(pattern: str, names: Iterable[str]) -> list[str]:
    """With `sales-2` before `sales-10`, and without hidden files or the lock of an open workbook."""
    matches = re.compile(re.escape(normalize("NFC", pattern)).replace(r"\*", ".*")).fullmatch
    return sorted((name for name in names if matches(name) and not name.startswith((".", "~$"))), key=natural)


def read_works(files: SiteFiles, names: Sequence[Scalar]) -> dict[str, Work]:
    if not names:
        raise Mistake("a citation needs `bibliography: FILE.bib` in the front matter; for plain text write `\\[@`")
    return {key: work for name in names for key, work in NamedFile(files, name).works().items()}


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
            clash = (
                f"`{reads(_parameter(values[slug]))}` and `{reads(_parameter(cell))}` would share the address `{slug}`"
            )
            raise Mistake(f"{clash}; spell them alike if they are one", sheet.place(rows[0]))
        values[slug] = cell
    ranked = [slug for slug, cell in values.items() if has_an_order(cell)]
    slugs = [ranked[at] for at in in_order([values[slug] for slug in ranked])]
    slugs += sorted(values.keys() - set(ranked), key=lambda slug: (_as_in_an_index(values[slug]), slug))
    return {slug: _parameter(values[slug]) for slug in slugs}


def _parameter(cell: Datum) -> Datum:
    if isinstance(cell, bool):
        return str(cell).upper()
    return str(cell) if isinstance(cell, str) else verbatim(cell)


def _spelt(value: Datum) -> str:
    if isinstance(value, datetime):
        return value.replace(tzinfo=None).isoformat()
    return in_full(value).replace("-", "−") if isinstance(value, Setting) else reads(value)


def _as_in_an_index(text: str) -> tuple[str | int, ...]:
    """É is beside E, and "zone 2" is before "Zone 10"."""
    return natural(re.sub("[\u0300-\u036f]", "", normalize("NFKD", text.casefold())))


def _choices(options: Mapping[str, Node]) -> Choices:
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
    return Choices.written(**given)
