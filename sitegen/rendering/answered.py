"""Looks up the answer to a slot in a state of the controls."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from sitegen.model.article import Article, Block, Show
from sitegen.model.fragments import Control, Display, Fragments, choices_key
from sitegen.model.slots import Container, Expression, Flow, Slot, slots_of

State: TypeAlias = Mapping[str, int]  # the choices of some controls; the others are at their defaults
StateKey: TypeAlias = tuple[tuple[str, int], ...]  # a state, as a key


class Answered:
    """What computing found for an article's slots."""

    def __init__(self, article: Article, fragments: Fragments) -> None:
        self._shows_solutions = article.front.solutions is not False
        parts: list[Slot] = [question.part for question in article.questions]
        self._variants = {parts[int(position)]: found for position, found in fragments["questions"].items()}
        self.panels = {parts[int(at)]: list(map(Control._make, panel)) for at, panel in fragments["panels"].items()}
        self.controls = {control.name: control for panel in self.panels.values() for control in panel}

    def __contains__(self, slot: Slot) -> bool:
        return slot in self._variants

    def controls_of(self, slot: Slot | None) -> Sequence[str]:
        return self._variants[slot]["controls"] if slot in self._variants else ()

    def controls_in_attributes(self, flow: Flow) -> list[str]:
        """Those that the flow's own HTML follows, as a value in an attribute cannot be a swap of its own."""
        return sorted({name for value in self._in_attributes(flow) for name in self.controls_of(value)})

    def _in_attributes(self, flow: Flow) -> Iterator[Expression]:
        for slot in slots_of(flow):
            is_a_swap = isinstance(slot, Container) and self.controls_of(slot.condition)
            if isinstance(slot, Expression) and slot.in_attribute:
                yield slot
            elif not is_a_swap and not isinstance(slot, Block | Show):
                yield from self._in_attributes(slot.inside)

    def answer(self, slot: Slot, state: State) -> Any:
        """None if the slot failed, or is not shown in that state."""
        if slot not in self._variants:
            return None
        choices = [state.get(name, self.controls[name].default) for name in self.controls_of(slot)]
        return self._variants[slot]["by_choices"].get(choices_key(choices))

    def text(self, expression: Slot, state: State) -> str:
        words = self.answer(expression, state)
        return str(words["text"]) if words else "?"

    def is_withheld(self, container: Container) -> bool:
        """A solution that is left out is still computed and checked, but nothing of it is rendered."""
        return container.box == "solution" and not self._shows_solutions

    def is_shown(self, container: Container, state: State) -> bool:
        if self.is_withheld(container):
            return False
        return not container.condition or bool(self.answer(container.condition, state))

    def is_ever_shown(self, container: Container) -> bool:
        if not container.condition:
            return not self.is_withheld(container)
        return container.condition in self and any(self._variants[container.condition]["by_choices"].values())

    def displays(self, slot: Slot) -> list[Display]:
        """In any one state: which views stand in a slot does not depend on it."""
        return next(iter(self._variants[slot]["by_choices"].values())) if slot in self else []


def choices_of(state: State, names: Sequence[str]) -> StateKey:
    return tuple((name, state[name]) for name in names)
