"""Arithmetic, comparison and access, on the values that expressions can hold."""

import operator
from collections.abc import Callable
from typing import Any

from sitegen.blocks import Values
from sitegen.compute.conversion import adopted
from sitegen.problems import Mistake, hint
from sitegen.stats.numbers import WIDE, Approx, Number, bits, bounded, divide
from sitegen.values.budget import LONGEST_LIST, spend
from sitegen.values.demands import LISTS, as_list, as_number, as_whole, describe


def arithmetic(operation: Callable[[Any, Any], Number]) -> Callable[[object, object], Number]:
    def apply(left: object, right: object) -> Number:
        result = operation(as_number(left), as_number(right))
        if not isinstance(result, Approx) and (size := bits(result)) > 64:
            spend(size >> 7)
            return bounded(result)
        return result

    return apply


add_numbers = arithmetic(operator.add)


def add(left: Any, right: Any) -> Any:
    are_lists = isinstance(left, LISTS) and isinstance(right, LISTS)
    # Two cells that failed to be numbers must not be joined as words.
    are_words = isinstance(left, str) and isinstance(right, str) and str in (type(left), type(right))
    if not (are_lists or are_words):
        return add_numbers(left, right)
    if len(left) + len(right) > LONGEST_LIST:
        raise Mistake(f"a list or text may hold at most {LONGEST_LIST:,} items")
    spend(len(left) + len(right))
    return [*left, *right] if are_lists else f"{left}{right}"


def floor(x: Number) -> int:
    if not isinstance(x, Approx):
        return x.numerator // x.denominator
    if x.error > 0.01 or x.value.adjusted() >= WIDE.prec:
        raise Mistake("this number is not known to the nearest whole number")
    nearest = round(x.value)
    return nearest if x >= nearest else nearest - 1


def floor_divide(top: Number, bottom: Number) -> int:
    return floor(divide(top, bottom))


def member(owner: object, name: str, written: str) -> Any:
    if not isinstance(owner, Values):
        advice = f"; for a prior's numbers write `update({written}, 0, 0).{name}`" * (describe(owner) == "a prior")
        raise Mistake(f"`{written}` is {describe(owner)}, and has no value `{name}`{advice}")
    members = owner.members()
    if name in members:
        return members[name]
    if name in owner.declared:
        return adopted(getattr(owner, name))
    if len(spelled := [key for key in members if "_".join(key.split()) == name]) == 1:
        return members[spelled[0]]
    raise Mistake(f"`{written}` has no value `{name}`{hint(name, [*members, *owner.declared])}")


def item(owner: Any, index: Any, written: str) -> Any:
    if isinstance(owner, Values):
        return member(owner, str(index), written)
    if callable(owner):
        raise Mistake(f"`{written}` is a function; call it with round brackets")
    items = owner if isinstance(owner, str) else as_list(owner)
    if isinstance(index, slice):
        if index.step == 0:
            raise Mistake("a slice cannot take steps of 0")
        spend(len(items[index]))
        return items[index]
    if not -len(items) <= (position := as_whole(index)) < len(items):
        raise Mistake(f"`{written}` has {len(items):,} items, counted from 0, so there is no item {position}")
    return items[position]
