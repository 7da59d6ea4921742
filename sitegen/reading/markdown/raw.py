"""Raw HTML passes through, but for its comments, expressions, math, ids and internal links."""

import re
from html import escape, unescape
from xml.etree.ElementTree import Element

from sitegen.model.slots import TOKEN
from sitegen.patterns import lazy_pattern
from sitegen.reading.markdown.blocks import BlockSyntax
from sitegen.reading.markdown.document import HEADING_TAGS, Document
from sitegen.reading.markdown.expressions import read_expression, with_expressions
from sitegen.reading.markdown.headings import heading_token
from sitegen.reading.markdown.lines import Lines
from sitegen.reading.markdown.links import ENTITY, address_of, is_internal
from sitegen.reading.markdown.source import SourceText
from sitegen.reading.markdown.tex import OPENER, find_math, math_token

_EXPRESSION = r"\{\{[^{}]*+\}\}"
_VALUE = rf""""(?:{_EXPRESSION}|[^"])*+"|'(?:{_EXPRESSION}|[^'])*+'|(?:{_EXPRESSION}|[^\s"'=<>`])++"""
_NAME = r"[A-Za-z_:][\w.:-]*+"
_ATTRIBUTE = lazy_pattern(rf"\s++({_NAME})(?:\s*+=\s*+({_VALUE}))?")
_ATTRIBUTES = rf"(?:\s++{_NAME}(?:\s*+=\s*+(?:{_VALUE}))?+){{0,100}}+"  # no groups: see `attributes.ATTRIBUTES`
_TAG_NAME = "[A-Za-z][A-Za-z0-9-]*+"
TAG = lazy_pattern(rf"<(?:(?P<opens>{_TAG_NAME}){_ATTRIBUTES}\s*+/?|/(?P<closes>{_TAG_NAME})\s*+)>")
CODE_TAGS = ("code", "pre", "kbd", "samp", "tt")
SCRIPT_TAGS = ("script", "style", "textarea")  # what they hold is not HTML
_BLOCK_TAGS = (
    "address|article|aside|base|basefont|blockquote|body|caption|center|col|colgroup|dd|details|dialog|dir|div|dl|dt"
    "|fieldset|figcaption|figure|footer|form|frame|frameset|h[1-6]|head|header|hr|html|iframe|legend|li|link|main|menu"
    "|menuitem|nav|noframes|ol|optgroup|option|p|param|search|section|summary|table|tbody|td|tfoot|th|thead|title|tr"
    "|track|ul"
)
# How a block of HTML starts, and what its last line holds. The others end at a blank line.
_ENDS = {"whole": "(?i)</(?:script|pre|style|textarea)>", "comment": "", "instruction": r"\?>", "declaration": ">"}
_INTERRUPTING = (
    r"<(?:(?P<whole>(?ai:script|pre|style|textarea))(?:[\s>]|$)|(?P<comment>!--)|(?P<instruction>\?)"
    rf"|(?P<declaration>![A-Z]|!\[CDATA\[)|/?(?ai:{_BLOCK_TAGS})(?:[\s>]|/>|$))"
)
_SPECIAL = lazy_pattern(rf"<|\\\{{\{{|\\\$|\{{[{{%]|{OPENER}|\$")
# A browser takes far more for a tag than Markdown does.
_LOOSE_TAG = lazy_pattern(r"""<[A-Za-z](?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?+)*+""")
_OPEN_PROGRAM = lazy_pattern(r"""\s(?:on[a-z]++|srcdoc)\s*+=\s*+("[^"]*+|'[^']*+)\Z""", re.IGNORECASE)
_CANDIDATE = lazy_pattern(r"([^\s,]++(?:,++[^\s,]++)*+)([^,]*)")  # of a `srcset`: an address and its size


class RawHtml(BlockSyntax):
    signs = "<"
    pattern = rf" {{0,3}}(?:{_INTERRUPTING}|(?P<lone>{TAG.pattern})\s*$)"

    def interrupts(self, line: str, paragraph: bool) -> bool:
        match = self.start.match(line)
        return match is not None and not (paragraph and match["lone"])

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        first = lines.number
        end = _ENDS.get(start.lastgroup or "")
        html = _take_block(lines, end)
        # A blank line inside a script in an attribute must not let what follows it pass for prose.
        program = _OPEN_PROGRAM.search(html)
        if closer := program and lines.source.find(program[1][0], lines.end):
            while lines and lines.end < closer.end():
                html += "\n" + lines.take_code(0)
            html += "\n" + _take_block(lines, end)
        self.add_html(parent, html, first)

    def add_html(self, parent: Element, html: str, line: int) -> None:
        add_raw_html(self.document, parent, html, line)


def _take_block(lines: Lines, end: str | None) -> str:
    """Up to the line that holds the pattern `end`, or without one up to a blank line."""
    taken = []
    while lines and not (end is None and lines.blank):
        taken += _take_with_comment(lines)
        if end is not None and re.search(end, taken[-1]):
            break
    return "\n".join(taken)


def scan_raw_html(document: Document, text: str, line: int) -> str:
    return _RawScanner(document, SourceText(text, line)).scan()


def add_raw_html(document: Document, parent: Element, text: str, line: int) -> None:
    if html := scan_raw_html(document, text, line).strip():
        document.add_html(parent, html)


