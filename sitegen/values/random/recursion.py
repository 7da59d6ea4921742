"""Refuses to guess whether two calls of a recursive random function lie on one path.

With `X(n): 0 if n == 0 else X(n - 1) + roll(6)`, a textbook takes `X(1)` and `X(2)` for two points of one walk, while
a player takes them for a throw of one die against a throw of two. The readings differ only where one question holds
the draws of two calls with the same arguments: here the `X(1)` that is written, and the one within `X(2)`.
"""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from sitegen.problems import Mistake
from sitegen.values.operators import either
from sitegen.values.random.nodes import Derived, Random, under

# For a function and its arguments: the call that a node depends on, or the `if` that chooses among several.
_Sources: TypeAlias = dict[tuple[object, object], object]


def refuse_repeated_calls(tops: Sequence[object], nodes: Sequence[Random] | None = None) -> None:
    """`tops` are asked about together. `nodes` saves finding what is `under` them."""
    nodes = under(tops) if nodes is None else nodes
    calls = {node.drawn_by for node in nodes if node.drawn_by}
    if not calls:
        return
    for call in calls:
        if call.arguments is None and any(other is not call and other.function is call.function for other in calls):
            raise _ambiguous(call.function)
    if len({(call.function, call.arguments) for call in calls}) == len(calls):
        return
    sources: dict[Random, _Sources] = {}
    for node in nodes:
        sources[node] = _sources_of(node, [sources[x] if isinstance(x, Random) else {} for x in node.operands])
    _together(sources[top] for top in tops if isinstance(top, Random))


def _sources_of(node: Random, of_operands: list[_Sources]) -> _Sources:
    if isinstance(node, Derived) and node.operation is either:  # only one branch counts, so both may make one call
        test, first, second = of_operands
        chosen: _Sources = {key: node for key in first.keys() & second.keys() if first[key] is not second[key]}
        of_operands = [test, first | second | chosen]
    call = node.drawn_by
    own: _Sources = {(call.function, call.arguments): call} if call else {}
    return _together([own, *of_operands])


def _together(several: Iterable[_Sources]) -> _Sources:
    merged: _Sources = {}
    for sources in several:
        for key, source in sources.items():
            if merged.setdefault(key, source) is not source:
                raise _ambiguous(key[0])
    return merged


def _ambiguous(function: object) -> Mistake:
    return Mistake(
        f"two calls of `{function}` meet here, which could mean one path or two; for one, write a `chain`, or name "
        "the draws, as in `steps: roll(6).draw(10)` and `sum(steps[:n])`; "
        f"for a path of its own, write `{function}(…).sum_of(1)`"
    )
