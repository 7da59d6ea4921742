"""A table of named columns: those of a data file, a query or a simulation."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from sitegen.patterns import lazy_pattern
from sitegen.problems import Mistake, Place, hint
from sitegen.values.cells import known_of
from sitegen.values.demands import needed
from sitegen.values.origin import Origin

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from sitegen.values.columns import Column


class Doubt(NamedTuple):
    """That a row may be a total or a note."""

    label: str  # the cell that names the row
    message: str


class OddRows(NamedTuple):
    """The rows of a file that are not plainly data. Their text is fetched only when it is needed."""

    doubts: Mapping[int, Callable[[], Doubt]] = {}  # by line
    left_out: Callable[[], set[str]] = set  # the cells of the rows that were


_NO_ODD_ROWS = OddRows()


class ColumnNames(Sequence[str]):
    """The names of columns. One may be asked for in any letter case, and with `_` for a space, where that is clear."""

    def __init__(self, names: Sequence[str], others: Mapping[str, str] = {}) -> None:
        self._names = dict.fromkeys(names)
        self.others = others  # further names, each with the one that it stands for

    def __getitem__(self, index: Any) -> Any:
        return list(self._names)[index]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def find(self, name: str) -> str | None:
        if name in self._names:
            return name
        for spelt in _SPELLINGS:
            meant = self._by_spelling[spelt].get(spelt(name), ())
            if len(meant) == 1:
                return min(meant)
        return None

    @cached_property
    def _by_spelling(self) -> dict[Callable[[str], str], dict[str, set[str]]]:
        found: dict[Callable[[str], str], dict[str, set[str]]] = {spelt: {} for spelt in _SPELLINGS}
        for written, name in {**self.others, **{name: name for name in self._names}}.items():
            for spelt, meanings in found.items():
                meanings.setdefault(spelt(written), set()).add(name)
        return found


def _spaced(name: str) -> str:
    return " ".join(name.replace("_", " ").split())


def _plain(name: str) -> str:
    return _spaced(name).casefold().removeprefix("# ")


def _unpunctuated(name: str) -> str:
    """`amount_total` is `Amount (total)`. Signs such as `%` and `$` stay, since they tell columns apart."""
    return _plain(_PUNCTUATION.sub(" ", name))


_PUNCTUATION = lazy_pattern(r"[()\[\]:?]|(?<=[^\W\d])[-/.,]")
_SPELLINGS = (_spaced, _plain, _unpunctuated)


class Sheet:
    """Columns are read when first asked for, so a wide file costs only what is used."""

    def __init__(
        self,
        file: str,
        names: Sequence[str],
        length: int,
        read: Callable[[str], "Column"],
        origin: Origin | None = None,
        odd_rows: OddRows = _NO_ODD_ROWS,
    ) -> None:
        self.file = file  # or whatever else messages call it
        self.names = names if isinstance(names, ColumnNames) else ColumnNames(names)
        self.origin = origin
        self.odd_rows = odd_rows
        self._length = length
        self._read = read
        self._columns: dict[str, Column] = {}
        self._groups: dict[str, dict[Any, Any]] = {}
        self._is_plain: dict[str, bool] = {}

    @staticmethod
    def of(name: str, columns: Mapping[str, "Column"]) -> "Sheet":
        """A table with no file behind it."""
        length = len(next(iter(columns.values()), ()))
        return Sheet(name, list(columns), length, lambda title: columns[title].named(title))

    @staticmethod
    def demanded(value: object) -> "Sheet":
        sheet = getattr(value, "sheet", None)
        if not isinstance(sheet, Sheet):
            raise needed("the name of a `data`, `query` or `simulate` block", value)
        return sheet

    def __len__(self) -> int:
        return self._length

    def place(self, row: int) -> Place | None:
        return self.origin.place(row) if self.origin else None

    def column(self, name: str) -> "Column":
        own = self.names.find(name)
        if own is None:
            raise Mistake(f"{self.file} has no column `{name}`{hint(name, self.names)}")
        if own not in self._columns:
            self._columns[own] = self._read(own)
        return self._columns[own]

    def groups(self, name: str) -> dict[Any, Any]:
        """The rows that hold each value of a column, in order of first appearance."""
        if name not in self._groups:
            self._groups[name] = self.column(name).groups()
        return self._groups[name]

    def is_plain(self, name: str) -> bool:
        """Whether a column's cells are all of one type, and beyond doubt."""
        if name not in self._is_plain:
            origin = self.column(name).array.origin
            values = () if origin and origin.ungroupable else self.groups(name)
            is_clear = not any(known_of(value).doubt for value in values)
            self._is_plain[name] = is_clear and len(set(map(type, values))) == 1
        return self._is_plain[name]

    def only(self, rows: "ArrayLike") -> "Sheet":
        import numpy as np

        kept = np.asarray(rows, np.intp)
        origin = self.origin and self.origin._replace(lines=self.origin.lines[kept])
        return Sheet(self.file, self.names, len(kept), lambda name: self.column(name).take(kept), origin, self.odd_rows)

    def doubts(self) -> Iterator[tuple[Place, Doubt]]:
        doubts = self.odd_rows.doubts
        if doubts and self.origin:
            for row, line in enumerate(self.origin.lines.tolist()):
                if line in doubts:
                    yield self.origin.place(row), doubts[line]()
