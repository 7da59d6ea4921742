"""What a dot and square brackets reach, and what a sentence can show."""

from typing import Any

from sitegen.problems import Mistake, hint
from sitegen.values import lists
from sitegen.values.calls import usage
from sitegen.values.cells import CellText
from sitegen.values.conversion import adopted, is_distribution
from sitegen.values.demands import LISTS, describe
from sitegen.values.formats import Format
from sitegen.values.languages import unmarked
from sitegen.values.many import Many, varies
from sitegen.values.members import Values
from sitegen.values.random.nodes import Random
from sitegen.values.random.quantity import Quantity
from sitegen.values.registry import built_ins

MOST_SHOWN_ITEMS = 1000


def member(owner: object, name: str, written: str) -> Any:
    if isinstance(owner, Random) and owner.rows_of is not None:
        return lists.item(member(owner.rows_of, name, written), owner, written)
    if isinstance(owner, Random):
        owner = Quantity(owner)
    if not isinstance(owner, Values):
        raise _without_members(owner, name, written)
    members = owner.members()
    if name in members:
        found = members[name]
        return _adopted_once(owner, name, found) if is_distribution(found) else found
    if name in owner.declared:
        return _adopted_once(owner, name, getattr(owner, name))
    spelled = [key for key in members if name in ("_".join(key.split()), unmarked(key))]
    if len(spelled) == 1:
        return members[spelled[0]]
    advice = hint(name, [*members, *owner.declared])
    if name in owner.synonyms:
        advice = f"; here that is `{owner.synonyms[name]}`"
    raise Mistake(f"`{written}` has no value `{name}`{advice}")


def _adopted_once(owner: Values, name: str, value: object) -> object:
    """`coin.posterior` is a name, and so the same random quantity at each mention."""
    if not is_distribution(value):
        return adopted(value)
    quantities = vars(owner).setdefault(" quantities", {})
    if name not in quantities:
        quantities[name] = adopted(value, tie=owner)
    return quantities[name]


def _without_members(owner: object, name: str, written: str) -> Mistake:
    if isinstance(owner, Many) and owner.varies:
        return owner.is_not("a block")
    advice = ""
    if isinstance(owner, LISTS) and name in built_ins():
        advice = f"; write `{name}({written})`"
    elif callable(owner):
        advice = f"; call it first, like `{usage(owner)}`"
    return Mistake(f"`{written}` is {describe(owner)}, and has no value `{name}`{advice}")


def item(owner: Any, index: Any, written: str) -> Any:
    if isinstance(owner, Values) or (isinstance(owner, Random) and owner.rows_of is not None):
        if isinstance(index, Many):
            raise index.is_not("a name")
        return member(owner, str(index), written)
    if callable(owner):
        raise Mistake(f"`{written}` is a function; call it with round brackets")
    return lists.item(lists.packed(owner) if varies(index) else owner, lists.packed(index), written)


def showable(value: Any, written: str, format: Format | None, depth: int = 0) -> Any:
    """The value with plain lists for its columns, if it is something that a sentence can show."""
    if isinstance(value, Many):
        value = value.as_single()
    if isinstance(value, LISTS):
        if depth > 1 or len(value) ** (depth + 1) > MOST_SHOWN_ITEMS:
            raise Mistake(f"a sentence can show a list of at most {MOST_SHOWN_ITEMS:,} values; use a `table` block")
        return [showable(entry, written, format, depth + 1) for entry in value]
    if isinstance(value, Many):
        if format or not str(value):
            raise value.is_not("a number")
        return value
    if isinstance(value, Values):
        example = next(iter([*value.members(), *value.declared]), "")
        raise Mistake(f"`{written}` holds several values; name one, such as `{written}.{example}`")
    if callable(value):
        raise Mistake(f"`{written}` is a function; call it like `{usage(value)}`")
    if isinstance(value, CellText) and (format or value.is_unclear):
        raise value.is_not("a number" if format else "a value")
    if value is None:
        raise Mistake(f"`{written}` does not exist for these parameters")
    return value
