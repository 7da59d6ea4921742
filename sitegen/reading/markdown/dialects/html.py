"""Markdown within HTML. GitHub needs a blank line before it, but Pandoc, kramdown and Python-Markdown do not."""

import re
from xml.etree.ElementTree import Element

from sitegen.reading.markdown.blocks import BlockSyntax
from sitegen.reading.markdown.document import BARE, add_prose
from sitegen.reading.markdown.lines import Lines
from sitegen.reading.markdown.raw import RawHtml, add_raw_html

_ASKS_FOR_MARKDOWN = r"""\s+markdown(?:=["']?(?:1|block|span|true)["']?)?(?=[\s>])"""
_SURELY_MARKDOWN = r"\]\([^\s()]*[./][^\s()]+[ )]|(?<![\w*])\*\*\w[^*\n]{0,300}(?<!\s)\*\*(?![\w*])"
_VERBATIM = r"(?i)<(?:pre|code|tt|kbd|samp|script|style|textarea|svg|math|h[1-6]|\?|!\w)|\son[a-z]+\s*=|srcdoc"


class Wrapper(BlockSyntax):
    """A start tag with blocks of Markdown under it: `<div markdown>`, or in Pandoc any `<div>`."""

    signs = "<"
    pattern = (
        r" {0,3}(?P<tag><(?P<name>div|center|figure|figcaption|details|summary|section|aside|blockquote|p)\b[^<>]*>)"
        r"(?P<rest>.*)"
    )

    def interrupts(self, line: str, paragraph: bool) -> bool:
        return False  # as raw HTML, the line does so already

    def accepts(self, parent: Element, lines: Lines) -> bool:
        if re.search(_ASKS_FOR_MARKDOWN, lines.text.partition(">")[0] + ">"):
            return True
        return self.document.is_pandoc and not lines.next_text().startswith(("    ", "\t"))

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        tag, rest = re.sub(_ASKS_FOR_MARKDOWN, "", start["tag"]), start["rest"].strip()
        if f"</{start['name']}>" in rest:
            add_prose(parent, BARE, tag + rest, lines.number)
            lines.advance()
        else:
            add_raw_html(self.document, parent, tag, lines.number)
            lines.text = rest


class TagsAboveBlock(BlockSyntax):
    """A line of tags, such as an anchor, with a heading or a fence right under it."""

    signs = "<"
    pattern = r" {0,3}(?:</?(?:a|div|span|br|center|details)\b[^<>]*+> *+|<summary>.*</summary> *)++$"

    def interrupts(self, line: str, paragraph: bool) -> bool:
        return False

    def accepts(self, parent: Element, lines: Lines) -> bool:
        return lines.is_followed_by(r"\n(?:#{2,6} \S|```[{\w]|:::|\{% *highlight)")

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        add_raw_html(self.document, parent, lines.text, lines.number)
        lines.advance()


class AnyHtml(RawHtml):
    """A block that has a Markdown link, image or bold words between its tags is read like a paragraph."""

    def add_html(self, parent: Element, html: str, line: int) -> None:
        words = re.sub("<[^<>]*>", "", html)
        if re.search(_SURELY_MARKDOWN, words) and not re.search(_VERBATIM, html):
            add_prose(parent, BARE, html, line)
        else:
            super().add_html(parent, html, line)
