"""An article and its answers become the content of a page."""

from collections.abc import Callable, Iterator, Mapping
from html import escape

from sitegen.model.article import Article, Block
from sitegen.model.page import Page
from sitegen.model.slots import Anchor, Citation, Container, Flow, Heading, Slot
from sitegen.model.works import Work
from sitegen.problems import Problems
from sitegen.rendering import widgets
from sitegen.rendering.answered import Answered
from sitegen.rendering.citations import references_html
from sitegen.rendering.filling import Filler
from sitegen.rendering.fragments import Fragments
from sitegen.rendering.reading_order import ReadingOrder
from sitegen.rendering.searched import searched_html


def render_body(
    page: Page,
    article: Article,
    fragments: Fragments,
    macros: Mapping[str, str],
    read_works: Callable[[], Mapping[str, Work]],
    problems: Problems,
) -> None:
    answered = Answered(article, fragments)
    order = ReadingOrder(article, answered)
    works = None
    if citations := order.all(Citation):
        with problems.at(citations[0].place):
            works = read_works()
    filler = Filler(page, answered, order, macros, works, problems)

    title = _title(page, article, filler)
    _add_title(page, article, title, filler)
    shown = list(_at_rest(article.body, answered))
    references = ""
    if filler.cited:
        has_heading = bool(shown) and isinstance(shown[-1], Heading)
        references = ("" if has_heading else '<h2 id="cited-works">References</h2>') + references_html(filler.cited)
    page.body = filler.html(article.body) + references + widgets.endnotes(filler.endnotes)
    page.searched = searched_html(article.body, references, answered, order, filler)

    headings = [piece for piece in shown if isinstance(piece, Heading)]
    page.contents = [(heading.level, heading.id, filler.words(heading.words)) for heading in headings]
    _add_anchors(page, title, order, filler)
    for id in order.views.keys() & {heading.id for heading in headings}:
        problems.add(
            order.views[id].first_slot.place, f"a heading has the id `{id}` too; give it another with `{{#id}}`"
        )
    page.shipments = filler.shipper.shipments()
    blocks = (question.part for question in article.questions if isinstance(question.part, Block))
    page.failed_blocks = [block.name for block in blocks if block not in answered]


def _title(page: Page, article: Article, filler: Filler) -> Flow:
    """A report's title always names its value."""
    if page.report_name in filler.text(article.title):
        return article.title
    return [*article.title, escape(f": {page.report_name}")]


def _add_title(page: Page, article: Article, title: Flow, filler: Filler) -> None:
    page.title = filler.text(title)
    page.title_html = filler.words(title)
    page.heading_html = filler.title(title)
    page.title_id = article.title_id
    page.description = filler.text(article.description)
    page.description_html = filler.words(article.description)
    page.lede_html = filler.title(article.description)


def _add_anchors(page: Page, title: Flow, order: ReadingOrder, filler: Filler) -> None:
    """Where two things have one id, the later of these is what a reference reads."""
    title_ids = ["", page.title_id]
    page.anchors = {anchor.id: "" for anchor in order.all(Anchor)}
    page.anchors |= {f"ref-{work.key}": "" for work in filler.cited}
    page.anchors |= {heading.id: filler.words_at_rest(heading.words) for heading in order.all(Heading)}
    page.anchors |= dict.fromkeys(title_ids, filler.words_at_rest(title))
    live = {id: html for _, id, html in page.contents} | dict.fromkeys(title_ids, page.title_html)
    page.live_anchors = {id: html for id, html in live.items() if html != page.anchors[id]}
    page.anchors |= {name: escape(label) for name, label in filler.typesetter.labels.items()}
    page.anchors |= {id: view.label for id, view in order.views.items()}


def _at_rest(flow: Flow, answered: Answered) -> Iterator[str | Slot]:
    """What the page shows before any control is moved, with its containers opened."""
    for piece in flow:
        if isinstance(piece, Container):
            if answered.is_shown(piece, {}):
                yield from _at_rest(piece.inside, answered)
        elif isinstance(piece, Slot) or piece.strip():
            yield piece