def _take_with_comment(lines: Lines) -> list[str]:
    """Take a line, and all up to the end of a comment that it leaves open."""
    taken = []
    while (opener := lines.text.rfind("<!--")) >= 0 and lines.text.find("-->", opener + 2) < 0:
        if not (closer := lines.source.find("-->", lines.end)):
            break
        while lines.end < closer.end():
            taken.append(lines.take_code(0))
    return [*taken, lines.take_code(0)]


class _RawScanner:
    def __init__(self, document: Document, source: SourceText) -> None:
        self._document = document
        self._source = source
        self._pieces: list[str] = []
        self._in_code = 0
        self._odd_tag_end = 0  # of the last tag whose attributes could not be told apart
        self._heading: tuple[re.Match[str], int] | None = None  # the start tag of an open one, and its piece

    def scan(self) -> str:
        text, position = self._source.text, 0
        while special := _SPECIAL.search(text, position):
            self._pieces.append(text[position : special.start()])
            read = self._markup if special[0] == "<" else self._slot
            piece, position = read(special) or (special[0], special.end())
            self._pieces.append(piece)
        return "".join(self._pieces) + text[position:]

    def _markup(self, special: re.Match[str]) -> tuple[str, int] | None:
        text, start = self._source.text, special.start()
        if start < self._odd_tag_end:
            return None
        if not (markup := read_markup(self._document, self._source, start)):
            if odd := _LOOSE_TAG.match(text, start):
                self._odd_tag_end = odd.end()
            return None
        html, end = markup
        self._in_code = code_depth(html, self._in_code)
        tag = TAG.match(html)
        if tag and (tag["opens"] or "").lower() in HEADING_TAGS:
            self._heading = tag, len(self._pieces)
        elif tag and (tag["closes"] or "").lower() in HEADING_TAGS:
            return self._closed_heading(self._source.line_at(start)) or html, end
        return markup

    def _closed_heading(self, line: int) -> str | None:
        """One that has an id counts as a heading of the article."""
        if not self._heading:
            return None
        (tag, first), self._heading = self._heading, None
        attributes = _attributes_of(tag[0])
        if not attributes.get("id") or TOKEN.search(tag[0]):
            return None
        html = "".join(self._pieces[first + 1 :])
        del self._pieces[first:]
        return heading_token(self._document, tag["opens"], attributes, html, line)

    def _slot(self, special: re.Match[str]) -> tuple[str, int] | None:
        document, source, start = self._document, self._source, special.start()
        if self._in_code:
            return None
        if special[0] in (r"\{{", r"\$"):
            return special[0][1:], special.end()
        if start < self._odd_tag_end:
            if special[0].startswith("{"):
                advice = 'write each attribute as ` name="value"`, or `&lt;` for a plain `<`'
                document.complain(source.line_at(start), f"`{{{{ … }}}}` stands in a tag that is not clear; {advice}")
            return None
        if special[0].startswith("{"):
            return read_expression(document, source, start)
        if span := find_math(source, start):
            tex = unescape(source.text[span.start : span.stop])
            return math_token(document, tex, source.line_at(start), span.display), span.end
        return None


def code_depth(html: str, depth: int) -> int:
    """How many code elements are open after the tag `html`."""
    if tag := TAG.match(html):
        depth += ((tag["opens"] or "").lower() in CODE_TAGS) - ((tag["closes"] or "").lower() in CODE_TAGS)
    return max(depth, 0)


def read_markup(document: Document, source: SourceText, start: int) -> tuple[str, int] | None:
    """The HTML for the comment, tag or whole script at `start`, and where the text goes on."""
    text = source.text
    if text.startswith("<!--", start):
        if closer := source.find("-->", start + 2):
            return "", closer.end()
        document.complain(source.line_at(start), "this comment is not closed; end it with `-->`")
        return "", len(text)
    if not (tag := TAG.match(text, start)):
        return None

    name = (tag["opens"] or "").lower()

    def rewritten(attribute: re.Match[str]) -> str:
        return _attribute(document, name, attribute, source.line_at(start + attribute.start(1)))

    html, end = _ATTRIBUTE.sub(rewritten, tag[0]), tag.end()
    attributes = _attributes_of(html)
    ids = [attributes.get("id"), attributes.get("name") if name == "a" else None]
    if name in SCRIPT_TAGS and (closer := source.find(f"(?i)</{name}>", end)):
        html, end = html + text[end : closer.end()], closer.end()
    return html + "".join(document.anchor(id, source.line_at(start)) for id in ids), end


def _attributes_of(tag: str) -> dict[str, str]:
    return {name.lower(): _text_of(_unquoted(value)) for name, value in _ATTRIBUTE.findall(tag)}


def _unquoted(value: str) -> str:
    return value[1:-1] if value.startswith(('"', "'")) else value


def _attribute(document: Document, tag: str, attribute: re.Match[str], line: int) -> str:
    if not attribute[2]:
        return attribute[0]
    name, written = attribute[1].lower(), _unquoted(attribute[2])
    value = with_expressions(document, tag, name, written, line)
    if name in ("href", "src", "poster") and is_internal(value.strip()):
        value = address_of(document, _text_of(value).strip(), line)
    elif name == "srcset":
        value = _CANDIDATE.sub(lambda each: escape(address_of(document, _text_of(each[1]), line)) + each[2], value)
    if value == written:
        return attribute[0]
    return ' {}="{}"'.format(attribute[1], value.replace('"', "&quot;"))


def _text_of(html: str) -> str:
    """Undo whole entities only: `?a=1&copy=2` holds no copyright sign."""
    return re.sub(ENTITY, lambda entity: unescape(entity[0]), html)
