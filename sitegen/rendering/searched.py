"""The words of a page that its search finds: the prose, notes, captions and tables, but no formulas or figures."""

from collections.abc import Iterator
from contextlib import suppress
from html import escape

from sitegen.model.article import Block, Show
from sitegen.model.slots import Citation, Container, Expression, Flow, Footnote, Heading, Math
from sitegen.patterns import lazy_pattern
from sitegen.problems import Mistake
from sitegen.rendering.answered import Answered
from sitegen.rendering.filling import Filler
from sitegen.rendering.markup import LABEL_MATH, inside_of, start_tag
from sitegen.rendering.reading_order import ReadingOrder, view_id
from sitegen.rendering.search import as_sentences

_NOT_WORDS = lazy_pattern(r"<(svg|math|script|style)\b" + inside_of(r"\1") + r"</\1>")  # in the author's own HTML
_BREAK = lazy_pattern(r"</(?:p|li|td|th|dd|pre|figcaption|summary|div)>|<br>")
_TEXT_WITH_A_LETTER = lazy_pattern(r">((?:[^\w<]|\d)*+\w[^<]*)")
_OTHER_TAG = lazy_pattern(r"<(?!p>|/?h[1-6]\b)[^<>]*>")


def searched_html(body: Flow, references: str, answered: Answered, order: ReadingOrder, filler: Filler) -> str:
    """Headings and sentences only."""

    def pieces(flow: Flow) -> Iterator[str]:
        for piece in flow:
            match piece:
                case str():
                    yield piece
                case Expression():
                    yield escape(answered.text(piece, {}))
                case Math():
                    yield "…"
                case Heading():
                    yield from (start_tag(f"h{piece.level}", id=piece.id), *pieces(piece.content), f"</h{piece.level}>")
                case Container() if answered.is_shown(piece, {}):
                    if piece in order.boxes:
                        yield f"<p>{escape(str(order.boxes[piece]))}. "
                    yield from (*pieces(piece.title), "<p>", *pieces(piece.content))
                case Footnote() if order.notes[piece.note].is_at_home_in(piece):
                    yield from ("<p>", *pieces(piece.note.content), "<p>")
                case Citation():
                    with suppress(Mistake):  # the page itself reports it
                        yield filler.citation(piece)
                case Block() | Show():
                    for display in answered.answer(piece, {}) or ():
                        yield f"<p>{escape(str(order.views[view_id(display)].number))}. "
                        yield from pieces(order.caption(piece, display) or [LABEL_MATH.sub("…", display["caption"])])
                        yield "<p>"
                        if display["sort"] == "Table":
                            yield _words_in_table(display["html"])

    html = _NOT_WORDS.sub(" ", "".join(pieces(body)) + references)
    return as_sentences(_OTHER_TAG.sub("", _BREAK.sub("<p>", html)).split("<p>"))


def _words_in_table(html: str) -> str:
    """Each heading and cell once, and none that is only a number."""
    texts = dict.fromkeys(_TEXT_WITH_A_LETTER.findall(html))
    return LABEL_MATH.sub("…", ", ".join(texts)) + "<p>"
