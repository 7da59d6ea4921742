"""An article's text becomes static HTML with slots."""

import posixpath
import re
from html import escape

from sitegen.model.article import Article, Block, FrontMatter, Part
from sitegen.model.outline import Scalar
from sitegen.model.slots import HEADING, Fence, Math, Slot
from sitegen.problems import Place, Problems
from sitegen.reading.fences import read_fence
from sitegen.reading.markdown import to_html, to_inline_html
from sitegen.reading.naming import name_the_unnamed

_AS_TAG = re.compile(r"<(?!/?(?:em|strong|code|del)>)[^<>]*>")
_BRACED = re.compile(r"\{\{( [^{}\\]* |\w+[.|][^{}\\]*|\w{3,})\}\}")


def read_article(front: FrontMatter, text: str, start: Place, problems: Problems) -> Article:
    slots: list[Slot] = []

    def inline(words: Scalar | None) -> str:
        return to_inline_html(words.text, words.place, slots, problems, bool(front.bibliography)) if words else ""

    def label(words: Scalar | None) -> str:
        """A title is no place for tags, so `<` in it is a character."""
        return _AS_TAG.sub(lambda tag: escape(tag[0]), inline(words)) if words and "<" in words.text else inline(words)

    body = to_html(text, start, slots, problems, bool(front.bibliography))
    title, title_id = label(front.title), ""
    if heading := HEADING.search(body):
        opens_page = heading[2] == "1" and not body[: heading.start()].strip()
        if heading[2] == "1" and (not title or (opens_page and title == heading[4])):
            body, title_id = body[: heading.start()] + body[heading.end() :], heading[3]
        title = title or heading[4]
    description = label(front.description)
    parts: list[Part] = []
    for slot in slots:  # captions add to the list while it is being read
        parts.append(read_fence(slot, start.file, inline, problems) if isinstance(slot, Fence) else slot)
    name_the_unnamed(parts)
    _refuse_braced_names_in_math(parts, front, start.file, problems)
    return Article(start.file, front, title or _title_from(start.file), description, body, title_id, parts)


def _refuse_braced_names_in_math(parts: list[Part], front: FrontMatter, file: str, problems: Problems) -> None:
    """Doubled braces are TeX's own, so `{{ coin.mean }}` would be typeset as letters."""
    names = {*front.params, *(part.name for part in parts if isinstance(part, Block) and part.named)}
    names |= {front.each.parameter} if front.each else set()
    for math in (part for part in parts if isinstance(part, Math) and "{{" in part.tex):
        for braced in _BRACED.finditer(math.tex):
            if names.intersection(re.findall(r"\w+", braced[1])):
                place = Place(file, math.line + math.tex.count("\n", 0, braced.start()))
                problems.add(place, f"`{{{{ }}}}` is not evaluated in math; write `\\val{{{braced[1].strip()}}}`")


def _title_from(file: str) -> str:
    folder, name = posixpath.split(posixpath.splitext(file)[0])
    return escape(name if name != "index" else posixpath.basename(folder) if folder != "content" else "")
