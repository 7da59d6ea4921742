"""The values that a `controls` block offers."""

import math
import re
from contextlib import suppress
from typing import NamedTuple

from sitegen.compute.explaining import explained
from sitegen.compute.parameters import fields_of
from sitegen.compute.scope import Scope
from sitegen.model.article import Block, Controls
from sitegen.model.fragments import Control
from sitegen.model.outline import Node, Scalar, as_entries, as_items, is_mapping
from sitegen.problems import Failure, Mistake, Problems, hint
from sitegen.stats.numbers import Number
from sitegen.values.annotations import Role
from sitegen.values.demands import LISTS, as_list
from sitegen.values.formats import DEFAULT, Format, reads
from sitegen.values.random.nodes import Random
from sitegen.values.random.quantity import Quantity

MOST_STATES = 2000


class Offer(NamedTuple):
    control: Control
    values: list[object]


def read_panel(scope: Scope, position: int) -> list[Offer]:
    panel = scope.questions[position].part
    assert isinstance(panel, Controls)
    if scope.questions[position].guard is not None:
        raise Mistake("`controls` cannot stand inside a `when` passage")
    problems, offers = Problems(), []
    for name, node in panel.offers.items():
        with problems.at(node.place):
            offers.append(_offer(scope, position, name, node))
    if len(offers) < len(panel.offers):
        raise Failure(problems)
    if (states := math.prod(len(offer.values) for offer in offers)) > MOST_STATES:
        raise Mistake(f"these controls have {states:,} combinations, and the limit is {MOST_STATES:,}")
    return offers


def _offer(scope: Scope, position: int, name: str, node: Node) -> Offer:
    if name not in scope.params:
        raise Mistake(
            f"a control moves one of the front matter's `params`, and `{name}` is none{hint(name, scope.params)}"
        )
    if any(isinstance(q.part, Controls) and name in q.part.offers for q in scope.questions[:position]):
        raise Mistake(f"`{name}` has a control already")

    def options() -> tuple[list[object], list[str]]:
        evaluator = scope.evaluator(position)
        if is_mapping(node):
            entries = as_entries(node)
            return list(map(evaluator.item, entries.values())), [evaluator.text(label) for label in entries]
        if isinstance(node, Scalar):
            listed, expression = evaluator.evaluate(node.text)
            format = expression.format
        else:
            listed, format = evaluator.value(node), None
        if len(as_list(listed)) > MOST_STATES:
            raise Mistake(f"this offers {len(listed):,} values, and the limit is {MOST_STATES:,} combinations")
        return list(listed), _labels(list(listed), format or _format_as_typed(node))

    values, labels = scope.memory.once(("offer", name), node.place, options)
    if others := scope.memory.controls_of(("offer", name)):
        raise Mistake(f"the values on offer cannot depend on a control, and these use `{others[0]}`")
    default = scope.param(name)
    keys = list(map(_as_compared, values))
    if _as_compared(default) not in keys:
        raise Mistake(f"`{name}` is {reads(default)} in `params`, which must be among the values on offer")
    is_scale = not is_mapping(node) and len(values) > 3 and all(isinstance(value, Number) for value in values)
    style = "again" if _is_seed(scope, name) else "slider" if is_scale else "choice"
    return Offer(Control(name, labels, keys.index(_as_compared(default)), style), values)


def _labels(values: list[object], format: Format | None) -> list[str]:
    for choice in [format] if format else [DEFAULT, *(Format("sig", digits) for digits in range(4, 12))]:
        if len(set(labels := [reads(value, choice) for value in values])) == len(values):
            return labels
    raise Mistake("two of the values on offer read the same")


def _format_as_typed(node: Node) -> Format | None:
    """A list of percentages reads as such, with the most decimals that any of them has."""
    words = [item.word if isinstance(item, Scalar) else "" for item in as_items(node)]
    typed = [re.fullmatch(r"[-+]?\d*(?:\.(\d+))? ?%", word) for word in words if word != "0"]
    if not typed or not all(typed):
        return None
    return Format("percent", max(len(found[1] or "") for found in typed if found))


def _as_compared(value: object) -> object:
    """`uniform` on offer is the `uniform` of `params`, though each mention is a quantity of its own."""
    if isinstance(value, Random):
        return Quantity(value).distribution
    return list(map(_as_compared, value)) if isinstance(value, LISTS) else value


def _is_seed(scope: Scope, name: str) -> bool:
    """Whether the blocks use this parameter for their seeds, and for nothing else."""
    uses = [
        (block.kind, key)
        for block, _ in scope.questions
        if isinstance(block, Block) and block.parameters
        for key, node in block.parameters.entries.items()
        if isinstance(node, Scalar) and name in re.findall(r"\w+", node.word)
    ]
    return bool(uses) and all(_is_for_a_seed(scope, kind, key) for kind, key in uses)


def _is_for_a_seed(scope: Scope, kind: str, key: str) -> bool:
    with suppress(Mistake), explained():  # the block itself tells what is wrong with it
        return Role.SEED in fields_of(scope.kinds.named(kind).parameters)[key].demand.notes
    return False
