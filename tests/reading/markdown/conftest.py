from dataclasses import fields
from typing import NamedTuple

import pytest

from sitegen.model.outline import Scalar
from sitegen.model.slots import Anchor, Heading, Link, walk
from sitegen.problems import Place, Problems
from sitegen.reading.markdown import MarkdownText
from sitegen.rendering.markup import element


def written(flow, slot):
    """The HTML, with headings as elements and what `slot` gives for the other slots."""

    def piece(part):
        if isinstance(part, Heading):
            return element(f"h{part.level}", written(part.content, slot), id=part.id, **part.attributes)
        return part if isinstance(part, str) else "" if isinstance(part, Anchor) else slot(part)

    return "".join(map(piece, flow))


class Converted(NamedTuple):
    flow: list
    problems: Problems

    def live(self, kind=object):
        """The slots in reading order, but for the headings and ids."""
        return [slot for slot in walk(self.flow) if isinstance(slot, kind) and not isinstance(slot, Heading | Anchor)]

    def facts(self):
        """The same as tuples: the kind, the line and the other fields."""
        return [
            (type(slot).__name__, slot.line, *(getattr(slot, field.name) for field in fields(slot)[1:]))
            for slot in self.live()
        ]

    @property
    def html(self):
        """With links as they were written."""
        return written(self.flow, lambda slot: slot.target.replace("&", "&amp;") if isinstance(slot, Link) else "")

    @property
    def shape(self):
        """The HTML on one line, with each slot as its kind."""
        return written(self.flow, lambda slot: f"«{type(slot).__name__}»").replace("\n", "")


@pytest.fixture(scope="session")
def convert():
    def run(text, *, first=1, caption=False, sound=True):
        start, problems = Place("a.md", first), Problems()
        markdown = MarkdownText("" if caption else text, start, problems)
        flow = markdown.caption(Scalar(start, text)) if caption else markdown.body(markdown.fences)
        assert not (sound and problems)
        return Converted(flow, problems)

    return run
