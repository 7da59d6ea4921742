"""The files that an article names. It can name only data and bibliographies, so it reads nothing else."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from sitegen.model.article import Each, slug_of
from sitegen.model.outline import Scalar
from sitegen.model.works import Work
from sitegen.problems import Mistake
from sitegen.storage.files import SiteFiles, beside, is_hidden
from sitegen.values.cells import CellText, Datum
from sitegen.values.formats import reads, verbatim
from sitegen.values.sheet import Sheet

MOST_REPORTS = 5000
LARGEST_BIBLIOGRAPHY_MB = 20
T = TypeVar("T")


@dataclass(frozen=True)
class NamedFile:
    files: SiteFiles
    name: Scalar

    def sheet(self, name: str | None = None) -> Sheet:
        from sitegen.reading.sheets import read_sheet

        suffixes = (".csv", ".tsv", ".txt", ".xlsx")
        return self._parsed(suffixes, lambda path: read_sheet(self.files.read(path), path, name), name)

    def works(self) -> dict[str, Work]:
        from sitegen.reading.bibliography import read_bibliography

        return self._parsed(
            (".bib",), lambda path: read_bibliography(self.files.text(path, LARGEST_BIBLIOGRAPHY_MB), path)
        )

    def _parsed(self, suffixes: tuple[str, ...], parse: Callable[[str], T], variant: Hashable = None) -> T:
        try:
            path = beside(self.name.place.file, self.name.text)
            if is_hidden(path) or not path.lower().endswith(suffixes):
                raise Mistake(f"`{self.name.text}` cannot be read; this takes a visible {', '.join(suffixes)} file")
            return self.files.once((path, variant), lambda: parse(path))
        except Mistake as mistake:
            if not mistake.place and not mistake.parameter:
                mistake.place = self.name.place
            raise


def read_works(files: SiteFiles, names: Sequence[Scalar]) -> dict[str, Work]:
    if not names:
        raise Mistake("a citation needs `bibliography: FILE.bib` in the front matter; for plain text write `\\[@`")
    return {key: work for name in names for key, work in NamedFile(files, name).works().items()}


def read_reports(files: SiteFiles, each: Each) -> dict[str, Datum]:
    """Each value of the column that `each` goes by, under its slug."""
    sheet, column = NamedFile(files, each.file).sheet(each.sheet), each.by.text
    groups = sheet.groups(column)
    if not 0 < len(groups) <= MOST_REPORTS:
        raise Mistake(f"`{column}` has {len(groups):,} values, and `each` makes from 1 to {MOST_REPORTS:,} pages")
    reports: dict[str, Datum] = {}
    for cell, rows in groups.items():
        if isinstance(cell, CellText) and cell.is_unclear:
            raise cell.is_not("the name of a page")
        value = str(cell) if isinstance(cell, str) else verbatim(cell)
        if (slug := slug_of(reads(value))) in reports:
            clash = f"`{reads(reports[slug])}` and `{reads(value)}` would share the address `{slug}`"
            raise Mistake(f"{clash}; spell them alike if they are one", sheet.place(rows[0]))
        reports[slug] = value
    return reports
