"""Totals, subtotals and averages, which would count rows twice.

A row's name makes it a suspect, and the arithmetic decides. Where the two disagree, the author must.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from sitegen.reading.sheets.columns.numbers import roughly
from sitegen.reading.sheets.kinds import Content, RowProfile
from sitegen.reading.sheets.phrases import STATISTICS, SUBTOTAL
from sitegen.reading.sheets.rows import pivots
from sitegen.reading.sheets.rows.footing import Ruling
from sitegen.reading.sheets.rows.ledger import Match, RunningSums
from sitegen.reading.sheets.rows.suspects import Category, Naming, Suspect, Suspects, name_of
from sitegen.reading.sheets.text.coding import Ints
from sitegen.reading.sheets.text.grid import TextGrid

_SUMMED_COLUMNS = 12
_TRIED_OF_A_CATEGORY = 10
_MANY = 30
_MOST_UNDER_A_TOTAL = 15
_NO_NAME = re.compile(r"(?i)sub|gesamt|zwischen|:|tota.*\W|\Wtota")  # but a firm may be called Total


class Verdict(Enum):
    SUMMARY = auto()
    DOUBT = auto()
    DATA = auto()


class Evidence(NamedTuple):
    match: Match
    has_peers: bool  # the rows that are named in the same way add up too
    follows_total: bool


class Summaries:
    def __init__(self, grid: TextGrid, body: Ints, profile: RowProfile, titles: Sequence[str]) -> None:
        self._grid = grid
        self._body = body
        self._titles = titles
        self._has_names = bool(profile.worded)
        self._summed = profile.columns_of(Content.NUMBER)[-_SUMMED_COLUMNS:]
        self._suspects = Suspects(grid, body, profile, titles)

    def rulings(self) -> Iterator[Ruling]:
        if len(self._body) < 2:
            return
        if not self._summed:
            yield from self._count_of_rows()
            return
        if self._has_names and len(self._body) <= pivots.MOST_ROWS:
            heads = pivots.group_totals(self._numbers, self._titles)
            yield from (self._ruling(at, "could be the total of the rows under it") for at in heads)
        suspects, categories = self._suspects.all()
        for category in filter(self._is_of_totals, categories):
            yield from (self._ruling(at, "could be the total of other rows") for at in category.rows)
        yield from self._judged(self._without_mere_names(list(filter(self._has_numbers, suspects))))

    def _ruling(self, at: int, reason: str, is_sure: bool = False) -> Ruling:
        return Ruling(int(self._body[at]), reason, is_sure)

    @cached_property
    def _numbers(self) -> list[tuple[Ints, Ints]]:
        return [roughly(self._grid, column, self._body) for column in self._summed]

    def _count_of_rows(self) -> Iterator[Ruling]:
        """All that a table without numbers can have for a total."""
        last = len(self._body) - 1
        label, *others = self._suspects.row(last).filled
        if others == [str(last)] and name_of(label) in (Naming.TOTAL, Naming.OTHER_SUMMARY):
            yield self._ruling(last, "a count of the rows", is_sure=True)

    def _has_numbers(self, suspect: Suspect) -> bool:
        is_last_total = suspect.name is Naming.TOTAL and suspect.at == len(self._body) - 1
        return is_last_total or any(suspect.row.kinds.get(column) is Content.NUMBER for column in self._summed)

    def _is_of_totals(self, category: Category) -> bool:
        if category.first.name is Naming.TOTAL:
            return True
        claims = self._claims(category.first) & {"sum", "mean"}
        if not claims or not self._may_sum_up(category.first):
            return False
        ledger = RunningSums(self._numbers, category.rows)
        return all(ledger.match(at, claims, is_named=True).terms > 1 for at in category.rows[:_TRIED_OF_A_CATEGORY])

    def _may_sum_up(self, suspect: Suspect) -> bool:
        """Spares adding up a long file for every product that is called `All Purpose Flour`."""
        is_of_a_group = self._suspects.rows_of_its_group(suspect) or self._suspects.is_plainly_worded(suspect)
        return suspect.name is not Naming.WITH_WORD or bool(is_of_a_group) or len(suspect.label.split()) <= 2

    def _without_mere_names(self, suspects: list[Suspect]) -> list[Suspect]:
        """Among many titles such as `All About Eve`, a few would add up by chance. Subtotals nearly all do."""
        worded = [each for each in suspects if each.name is Naming.WITH_WORD]
        if len(worded) < _MANY:
            return suspects
        ledger = RunningSums(self._numbers, [each.at for each in suspects if each.name is not Naming.UNKNOWN])
        tried = worded[:: len(worded) // _MANY]
        if 2 * sum(ledger.match(each.at, self._claims(each), is_named=True).columns > 0 for each in tried) > len(tried):
            return suspects
        return [each for each in suspects if each.name is not Naming.WITH_WORD or self._is_meant(each)]

    def _is_meant(self, suspect: Suspect) -> bool:
        """Whether the rest of a label is no name of its own."""
        is_of_a_group = self._suspects.is_odd(suspect) and self._suspects.rows_of_its_group(suspect) > 0
        return is_of_a_group or self._suspects.is_plainly_worded(suspect)

    def _judged(self, suspects: list[Suspect]) -> Iterator[Ruling]:
        matches = self._matches(suspects)
        alike = Counter(each.name for each in suspects)
        adding_up = Counter(each.name for each in suspects if matches[each.at].columns)
        verdicts: dict[int, Verdict] = {}
        for each in suspects:
            match = matches[each.at]
            has_peers = adding_up[each.name] > 1 and 5 * adding_up[each.name] >= 4 * alike[each.name]
            follows_total = verdicts.get(each.at - 1, Verdict.DATA) is not Verdict.DATA
            verdicts[each.at] = self._verdict(each, Evidence(match, has_peers, follows_total))
            if verdicts[each.at] is Verdict.SUMMARY:
                yield self._ruling(each.at, "a summary of other rows", is_sure=True)
            elif verdicts[each.at] is Verdict.DOUBT and match.columns:
                yield self._ruling(each.at, "follows from other rows, so it could be their total or a summary")
            elif verdicts[each.at] is Verdict.DOUBT:
                yield self._ruling(each.at, "is named like a total or an average, but is not that of other rows")
        yield from self._under_the_total([each for each in suspects if verdicts[each.at] is Verdict.SUMMARY])

    def _under_the_total(self, summaries: list[Suspect]) -> Iterator[Ruling]:
        """What follows the total of a whole table, such as `Tax` or `Target`, is seldom more of its data."""
        totals = [each for each in summaries if each.name is Naming.TOTAL and not SUBTOTAL.search(each.label)]
        if not totals or totals[0].at == 0 or (totals[1:] and totals[1].label == totals[0].label):
            return
        rows = range(totals[0].at + 1, len(self._body))
        if len(rows) <= _MOST_UNDER_A_TOTAL:
            yield from (self._ruling(at, "stands under the table's total") for at in rows)

    def _matches(self, suspects: list[Suspect]) -> dict[int, Match]:
        """The sums leave out first every row with a summary's name, and then only those that proved to be one."""
        matches = dict.fromkeys((each.at for each in suspects), Match())
        left_out = [each.at for each in suspects if each.name is not Naming.UNKNOWN]
        for _ in range(2 if suspects else 0):
            ledger = RunningSums(self._numbers, left_out)
            for each in suspects:
                match = ledger.match(
                    each.at, self._claims(each), is_named=each.name not in (Naming.ODD, Naming.UNKNOWN)
                )
                matches[each.at] = max(matches[each.at], match, key=lambda found: found[::-1])
            proved = [
                each.at
                for each in suspects
                if each.name is Naming.TOTAL or (each.name is not Naming.UNKNOWN and matches[each.at].columns)
            ]
            if proved == left_out:
                break
            left_out = proved
        return matches

    def _claims(self, suspect: Suspect) -> set[str]:
        """What a row's name says that it is. Many rows are near the mean by chance, `Mean Girls` among them."""
        named = {
            word for name, words in STATISTICS.items() if words.search(suspect.label) for word in name.split(" or ")
        }
        if suspect.name is Naming.OTHER_SUMMARY:
            return named
        if suspect.name is Naming.WITH_WORD and named and "sum" not in named:
            is_meant = self._suspects.is_plainly_worded(suspect) or self._suspects.rows_of_its_group(suspect)
            return named if is_meant else set()
        return {"sum"}

    def _verdict(self, suspect: Suspect, evidence: Evidence) -> Verdict:
        match suspect.name:
            case Naming.TOTAL:
                is_summary, is_in_doubt = self._as_total(suspect, evidence)
            case Naming.OTHER_SUMMARY:
                is_summary, is_in_doubt = self._as_other_summary(suspect, evidence)
            case Naming.WITH_WORD:
                is_summary, is_in_doubt = self._as_longer_name(suspect, evidence)
            case _:
                is_summary, is_in_doubt = self._as_unnamed(suspect, evidence)
        return Verdict.SUMMARY if is_summary else Verdict.DOUBT if is_in_doubt else Verdict.DATA

    # Each of these says whether a row is a summary for certain, and whether it may be one.

    def _as_total(self, suspect: Suspect, evidence: Evidence) -> tuple[bool, bool]:
        is_at_an_end = suspect.at == 0 or self._suspects.is_last(suspect)
        is_odd = self._suspects.is_odd(suspect) and "(" not in suspect.label
        is_no_name = is_at_an_end or is_odd or bool(_NO_NAME.search(suspect.label))
        adds_up = evidence.match.columns > 0
        return adds_up and (is_no_name or evidence.has_peers or evidence.match.is_telling), adds_up or is_no_name

    def _as_other_summary(self, suspect: Suspect, evidence: Evidence) -> tuple[bool, bool]:
        match = evidence.match
        is_set_off = self._suspects.is_odd(suspect) or evidence.follows_total
        if not (is_set_off or self._suspects.is_last(suspect) or match.is_telling):
            return False, False
        if match.terms > 1:
            is_a_name_too = len(suspect.label) < 4 and not match.is_telling  # Max, or South Dakota
            is_placed = evidence.follows_total or (is_set_off and self._suspects.is_last(suspect))
            return is_placed or evidence.has_peers or not is_a_name_too, True
        may_be_weighted = "mean" in self._claims(suspect) and len(suspect.label) > 3
        return False, may_be_weighted or evidence.follows_total or self._suspects.is_among_values(suspect)

    def _as_longer_name(self, suspect: Suspect, evidence: Evidence) -> tuple[bool, bool]:
        match = evidence.match
        is_odd = self._suspects.is_odd(suspect)
        in_its_group = self._suspects.rows_of_its_group(suspect)  # one alone may be `Colgate` beside `Colgate Total`
        is_meant = in_its_group > (0 if is_odd or evidence.has_peers else 1) or self._suspects.is_plainly_worded(
            suspect
        )
        is_placed = is_odd or evidence.has_peers or (match.is_telling and self._suspects.is_last(suspect))
        is_summary = match.columns > 0 and (is_meant or (match.terms > 1 and is_placed))
        return is_summary, is_meant or match.terms > 1 or self._suspects.is_among_values(suspect)

    def _as_unnamed(self, suspect: Suspect, evidence: Evidence) -> tuple[bool, bool]:
        match = evidence.match
        if suspect.name is Naming.UNKNOWN and suspect.row.kinds.get(suspect.column) is Content.NUMBER:
            # Its first number may be its name, as a year is. In a single column, small numbers add up by chance.
            is_beyond_chance = len(self._summed) > 1 or len(suspect.label.strip("0")) > 2
            return False, match.is_telling and match.columns == len(self._summed) and is_beyond_chance
        if suspect.name is Naming.UNKNOWN:
            return False, match.is_telling
        is_nameless = self._suspects.is_nameless(suspect)
        is_at_the_end = self._suspects.is_last(suspect) and (is_nameless or self._suspects.is_among_values(suspect))
        is_in_doubt = match.is_telling or (match.terms > 1 and (evidence.has_peers or is_at_the_end))
        return match.is_telling and is_nameless, is_in_doubt
