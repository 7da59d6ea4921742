"""Fills an article's slots: once for the page, and again for each state of the controls that a slot depends on."""

import re
from collections.abc import Mapping
from html import escape, unescape
from itertools import product
from typing import Any
from urllib.parse import quote

from sitegen.model.article import Block, Controls, Show, tokens
from sitegen.model.page import Page, Swap
from sitegen.model.slots import HEADING, TOKEN, Citation, Expression, Footnote, Link, Math, Reference, When, token
from sitegen.model.works import Work
from sitegen.problems import Mistake, Place, Problems
from sitegen.rendering import widgets
from sitegen.rendering.citations import citation_html
from sitegen.rendering.fragments import Display, choices_key
from sitegen.rendering.markup import LABEL_MATH, with_named_formulas, without_tags
from sitegen.rendering.reading_order import ReadingOrder, view_id
from sitegen.rendering.tex import Typesetter, plain_text
from sitegen.storage.files import digest

State = Mapping[str, int]
_SLOT_AND_STOP = re.compile(TOKEN.pattern + r"([.,;:!?)]*)")


class Filler:
    """Writes the links, downloads and swaps that it meets into `page`."""

    def __init__(
        self,
        page: Page,
        order: ReadingOrder,
        macros: Mapping[str, str],
        works: Mapping[str, Work] | None,
        problems: Problems,
    ) -> None:
        self.typesetter = Typesetter(page.source, list(order.formulas.values()), macros)
        self.endnotes: dict[int, str] = {}
        keys = dict.fromkeys(work.key for citation in order.citations for work in citation.works)
        self.cited = [works[key] for key in keys if works and key in works]
        self._page, self._order, self._macros, self._works = page, order, macros, works
        self._problems = problems
        self._controls = {c.name: c for panel in order.panels.values() for c in panel}
        self._panel_of = {c.name: str(i) for i, panel in enumerate(order.panels.values()) for c in panel}
        self._default = {name: control.default for name, control in self._controls.items()}
        self._shipped: dict[int, str] = {}
        self._links: dict[int, str] = {}

    def html(self, html: str, state: State | None = None) -> str:
        """Without a state: the page itself, in which each slot that follows a control can be swapped."""
        html = HEADING.sub(r'\1\4<a class="anchor" href="#\3" aria-label="Link to this section"></a>\5', html)

        def fill(match: re.Match[str]) -> str:
            slot, stop = int(match[1]), match[2]
            filled = self._swappable(slot) if state is None else self._slot(slot, state)
            # A browser may break the line after a formula, which would strand its full stop.
            is_formula = isinstance(part := self._order.parts[slot], Math) and not part.display
            return f'<span class="unbroken">{filled}{stop}</span>' if stop and is_formula else filled + stop

        return with_named_formulas(_SLOT_AND_STOP.sub(fill, html))

    def words(self, html: str) -> str:
        """A heading for use in a link: no notes, and no links of its own."""
        kept = TOKEN.sub(lambda t: t[0] if isinstance(self._order.parts[int(t[1])], Expression | Math) else "", html)
        return re.sub(r"</?a\b[^>]*>|<img\b[^>]*>", "", self.html(kept)).strip()

    def text(self, html: str) -> str:
        def plain(match: re.Match[str]) -> str:
            part = self._order.parts[int(match[1])]
            if isinstance(part, Math):
                return escape(plain_text(TOKEN.sub(lambda t: unescape(plain(t)), part.tex), self._macros))
            return escape(self._text(int(match[1]), self._default)) if isinstance(part, Expression) else ""

        return " ".join(unescape(TOKEN.sub(plain, without_tags(html))).split())

    def answer(self, slot: int, state: State | None = None) -> Any:
        if not (variants := self._order.variants.get(slot)):
            return None
        return variants["by_choices"].get(choices_key([(state or self._default)[c] for c in variants["controls"]]))

    def _swappable(self, slot: int) -> str:
        part = self._order.parts[slot]
        if isinstance(part, Footnote):
            return self._footnote(slot, part, None)
        if isinstance(part, When) and not self._order.variants.get(slot, {"controls": ()})["controls"]:
            return self.html(part.html) if self.answer(slot) else ""
        html = self._slot(slot, self._default)
        if not self._controls or not (names := sorted(self._controls_of(slot))):
            return html
        with self._problems.at(Place(self._page.source, part.line)):
            if slot not in self._shipped:
                self._shipped[slot] = self._ship(slot, names)
            tag = "span" if isinstance(part, Expression | Math) else "div"
            return f'<{tag} data-swap="{self._shipped[slot]}">{html}</{tag}>'
        return html

    def _controls_of(self, slot: int) -> set[str]:
        own = self._order.variants[slot]["controls"] if slot in self._order.variants else ()
        return set(own).union(*map(self._controls_of, tokens(self._order.within(slot))))

    def _ship(self, slot: int, names: list[str]) -> str:
        panel, part = self._panel_of[names[0]], self._order.parts[slot]
        if others := [name for name in names if self._panel_of[name] != panel]:
            raise Mistake(
                f"this depends on `{names[0]}` and `{others[0]}`, from two `controls` blocks; put both in one"
            )
        if isinstance(part, Expression) and part.as_text:
            raise Mistake(f"text inside an HTML attribute cannot follow the control `{names[0]}`")
        choices = product(*(range(len(self._controls[name].labels)) for name in names))
        states = [self._default | dict(zip(names, choice, strict=True)) for choice in choices]
        swaps = self._page.swaps.setdefault(panel, [])
        swaps.append(Swap(on=names, html=[with_named_formulas(self._slot(slot, state)) for state in states]))
        return f"{panel}.{len(swaps) - 1}"

    def _slot(self, slot: int, state: State) -> str:
        part = self._order.parts[slot]
        with self._problems.at(Place(self._page.source, part.line)):
            match part:
                case Expression(as_text=True):
                    return escape(self._text(slot, state))
                case Expression():
                    return str((self.answer(slot, state) or {"html": ""})["html"])
                case Math():
                    return self.typesetter.html(part, {inner: self._text(inner, state) for inner in tokens(part.tex)})
                case When() if self.answer(slot, state):
                    # Its long notes come and go with it, so they stand at its own end.
                    outer, self.endnotes = self.endnotes, {}
                    html = self.html(part.html, state)
                    notes, self.endnotes = self.endnotes, outer
                    return html + widgets.endnotes(notes)
                case Block() | Show():
                    return "".join(self._figure(slot, display, state) for display in self.answer(slot, state) or [])
                case Controls() if slot in self._order.panels:
                    controls = self._order.panels[slot]
                    return widgets.panel(controls, self._panel_of[controls[0].name])
                case Link() | Reference():
                    if slot not in self._links:
                        self._links[slot] = token(len(self._page.links))
                        self._page.links.append((part.line, part.target, isinstance(part, Reference)))
                    return self._links[slot]
                case Footnote():
                    return self._footnote(slot, part, state)
                case Citation() if self._works is not None:
                    return citation_html(part, self._works, self.cited)
        return ""

    def _text(self, slot: int, state: State) -> str:
        return str((self.answer(slot, state) or {"text": "?"})["text"])

    def _figure(self, slot: int, display: Display, state: State) -> str:
        id, line = view_id(display), self._order.parts[slot].line
        view, file_name = self._order.views[id], f"{id}.csv"
        path = file_name if state == self._default else f"states/{digest(display['csv'].encode())[:16]}.csv"
        self._page.downloads[path], download = display["csv"], quote(path)
        caption = self.html(self._order.caption(slot, display), state) or display["caption"]
        html = widgets.figure(
            display, id if view.is_at_home_in(slot) else None, view.label, caption, download, file_name
        )
        return LABEL_MATH.sub(lambda tex: self.typesetter.html(Math(line, tex[1], display=False), {}), html)

    def _footnote(self, slot: int, note: Footnote, state: State | None) -> str:
        number = self._order.notes[note.label].number
        if not self._order.notes[note.label].is_at_home_in(slot):
            return widgets.note_mark(number)
        if widgets.fits_in_margin(html := self.html(note.html, state)):
            return widgets.note_mark(number) + widgets.sidenote(number, html)
        self.endnotes.setdefault(number, html)
        return widgets.note_mark(number)
