"""One pass from left to right over a paragraph, which finishes all but its emphasis.

Whatever opens first wins, as on GitHub, and each slot learns its line.
"""

import re
from collections import deque
from html import escape, unescape
from xml.etree.ElementTree import Element

from sitegen.model.slots import Citation, Cited, Reference
from sitegen.patterns import lazy_pattern
from sitegen.reading.markdown.attributes import ATTRIBUTES, read_attributes, start_tag
from sitegen.reading.markdown.autolinks import AUTOLINK, bare_link
from sitegen.reading.markdown.blocks import MAX_NESTING
from sitegen.reading.markdown.citations import BARE_KEY, BRACKETED, read_citation
from sitegen.reading.markdown.document import BARE, Document, Target, label_of
from sitegen.reading.markdown.emphasis import emphasise
from sitegen.reading.markdown.expressions import read_expression
from sitegen.reading.markdown.images import figure_html, image_html, is_captioned
from sitegen.reading.markdown.links import (
    ENTITY,
    INLINE_TARGET,
    LABEL,
    PUNCTUATION,
    address_of,
    attribute_text,
    count_target,
    is_internal,
    target_of,
    title_of,
)
from sitegen.reading.markdown.notes import inline_note, note_mark
from sitegen.reading.markdown.raw import code_depth, read_markup, scan_raw_html
from sitegen.reading.markdown.slips import check_reference
from sitegen.reading.markdown.source import SourceText
from sitegen.reading.markdown.tex import read_math

# Each of these begins with a plain character, which lets a search leap over all others.
_SIGNS = lazy_pattern(
    rf"\\|``*|\$|<|{ENTITY}|\[|!\[(?!\^)|\^\[|\]|\{{[{{%]?|@|\n(?<=[ \t]\n)|://|www\."
    r"|:(?=material-|octicons-|fontawesome-)|==|\+\+"
)
_PANDOC_SIGNS = lazy_pattern(rf"{_SIGNS.pattern}|\^|~~*|--+|\((?=ref:)")
_ESCAPE = lazy_pattern(rf"\\({PUNCTUATION}|\n)")
_RAW_FORMAT = lazy_pattern(r"\{=(\w+)\}")
_LABEL = lazy_pattern(LABEL)
_NOTE_MARK = lazy_pattern(r"\[\^([^\s\[\]]++)\]")

Read = tuple[str, int] | None  # what stands for the text read, and where the text goes on


class _Bracket:
    def __init__(self, opener: re.Match[str], piece: int, line: int) -> None:
        self.written = opener[0]  # `[`, `![` or `^[`
        self.position = opener.end()
        self.piece = piece
        self.line = line
        self.may_link = True


def read_inline(document: Document, element: Element, line: int) -> None:
    signs = _PANDOC_SIGNS if document.is_pandoc else _SIGNS
    if element.text and (first := signs.search(element.text)):
        scanner = _Scanner(document, SourceText(element.text, line), is_paragraph=element.tag in ("p", BARE))
        element.text = scanner.scan(first)
        if scanner.is_figure:
            element.tag = BARE
    emphasise(document, element, line)


def inline_html(document: Document, text: str, line: int) -> str:
    span = Element("span")
    span.text = text
    read_inline(document, span, line)
    return document.inner_html(span)


