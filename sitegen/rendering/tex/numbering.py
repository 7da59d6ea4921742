"""Which rows of display math have a number, and what each label refers to."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, count, groupby, product
from operator import itemgetter
from string import ascii_lowercase

from sitegen.problems import Mistake
from sitegen.rendering.tex.nodes import SPACE, TexNode, is_blank, spelling
from sitegen.rendering.tex.tables import BEGIN, LAYOUTS, TexRow, TexTable, name_of, read_table

MARKS = {r"\label", r"\tag", r"\tag*", r"\notag"}
_SUBEQUATIONS = r"\begin{subequations}"
_PUNCTUATION = {".", ",", ";"}
_BESIDE_ENVIRONMENT = {SPACE, *MARKS, *_PUNCTUATION}


def label_name(mark: TexNode) -> str:
    """Fit for an HTML id, which has no spaces."""
    name = "-".join(spelling(mark.children).split())
    if not name.isprintable() or not name:
        raise Mistake(f"`{mark.text}` needs a fixed name, as in `{mark.text}{{bayes}}`", mark.place)
    return name


def marks(nodes: Iterable[TexNode]) -> Iterator[TexNode]:
    for node in nodes:
        if node.text in MARKS:
            yield node
        elif node.children:
            yield from marks(node.children)


class Numbering:
    """Counts the equations of one page."""

    def __init__(self, tag_text: Callable[[TexNode], str], prefix: str) -> None:
        """`prefix` is "2." in the second chapter of a book."""
        self.labels: dict[str, str] = {}
        self._tag_text = tag_text
        self._numbers = (f"{prefix}{number}" for number in count(1))

    def tables(self, nodes: Sequence[TexNode], numbers: Iterator[str] | None = None) -> list[TexTable]:
        """A display formula as tables, one under another, with their rows numbered."""
        numbers = numbers or self._numbers
        runs = _runs(nodes)
        outside = [node for stand_alone, run in runs if not stand_alone for node in run]
        # Quarto's `{#eq-name}` comes after the environment, and names all of it.
        is_only_marked = len(outside) < len(nodes) and all(node.text in _BESIDE_ENVIRONMENT for node in outside)
        tables = []
        for stand_alone, run in runs:
            if stand_alone:
                for environment in run:
                    tables += self._numbered(environment, numbers)
            elif not is_only_marked and not is_blank(run):
                tables += self._numbered(TexNode(f"{BEGIN}equation*}}", run[0].place, run), numbers)
        if is_only_marked and tables:
            self._mark_whole(tables, outside, numbers)
        return tables

    def _mark_whole(self, tables: list[TexTable], outside: list[TexNode], numbers: Iterator[str]) -> None:
        rows = [row for table in tables for row in table.rows]
        rows[-1].cells[-1].nodes += [node for node in outside if node.text in _PUNCTUATION]
        found = list(marks(outside))
        numbered = [row.number for row in rows if row.number]
        if not numbered:
            self._number(rows[-1], found, False, numbers)
            return
        for mark in found:
            if mark.text != r"\label" or tables[0].label:
                raise Mistake(f"these rows have their numbers; put `{mark.text}` inside the row it is for", mark.place)
            tables[0].label = self._new_label(mark, _cited_together(numbered))

    def _numbered(self, environment: TexNode, numbers: Iterator[str]) -> list[TexTable]:
        if environment.text == _SUBEQUATIONS:
            return self._lettered(environment, next(numbers))
        table = read_table(environment)
        numbered = table.layout.numbered and not table.name.endswith("*")
        if not table.name.startswith(("equation", "multline")):
            rows = [(row, _marks_of([row])) for row in table.rows]
        elif _are_for_one_row(found := _marks_of(table.rows)) and (numbered or len(table.rows) == 1):
            rows = [(table.rows[-1], found)]
        else:
            table = _rows_inside(table)
            rows = [(row, _marks_of([row])) for row in table.rows]
        for row, found in rows:
            self._number(row, found, numbered, numbers)
        return [table]

    def _lettered(self, environment: TexNode, number: str) -> list[TexTable]:
        letters = (letters for length in count(1) for letters in product(ascii_lowercase, repeat=length))
        inside = [node for node in environment.children if node.text != r"\label"]
        tables = self.tables(inside, (number + "".join(letter) for letter in letters))
        for label in (node for node in environment.children if node.text == r"\label" and tables):
            tables[0].label = self._new_label(label, f"({number})")
        return tables

    def _number(self, row: TexRow, found: list[TexNode], numbered: bool, numbers: Iterator[str]) -> None:
        if not _are_for_one_row(found):
            raise Mistake(r"a row takes one `\label` and one `\tag`; use `align` to number each row", found[-1].place)
        mark = {node.text: node for node in found}
        if tag := mark.get(r"\tag"):
            row.number = f"({self._tag_text(tag)})"
        elif tag := mark.get(r"\tag*"):
            row.number = self._tag_text(tag)
        elif r"\label" in mark or (numbered and r"\notag" not in mark):
            row.number = f"({next(numbers)})"
        if label := mark.get(r"\label"):
            row.label = self._new_label(label, row.number)

    def _new_label(self, label: TexNode, number: str) -> str:
        name = label_name(label)
        if name in self.labels:
            raise Mistake(f"the label `{name}` already names equation {self.labels[name]}; rename one", label.place)
        self.labels[name] = number
        return name


def _cited_together(numbers: Sequence[str]) -> str:
    """(1), (2) and (3) are (1–3). With tags among them, each is named."""
    if len(numbers) == 1:
        return numbers[0]
    bare = [number.removeprefix("(").removesuffix(")") for number in numbers]
    if all(re.fullmatch(r"(?:[0-9]+\.)?[0-9]+[a-z]*", number) for number in bare):
        return f"({bare[0]}–{bare[-1]})"
    return f"({', '.join(bare)})"


def _runs(nodes: Sequence[TexNode]) -> list[tuple[bool, list[TexNode]]]:
    r"""By turns, environments that stand alone and what is between them. MathJax lets `align` stand in `\left\{`."""
    depths = accumulate((node.text == r"\left") - (node.text == r"\right") for node in nodes)
    marked = [(depth == 0 and _stands_alone(node), node) for node, depth in zip(nodes, depths, strict=True)]
    return [(alone, [node for _, node in run]) for alone, run in groupby(marked, key=itemgetter(0))]


def _stands_alone(node: TexNode) -> bool:
    layout = LAYOUTS.get(name_of(node).removesuffix("*")) if node.text.startswith(BEGIN) else None
    return layout.numbered if layout else node.text == _SUBEQUATIONS


def _marks_of(rows: Iterable[TexRow]) -> list[TexNode]:
    return [mark for row in rows for cell in row.cells for mark in marks(cell.nodes)]


def _are_for_one_row(found: Sequence[TexNode]) -> bool:
    kinds = [mark.text.removesuffix("*") for mark in found if mark.text != r"\notag"]
    return len(kinds) == len(set(kinds))


def _rows_inside(table: TexTable) -> TexTable:
    r"""Bloggers put a `\tag` on each row of an `aligned` that is all there is to a formula."""
    inside = [node for row in table.rows for cell in row.cells for node in cell.nodes if not is_blank([node])]
    if len(inside) == 1 and inside[0].text.startswith(BEGIN):
        inner = read_table(inside[0])
        return table if inner.layout.fences else inner
    return table
