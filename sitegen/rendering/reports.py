"""The page that lists the reports of an article with `each`."""

import posixpath
import re
from collections.abc import Mapping
from html import escape, unescape
from typing import Any

from sitegen.model.article import Article, Each
from sitegen.model.page import Page
from sitegen.model.prose import Prose
from sitegen.model.slots import OPEN, Expression, Flow, Math
from sitegen.rendering.markup import plain, without_tags
from sitegen.rendering.tex import plain_text

_VALUE = OPEN  # stands for the report's own value
_SEPARATORS = " :;,·|/–—-"


def render_list_of_reports(page: Page, article: Article, each: Each, reports: Mapping[str, Any]) -> None:
    """`reports` has each one's value under its slug."""
    page.reports = list(reports)
    noun = _noun(each)
    page.title = plain(Prose(each.title.phrase)) if each.title else _title(_wording(article.title, each), noun, page)
    if each.description:
        page.description = plain(Prose(each.description.phrase))
    else:
        page.description = _for_each(_wording(article.description, each) or "", noun)
    page.title_html = escape(page.title)
    page.description_html = escape(page.description)


def _noun(each: Each) -> str:
    """The column's name within a sentence, where only an abbreviation keeps its capitals."""
    words = each.by.text.replace("_", " ").split()
    return " ".join(word if word.isupper() and len(word) <= 3 else word.lower() for word in words)


def _wording(words: Flow, each: Each) -> str | None:
    """None if it holds some other value, without which it might say something false."""
    pieces = []
    for piece in words:
        match piece:
            case str():
                pieces.append(piece)
            case Math(values=[]):
                pieces.append(escape(plain_text(piece.tex)))
            case Expression() if piece.source.partition("|")[0].strip() == each.parameter:
                pieces.append(_VALUE)
            case Expression() | Math():
                return None
    return " ".join(unescape(without_tags("".join(pieces))).split())


def _phrase(noun: str) -> str:
    """A pattern for the value with the words that belong to it, as in "the North region"."""
    name = re.escape(noun)
    return rf"(?i:(?:\b(?:the|an?) )?(?:\b{name} )?[“\"]?{_VALUE}[”\"]?(?: {name}\b)?)"


def _for_each(wording: str, noun: str) -> str:
    """In general words, "Sign-ups in the North" is "Sign-ups in each region"."""
    return re.sub(_phrase(noun), lambda value: f"{'each' if value.start() else 'Each'} {noun}", wording)


def _title(wording: str | None, noun: str, page: Page) -> str:
    """A value that is no part of a sentence is taken out: "North: sign-ups" is "Sign-ups by region"."""
    if wording is None:
        wording = _VALUE
    value = re.search(_phrase(noun), wording)
    if not value:
        return wording
    before, after = wording[: value.start()], wording[value.end() :]
    if before.rstrip()[-1:].isalpha() or after.startswith(("'s", "’s")):
        return _for_each(wording, noun)
    rest = f"{before.rstrip(_SEPARATORS + '([')} {after.lstrip(_SEPARATORS + ')]')}".strip()
    subject = _for_each(rest, noun) or re.sub("[-_]", " ", posixpath.basename(page.address.rstrip("/")))
    if subject.lower().startswith(noun.lower()[:-1]) and len(subject) <= len(noun) + 2:  # not "Regions by region"
        subject = "Reports"
    return f"{subject[:1].upper()}{subject[1:]} by {noun}"
