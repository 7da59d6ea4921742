"""The distribution of a node, alone or once an event is known. What goes beyond closed forms is imported at need."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, TypeAlias

from sitegen.problems import Mistake
from sitegen.stats.distribution import NEGLIGIBLE, TRY_SIMULATE, Distribution
from sitegen.stats.distribution.finite import Finite
from sitegen.stats.distribution.weights import widened
from sitegen.stats.numbers import Approx, Number, Refusal, Undefined, approx, divide
from sitegen.stats.sums import total
from sitegen.values import operators
from sitegen.values.budget import spend
from sitegen.values.lists import key_of
from sitegen.values.many import Many, NotSingle, succeeded
from sitegen.values.random.closed_forms import closed_form
from sitegen.values.random.lifting import require_whole_picture
from sitegen.values.random.nodes import (
    Draw,
    Random,
    Supplied,
    are_independent,
    is_a_draw,
    is_continuous_draw,
    replaced,
    under,
)
from sitegen.values.random.recursion import refuse_repeated_calls

if TYPE_CHECKING:
    from sitegen.values.random.enumeration import Listed
    from sitegen.values.random.splitting import Case

MOST_CASES = 5000  # of discrete quantities beside continuous ones
_CUTS = (NEGLIGIBLE, NEGLIGIBLE**4, NEGLIGIBLE**16)
_WORST_LOSS = NEGLIGIBLE * 10**10
_ENOUGH_DIGITS = 15

Parts: TypeAlias = list[tuple[Distribution, Number]]  # each with the chance that it applies and the event holds


class NoClosedForm(Refusal):
    """The whole distribution is out of reach, though one chance may not be."""


def distribution_of(node: Random) -> Distribution:
    if node.solution is None:
        node.solution = distribution_given(node, True)
    return node.solution


def has_closed_form(node: Random) -> bool:
    try:
        distribution_of(node)
    except NoClosedForm:
        return False
    return True


def distribution_given(value: object, event: object, lost: Number = NEGLIGIBLE) -> Distribution:
    require_plain_randomness([value, event])
    if isinstance(event, Random):
        from sitegen.values.random.pinning import at_point, point_of_a_density

        if event.length is not None:
            distribution_of(event)  # which refuses a column of tests
        if point := point_of_a_density(event, distribution_of):
            return distribution_given(at_point(value, *point), True, lost)
    for cut in (cut for cut in _CUTS if cut is lost or cut <= lost):
        solver = _Solver(cut)
        parts = solver.parts(value, event)
        if not parts and not solver.unseen:
            break
        if any(_is_of_columns(part) for part, _ in parts):
            from sitegen.values.random.spelling import WHOLE_COLUMN

            raise Refusal(WHOLE_COLUMN)
        if parts:
            found = _mixed(parts)
            unseen = divide(solver.unseen, total(weight for _, weight in parts))
            if isinstance(found, Finite):
                found = replace(found, lost=found.lost + unseen) if unseen else found
                unseen = found.lost
            if unseen < _WORST_LOSS or (event is True and cut is _CUTS[-1]):
                return found
    raise Undefined("the condition is impossible" + (", or too rare to follow" if solver.unseen else ""))


def _is_of_columns(distribution: Distribution) -> bool:
    return isinstance(distribution, Finite) and any(
        issubclass(kind, Many) for kind in set(map(type, distribution.values))
    )


def _mixed(parts: Parts) -> Distribution:
    if len(parts) == 1:
        return parts[0][0]
    from sitegen.stats.distribution.mixture import mixture

    return mixture([part for part, _ in parts], [weight for _, weight in parts])


def chance_of(event: object, given: object = True) -> Number:
    try:
        return _solved_chance(event, given)
    except NoClosedForm:
        with suppress(Refusal, Mistake):  # of one point of the integral, which would tell the author less
            joint = _integrated_chance(operators.both(given, lambda: event))
            whole = 1 if given is True else _integrated_chance(given)
            if joint is not None and whole is not None:
                return divide(joint, whole)
        raise


def _integrated_chance(event: object) -> Number | None:
    from sitegen.values.random.integration import integrated_mean

    mean = integrated_mean(event) if isinstance(event, Random) else None
    return None if mean == 0 else mean  # the integral may have missed a narrow event


def _solved_chance(event: object, given: object) -> Number:
    """What is cut off an endless distribution shrinks until the chance has its digits."""
    for lost in _CUTS:
        outcomes = distribution_given(event, given, lost).outcomes()
        chance = outcomes.at(True)
        if not (outcomes.lost and isinstance(chance, Approx) and chance.digits < _ENOUGH_DIGITS):
            break
    return chance


def require_plain_randomness(tops: Sequence[object]) -> None:
    require_whole_picture()
    nodes = under(tops)
    if Supplied in map(type, nodes):
        raise NotSingle("this differs from run to run, so it has no one distribution")
    refuse_repeated_calls(tops, nodes)


class _Solver:
    def __init__(self, lost: Number) -> None:
        self.unseen: Number = 0  # a bound on the chance of cases that were cut off, and that no part stands for
        self._lost = lost
        self._cases_left = MOST_CASES
        self._continuous: set[Random] = set()  # those found to make continuous quantities

    def parts(self, value: object, event: object) -> Parts:
        spend(0)
        if succeeded(event) is False:
            return []
        if event is True and not isinstance(succeeded(value), Random):
            return [(Finite.of([key_of(value)]), 1)]
        if event is True and isinstance(value, Random) and (found := closed_form(value, self._alone)):
            return [(found, 1)]
        if isinstance(event, Random) and are_independent([value, event]):
            chance = self._alone(event).outcomes().at(True)
            if chance == 0:
                self.unseen += 2 * Fraction(approx(chance).error)
                return []
            return [(part, weight * chance) for part, weight in self.parts(value, True)]
        from sitegen.values.random.enumeration import NotDiscrete

        try:
            return self._by_going_through(value, event)
        except NotDiscrete as found_out:
            self._continuous.add(found_out.node)
            return self._by_going_through(value, event)

    def _alone(self, node: Random) -> Distribution:
        if isinstance(node, Draw):
            return node.distribution
        parts = self.parts(node, True)
        return _mixed(parts)

    def _by_going_through(self, value: object, event: object) -> Parts:
        from sitegen.values.random.spelling import is_drawn_column, spelt_out
        from sitegen.values.random.splitting import (
            cases_of_a_cut,
            with_extremes_opened,
            with_ratio_opened,
            with_twins_merged,
        )

        tops = [value, event]
        nodes = under(tops)
        if any(map(is_drawn_column, nodes)):
            return self.parts(*spelt_out(tops))
        continuous = self._under_continuous_influence(nodes)
        if not continuous:
            cases = cases_of_a_cut(tops) if _is_one_endless_draw(nodes) else None
            return self._in_cases(tops, cases) if cases else self._enumerated(value, event)
        tops = with_twins_merged(tops)
        if solved := self._solved_apart(tops):
            return self.parts(*replaced(tops, solved))
        cases = self._cases_of_the_discrete(tops) or cases_of_a_cut(tops)
        if cases:
            return self._in_cases(tops, cases)
        if opened := with_extremes_opened(tops) or with_ratio_opened(tops, self._alone):
            return self.parts(*replaced(tops, opened))
        raise NoClosedForm(f"this has no exact answer or closed form; {TRY_SIMULATE}")

    def _under_continuous_influence(self, nodes: Iterable[Random]) -> set[Random]:
        found: set[Random] = set()
        for node in nodes:
            if node in self._continuous or is_continuous_draw(node) or not found.isdisjoint(node.inputs):
                found.add(node)
        return found

    def _outcomes(self, nodes: list[Random]) -> "Listed":
        from sitegen.values.random.enumeration import Enumeration

        return Enumeration(self._lost, self._alone).outcomes(nodes)

    def _enumerated(self, value: object, event: object) -> Parts:
        wanted = [top for top in (value, event) if isinstance(top, Random)]
        outcomes = self._outcomes(wanted)
        rows = zip(outcomes.values, outcomes.weights, strict=True)
        kept = [(row, weight) for row, weight in rows if event is True or succeeded(row[-1])]
        if not kept:
            self.unseen += outcomes.lost
            return []
        values = [key_of(succeeded(row[0] if isinstance(value, Random) else value)) for row, _ in kept]
        weights = [weight for _, weight in kept]
        chance = 1 if event is True else divide(sum(weights), sum(outcomes.weights))
        listed = Finite.of(values, weights, divide(outcomes.lost, chance))
        return [(listed, widened(chance, outcomes.lost))]

    def _solved_apart(self, tops: Sequence[object]) -> dict[Random, object]:
        """The largest parts of the graph that can stand as single draws."""
        from sitegen.values.random.splitting import self_contained

        solved: dict[Random, object] = {}
        covered: set[Random] = set()
        candidates = self_contained(tops)
        continuous = self._under_continuous_influence(under(tops))
        for node in reversed(candidates):
            if node in covered or node not in continuous or (node is tops[0] and tops[1] is True):
                continue
            covered.update(under([node]))
            try:
                solved[node] = Draw(self._alone(node))
            except (Refusal, Mistake):  # it may stand in a branch that is not taken where it fails
                continue
        return solved

    def _cases_of_the_discrete(self, tops: Sequence[object]) -> list["Case"]:
        from sitegen.values.random.splitting import Case

        nodes = under(tops)
        continuous = self._under_continuous_influence(nodes)
        bordering = [*(top for top in tops if isinstance(top, Random)), *(x for n in continuous for x in n.inputs)]
        discrete = [node for node in nodes if node in set(bordering) - continuous]
        if not discrete:
            return []
        outcomes = self._outcomes(discrete)
        self.unseen += outcomes.lost
        whole = total(outcomes.weights)
        chances = (divide(weight, whole) * widened(1, outcomes.lost) for weight in outcomes.weights)
        return [
            Case(chance, dict(zip(discrete, row, strict=True)))
            for row, chance in zip(outcomes.values, chances, strict=True)
        ]

    def _in_cases(self, tops: Sequence[object], cases: list["Case"]) -> Parts:
        self._cases_left -= len(cases)
        if self._cases_left < 0:
            raise Refusal(f"this has more than the limit of {MOST_CASES:,} cases to go through; {TRY_SIMULATE}")
        return [
            (part, weight * case.chance) for case in cases for part, weight in self.parts(*replaced(tops, case.changes))
        ]


def _is_one_endless_draw(nodes: list[Random]) -> bool:
    """Its tails are exact where a list of its values would have to be cut."""
    draws = list(filter(is_a_draw, nodes))
    only = draws[0]
    if len(draws) > 1 or not isinstance(only, Draw) or isinstance(only.distribution, Finite):
        return False
    return None in only.distribution.support
