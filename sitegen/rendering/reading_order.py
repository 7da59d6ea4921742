"""One pass through an article in reading order, which numbers its figures, tables and notes.

It enters every passage that some state of the controls shows, so the numbers do not change with the state.
"""

from collections import Counter

from sitegen.model.answers import Control
from sitegen.model.article import Article, Block, Show, inner, tokens
from sitegen.model.slots import Citation, Footnote, Math, When
from sitegen.rendering.fragments import Display, Fragments


class Numbered:
    """A view or a note. It may stand in several slots, of which only one at a time may carry its id."""

    def __init__(self, number: int, sort: str = "") -> None:
        self.number, self.label = number, f"{sort} {number}"
        self.first_slots: dict[int | None, int] = {}  # in each passage that follows a control, and outside any

    def is_at_home_in(self, slot: int) -> bool:
        return slot == self.first_slots[None] if None in self.first_slots else slot in self.first_slots.values()


class ReadingOrder:
    def __init__(self, article: Article, fragments: Fragments) -> None:
        self.parts = article.parts
        slots = [question.slot for question in article.questions]
        self.variants = {slots[int(position)]: found for position, found in fragments["questions"].items()}
        self.panels = {slots[int(at)]: list(map(Control._make, panel)) for at, panel in fragments["panels"].items()}
        self.formulas: dict[int, Math] = {}
        self.citations: list[Citation] = []
        self.notes: dict[str, Numbered] = {}  # by label
        self.views: dict[str, Numbered] = {}  # by id
        self.passages: list[str] = []
        self._blocks = {part.name: (slot, part) for slot, part in enumerate(self.parts) if isinstance(part, Block)}
        self._first_views: dict[str, str] = {}
        self._counts: Counter[str] = Counter()
        self._walk(article.title + article.description + article.body, None)

    def displays(self, slot: int) -> list[Display]:
        """In any one state: which views stand in a slot does not depend on it."""
        return next(iter(self.variants[slot]["by_choices"].values())) if slot in self.variants else []

    def within(self, slot: int) -> str:
        """The text that is shown as part of a slot."""
        part = self.parts[slot]
        if isinstance(part, Block | Show):
            return "".join(self.caption(slot, display) for display in self.displays(slot))
        return inner(part)

    def caption(self, slot: int, display: Display) -> str:
        """The author's. One that names no view is for the block's own first, or else for the first shown at all."""
        part, (home, block) = self.parts[slot], self._blocks[display["block"]]
        if isinstance(part, Show) and part.caption:
            return part.caption
        first = self._first_views.setdefault(block.name, [*self.displays(home), display][0]["view"])
        return block.captions.get(display["view"]) or (block.captions.get("", "") if display["view"] == first else "")

    def _walk(self, html: str, passage: int | None) -> None:
        for slot in tokens(html):
            inside = passage
            match part := self.parts[slot]:
                case Math():
                    self.formulas[slot] = part
                case Citation():
                    self.citations.append(part)
                case Footnote():
                    is_new = part.label not in self.notes
                    self.notes.setdefault(part.label, Numbered(len(self.notes) + 1)).first_slots.setdefault(
                        passage, slot
                    )
                    if not is_new:
                        continue
                case Block() | Show():
                    for display in self.displays(slot):
                        if view_id(display) not in self.views:
                            self._counts[display["sort"]] += 1
                            self.views[view_id(display)] = Numbered(self._counts[display["sort"]], display["sort"])
                        self.views[view_id(display)].first_slots.setdefault(passage, slot)
                case When():
                    if slot not in self.variants or not any(self.variants[slot]["by_choices"].values()):
                        continue
                    self.passages.append(part.html)
                    inside = slot if passage is None and self.variants[slot]["controls"] else passage
            self._walk(self.within(slot), inside)


def view_id(display: Display) -> str:
    return f"{display['block']}-{display['view']}"
