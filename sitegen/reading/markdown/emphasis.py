"""Emphasis and strikethrough, which Python-Markdown pairs up by GitHub's rules of what may open and close."""

import re
from functools import cache
from xml.etree.ElementTree import Element

from markdown.inlinepatterns import DelimiterProcessor
from markdown.treeprocessors import InlineProcessor, UnescapeTreeprocessor

from sitegen.patterns import lazy_pattern
from sitegen.problems import Mistake
from sitegen.reading.markdown.document import Document

# Python-Markdown copies a paragraph for each pair of marks in it.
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
_BOUNDARIES = {
    "*": _boundary(_STARS, inside_words=True),
    "_": _boundary("(?<!_)_++", inside_words=False),
    "~": _boundary("(?<!~)~~?+(?!~)", inside_words=True),
}


@cache
def _stars_among_wide_letters() -> re.Pattern[str]:
    """Made only when needed, as so large a set of characters is slow to compile."""
    return _boundary(_STARS, inside_words=True, joining=rf"[^\W_{_FIRST_WIDE}-\U0010ffff]")


def emphasis_processor(document: Document) -> DelimiterProcessor:
    processor = DelimiterProcessor("*", "strong,em", document)
    processor.add("_", "strong,em")
    processor.add("~", "del,del")
    for mark, boundary in _BOUNDARIES.items():
        processor.delimiters[mark].boundary = boundary
    if not document.text.isascii() and max(document.text) >= _FIRST_WIDE:
        processor.delimiters["*"].boundary = _stars_among_wide_letters()
    return processor


def emphasise(document: Document, element: Element, line: int) -> None:
    """Turn the marks in the element's text into children."""
    marks = len(_MARK.findall(element.text or ""))
    if marks > MAX_MARKS:
        raise Mistake(f"this paragraph has more than {MAX_MARKS:,} of `*`, `_` and `~`; split it", document.place(line))
    if marks > 1:
        holder = Element("div")
        holder.append(element)
        InlineProcessor(document).run(holder)
        UnescapeTreeprocessor(document).run(element)
