"""Totals, subtotals and averages, which would count rows twice.

A row's name makes it a suspect, and the arithmetic decides. Where the two disagree, the author must.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sitegen.reading.sheets.footing import Finding
from sitegen.reading.sheets.grid import Grid, Ints, shown
from sitegen.reading.sheets.kinds import Kind, Profile, Row
from sitegen.reading.sheets.numbers import roughly
from sitegen.reading.sheets.phrases import OTHER_SUMMARY, STATISTICS, TOTAL, WITH_SUMMARY_WORD
from sitegen.values.comparing import folded

_LABEL_COLUMNS = 4
_SUMMED_COLUMNS = 12
_SHORT_FILE = 20_000  # rows; a longer one is a log, whose ends are added up only if they look odd
_MOST_SPANS = 400
_LONGEST_LABEL = 80
_YEAR_OR_FILLER = re.compile(r"((for|of|the|all|amount|net|gross|due|year|month|week|period|q\d|\d{4}(-\d\d)*)\b\W*)*")
_STATISTICS: dict[str, Callable[[Ints], object]] = {
    "median": np.median,
    "least": np.min,
    "greatest": np.max,
    "count": len,
    "sd": lambda data: data.std(ddof=1),
    "variance": lambda data: data.var(ddof=1),
}


class Name(Enum):
    """How a suspect is named."""

    TOTAL = auto()
    OTHER_SUMMARY = auto()  # `Average`, which is also a grade
    WITH_WORD = auto()  # `North Total`, but also `Total Recall`
    NONE = auto()
    UNKNOWN = auto()  # the first row and the last, which may be `World`


class Suspect(NamedTuple):
    at: int  # among the rows of the body
    row: Row
    column: int
    name: Name

    @property
    def label(self) -> str:
        return self.row[self.column]


class Match(NamedTuple):
    """How well the numbers of a row follow from those of other rows."""

    columns: int = 0
    terms: int = 0
    is_telling: bool = False  # too good to be chance


def name_of(label: str) -> Name | None:
    if len(label) > _LONGEST_LABEL or label.count(" ") > 5:
        return None
    if TOTAL.fullmatch(label):
        return Name.TOTAL
    if OTHER_SUMMARY.fullmatch(label):
        return Name.OTHER_SUMMARY
    return Name.WITH_WORD if WITH_SUMMARY_WORD.search(label) else None


class Summaries:
    def __init__(self, grid: Grid, body: Ints, profile: Profile, titles: Sequence[str]) -> None:
        self._grid = grid
        self._body = body
        self._titles = [folded(title) for title in titles if title]
        self._profile = profile
        self._summed = profile.columns_of(Kind.NUMBER)[-_SUMMED_COLUMNS:]
        self._first = min([*profile.typed, *profile.worded], default=0)
        self._labelled = sorted({self._first, *profile.worded[:_LABEL_COLUMNS], *profile.columns_of(Kind.DATE)[:1]})
        plain = [row for row in profile.rows if not any(name_of(row[column]) for column in self._labelled)]
        self._always_filled = [
            column for column in self._labelled if 5 * sum(not row[column] for row in plain) < 2 * len(plain)
        ]

    def findings(self) -> Iterator[Finding]:
        if not self._summed or len(self._body) < 2:
            return
        named = self._named()
        categories = self._categories(named)
        for at, (column, name, label) in named.items():
            if (column, label) in categories and name is Name.TOTAL:
                yield Finding(int(self._body[at]), "could be the total of other rows", is_sure=False)
        suspects = {
            at: Suspect(at, self._row(at), column, name)
            for at, (column, name, label) in named.items()
            if (column, label) not in categories
        }
        suspects = {each.at: each for each in self._unnamed() if each.at not in named} | suspects
        yield from self._judged([each for _, each in sorted(suspects.items()) if self._has_numbers(each)])

    def _row(self, at: int) -> Row:
        return Row(self._grid, int(self._body[at]))

    def _named(self) -> dict[int, tuple[int, Name, str]]:
        """The rows with a word for a summary: its column, its kind and the shape of the label."""
        named: dict[int, tuple[int, Name, str]] = {}
        for column in reversed(self._labelled):
            shapes = self._grid.shapes(column, self._body)
            names = {text: name for text in shapes.texts if (name := name_of(text))}
            for at in np.flatnonzero(shapes.where(names.get)).tolist() if names else ():
                label = shapes.texts[shapes.codes[at]]
                if at not in named or named[at][1] is not Name.TOTAL:
                    named[at] = column, names[label], label
        return named

    def _categories(self, named: dict[int, tuple[int, Name, str]]) -> set[tuple[int, str]]:
        """Labels that are one value among others of their column, as `Total` may be beside `Men` and `Women`."""
        places: dict[tuple[int, str], list[int]] = {}
        for at, (column, _, label) in named.items():
            places.setdefault((column, label), []).append(at)
        return {
            (column, label)
            for (column, label), rows in places.items()
            if len(rows) > 1
            and not re.search("(?i)sub|zwischen|sous|[01]", label)
            and not self._is_odd(Suspect(rows[0], self._row(rows[0]), column, Name.TOTAL))
        }

    def _unnamed(self) -> Iterator[Suspect]:
        for at in (0, len(self._body) - 1):
            suspect = Suspect(at, self._row(at), self._first, Name.UNKNOWN)
            is_worded = suspect.row.kinds.get(self._first) is Kind.WORD
            if is_worded and (len(self._body) <= _SHORT_FILE or self._is_odd(suspect)):
                yield suspect
        for column in self._always_filled:
            blanks = np.flatnonzero(self._grid.shapes(column, self._body).where(lambda text: not text))
            if len(blanks) > _MOST_SPANS or 2 * len(blanks) > len(self._body):
                blanks = blanks[blanks == len(self._body) - 1]
            yield from (Suspect(at, self._row(at), column, Name.NONE) for at in blanks.tolist())

    def _has_numbers(self, suspect: Suspect) -> bool:
        return any(suspect.row.kinds.get(column) is Kind.NUMBER for column in self._summed) or (
            suspect.name is Name.TOTAL and suspect.at == len(self._body) - 1
        )

    def _is_odd(self, suspect: Suspect) -> bool:
        """Whether a row is built unlike the others: it lacks a name that they have, or has a word among values."""
        lacks_a_name = any(not suspect.row[column] for column in self._always_filled)
        return lacks_a_name or (bool(suspect.label) and suspect.column in self._profile.typed)

    def _judged(self, suspects: list[Suspect]) -> Iterator[Finding]:
        """The sums leave out first every row with a summary's name, and then only those that proved to be one."""
        if not suspects:
            return
        numbers = [roughly(self._grid, column, self._body) for column in self._summed]
        doubted = [each.at for each in suspects if each.name is not Name.UNKNOWN]
        likely = [each.at for each in suspects if each.name is Name.TOTAL]
        matches = dict.fromkeys((each.at for each in suspects), Match())
        for _ in range(2):
            ledger = _Ledger(numbers, doubted)
            for each in suspects:
                match = ledger.match(each, self._claims(each))
                matches[each.at] = max(matches[each.at], match, key=lambda match: match[::-1])
            proved = sorted({*likely, *(at for at in doubted if matches[at].columns)})
            if proved == doubted:
                break
            doubted = proved
        peers = Counter(each.name for each in suspects if matches[each.at].columns)
        alike = Counter(each.name for each in suspects)
        peers = Counter({name: count for name, count in peers.items() if 5 * count >= 4 * alike[name]})
        totals = {each.at for each in suspects if each.name is Name.TOTAL}
        for each in suspects:
            verdict = self._verdict(each, matches[each.at], peers[each.name] > 1, each.at - 1 in totals)
            if verdict is not None:
                totals.add(each.at)
                reason = "a summary of other rows" if verdict else self._doubt(each, matches[each.at])
                yield Finding(each.row.index, reason, is_sure=verdict)

    def _verdict(self, suspect: Suspect, match: Match, has_peers: bool, follows_total: bool) -> bool | None:
        """True for a summary, None for data, and False where it could be either."""
        is_odd = self._is_odd(suspect)
        is_last = suspect.at in self._last_labels
        if suspect.name is Name.TOTAL:
            is_placed = is_last or suspect.at == 0 or (is_odd and "(" not in suspect.label)
            is_plain = is_placed or not self._is_also_a_name(suspect)
            if match.columns:
                return is_plain or has_peers or match.is_telling
            return False if is_plain else None
        if suspect.name is Name.OTHER_SUMMARY:
            if not (is_odd or is_last or follows_total or (suspect.at == 0 and match.is_telling)):
                return None
            is_a_name_too = len(suspect.label) < 4 and not match.is_telling  # Max, or South Dakota
            if match.terms > 1:
                return is_odd or follows_total or has_peers or not is_a_name_too
            return False if follows_total or suspect.column in self._profile.typed or self._is_a_mean(suspect) else None
        if suspect.name is Name.WITH_WORD:
            is_of_a_group = self._names_a_group(suspect)
            if match.columns and (is_of_a_group or (match.terms > 1 and (is_odd or has_peers))):
                return True
            return False if match.terms > 1 or is_of_a_group or suspect.column in self._profile.typed else None
        if suspect.name is Name.NONE:
            has_no_name = not any(suspect.row[column] for column in self._labelled if column not in self._summed)
            if match.is_telling and has_no_name:
                return True
            return False if match.is_telling or (match.terms > 1 and (has_peers or (is_last and has_no_name))) else None
        return False if match.is_telling else None

    @cached_property
    def _last_labels(self) -> range:
        """The last row, and the summaries that stand straight above it if it is one."""
        start = len(self._body)
        while start > max(1, len(self._body) - 12) and any(name_of(self._row(start - 1)[at]) for at in self._labelled):
            start -= 1
        return range(min(start, len(self._body) - 1), len(self._body))

    @staticmethod
    def _is_also_a_name(suspect: Suspect) -> bool:
        """In the middle of a table, where it adds up nothing: a firm, a country's district, a function."""
        return not re.search(r"(?i)sub|gesamt|zwischen|:|tota.*\W|\Wtota", suspect.label)

    @staticmethod
    def _is_a_mean(suspect: Suspect) -> bool:
        """Those that a spreadsheet may have weighted, so that no sum here shows what they are."""
        return bool(STATISTICS["mean"].search(suspect.label) or suspect.label.lower() == "overall")

    def _claims(self, suspect: Suspect) -> set[str]:
        """What a row's name says that it is. Many rows are near the mean by chance, `Mean Girls` among them."""
        if suspect.name is Name.OTHER_SUMMARY:
            names = {name for name, words in STATISTICS.items() if words.search(suspect.label)}
            return {word for name in names for word in name.split(" or ")}
        if suspect.name is Name.WITH_WORD and self._is_a_mean(suspect):
            return {"mean"} if self._names_a_group(suspect) else set()
        return {"sum"}

    def _names_a_group(self, suspect: Suspect) -> bool:
        """Whether the rest of a label is a column's name, a period, or the name of the rows beside it."""
        rest = folded(WITH_SUMMARY_WORD.sub("", shown(suspect.label)).strip(" -–:()"))
        beside = [self._row(at) for at in (suspect.at - 1, suspect.at + 1) if 0 <= at < len(self._body)]
        names = {*self._titles, *(folded(cell) for row in beside for cell in row.filled)}
        return bool(_YEAR_OR_FILLER.fullmatch(rest)) or rest in names or rest.removesuffix("s") in names

    @staticmethod
    def _doubt(suspect: Suspect, match: Match) -> str:
        if match.columns:
            return "follows from the other rows, so it could be their total or a summary"
        return "is named like a total or an average, but is not that of the other rows"


