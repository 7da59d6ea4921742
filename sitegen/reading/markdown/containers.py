"""Blocks that hold other blocks: quotes, alerts, lists and footnote definitions."""

import re
from xml.etree.ElementTree import Element, SubElement

from sitegen.patterns import lazy_pattern
from sitegen.reading.markdown.admonitions import add_admonition
from sitegen.reading.markdown.blocks import BlockSyntax, ThematicBreak
from sitegen.reading.markdown.boxes import Fold
from sitegen.reading.markdown.document import BARE, PASSAGE, label_of
from sitegen.reading.markdown.lines import QUOTE, QUOTE_MARK, TAB, Lines

_ALERT = lazy_pattern(r" {0,3}\[!(?P<name>[a-z]+)\](?P<fold>[-+]?)(?:[ \t]+|$)(?P<title>.*)", re.IGNORECASE | re.ASCII)
_FOLDS: dict[str, Fold] = {"-": "closed", "+": "open"}
_TASK = lazy_pattern(r"\[([ xX])\][ \t]+(?=\S)")


class Quote(BlockSyntax):
    signs = ">"
    pattern = QUOTE_MARK.pattern

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        with lines.inside(QUOTE, start.end()):
            if alert := _ALERT.match(lines.text):
                fold = _FOLDS.get(alert["fold"], "")
                quote = add_admonition(self.document, parent, alert["name"], lines.number, alert["title"], fold=fold)
                lines.advance()
            else:
                quote = SubElement(parent, "blockquote")
            self.parser.fill(quote, lines)
        lines.after_blank = False  # a blank line of the quote does not loosen a list around it


class List(BlockSyntax):
    signs = "-+*0123456789"
    # After five spaces, the item starts with indented code.
    pattern = r"(?P<marker> {0,3}(?:[-+*]|(?P<number>[0-9]{1,9})[.)]))(?:(?P<empty> *$)| {1,4}(?! )| )"

    def interrupts(self, line: str, paragraph: bool) -> bool:
        item = self.start.match(line)
        return item is not None and not (paragraph and (item["empty"] is not None or int(item["number"] or 1) != 1))

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        items = (
            SubElement(parent, "ol", self.counting(start["number"])) if start["number"] else SubElement(parent, "ul")
        )
        loose = self._read_item(items, lines, start)
        while lines and (item := self.start.match(lines.text)):
            if item["marker"][-1] != start["marker"][-1] or ThematicBreak.start.match(lines.text):
                break
            loose |= lines.after_blank
            loose |= self._read_item(items, lines, item)
        if not loose:
            for each in items:
                tighten(each)

    def counting(self, number: str) -> dict[str, str]:
        """The attributes of a list whose first item has this number."""
        return {} if int(number) == 1 else {"start": str(int(number))}

    def _read_item(self, items: Element, lines: Lines, start: re.Match[str]) -> bool:
        """Add one item, and say whether a blank line parts two of its blocks."""
        item = SubElement(items, "li")
        empty = start["empty"] is not None
        with lines.inside(start.end("marker") + 1 if empty else start.end(), start.end()):
            if empty:
                lines.advance()
            elif task := _TASK.match(lines.text):
                state = 'aria-label="To do"' if task[1] == " " else 'checked aria-label="Done"'
                item.set("class", "task")
                item.text = self.document.keep(f'<input type="checkbox" disabled {state}> ')
                lines.text = lines.text[task.end() :]
            if not (empty and lines.blank):
                self.parser.fill(item, lines)
        if empty and not len(item):
            while lines and lines.blank:
                lines.advance()
                lines.after_blank = True
        return item.attrib.pop("loose", None) is not None


def tighten(item: Element) -> None:
    for paragraph in item.findall("p"):
        paragraph.tag = "span" if paragraph.attrib.keys() - {"line"} else BARE
        paragraph.tail = "" if paragraph is item[-1] else "\n"


class NoteDefinition(BlockSyntax):
    signs = "["
    pattern = r" {0,3}\[\^([^\s\[\]]+)\]:[ \t]*"

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        note = Element(PASSAGE)
        self.document.note_definitions.setdefault(label_of(start[1]), note)
        with lines.inside(TAB, start.end()):
            self.parser.fill(note, lines)
