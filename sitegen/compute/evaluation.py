"""Answers an article's questions: first as written, then in every state of each panel of controls."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from inspect import getdoc
from itertools import product
from math import prod

from sitegen.blocks import Chart, Table
from sitegen.compute.controls import Offer, read_panel
from sitegen.compute.scope import Computed, Scope
from sitegen.model.answers import Answer, Answers, Control, Exhibit, Varying
from sitegen.model.article import Block, Controls, Show
from sitegen.model.charts import curves_of
from sitegen.model.outline import Scalar
from sitegen.model.slots import Expression, When
from sitegen.problems import Failure, Mistake, Problem, hint
from sitegen.values.formats import Format, parse_format

MOST_CELLS_IN_STATES = 1_000_000  # a point of a curve counts a fifth


def evaluate(scope: Scope) -> Answers:
    """Problems go to `scope.problems`, and whatever could still be answered is."""
    panels = _panels(scope)
    controls = {offer.control.name: offer.control for offers in panels.values() for offer in offers}
    answered: dict[int, Varying] = {}
    # Blocks come first, in order, so that a long chain of them is never followed from its far end.
    order = sorted(range(len(scope.questions)), key=lambda i: not isinstance(scope.questions[i].part, Block))
    _answer_all(scope, order, controls, answered)
    if controls:
        _check_size(scope, controls, answered)
    order = [i for i in order if scope.questions[i].guard is not None or scope.depends.get(i)]
    for offers in () if scope.problems else panels.values():
        for choices in product(*(range(len(offer.values)) for offer in offers)):
            state, known = list(zip(offers, choices, strict=True)), len(scope.problems)
            scope.moved = {o.control.name: (i, o.values[i]) for o, i in state if i != o.control.default}
            order = _answer_all(scope, order, controls, answered)  # what fails is told for its first state only
            setting = ", ".join(f"{offer.control.name} = {offer.control.labels[i]}" for offer, i in state)
            found = scope.problems[known:]
            scope.problems[known:] = [Problem(p.place, f"with the controls at {setting}: {p.message}") for p in found]
    return Answers(answered, {position: [offer.control for offer in offers] for position, offers in panels.items()})


def _panels(scope: Scope) -> dict[int, list[Offer]]:
    positions = {i: q.part for i, q in enumerate(scope.questions) if isinstance(q.part, Controls)}
    scope.controlled = {name for panel in positions.values() for name in panel.offers}
    panels = {}
    for name in scope.params:
        with suppress(Failure):
            scope.param(name)
    for position in positions:
        with scope.checking(position):
            panels[position] = read_panel(scope, position)
    return panels


def _answer_all(
    scope: Scope, order: list[int], controls: dict[str, Control], answered: dict[int, Varying]
) -> list[int]:
    """Returns the questions that did not fail."""
    sound = []
    for position in order:
        part = scope.questions[position].part
        with scope.checking(position):
            if not isinstance(part, Controls) and scope.is_shown(position):
                place = scope.place(position)
                answer: Answer = (
                    scope.holds(position)
                    if isinstance(part, When)
                    else scope.once(position, place, partial(_answer, scope, part))
                )
                names = [name for name in scope.depends[position] if name in controls]
                choices = tuple(scope.moved[n][0] if n in scope.moved else controls[n].default for n in names)
                answered.setdefault(position, Varying(names, {})).answers[choices] = answer
            sound.append(position)
    return sound


def _check_size(scope: Scope, controls: dict[str, Control], answered: dict[int, Varying]) -> None:
    """Judges from the first state what all of them would come to."""
    cells = 0
    for position, varying in answered.items():
        (answer,), states = varying.answers.values(), prod(len(controls[name].labels) for name in varying.controls)
        for view in (exhibit.view for exhibit in answer) if isinstance(answer, list) and states > 1 else ():
            if isinstance(view, Table):
                cells += states * len(view.rows) * len(view.columns)
            else:
                cells += states * sum(len(next(iter(curve.values()))) for _, curve in curves_of(view)) // 5
        if cells > MOST_CELLS_IN_STATES:
            limit = f"the limit of {MOST_CELLS_IN_STATES:,} cells"
            scope.problems.add(
                scope.place(position), f"the states of the controls come to more than {limit}; offer fewer"
            )
            return


def _answer(scope: Scope, part: Expression | Block | Show) -> Answer:
    if isinstance(part, Expression):
        return scope.evaluator().shown(part.source)
    if isinstance(part, Block):
        block = scope.computed(part.name)
        for view in part.captioned:
            _check_view(block, view)
        first = list(block.kind.views)[: block.kind.shown_by_default]
        views = first if part.show is None else [_check_view(block, view) for view in part.show]
        return [_exhibit(block, part.name, view, part.format) for view in dict.fromkeys(views)]
    if part.block not in scope.blocks:
        raise Mistake(f"no block is named `{part.block}`{hint(part.block, scope.blocks)}")
    block, origin = scope.computed(part.block), scope.questions[scope.blocks[part.block]]
    assert isinstance(origin.part, Block)
    place = scope.place(0)._replace(line=part.line)
    name = _check_view(block, Scalar(place, part.view or next(iter(block.kind.views), "")))
    return [_exhibit(block, part.block, name, part.format or origin.part.format)]


def _check_view(block: Computed, view: Scalar) -> str:
    if view.word not in block.kind.views:
        raise Mistake(f"`{block.kind.name}` has no view `{view.word}`{hint(view.word, block.kind.views)}", view.place)
    return view.word


def _exhibit(block: Computed, name: str, view: str, written_format: Scalar | None) -> Exhibit:
    format = _format(written_format) if written_format else None
    result = block.kind.views[view](block.values)
    if not isinstance(result, Table | Chart):
        raise Mistake(f"the view `{view}` must return a `Table` or a `Chart`")
    if not result.caption:
        result = replace(result, caption=(getdoc(block.kind.views[view]) or view.capitalize()).partition("\n")[0])
    return Exhibit(block.kind.name, name, view, result, format, block.recipe, block.in_labels)


def _format(written: Scalar) -> Format:
    try:
        return parse_format(written.word)
    except Mistake as mistake:
        raise Mistake(str(mistake), written.place) from None
