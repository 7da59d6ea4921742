"""An article's text becomes a tree of HTML and slots."""

import posixpath
import re
from collections.abc import Collection
from html import escape

from sitegen.model.article import Article, Block, FrontMatter
from sitegen.model.slots import Citation, Container, Flow, Footnote, Heading, Math, walk
from sitegen.patterns import lazy_pattern
from sitegen.problems import Place, Problems
from sitegen.reading.fences import read_fence
from sitegen.reading.foreign_front_matter import cell_defaults
from sitegen.reading.markdown import Context, Include, MarkdownText, no_include
from sitegen.reading.markdown.admonitions import names_a_solution
from sitegen.reading.naming import name_the_unnamed

_SUMMARY = lazy_pattern(r"(?is)<summary\b[^<>]*>((?:(?!</summary).){0,200})")
_FOLD_OF_A_SOLUTION = lazy_pattern(r"(?i)(?:<summary|===|tab|details).{0,80}solution")
_BRACED = lazy_pattern(r"\{\{( [^{}\\]* |\w+[.|][^{}\\]*|\w{3,})\}\}")


def read_article(
    front: FrontMatter,
    text: str,
    start: Place,
    problems: Problems,
    include: Include = no_include,
    own_kinds: Collection[str] = (),
) -> Article:
    context = Context(bool(front.bibliography), front.cells == "show", own_kinds, include, cell_defaults(front.extra))
    markdown = MarkdownText(text, start, problems, context)
    parts = [read_fence(fence, markdown.caption, own_kinds, problems) for fence in markdown.fences]
    name_the_unnamed(parts)
    title = markdown.title(front.title) if front.title else ()
    description = markdown.title(front.description) if front.description else ()
    body = markdown.body(parts)

    title_id = ""
    if heading := next((piece for piece in body if isinstance(piece, Heading)), None):
        repeats_title = heading is body[0] and heading.words == title
        if heading.level == 1 and (repeats_title or not title):
            body = [piece for piece in body if piece is not heading]
            title, title_id = heading.words, heading.id
        title = title or _without_notes(heading.words)
    article = Article(start.file, front, title or [_title_from(start.file)], description, body, title_id)
    _refuse_braced_names_in_math(article, problems)
    if front.solutions is False and _has_a_folded_solution(body):
        fold = _FOLD_OF_A_SOLUTION.search(text)
        line = start.line + text.count("\n", 0, fold.start() if fold else 0)
        message = "a fold or tab named Solution cannot be withheld; put what it holds in a ```{solution} box"
        problems.add(Place(start.file, line), message)
    return article


def _has_a_folded_solution(flow: Flow) -> bool:
    """Whether a plain `<details>`, outside all solutions, is titled as one."""
    for piece in flow:
        if isinstance(piece, str):
            titles = (re.sub("<[^<>]*>", "", html).strip() for html in _SUMMARY.findall(piece))
            if any(map(names_a_solution, titles)):
                return True
        elif not (isinstance(piece, Container) and piece.box == "solution") and _has_a_folded_solution(piece.inside):
            return True
    return False


def _without_notes(words: Flow) -> Flow:
    """For a heading that lends the page its title, and stays where it is."""
    return [piece for piece in words if not isinstance(piece, Footnote | Citation)]


def _refuse_braced_names_in_math(article: Article, problems: Problems) -> None:
    """Doubled braces are TeX's own, so `{{ coin.mean }}` would be typeset as letters."""
    slots = list(walk(article.text))
    names = {*article.front.params, *(slot.name for slot in slots if isinstance(slot, Block) and slot.named)}
    if article.front.each:
        names.add(article.front.each.parameter)
    for block in slots:
        if isinstance(block, Block) and block.kind == "let" and block.parameters:
            names.update(key.partition("(")[0].strip() for key in block.parameters.entries)
    for math in (slot for slot in slots if isinstance(slot, Math) and "{{" in slot.tex):
        for braced in _BRACED.finditer(math.tex):
            if names.intersection(re.findall(r"\w+", braced[1])):
                place = Place(math.place.file, math.line + math.tex.count("\n", 0, braced.start()))
                problems.add(place, f"`{{{{ }}}}` is not evaluated in math; write `\\val{{{braced[1].strip()}}}`")


def _title_from(file: str) -> str:
    folder, name = posixpath.split(posixpath.splitext(file)[0])
    if name in ("index", "_index"):
        name = "" if folder == "content" else posixpath.basename(folder)
    return escape(name)
