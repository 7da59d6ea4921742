"""Reads a block's outline into its kind's typed parameters. Each annotation says how its words are meant."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import MISSING, fields
from functools import cache, cached_property
from typing import Any, Literal, TypeVar, cast, get_type_hints

from sitegen.blocks import DataFile, Format, Formula, Outcomes, Parameters, Role, Script, Sheet, Values
from sitegen.compute.definitions import source_of
from sitegen.compute.evaluator import Evaluator
from sitegen.compute.explaining import ERRORS, report
from sitegen.compute.expressions import compiled
from sitegen.compute.formulas import BoundFormula
from sitegen.compute.recipes import PATH_STEP, without_private_values
from sitegen.model.answers import Ingredient
from sitegen.model.article import VIEW_OPTIONS
from sitegen.model.outline import Node, Scalar, as_entries, as_items, as_label, as_scalar, is_mapping
from sitegen.patterns import lazy_pattern
from sitegen.problems import Failure, Mistake, Place, Problems, hint
from sitegen.structs import Struct
from sitegen.values.annotations import Demand, demand_of, is_subclass
from sitegen.values.conversion import check_range, fitted
from sitegen.values.demands import LISTS, as_list
from sitegen.values.formats import parse_format, reads

P = TypeVar("P", bound=Parameters)
_LETTERS = lazy_pattern(r"[HT01SFYNWL\s,]+", re.IGNORECASE)
_LETTER_OF_A_NAME = lazy_pattern("[A-Za-df-z]")  # `e` may be that of `1e6`
_SPAN = lazy_pattern(r"(\d+) ?- ?(\d+)")
_OF_EVERY_BLOCK = ("show", "caption", "format", *VIEW_OPTIONS)


class Parameter:
    def __init__(self, attribute: str, annotation: Any, default: Any) -> None:
        self.attribute = attribute
        self.annotation = annotation
        self.default = default  # MISSING if the author must give it

    @cached_property
    def demand(self) -> Demand:
        return demand_of(self.annotation)


@cache
def fields_of(model: Any) -> dict[str, Parameter]:
    """By the key that an author writes."""
    hints = get_type_hints(model, include_extras=True)
    return {
        f.name.rstrip("_"): Parameter(f.name, hints[f.name], f.default if f.default_factory is MISSING else None)
        for f in fields(model)
    }


def read_format(written: Scalar) -> Format:
    try:
        return parse_format(written.word)
    except Mistake as mistake:
        raise Mistake(str(mistake), written.place) from None


class _BoundScript(Struct):
    text: str
    place: Place
    look_up: Callable[[str], object]
    show_as: Callable[[str], None]


class Binder:
    """Binds one block, and notes its ingredients for "How this was computed" on the way."""

    def __init__(self, evaluator: Evaluator, open_file: Callable[[Scalar], DataFile]) -> None:
        self._evaluator = evaluator
        self._open_file = open_file
        self.ingredients: list[Ingredient] = []

    def parameters(self, entries: Mapping[str, Node], model: type[P], place: Place, path: str = "") -> P:
        known = fields_of(cast(Any, model))
        problems = Problems()
        given = {}
        for key, node in entries.items():
            try:
                if key not in known:
                    choices = [*known, *(() if path else _OF_EVERY_BLOCK)]
                    raise Mistake(
                        f"there is no parameter `{key}` here{hint(key, choices, listed=False) or hint(key, known)}"
                    )
                given[known[key].attribute] = self._bind(node, known[key].demand, path + key)
            except ERRORS as error:
                report(error, problems, node.place)
        if len(given) < len(entries):
            raise Failure(problems)
        for key, parameter in known.items():
            if key not in entries and parameter.default is MISSING:
                problems.add(place, f"`{key}` is missing")
            elif key not in entries and parameter.default and not path:
                self.ingredients.append(Ingredient(key, reads(parameter.default)))
        problems.stop_if_any()
        return model(**given)

    def _bind(self, node: Node, demand: Demand, path: str) -> Any:
        try:
            return self._structure(node, demand, path)
        except Mistake as mistake:
            if mistake.place:
                raise
            raise Mistake(f"`{path}`: {mistake}", node.place) from None

    def _structure(self, node: Node, demand: Demand, path: str) -> Any:
        if demand.alternatives:
            demand = _alternative_for(node, demand)
        structure: Any
        if is_subclass(demand.base, Parameters):
            return self.parameters(as_entries(node), demand.base, node.place, path + PATH_STEP)
        if demand.base is dict:
            structure = self._labelled(node, demand.parts[1], path)
        elif demand.base is list and demand.parts and self._is_list_of_words(node, demand.parts[0].base):
            item = demand.parts[0]
            items = as_items(node, commas=item.base is Literal)
            structure = [self._bind(each, item, path) for each in items]
        else:
            return self._leaf(node, demand, path)
        check_range(structure, demand)
        return structure

    def _labelled(self, node: Node, demand: Demand, path: str) -> dict[str, Any]:
        values = {}
        for key, value in as_entries(node).items():
            label = self._evaluator.text(key)
            if label in values:
                raise Mistake(f"`{label}` is given twice", value.place)
            values[label] = self._bind(value, demand, path + PATH_STEP + label)
        return values

    def _is_list_of_words(self, node: Node, item: Any) -> bool:
        """Whether a list's items are read one by one, and not evaluated as one expression."""
        if item is str:
            return not self._names_a_list(node)
        return item in (Literal, Formula, DataFile, Format) or is_subclass(item, Parameters)

    def _names_a_list(self, node: Node) -> bool:
        """Where text is wanted, `d.player` still means that column."""
        with suppress(Mistake):
            if isinstance(node, Scalar) and node.text[:1].isalpha():
                return isinstance(self._evaluator.value(node), LISTS)
        return False

    def _leaf(self, node: Node, demand: Demand, path: str) -> Any:
        if demand.base is DataFile:
            name = self._words(node, demand)
            self.ingredients.append(Ingredient(path, name, is_source=True))
            return self._open_file(Scalar(node.place, name))
        if demand.base in (str, Literal):
            words = self._words(node, demand)
            self.ingredients.append(Ingredient(path, "…" if Role.FILTER in demand.notes else words))
            return fitted(words, demand)
        if demand.base is Format:
            return read_format(as_scalar(node))
        if demand.base is Script:
            return self._script(as_scalar(node), path)
        if demand.base is Formula:
            return self._formula(node, demand, path)
        if demand.base is Outcomes:
            return self._outcomes(node, path)
        return self._value(node, demand, path)

    def _words(self, node: Node, demand: Demand) -> str:
        scalar = as_label(node) if Role.LABEL in demand.notes else as_scalar(node)
        is_whole = scalar.quoted or Role.LABEL in demand.notes  # anywhere else, ` # ` begins a comment
        return self._evaluator.text(scalar.phrase if is_whole else scalar.phrase.partition(" # ")[0])

    def _script(self, scalar: Scalar, path: str) -> Script:
        def show_as(text: str) -> None:
            self.ingredients.append(Ingredient(path, text, is_source=True))

        return _BoundScript(scalar.text, scalar.place, self._evaluator.look_up, show_as)

    def _formula(self, node: Node, demand: Demand, path: str) -> BoundFormula:
        is_text = Role.VALUE in demand.notes or (Role.COLUMN in demand.notes and not self._is_expression(node))
        formula = self._evaluator.formula(source_of(node, quotes_make_text=is_text), node.place)
        written = without_private_values(formula.expression.parsed, is_filter=Role.FILTER in demand.notes)
        self.ingredients.append(Ingredient(path, written, is_source=Role.FILTER in demand.notes))
        return formula

    def _is_expression(self, node: Node) -> bool:
        """Not a list, a date or a mere word, nor anything that cannot be read as an expression."""
        with suppress(Mistake):
            if isinstance(node, Scalar) and compiled(node.text).names:
                return not node.text.isidentifier() or self._evaluator.knows(node.text)
        return False

    def _value(self, node: Node, demand: Demand, path: str) -> Any:
        quotes_make_text = Role.VALUE in demand.notes
        if demand.base is list and "-" in (source := source_of(node)) and (ends := _SPAN.fullmatch(source)):
            raise Mistake(f"for the numbers from {ends[1]} to {ends[2]}, write `range({ends[1]}, {ends[2]} + 1)`")
        value = fitted(self._evaluator.item(node) if quotes_make_text else self._evaluator.value(node), demand)
        written = without_private_values(compiled(source_of(node, quotes_make_text)).parsed)
        if hasattr(demand.base, "named") and not value.name and written.isidentifier():
            value = value.named(written)  # a column from `let` has no name of its own
        # A list, or a prior made of one, may be a private column. A literal says its value already.
        text = "" if isinstance(value, (LISTS, Values, Sheet)) else reads(value)
        says_more = text != written and "[" not in text and _LETTER_OF_A_NAME.search(written)
        self.ingredients.append(Ingredient(path, written, text if says_more else ""))
        return value

    def _outcomes(self, node: Node, path: str) -> Outcomes:
        from sitegen.blocks._beliefs.observations import outcomes

        written = " ".join(source_of(node).split())
        letters = written.strip("[]")
        if _LETTERS.fullmatch(letters) and not self._evaluator.knows(letters):
            self.ingredients.append(Ingredient(path, written))
            return outcomes(re.findall(r"\w", letters))
        value = self._evaluator.value(node)
        self.ingredients.append(Ingredient(path, without_private_values(compiled(source_of(node)).parsed)))
        return outcomes(re.findall(r"[^\s,]", value) if isinstance(value, str) else list(as_list(value)))


def _alternative_for(node: Node, demand: Demand) -> Demand:
    """Of `dict[str, T] | T`, the one that the author wrote."""
    mappings = [each for each in demand.alternatives if each.base is dict]
    others = [each for each in demand.alternatives if each.base is not dict]
    if len(mappings) != 1 or len(others) != 1:
        return demand
    return mappings[0] if is_mapping(node) else others[0]