class _Ledger:
    """Running sums of the rows that are taken for data, so that any stretch of them is added up at once."""

    def __init__(self, numbers: Sequence[tuple[Ints, Ints]], left_out: Sequence[int]) -> None:
        self._values = np.array([values for values, _ in numbers]).T
        self._steps = np.array([steps for _, steps in numbers]).T  # what the last digit of each is worth
        self._is_data = ~np.isnan(self._values)
        self._is_data[list(left_out)] = False
        terms = np.where(self._is_data, self._values, 0)
        self._sums = self._running(terms)
        self._counts = self._running(self._is_data)
        self._terms = self._running(terms != 0)
        self._statistics: dict[str, Ints] = {}
        self._cuts = [-1, *left_out, len(terms)]

    @staticmethod
    def _running(terms: Ints) -> Ints:
        return np.concatenate([np.zeros((1, terms.shape[1])), np.cumsum(terms, axis=0)])

    def match(self, suspect: Suspect, claims: set[str]) -> Match:
        """The best over every stretch that ends just above the row or begins just under it."""
        at = suspect.at
        cut = bisect_left(self._cuts, at)
        above = {0, *(each + 1 for each in self._cuts[max(0, cut - _MOST_SPANS) : cut])}
        under = {self._cuts[-1], *(each for each in self._cuts[cut : cut + 20] if each > at)}
        starts = np.array([*above, *[at + 1] * len(under)])
        ends = np.array([*[at] * len(above), *under])
        sums, counts, terms = (running[ends] - running[starts] for running in (self._sums, self._counts, self._terms))
        own = self._values[at]
        step = self._steps[at]
        noise = 1e-11 * np.abs(self._sums[ends]) + 1e-9 * np.abs(own)
        is_named = suspect.name not in (Name.NONE, Name.UNKNOWN)
        # Each term may have been rounded on its own, but small whole numbers are counts.
        is_rounded = is_named & ((step < 1) | (np.abs(own) >= 1000)) | (np.abs(own) >= 10_000 * step)
        is_sum = np.abs(sums - own) <= noise + is_rounded * step * np.sqrt(counts) / 1.4
        is_sum &= ("sum" in claims) & (noise < np.abs(own) / 1000)  # beside a huge number, floats tell nothing
        is_right = is_sum & (terms > 0)
        if "mean" in claims:
            is_right |= (np.abs(sums - own * counts) <= noise + counts * step / 2) & (counts > 1) & (own != 0)
        for claim in claims - {"sum", "mean"}:
            is_right |= (np.abs(self._statistic(claim) - own) <= step / 2 + 1e-9 * np.abs(own)) & (counts > 1)
        columns = is_right.sum(axis=1)
        best = int(np.argmax(columns))
        is_telling = is_sum[best] & (terms[best] > 2) & (np.abs(own) >= 10 * step)
        is_most = 2 * columns[best] >= np.count_nonzero(np.nan_to_num(own))
        if not is_most and suspect.name in (Name.NONE, Name.UNKNOWN):
            return Match()
        most_terms = int(terms[best][is_right[best]].max(initial=0))
        return Match(int(columns[best]), most_terms, bool(is_telling.any() and is_most))

    def _statistic(self, name: str) -> Ints:
        """Of each whole column."""
        if name not in self._statistics:
            columns = (values[is_data] for values, is_data in zip(self._values.T, self._is_data.T, strict=True))
            self._statistics[name] = np.array(
                [_STATISTICS[name](data) if len(data) > 1 else np.nan for data in columns]
            )
        return self._statistics[name]
