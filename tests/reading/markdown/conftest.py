from typing import NamedTuple

import pytest

from sitegen.model.slots import TOKEN
from sitegen.problems import Place, Problems
from sitegen.reading.markdown import to_html


class Converted(NamedTuple):
    html: str
    slots: list
    problems: Problems

    def live(self, kind=object, html=None):
        """The slots that the HTML leads to, in reading order."""
        found = []
        for index in TOKEN.findall(self.html if html is None else html):
            slot = self.slots[int(index)]
            found += [slot, *self.live(html=getattr(slot, "html", getattr(slot, "tex", "")))]
        return [slot for slot in found if isinstance(slot, kind)]

    @property
    def shape(self):
        """The HTML on one line, with each token as its slot's kind."""
        return TOKEN.sub(lambda token: f"«{type(self.slots[int(token[1])]).__name__}»", self.html).replace("\n", "")


@pytest.fixture(scope="session")
def convert():
    def run(text, *, first=1, using=to_html, sound=True):
        slots, problems = [], Problems()
        html = using(text, Place("a.md", first), slots, problems)
        assert not (sound and problems)
        return Converted(html, slots, problems)

    return run
