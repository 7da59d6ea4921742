"""Makes a graph with continuous nodes simpler, by going through the cases of one thing in it."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from sitegen.stats.distribution import Distribution
from sitegen.stats.distribution.monotone import Power
from sitegen.stats.distribution.regions import Stretch
from sitegen.stats.numbers import Number, divide, floor
from sitegen.values import operators
from sitegen.values.operators import COMPARISONS
from sitegen.values.random.closed_forms import Solve, as_monotone
from sitegen.values.random.linear import LinearForm, gap_of, linear_form
from sitegen.values.random.nodes import Derived, Draw, Random, replaced, under

MOST_STEPS_OF_A_FLOOR = 1000
_IS_RISING = {operators.greater: True, operators.at_least: True, operators.less: False, operators.at_most: False}
_TOLD_APART = Random | Number | str
_UNDOING = {operators.divide: operators.multiply, operators.multiply: operators.divide}


class Case(NamedTuple):
    chance: Number
    changes: dict[Random, object]


def with_twins_merged(tops: Sequence[object]) -> list[object]:
    """`A + B`, written twice, becomes one node."""
    seen: dict[object, Random] = {}
    same: dict[Random, Random] = {}
    for node in under(tops):
        if isinstance(node, Derived) and node.operation.name and all(isinstance(x, _TOLD_APART) for x in node.operands):
            keys = [id(same.get(x, x)) if isinstance(x, Random) else (type(x), str(x)) for x in node.operands]
            same[node] = seen.setdefault((node.operation.name, *keys), node)
    twin = next((node for node, first in same.items() if node is not first), None)
    return with_twins_merged(replaced(tops, {twin: same[twin]})) if twin else list(tops)


def self_contained(tops: Sequence[object]) -> list[Derived]:
    """The nodes whose inputs, all the way down, serve nothing else. Each can be solved by itself."""
    nodes = under(tops)
    bit = {node: 1 << position for position, node in enumerate(nodes)}
    users = {node: -1 if any(node is top for top in tops) else 0 for node in nodes}
    for node in nodes:
        for below in node.inputs:
            users[below] |= bit[node]
    inside: dict[Random, int] = {}
    outer_users: dict[Random, int] = {}
    for node in nodes:
        inside[node], outer_users[node] = bit[node], 0
        for below in node.inputs:
            inside[node] |= inside[below]
            outer_users[node] |= outer_users[below] | users[below]
    return [node for node in nodes if isinstance(node, Derived) and not outer_users[node] & ~inside[node]]


def with_extremes_opened(tops: Sequence[object]) -> dict[Random, object]:
    """`max(A, B) > c` as `A > c or B > c`, and its like."""
    for node in under(tops):
        if not isinstance(node, Derived) or node.operation not in _IS_RISING:
            continue
        extreme, bound = node.operands
        if isinstance(extreme, Derived) and extreme.operation in (operators.lesser, operators.larger):
            first, second = (partial(node.operation, rival, bound) for rival in extreme.operands)
            one_will_do = _IS_RISING[node.operation] == (extreme.operation is operators.larger)
            return {node: (operators.one_or_both if one_will_do else operators.both)(first(), second)}
    return {}


def with_ratio_opened(tops: Sequence[object], solve: Solve) -> dict[Random, object]:
    """`A / B > c` as `A > c * B`, and `A * B > c` as `A > c / B`. Both turn round where B is negative."""
    for node in under(tops):
        form = gap_of(node) if isinstance(node, Derived) and node.operation in _IS_RISING else None
        if not (isinstance(node, Derived) and form and len(form.terms) == 1):
            continue
        ((ratio, scale),) = form.terms.items()
        if not (isinstance(ratio, Derived) and ratio.operation in _UNDOING and len(ratio.inputs) == 2):
            continue
        first, second = ratio.operands
        if solve(operators.equal(second, 0)).at(True) != 0:
            continue
        sides = operators.multiply(first, scale), _UNDOING[ratio.operation](-form.constant, second)
        upright, turned = node.operation(*sides), node.operation(*sides[::-1])
        is_negative = operators.less(second, 0)
        return {node: upright if solve(is_negative).at(True) == 0 else operators.either(is_negative, turned, upright)}
    return {}


def cases_of_a_cut(tops: Sequence[object]) -> list[Case] | None:
    """For the first node that asks on which side of some number one draw lies. None if there is no such node."""
    for node in under(tops):
        form = _deciding_form(node) if isinstance(node, Derived) else None
        if not (isinstance(node, Derived) and form and len(form.terms) == 1):
            continue
        ((draw, scale),) = form.terms.items()
        if not isinstance(draw, Draw):
            continue
        cases = list(_cases(node, draw, scale, form.constant))
        if len(cases) > 1 or (cases and node in cases[0].changes):
            return cases
    return None


def _deciding_form(node: Derived) -> LinearForm | None:
    if node.operation in (*COMPARISONS, operators.lesser, operators.larger):
        return gap_of(node)
    if node.operation in (operators.abs_, operators.floor):
        return linear_form((node.operands[0], 1))
    found = as_monotone(node)
    return linear_form((found[0], 1)) if found and isinstance(found[1], Power) else None


def _cases(node: Derived, draw: Draw, scale: Number, shift: Number) -> Iterator[Case]:
    whole = draw.distribution
    levels = _whole_levels(whole, scale, shift) if node.operation is operators.floor else [0]
    for stretch, inside in pieces([divide(level - shift, scale) for level in levels]) if levels else ():
        chance = whole.split(stretch)[0]
        if chance == 0:
            continue
        part = inside if stretch.low == stretch.high else Draw(whole.within([stretch]))
        changes: dict[Random, object] = {draw: part}
        operands = replaced(node.operands, changes)
        level = scale * inside + shift
        if node.operation in COMPARISONS:
            changes[node] = node.operation(level, 0)
        elif node.operation is operators.floor:
            changes[node] = floor(level)
        elif node.operation is operators.abs_:
            changes[node] = operators.negative(operands[0]) if level < 0 else operands[0]
        elif node.operation in (operators.lesser, operators.larger):
            changes[node] = operands[(level < 0) == (node.operation is operators.larger)]
        yield Case(chance, changes)


def _whole_levels(distribution: Distribution, scale: Number, shift: Number) -> Sequence[Number]:
    low, high = distribution.support
    if low is None or high is None:
        return []
    first, last = sorted(math.floor(float(scale * end + shift)) for end in (low, high))
    return range(first, last + 2) if last - first <= MOST_STEPS_OF_A_FLOOR else []


def pieces(cuts: Sequence[Number]) -> Iterator[tuple[Stretch, Number]]:
    """The cuts and the open stretches that they leave, each with a number in it."""
    cuts = sorted(cuts)
    yield Stretch(None, cuts[0], has_high=False), cuts[0] - 1
    for low, high in pairwise(cuts):
        yield Stretch(low, low), low
        yield Stretch(low, high, has_low=False, has_high=False), divide(low + high, 2)
    last = cuts[-1]
    yield Stretch(last, last), last
    yield Stretch(last, None, has_low=False), last + 1
