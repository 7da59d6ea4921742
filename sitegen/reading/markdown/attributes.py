"""Pandoc's `{#id .class width=50%}` and Jekyll's `{: .class}`."""

import re
from html import escape
from xml.etree.ElementTree import Element

from sitegen.patterns import lazy_pattern
from sitegen.reading.markdown.blocks import BlockSyntax
from sitegen.reading.markdown.document import BARE, HEADING_TAGS, PASSAGE
from sitegen.reading.markdown.lines import Lines

_SHORT = r"\#\w[\w:.-]*+|\.[^\W\d][\w:.-]*+"
_NAME = r"[A-Za-z][\w.-]*+"
_VALUE = r""""(?:(?!\{\{)[^"\\]|\\.){0,2000}+"|'(?:(?!\{\{)[^'\n]){0,2000}+'|[^\s"'{}]++"""
_ONE = lazy_pattern(f"({_SHORT})|({_NAME}) ?= ?({_VALUE})")
# Python's `re` can crash on a group that captures inside a possessive repeat, so this has none.
ATTRIBUTES = lazy_pattern(rf"\{{:?(?:[\s,]*+(?:{_SHORT}|{_NAME} ?= ?(?:{_VALUE})|-))++\s*+\}}")
# Straight after a link or code, the attributes are its own; `{n=10}` is only text.
_OPENER = lazy_pattern(r"""(?<![\\)\]`{])\{(?= *(?:[#.:-]|(?:id|class|style|\w+-[\w-]+)=|\w+=["']))""")
_KEPT = ("id", "class", "style", "title", "lang", "target", "rel", "width", "height", "alt")


def read_attributes(written: str) -> dict[str, str]:
    return html_attributes(all_attributes(written))


def all_attributes(written: str) -> dict[str, str]:
    attributes: dict[str, str] = {}
    for short, long_name, quoted in _ONE.findall(written):
        name = long_name or ("id" if short[0] == "#" else "class")
        value = short[1:] or (quoted[1:-1].replace('\\"', '"') if quoted[0] in "\"'" else quoted.rstrip(","))
        attributes[name] = f"{attributes[name]} {value}" if name == "class" and name in attributes else value
    return attributes


def html_attributes(given: dict[str, str]) -> dict[str, str]:
    """The attributes that mean something in HTML. Options of other generators are dropped."""
    attributes: dict[str, str] = {}
    styles = []
    for name, value in given.items():
        if name == "style":
            styles.append(value.rstrip("; "))
        elif name in ("width", "height") and not value.isdecimal():
            styles.append(f"{name}: {value}")
        elif name == "fig-alt":
            attributes["alt"] = value
        elif name in _KEPT and value:
            attributes[name] = value
    return attributes | ({"style": "; ".join(styles)} if styles else {})


def split_attributes(text: str) -> tuple[str, dict[str, str]]:
    """The words of a heading or caption, and the attributes at their end."""
    for brace in _OPENER.finditer(text) if text.endswith("}") else ():
        if ATTRIBUTES.fullmatch(text, brace.start()):
            return text[: brace.start()].rstrip(), read_attributes(text[brace.start() :])
    return text, {}


def start_tag(tag: str, attributes: dict[str, str]) -> str:
    return f"<{tag}" + "".join([f' {name}="{escape(value)}"' for name, value in attributes.items()]) + ">"


class AttributeLine(BlockSyntax):
    """`{: .class}` or `{ .class }` under a block, and Jekyll's `{:toc}` under the list that stands for the contents."""

    signs = "{"
    pattern = rf" {{0,3}}(?=\{{(?::| [.#]))(?:{ATTRIBUTES.pattern}|\{{: *(?P<toc>toc) *\}})[ \t]*$"

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        if len(parent) and not lines.after_blank:
            above = parent[-1]
            if start["toc"] and above.tag in ("ul", "ol"):
                del parent[-1]
            elif above.tag not in (BARE, PASSAGE, "div"):
                self._give(parent, above, read_attributes(start[0]), lines.number)
        lines.advance()

    def _give(self, parent: Element, block: Element, attributes: dict[str, str], line: int) -> None:
        block.attrib.update(attributes)
        if "id" not in attributes:
            return
        if block.tag in HEADING_TAGS:
            self.document.claim_id(attributes["id"], line)
        else:
            anchor = Element(BARE)
            anchor.text = self.document.anchor(attributes["id"], line)
            parent.insert(-1, anchor)
