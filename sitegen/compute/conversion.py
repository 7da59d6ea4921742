"""Checks a value against the annotation of a parameter or argument, and converts it."""

import inspect
from collections.abc import Callable, Sequence
from datetime import date
from fractions import Fraction
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from sitegen.blocks import Sheet, Values, Within
from sitegen.problems import Mistake, hint
from sitegen.stats.numbers import Approx, BadEntry, Number, approx
from sitegen.values.budget import spend
from sitegen.values.cells import CellText
from sitegen.values.demands import LISTS, as_list, as_number, as_truth, as_whole, describe, needed
from sitegen.values.formats import Format, reads
from sitegen.values.sheet import Column

MOST_SHOWN_ITEMS = 1000


class Shape(NamedTuple):
    """An annotation taken apart. `base` is a class, or `Literal`; any number is `Approx`."""

    base: Any
    arguments: tuple[Any, ...]
    notes: tuple[Any, ...]


@cache
def shape_of(annotation: Any) -> Shape:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        shape = shape_of(arguments[0])
        return shape._replace(notes=shape.notes + arguments[1:])
    if origin in (Union, UnionType):
        options = [option for option in arguments if option is not NoneType]
        if len(options) == 1:
            return shape_of(options[0])
        return Shape(Approx if set(options) <= {int, float, Fraction, Approx} else object, (), ())
    if origin is Sequence or (origin is tuple and arguments[-1] is ...):
        return Shape(list, arguments[:1], ())
    return Shape(object if annotation is Any else origin or annotation, arguments, ())


def is_subclass(annotation: object, base: type) -> bool:
    return isinstance(annotation, type) and base in annotation.__mro__


def adopted(value: Any) -> Any:
    """What a kind returned, with floats and numpy's types turned into those that expressions use."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, float):
        return approx(value)
    return [adopted(item) for item in value] if type(value) in (list, tuple) else value


def convert(value: Any, annotation: Any) -> Any:
    shape = shape_of(annotation)
    converted = _converted(value, shape)
    check_range(converted, shape)
    return float(converted) if shape.base is float else converted


def _converted(value: Any, shape: Shape) -> Any:
    base, arguments = shape.base, shape.arguments
    if base in (Approx, Fraction, float):
        return as_number(value)
    if base is int:
        return as_whole(value)
    if base is bool:
        return as_truth(value)
    if base is list:
        items = value if isinstance(value, LISTS) else getattr(value, "rows", [value])
        spend(len(items))
        return _converted_items(items, arguments[0]) if arguments else list(items)
    if base is tuple:
        if len(items := as_list(value)) != len(arguments):
            raise Mistake(f"a list of {len(arguments)} values is needed here, not of {len(items)}")
        return tuple(map(convert, items, arguments))
    if base is Literal:
        if value not in arguments:
            raise Mistake(f"`{value}` is not a choice here{hint(str(value), arguments)}")
        return value
    if base is str and isinstance(value, Number | date):
        return reads(value)
    if base is Sheet:
        if not isinstance(sheet := getattr(value, "sheet", None), Sheet):
            raise needed("the name of a `data` block", value)
        return sheet
    if not isinstance(value, base):
        raise needed("text in quotes" if base is str else f"a {base.__name__.lower()}", value)
    return value


def _converted_items(items: Sequence[Any], annotation: Any) -> list[Any]:
    converted: list[Any] = []
    try:
        converted.extend(convert(item, annotation) for item in items)
    except Mistake as mistake:
        if isinstance(items, Column) and not mistake.place:
            raise items.mistake(len(converted), mistake) from None
        raise
    return converted


def check_range(value: Any, shape: Shape) -> None:
    for least, most, ends in (note for note in shape.notes if isinstance(note, Within)):
        size = len(value) if isinstance(value, list | tuple | dict) else value
        if size < least or (most is not None and size > most) or (not ends and size in (least, most)):
            span = f"at least {least:,}" if ends else f"above {least:,}"
            if most is not None:
                span = f"from {least:,} to {most:,}" if ends else f"strictly between {least:,} and {most:,}"
            if size is not value:
                raise Mistake(f"the number of items must be {span}, not {size:,}")
            advice = f"; did you mean {reads(size)}%?" if most == 1 and 1 < size < 100 else ""
            raise Mistake(f"this must be {span}, not {reads(size)}{advice}")


@cache
def _signature(function: Callable[..., Any]) -> tuple[inspect.Signature, dict[str, Any]]:
    return inspect.signature(function), get_type_hints(function, include_extras=True)


def usage(function: Callable[..., Any]) -> str:
    names = [
        f"{p.name}…" if p.kind is p.VAR_POSITIONAL else p.name for p in _signature(function)[0].parameters.values()
    ]
    return f"{function.__name__.strip('_')}({', '.join(name for name in names if name != 'self')})"


def call(function: Any, arguments: list[Any], keywords: dict[str, Any]) -> Any:
    """Call one of the language's functions or a block's, with arguments that fit its annotations."""
    if inspect.ismethod(function):
        function, arguments = function.__func__, [function.__self__, *arguments]
    if not inspect.isfunction(function):
        raise Mistake(f"this is {describe(function)}, not a function; leave out the brackets")
    signature, annotations = _signature(function)
    try:
        bound = signature.bind(*arguments, **keywords)
    except TypeError as error:
        raise Mistake(f"the call should look like `{usage(function)}`: {error}") from None
    for name, value in bound.arguments.items():
        if name in annotations:
            bound.arguments[name] = convert(value, annotations[name])
    spend(0)
    try:
        return adopted(function(*bound.args, **bound.kwargs))
    except BadEntry as bad:
        if column := next((given for given in [*arguments, *keywords.values()] if isinstance(given, Column)), None):
            raise column.mistake(bad.position, bad.reason) from None
        raise


def check_showable(value: object, written: str, format: Format | None, depth: int = 0) -> None:
    if isinstance(value, LISTS):
        if depth > 1 or len(value) ** (depth + 1) > MOST_SHOWN_ITEMS:
            raise Mistake(f"a sentence can show a list of at most {MOST_SHOWN_ITEMS:,} values; use a `table` block")
        for item in value:
            check_showable(item, written, format, depth + 1)
    elif isinstance(value, Values):
        example = next(iter([*value.members(), *value.declared]), "")
        raise Mistake(f"`{written}` holds several values; name one, such as `{written}.{example}`")
    elif callable(value):
        raise Mistake(f"`{written}` is a function; call it like `{usage(getattr(value, '__func__', value))}`")
    elif isinstance(value, CellText) and (format or value.is_unclear):
        raise value.is_not("a number" if format else "a value")
    elif value is None:
        raise Mistake(f"`{written}` does not exist for these parameters")
