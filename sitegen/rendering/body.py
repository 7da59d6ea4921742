"""An article and its answers become the content of a page."""

import re
from collections.abc import Callable, Iterator, Mapping
from html import escape, unescape

from sitegen.model.article import Article, Block, Each
from sitegen.model.page import Page
from sitegen.model.slots import HEADING, TOKEN, Expression, When
from sitegen.model.works import Work
from sitegen.problems import Place, Problems
from sitegen.rendering import widgets
from sitegen.rendering.citations import references_html
from sitegen.rendering.filling import Filler
from sitegen.rendering.fragments import Fragments
from sitegen.rendering.markup import without_tags
from sitegen.rendering.reading_order import ReadingOrder

_ID = re.compile(r"""<(?:\w[^<>]*?\sid|a\s[^<>]*?name)\s*=\s*["']?([^"'\s>]+)""")
_ENDS_IN_HEADING = re.compile(r"</h[1-6]>\s*\Z")


def render_body(
    page: Page,
    article: Article,
    fragments: Fragments,
    macros: Mapping[str, str],
    read_works: Callable[[], Mapping[str, Work]],
    problems: Problems,
) -> None:
    order, works = ReadingOrder(article, fragments), None
    if order.citations:
        with problems.at(Place(article.file, order.citations[0].line)):
            works = read_works()
    filler = Filler(page, order, macros, works, problems)
    page.title, page.title_html = filler.text(article.title), filler.words(article.title)
    if page.report_name not in page.title:
        page.title += f": {page.report_name}"
        page.title_html += escape(f": {page.report_name}")
    page.description, page.description_html = filler.text(article.description), filler.words(article.description)
    page.title_id = unescape(article.title_id)
    page.body = filler.html(article.body)
    if filler.cited:
        heading = "" if _ENDS_IN_HEADING.search(page.body[-200:]) else '<h2 id="cited-works">References</h2>'
        page.body += heading + references_html(filler.cited)
    page.body += widgets.endnotes(filler.endnotes)

    page.contents = [(int(h[2]), unescape(h[3]), filler.words(h[4])) for h in _headings(article.body, order, filler)]
    page.anchors = (
        {unescape(id): "" for html in (article.body, *order.passages) for id in _ID.findall(html)}
        | {f"ref-{work.key}": "" for work in filler.cited}
        | {unescape(h[3]): escape(filler.text(h[4])) for html in order.passages for h in HEADING.finditer(html)}
        | {id: words for _, id, words in page.contents}
        | ({page.title_id: page.title_html} if page.title_id else {})
        | {name: escape(label) for name, label in filler.typesetter.labels.items()}
        | {id: view.label for id, view in order.views.items()}
    )
    for id in order.views.keys() & {id for _, id, _ in page.contents}:
        line = article.parts[min(order.views[id].first_slots.values())].line
        problems.add(Place(article.file, line), f"a heading has the id `{id}` too; give it another with `{{#id}}`")
    unanswered = (question.part for question in article.questions if question.slot not in order.variants)
    page.failed_blocks = [part.name for part in unanswered if isinstance(part, Block)]


def render_list_of_reports(page: Page, article: Article, each: Each) -> None:
    """This page has no one value to put in the title, which reads "Sales in each country"."""

    def in_general(match: re.Match[str]) -> str:
        part = article.parts[int(match[1])]
        is_the_value = isinstance(part, Expression) and part.source.strip() == each.parameter
        return escape(f"each {each.by.text.lower()}") if is_the_value else "…"

    title, description = (without_tags(TOKEN.sub(in_general, html)) for html in (article.title, article.description))
    page.title_html, page.description_html = re.sub("^each ", "Each ", title), description
    page.title, page.description = unescape(page.title_html), unescape(description)


def _headings(html: str, order: ReadingOrder, filler: Filler) -> Iterator[re.Match[str]]:
    """Those that the page shows before any control is moved."""

    def opened(match: re.Match[str]) -> str:
        part = order.parts[int(match[1])]
        if not isinstance(part, When):
            return match[0]
        return TOKEN.sub(opened, part.html) if filler.answer(int(match[1])) else ""

    return HEADING.finditer(TOKEN.sub(opened, html) if order.passages else html)
