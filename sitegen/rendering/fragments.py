"""Answers become pieces of HTML."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from fractions import Fraction
from functools import lru_cache
from html import escape
from typing import TYPE_CHECKING, Any, TypeAlias

from sitegen.model.answers import Answer, Answers, Exhibit, Ingredient, Shown
from sitegen.model.charts import Chart
from sitegen.model.fragments import Display, Fragments, Variants, Words, choices_key
from sitegen.model.printing import printed_columns
from sitegen.model.tables import Table
from sitegen.problems import shorten
from sitegen.rendering.downloads import chart_csv, table_csv
from sitegen.rendering.fuller import hides_digits, with_fuller
from sitegen.rendering.markup import plain, printable, text_html
from sitegen.rendering.tables import table_html
from sitegen.stats.numbers import Approx
from sitegen.values.formats import in_full
from sitegen.values.languages import Language, respelt, spoken, unmarked, word

if TYPE_CHECKING:
    from sitegen.rendering.figures import LaidOut

_LONGEST_INGREDIENT = 400
_LONGEST_QUERY = 4000

# Like `map`, with a name by which to tell its progress.
Loop: TypeAlias = Callable[[Callable[[int], Display], range, str], list[Display]]


def render_answers(
    answers: Answers, checking: Callable[[int], AbstractContextManager[None]], ranks: Mapping[int, int], loop: Loop
) -> Fragments:
    """`checking` records whatever goes wrong with a question at that question's line. Figures' ids hold `ranks`."""
    questions: dict[str, Variants] = {}
    for position, varying in answers.questions.items():
        with checking(position):
            states = list(varying.answers.values())
            are_views = isinstance(states[0], list)
            fragments = _displays(states, ranks[position], loop) if are_views else map(_words, states)
            by_choices = dict(zip(map(choices_key, varying.answers), fragments, strict=True))
            questions[str(position)] = {"controls": varying.controls, "by_choices": by_choices}
    panels = {
        str(position): [control._replace(labels=list(map(plain, control.labels))) for control in panel]
        for position, panel in answers.panels.items()
    }
    return {"questions": questions, "panels": panels}


def _words(answer: Answer) -> Words | bool:
    if not isinstance(answer, Shown):
        return bool(answer)
    html, value = text_html(str(answer.text)), answer.value
    if isinstance(value, (Approx, int, Fraction)) and not isinstance(value, bool):
        digits = in_full(value)
        html = f'<data value="{digits}">{html}</data>'
        if isinstance(value, Approx) or value.denominator != 1 or hides_digits(answer.text, digits):
            html = with_fuller(html, value, digits)
    words = Words(text=printable(answer.text), html=html)
    if (english := unmarked(answer.text)) != answer.text:
        words["english"] = printable(english)
    return words


def _displays(states: list[Any], rank: int, loop: Loop) -> list[list[Display]]:
    """For each state of the controls, the views that one block or `show` places."""
    across_states = [_in_each_state(views, rank, loop) for views in zip(*states, strict=True)]
    return [[displays[state] for displays in across_states] for state in range(len(states))]


def _in_each_state(states: Sequence[Exhibit], rank: int, loop: Loop) -> list[Display]:
    """One view. Its figures are laid out together, so that they can share an axis."""
    charts = {state: exhibit.view for state, exhibit in enumerate(states) if isinstance(exhibit.view, Chart)}
    figures = dict(zip(charts, _laid_out(list(charts.values())), strict=True)) if charts else {}
    id = f"figure{rank}-{states[0].name}"

    def display(state: int) -> Display:
        return _display(states[state], figures[state].svg(id) if state in figures else "")

    return loop(display, range(len(states)), "drawing state" if charts else "setting state")


def _display(exhibit: Exhibit, svg: str) -> Display:
    view = exhibit.view
    if isinstance(view, Table):
        printed = printed_columns(view, exhibit.format)
        html = table_html(view, printed)
        csv = table_csv(view, printed)
    else:
        html = svg
        csv = chart_csv(view)
    return {
        "block": exhibit.block,
        "view": exhibit.name,
        "sort": "Table" if isinstance(view, Table) else "Figure",
        "html": html,
        "caption": text_html(view.caption),
        "recipe": _recipe(exhibit),
        "csv": csv,
    }


def _laid_out(charts: Sequence[Chart]) -> "list[LaidOut]":
    from sitegen.rendering.figures import laid_out  # a page without figures does not wait for numpy

    return laid_out(charts)


def _recipe(exhibit: Exhibit) -> str:
    language = spoken()
    lines = "".join([_recipe_line(ingredient, language) for ingredient in exhibit.recipe])
    source = _source(exhibit.name, exhibit.kind, language)
    return f"<p>{source}, {escape(word('with:'))}</p><dl>{lines}</dl>" if lines else f"<p>{source}.</p>"


@lru_cache(maxsize=256)  # the views of a block and their states share most lines, as do blocks that take the defaults
def _recipe_line(ingredient: Ingredient, language: Language) -> str:
    longest = _LONGEST_QUERY if ingredient.is_source else _LONGEST_INGREDIENT
    name, written, value = [text and text_html(shorten(respelt(text), longest)) for text in ingredient[:3]]
    return f"<dt>{name}</dt><dd><code>{written}</code>{value and ' = '}{value}</dd>"


@lru_cache(maxsize=256)
def _source(view: str, kind: str, language: Language) -> str:
    source = escape(word("The {view} view of {kind}")).replace("{view}", f"<code>{view}</code>")
    return source.replace("{kind}", f"<code>{text_html(kind)}</code>")