class _Scanner:
    def __init__(self, document: Document, source: SourceText, is_paragraph: bool) -> None:
        self.is_paragraph = is_paragraph
        self.is_figure = False
        self.document = document
        self.source = source
        self.text = source.text
        self.pieces: list[str] = []
        self.brackets: deque[_Bracket] = deque(maxlen=MAX_NESTING)
        self.in_code = 0  # between raw `<code>` tags
        self.in_link = False  # between raw `<a>` tags

    def scan(self, special: re.Match[str] | None) -> str:
        """From the first sign on."""
        position = 0
        while special:
            self.pieces.append(self.text[position : special.start()])
            sign = special[0][0]
            read = self._foreign(special) if sign in self.document.inline_forms and not self.in_code else None
            piece, position = read or _READERS.get(sign, _Scanner._text)(self, special) or (special[0], special.end())
            self.pieces.append(piece)
            special = special.re.search(self.text, position)
        return "".join(self.pieces) + self.text[position:]

    def _foreign(self, special: re.Match[str]) -> Read:
        for form in self.document.inline_forms[special[0][0]]:
            is_possible = self.text.startswith(form.opener, special.start())
            if is_possible and (match := re.compile(form.pattern).match(self.text, special.start())):
                html = form.read(self.document, match, self.source.line_at(match.start()))
                if html is not None:
                    return self._kept(html, match.end())
        return None

    def _text(self, special: re.Match[str]) -> Read:
        return None

    def _kept(self, html: str, end: int) -> Read:
        return self.document.keep(html), end

    def _backslash(self, special: re.Match[str]) -> Read:
        if math := self._math(special):
            return math
        if not (escaped := _ESCAPE.match(self.text, special.start())):
            return None
        if escaped[1] == "\n":
            return self.document.keep("<br>") + "\n", escaped.end()
        end = escaped.end() + self.text.startswith("{{", escaped.start(1))
        return self._kept(escape(self.text[escaped.start(1) : end], quote=False), end)

    def _math(self, special: re.Match[str]) -> Read:
        return None if self.in_code else read_math(self.document, self.source, special.start())

    def _dollar(self, special: re.Match[str]) -> Read:
        if math := self._math(special):
            return math
        return ("$$", special.end() + 1) if self.text.startswith("$", special.end()) else None

    def _expression(self, special: re.Match[str]) -> Read:
        is_text = self.in_code or special[0] == "{"
        return None if is_text else read_expression(self.document, self.source, special.start())

    def _code(self, special: re.Match[str]) -> Read:
        if not (end := self.source.code_end(*special.span())):
            return None
        code = self.text[special.end() : end - len(special[0])].replace("\n", " ")
        if code[0] == code[-1] == " " and code.strip(" "):
            code = code[1:-1]
        if raw := _RAW_FORMAT.match(self.text, end):
            html = scan_raw_html(self.document, code, self.source.line_at(end))
            return self._kept(html if raw[1] == "html" else "", raw.end())
        attributes, end = self._attributes(end)
        return self._kept(f"{self._start_tag('code', attributes, end)}{escape(code, quote=False)}</code>", end)

    def _start_tag(self, tag: str, attributes: dict[str, str], position: int) -> str:
        anchor = self.document.anchor(attributes["id"], self.source.line_at(position)) if "id" in attributes else ""
        return anchor + start_tag(tag, attributes)

    def _attributes(self, position: int) -> tuple[dict[str, str], int]:
        match = self.text.startswith("{", position) and ATTRIBUTES.match(self.text, position)
        return (read_attributes(match[0]), match.end()) if match else ({}, position)

    def _entity(self, special: re.Match[str]) -> Read:
        known = not unescape(special[0]).endswith(special[0][-2:])
        return None if known else self._kept(escape(special[0]), special.end())

    def _line_end(self, special: re.Match[str]) -> Read:
        hard = self.pieces[-1].endswith("  ")
        self.pieces[-1] = self.pieces[-1].rstrip(" \t")
        return (f" {self.document.keep('<br>')}\n", special.end()) if hard else None

    def _angle(self, special: re.Match[str]) -> Read:
        if link := AUTOLINK.match(self.text, special.start()):
            return self._autolink(link[1] or link[2], "" if link[1] else "mailto:", link.end())
        if not (markup := read_markup(self.document, self.source, special.start())):
            return None
        html, end = markup
        self.in_code = code_depth(html, self.in_code)
        self.in_link = {"<a ": True, "</a": False}.get(html[:3].lower(), self.in_link)
        return self._kept(html, end)

    def _autolink(self, address: str, scheme: str, end: int) -> Read:
        href = address_of(self.document, scheme + address, self.source.line_at(end))
        return self._kept(f"{start_tag('a', {'href': href})}{escape(address, quote=False)}</a>", end)

    def _bare_link(self, special: re.Match[str]) -> Read:
        in_words = any(bracket.written != "^[" for bracket in self.brackets)
        if (in_words and self.source.find(r"\]", special.end())) or self.in_link or self.in_code:
            return None
        if not (link := bare_link(special, before=self.pieces[-1][-100:])):
            return None
        address = link.address
        if self.brackets:
            address = address.partition("]")[0]  # the end of the note that it stands in
        self.pieces[-1] = self.pieces[-1].removesuffix(link.head)
        return self._autolink(address, link.scheme, special.start() - len(link.head) + len(address))

    def _at(self, special: re.Match[str]) -> Read:
        bare = BARE_KEY.match(self.text, special.start())
        in_words = any(bracket.written != "^[" for bracket in self.brackets) and not self._is_in_caption()
        if not bare or in_words or self.in_link or self.in_code:
            return self._bare_link(special)
        place = self.document.place(self.source.line_at(special.start()))
        # To Pandoc every `@name` is a citation, and one with a year is nobody's handle.
        is_key = self.document.is_pandoc and re.search(r"[^\W\d].*(?:1[6-9]|20)\d\d", bare[1]) is not None
        works = (Cited(bare[1], after=bare[2] or ""),)
        citation = Citation(place, works, bare[0], in_sentence=True, may_be_text=not is_key)
        return (self.document.slot(citation), bare.end()) if is_key or self.document.context.cites else None

    def _is_in_caption(self) -> bool:
        return len(self.brackets) == 1 and self.brackets[0].written == "![" and self.brackets[0].position == len("![")

    def _open(self, special: re.Match[str]) -> Read:
        if special[0] == "^":
            return None
        start, line = special.start(), self.source.line_at(special.start())
        if (mark := _NOTE_MARK.match(self.text, start)) and label_of(mark[1]) in self.document.note_definitions:
            return note_mark(self.document, label_of(mark[1]), line), mark.end()
        if special[0] == "^[" and _NOTE_MARK.match(self.text, start + 1):
            return "^", start + 1
        bracketed = BRACKETED.match(self.text, start)
        citation = bracketed and read_citation(bracketed[0], self.document.place(line))
        if bracketed and citation and not self._target(start + 1, bracketed.end(), line):
            return self.document.slot(citation), bracketed.end()
        self.brackets.append(_Bracket(special, len(self.pieces), line))
        return None

    def _target(self, start: int, end: int, line: int) -> tuple[Target, int] | None:
        """Where the words that begin at `start` and whose bracket closes at `end` lead, and where that is said."""
        if inline := INLINE_TARGET.match(self.text, end):
            return target_of(inline, line), inline.end()
        second = None if _NOTE_MARK.match(self.text, end) else _LABEL.match(self.text, end)
        label = (second and second["label"]) or self.text[start : min(end - 1, start + 1000)]
        target = self.document.targets.get(label_of(label)) or self.document.heading_targets.get(label_of(label))
        return (target, second.end() if second else end) if target else None

    def _close(self, special: re.Match[str]) -> Read:
        if not self.brackets:
            return None
        bracket, end = self.brackets.pop(), special.end()
        found = self._target(bracket.position, end, self.source.line_at(end)) if bracket.may_link else None
        if found:
            count_target(self.document, found[0], bracket.line)
            attributes, end = self._attributes(found[1])
            if bracket.written == "![":
                return self._kept(self._image(bracket, found[0], attributes, end), end)
            return self._kept(self._link(bracket, found[0], attributes), end)
        if bracket.written == "^[":
            return inline_note(self.document, self._take_words(bracket), bracket.line), end
        if bracket.written == "[" and ATTRIBUTES.match(self.text, end):
            attributes, end = self._attributes(end)
            return self._kept(f"{self._start_tag('span', attributes, end)}{self._take_words(bracket)}</span>", end)
        if bracket.may_link and not (self.in_code or self.in_link):
            check_reference(self.document, self.text, bracket.position - 1, bracket.line)
        return None

    def _take_words(self, bracket: _Bracket) -> str:
        words = Element("span")
        words.text = "".join(self.pieces[bracket.piece + 1 :])
        del self.pieces[bracket.piece :]
        emphasise(self.document, words, bracket.line)
        return self.document.inner_html(words)

    def _link(self, bracket: _Bracket, target: Target, attributes: dict[str, str]) -> str:
        words, caret = self._take_words(bracket), bracket.written[:-1]
        for outer in self.brackets:
            outer.may_link = outer.written == "!["
        address = attribute_text(self.document, "href", target.address, target.line)
        if address and not words and is_internal(address):
            return caret + self.document.slot(Reference(self.document.place(target.line), address))
        href = address_of(self.document, address, target.line)
        attributes = {"href": href} | title_of(self.document, target) | attributes
        return f"{caret}{self._start_tag('a', attributes, bracket.position)}{words}</a>"

    def _image(self, bracket: _Bracket, target: Target, attributes: dict[str, str], end: int) -> str:
        words = self._take_words(bracket)
        is_whole = self.is_paragraph and bracket.position == len("![") and end == len(self.text)
        self.is_figure = is_whole and is_captioned(self.document, words, attributes.get("id", ""))
        return (figure_html if self.is_figure else image_html)(self.document, words, target, attributes, bracket.line)


_READERS = {
    "\\": _Scanner._backslash,
    "$": _Scanner._dollar,
    "{": _Scanner._expression,
    "`": _Scanner._code,
    "&": _Scanner._entity,
    "\n": _Scanner._line_end,
    "<": _Scanner._angle,
    "]": _Scanner._close,
    **dict.fromkeys("[!^", _Scanner._open),
    "@": _Scanner._at,
    **dict.fromkeys(":w", _Scanner._bare_link),
}
