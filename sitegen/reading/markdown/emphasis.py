"""Emphasis and strikethrough, which Python-Markdown pairs up by GitHub's rules of what may open and close."""

import re
from functools import cache
from xml.etree.ElementTree import Element

from markdown.inlinepatterns import DelimiterProcessor
from markdown.treeprocessors import UnescapeTreeprocessor
from markdown.util import ETX, STX

from sitegen.patterns import lazy_pattern
from sitegen.problems import Mistake
from sitegen.reading.markdown.document import Document

# The rest of a paragraph is copied for each pair of marks in it.
MAX_MARKS = 2000
_LETTER = r"[^\W_]"
_WIDE_OPENERS = "（「『《〈【〔"
_WIDE_CLOSERS = "）」』》〉】〕：，。、；！？"
_FIRST_WIDE = "\u2e80"  # Chinese, Japanese and Korean put no space around emphasis
_MARK = lazy_pattern(r"[*_~](?:(?<!_)|(?<![^\W_]_)|(?![^\W_]))")


def _boundary(run: str, inside_words: bool, joining: str = _LETTER) -> re.Pattern[str]:
    """Tells whether a run of marks opens, closes or may do both. Its own pattern emphasises in `n*(n-1)*p`."""
    letter = _LETTER
    opens = rf"(?={run}{letter})|(?<!{joining})(?={run}\S)|(?={run}[{_WIDE_OPENERS}])"
    closes = rf"(?<={letter}|[{_WIDE_CLOSERS}])|(?<=\S)(?={run}(?!{joining}))"
    if not inside_words:
        opens, closes = rf"(?<!{letter})(?={run}\S)", rf"(?<=\S)(?={run}(?!{letter}))"
    return lazy_pattern(
        rf"(?P<ambiguous>(?={opens})(?={closes}){run})|(?P<end>(?={closes}){run})|(?P<start>(?={opens}){run})"
    )


_STARS = r"(?<!\*)\*++"
_STAR_BOUNDARY = _boundary(_STARS, inside_words=True)
_RARE_MARKS = {
    "_": ("strong,em", _boundary("(?<!_)_++", inside_words=False)),
    "~": ("del,del", _boundary("(?<!~)~~?+(?!~)", inside_words=True)),
}


@cache
def _stars_among_wide_letters() -> re.Pattern[str]:
    """Made only when needed, as so large a set of characters is slow to compile."""
    return _boundary(_STARS, inside_words=True, joining=rf"[^\W_{_FIRST_WIDE}-\U0010ffff]")


def emphasis_processor(document: Document) -> DelimiterProcessor:
    processor = DelimiterProcessor("*", "strong,em", document)
    has_wide_letters = not document.text.isascii() and max(document.text) >= _FIRST_WIDE
    processor.delimiters["*"].boundary = _stars_among_wide_letters() if has_wide_letters else _STAR_BOUNDARY
    return processor


def emphasise(document: Document, element: Element, line: int) -> None:
    """Turn the marks in the element's text into children."""
    text = element.text or ""
    if not ("*" in text or "_" in text or "~" in text):
        return
    if len(text) > MAX_MARKS and len(_MARK.findall(text)) > MAX_MARKS:
        raise Mistake(f"this paragraph has more than {MAX_MARKS:,} of `*`, `_` and `~`; split it", document.place(line))
    processor = _processor_for(document, text)
    marks = processor.getCompiledRegExp()
    last = None
    plain_from = position = 0
    while mark := marks.search(text, position):
        styled, start, end = processor.handleMatch(mark, text)
        position = end or mark.end()
        if not isinstance(styled, Element):
            continue
        if last is None:
            element.text = text[:start]
        else:
            last.tail = text[plain_from:start]
        if len(styled) or STX in (styled.text or ""):
            UnescapeTreeprocessor(document).run(styled)  # the marks that found no partner within it
        element.append(styled)
        last = styled
        # The processor expects the end of a placeholder where the element was.
        text = ETX + text[end:]
        plain_from = position = len(ETX)
    if last is not None:
        last.tail = text[plain_from:]


def _processor_for(document: Document, text: str) -> DelimiterProcessor:
    """It learns a rare mark when that first turns up, since stars alone are far quicker to look for."""
    processor = document.delimiters
    assert processor
    for mark, (tags, boundary) in _RARE_MARKS.items():
        if mark in text and mark not in processor.delimiters:
            processor.add(mark, tags)
            processor.delimiters[mark].boundary = boundary
    return processor
