"""Answers an article's questions: first as written, then in every state of each panel of controls."""

from collections.abc import Container, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from math import prod
from typing import TYPE_CHECKING

from sitegen.compute.exhibits import exhibits_of
from sitegen.compute.scope import Scope
from sitegen.model.answers import Answer, Answers, Shown, Varying
from sitegen.model.article import Block, Controls, Show
from sitegen.model.charts import points_in
from sitegen.model.slots import Expression, When
from sitegen.model.tables import Table
from sitegen.problems import Failure, Problem
from sitegen.progress import tracked

if TYPE_CHECKING:
    from sitegen.compute.controls import Offer

MOST_CELLS_IN_STATES = 1_000_000
_POINTS_IN_A_CELL = 5


def evaluate(scope: Scope, only: Container[int] | None = None) -> Answers:
    """Problems go to `scope.problems`, and whatever could still be answered is. `only` holds positions."""
    return _Evaluation(scope).answers(only)


class _Evaluation:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._panels = _panels(scope)
        self._controls = {offer.control.name: offer.control for offers in self._panels.values() for offer in offers}
        self._answered: dict[int, Varying] = {}
        self._cells: dict[int, int] = {}  # of each question that follows a control, in its states so far

    def answers(self, only: Container[int] | None) -> Answers:
        scope = self._scope
        wanted = [position for position in range(len(scope.questions)) if only is None or position in only]
        # Blocks come first, in order, so that a long chain of them is never followed from its far end.
        order = sorted(wanted, key=lambda i: not isinstance(scope.questions[i].part, Block))
        self._answer_each(order)
        foreseen = {at: cells * self._states_of(at) for at, cells in self._cells.items()}
        self._refuse_if_too_many(foreseen)
        may_vary = [i for i in order if scope.questions[i].guard is not None or scope.memory.controls_of(i)]
        for offers in self._panels.values():
            if not scope.problems:
                self._answer_in_every_state(offers, may_vary)
        panels = {position: [offer.control for offer in offers] for position, offers in self._panels.items()}
        cells = {at: max(counted, foreseen.get(at, 0)) for at, counted in self._cells.items()}
        return Answers(self._answered, panels, cells)

    def _answer_in_every_state(self, offers: list["Offer"], order: list[int]) -> None:
        scope = self._scope
        for choices in tracked(list(product(*(range(len(offer.values)) for offer in offers))), "state"):
            state = list(zip(offers, choices, strict=True))
            scope.memory.moved = {o.control.name: (i, o.values[i]) for o, i in state if i != o.control.default}
            known = len(scope.problems)
            order = self._answer_each(order)  # what fails is told for its first state only
            if found := scope.problems[known:]:
                setting = ", ".join(f"{offer.control.name} = {offer.control.labels[i]}" for offer, i in state)
                scope.problems[known:] = [Problem(at, f"with the controls at {setting}: {why}") for at, why in found]
            if self._refuse_if_too_many(self._cells):
                return

    def _answer_each(self, order: Sequence[int]) -> list[int]:
        """Returns the questions that did not fail."""
        sound = []
        for position in order:
            with self._scope.checking(position):
                if self._scope.is_shown(position):
                    self._answer(position)
                sound.append(position)
        return sound

    def _answer(self, position: int) -> None:
        scope = self._scope
        part = scope.questions[position].part
        if isinstance(part, When):
            self._record(position, scope.holds(position))
        elif isinstance(part, Block) and part.kind == "let":
            scope.check_definitions(position)
        elif not isinstance(part, Controls):
            self._record(position, scope.memory.once(position, part.place, partial(_shown, scope, part)))

    def _record(self, position: int, answer: Answer) -> None:
        memory = self._scope.memory
        names = [name for name in memory.controls_of(position) if name in self._controls]
        choices = tuple([memory.moved[n][0] if n in memory.moved else self._controls[n].default for n in names])
        if position not in self._answered:
            self._answered[position] = Varying(names, {})
        answers = self._answered[position].answers
        if names and choices not in answers:
            self._cells[position] = self._cells.get(position, 0) + _cells_in(answer)
        answers[choices] = answer

    def _states_of(self, position: int) -> int:
        return prod(len(self._controls[name].labels) for name in self._answered[position].controls)

    def _refuse_if_too_many(self, cells: dict[int, int]) -> bool:
        if sum(cells.values()) <= MOST_CELLS_IN_STATES:
            return False
        place = self._scope.place(max(cells, key=cells.__getitem__))
        limit = f"the limit of {MOST_CELLS_IN_STATES:,} cells"
        self._scope.problems.add(place, f"the states of the controls come to more than {limit}; offer fewer")
        return True


def _panels(scope: Scope) -> dict[int, list["Offer"]]:
    positions = {i: q.part for i, q in enumerate(scope.questions) if isinstance(q.part, Controls)}
    scope.controlled = {name for panel in positions.values() for name in panel.offers}
    for name in scope.params:
        with suppress(Failure):
            scope.param(name)
    panels = {}
    for position in positions:
        from sitegen.compute.controls import read_panel

        with scope.checking(position):
            panels[position] = read_panel(scope, position)
    return panels


def _shown(scope: Scope, part: Expression | Block | Show) -> Answer:
    return scope.evaluator().shown(part.source) if isinstance(part, Expression) else exhibits_of(scope, part)


def _cells_in(answer: Answer) -> int:
    if isinstance(answer, Shown):
        return len(answer.value) if isinstance(answer.value, list) else 1
    views = [exhibit.view for exhibit in answer] if isinstance(answer, list) else []
    return sum(
        len(view.rows) * len(view.columns) if isinstance(view, Table) else points_in(view) // _POINTS_IN_A_CELL
        for view in views
    )
