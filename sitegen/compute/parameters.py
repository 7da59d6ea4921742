"""Reads a block's outline into its kind's typed parameters. Each annotation says how its words are meant."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import MISSING, fields
from functools import cache
from typing import Any, Literal, NamedTuple, TypeVar, cast, get_type_hints

from sitegen.blocks import DataFile, Formula, Outcomes, Parameters, Sheet, Values
from sitegen.blocks._observations import outcomes
from sitegen.compute.conversion import check_range, convert, is_subclass, shape_of
from sitegen.compute.evaluator import BoundFormula, Evaluator
from sitegen.compute.kinds import explained
from sitegen.model.answers import Ingredient
from sitegen.model.outline import QUOTED, Items, Node, Scalar, as_entries, as_items, as_scalar
from sitegen.problems import Failure, Mistake, Place, Problems, hint
from sitegen.values.demands import LISTS, as_list
from sitegen.values.formats import reads

P = TypeVar("P", bound=Parameters)
_LETTERS = re.compile(r"[HT01SFYNWL\s,]+", re.IGNORECASE)


class Field(NamedTuple):
    attribute: str
    annotation: Any
    default: Any  # MISSING if the author must give it


@cache
def fields_of(model: Any) -> dict[str, Field]:
    """By the key that an author writes."""
    hints = get_type_hints(model, include_extras=True)
    return {
        f.name.rstrip("_"): Field(f.name, hints[f.name], f.default if f.default_factory is MISSING else None)
        for f in fields(model)
    }


class Binder:
    """Binds one block, and notes its recipe for "How this was computed" on the way."""

    def __init__(self, evaluator: Evaluator, open_file: Callable[[Scalar], DataFile]) -> None:
        self._evaluator = evaluator
        self._open_file = open_file
        self.recipe: list[Ingredient] = []

    def parameters(self, entries: Mapping[str, Node], model: type[P], place: Place, path: str = "") -> P:
        problems, known, given = Problems(), fields_of(cast(Any, model)), {}
        for key, node in entries.items():
            with problems.at(node.place), explained():
                if key not in known:
                    common = [] if path else ["show", "caption", "format"]
                    raise Mistake(f"there is no parameter `{key}` here{hint(key, [*known, *common])}")
                given[known[key].attribute] = self._bind(node, known[key].annotation, path + key)
        if len(given) < len(entries):
            raise Failure(problems)
        for key, field in known.items():
            if key not in entries and field.default is MISSING:
                problems.add(place, f"`{key}` is missing")
            elif key not in entries and field.default and not path:
                self.recipe.append(Ingredient(key, reads(field.default)))
        problems.stop_if_any()
        return model(**given)

    def _bind(self, node: Node, annotation: Any, path: str) -> Any:
        try:
            return self._read(node, annotation, path)
        except Mistake as mistake:
            if mistake.place:
                raise
            raise Mistake(f"`{path}`: {mistake}", node.place) from None

    def _read(self, node: Node, annotation: Any, path: str) -> Any:
        base, arguments, _ = shape = shape_of(annotation)
        structure: Any
        if is_subclass(base, Parameters):
            return self.parameters(as_entries(node), base, node.place, f"{path} › ")
        if base is dict:
            structure = {}
            for key, value in as_entries(node).items():
                if (label := self._evaluator.text(key)) in structure:
                    raise Mistake(f"`{label}` is given twice", value.place)
                structure[label] = self._bind(value, arguments[1], f"{path} › {label}")
        elif base is list and arguments and _is_not_evaluated(item := shape_of(arguments[0]).base):
            if item is str and self._names_a_list(node):
                return self._leaf(node, annotation, path)
            structure = [self._bind(x, arguments[0], path) for x in as_items(node, commas=item is Literal)]
        elif base is list and isinstance(node, Scalar) and (ends := re.fullmatch(r"(\d+) ?- ?(\d+)", node.word)):
            raise Mistake(f"for the numbers from {ends[1]} to {ends[2]}, write `range({ends[1]}, {ends[2]} + 1)`")
        else:
            return self._leaf(node, annotation, path)
        check_range(structure, shape)
        return structure

    def _leaf(self, node: Node, annotation: Any, path: str) -> Any:
        base = shape_of(annotation).base
        if base in (str, Literal, DataFile):
            words = as_scalar(node)
            is_prose = words.quoted or path.endswith("label")  # anywhere else, ` # ` begins a comment
            text = self._evaluator.text(words.phrase if is_prose else words.phrase.partition(" # ")[0])
            self.recipe.append(Ingredient(path, text))
            return self._open_file(Scalar(node.place, text)) if base is DataFile else convert(text, annotation)
        if base is Formula:
            return self._formula(node, path)
        value = self._outcomes(node) if base is Outcomes else convert(self._evaluator.value(node), annotation)
        written = _written(node)
        # A list, or a prior made of one, may be a private column. A literal says its value already.
        text = "" if isinstance(value, (*LISTS, Values, Sheet)) else reads(value)
        says_more = re.search(r"[A-Za-df-z]", written) and text != written and "[" not in text
        self.recipe.append(Ingredient(path, written, text if says_more else ""))
        return value

    def _formula(self, node: Node, path: str) -> BoundFormula:
        formula = self._evaluator.formula(
            _written(node) if isinstance(node, Items) else as_scalar(node).text, node.place
        )
        # A filter may name the very rows that it hides.
        written = re.sub(QUOTED, '"…"', formula.written) if path == "where" else formula.written
        self.recipe.append(Ingredient(path, written))
        return formula

    def _outcomes(self, node: Node) -> Outcomes:
        words = _written(node).strip("[]")
        if _LETTERS.fullmatch(words) and not self._evaluator.knows(words):
            return outcomes(re.findall(r"\w", words))
        value = self._evaluator.value(node)
        return outcomes(re.findall(r"[^\s,]", value) if isinstance(value, str) else list(as_list(value)))

    def _names_a_list(self, node: Node) -> bool:
        """Where text is wanted, `d.player` still means that column."""
        with suppress(Mistake):
            return (
                isinstance(node, Scalar) and node.text[:1].isalpha() and isinstance(self._evaluator.value(node), LISTS)
            )
        return False


def _is_not_evaluated(base: Any) -> bool:
    return base in (str, Literal, Formula, DataFile) or is_subclass(base, Parameters)


def _written(node: Node) -> str:
    if isinstance(node, Items):
        return f"[{', '.join(map(_written, node.items))}]"
    return " ".join(as_scalar(node).word.split())
