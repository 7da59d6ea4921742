"""An operation on arrays, item by item: the quick way where there is one, and else once for each distinct item."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import Any

import numpy as np

from sitegen.values.arrays.base import Array
from sitegen.values.arrays.coded import IN_REST, Coded, Sorted, array_of, only_plain, sorted_out
from sitegen.values.arrays.exactly import Quick, exactly
from sitegen.values.arrays.integers import Grid, numbered_together
from sitegen.values.arrays.plain import Plain, Ratios, Reals, Truths
from sitegen.values.arrays.roughly import roughly
from sitegen.values.arrays.wholly import wholly
from sitegen.values.budget import spend
from sitegen.values.lists import key_of
from sitegen.values.many import Failed, NotSingle, Operation, attempted
from sitegen.values.operators import either

FEW = 200  # so many distinct items can each have all the digits of a single number
_FEW_FOR_A_SKETCH = 20
_GLANCE = 2000
_LENGTHENING = ("add", "subtract", "multiply", "divide", "power")


class Care(Enum):
    """What to do where exact arrays have no quick way."""

    EXACT = auto()  # go one by one
    BOUNDED = auto()  # use floats with bounds, if there are many items
    BRISK = auto()  # the same, and also once exact numbers outgrow 64 bits
    TENTATIVE = auto()  # as BOUNDED, but give up on an operator that would go through many
    SKETCH = auto()  # use floats, or else give up


def itemwise(operation: Operation, operands: Sequence[object], care: Care = Care.BOUNDED) -> Array:
    """The operands are arrays that broadcast together, and single values."""
    spend(0)
    arrays = [operand for operand in operands if isinstance(operand, Array)]
    shapes = {array.shape for array in arrays}
    shape = shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes)
    result = _quickly(operation, operands, arrays, shape, care) or one_by_one(operation, operands, shape, care)
    origin = next((array.origin for array in arrays if array.origin), None)
    return result.coming_from(origin._replace(column="")) if origin and len(shape) == 1 else result


def at_a_stroke(operation: Operation, operands: Sequence[object], shape: tuple[int, ...]) -> Array | None:
    """What `itemwise` gives in the commonest case, without its preparations: a process needs that at every step."""
    whole = wholly(operation.name, operands)
    if whole and whole.shape == shape:
        return whole
    plains = []
    for operand in operands:
        part = sorted_out(operand)
        if not part or type(operand) is Coded or (isinstance(part.plain, Ratios) and part.plain.is_long):
            return None
        plains.append(part.plain)
    exact = [plain for plain in plains if not isinstance(plain, Reals)]
    if len(exact) == len(plains):
        quick = exactly(operation.name, exact)
    else:
        quick = roughly(operation, plains) if Reals in map(type, operands) else None
    if not quick or quick.result.shape != shape or _any(quick.is_doubtful):
        return None
    return quick.result


def are_many(arrays: Sequence[Array]) -> bool:
    """Whether their items come in more than a few combinations."""
    return len(_combinations(arrays)[1]) > FEW


def one_by_one(operation: Operation, operands: Sequence[object], shape: tuple[int, ...], care: Care) -> Array:
    operands = [operand.flat(shape) if isinstance(operand, Array) else operand for operand in operands]
    codes, firsts = _combinations(operands)
    if care is Care.SKETCH and len(firsts) > _FEW_FOR_A_SKETCH:
        raise NotSingle("this is too slow to sketch")
    if care is Care.TENTATIVE and operation.name and len(firsts) > FEW:
        raise NotSingle("this has no quick way")
    columns = [x.take(firsts).items() if isinstance(x, Array) else [x] * len(firsts) for x in operands]
    results = [_one(operation, values) for values in zip(*columns, strict=True)]
    # Equal results share a code, or else a chain of operations would tell ever more items apart.
    positions: dict[object, int] = {}
    merged = [positions.setdefault((type(result), key_of(result)), position) for position, result in enumerate(results)]
    return array_of(results, np.array(merged, np.intp)[codes].reshape(shape))


def _one(operation: Operation, values: tuple[Any, ...]) -> object:
    spend(1)
    needed = values[:1] if operation is either else values
    failure = next((value for value in needed if isinstance(value, Failed)), None)
    return failure or attempted(operation, *values)


def _combinations(operands: Sequence[object]) -> tuple[Grid, Grid]:
    return numbered_together([keys for x in operands if isinstance(x, Array) for keys in x.likeness()])


def _quickly(
    operation: Operation, operands: Sequence[object], arrays: list[Array], shape: tuple[int, ...], care: Care
) -> Array | None:
    if 0 in shape or (len(arrays) == 1 and _is_short_list(arrays[0])):
        return None
    parts = [part for part in map(sorted_out, operands) if part]
    plains = [part.plain for part in parts]
    if len(parts) < len(operands):
        quick = _beside_a_word(operation, operands, parts)
    else:
        quick = _on_numbers(operation, plains, care, lambda: _deserves_all_digits(arrays, shape))
    if not quick:
        return None
    result = quick.result
    if result.shape != shape:
        result = result.moved(lambda grid: np.broadcast_to(grid, shape))
    shows_its_doubts = care is Care.SKETCH and isinstance(result, Reals)
    is_open: Grid = not shows_its_doubts and quick.is_doubtful
    for part in parts:
        if part.is_other is not None:
            is_open = np.logical_or(is_open, part.is_other)
    if not _any(is_open):
        return result
    is_open = np.broadcast_to(is_open, shape)
    places = np.flatnonzero(is_open)
    few = [x.flat(shape).take(places) if isinstance(x, Array) else x for x in operands]
    decided = one_by_one(operation, few, places.shape, Care.BOUNDED if len(places) <= FEW else care)
    return _patched(result, is_open, decided)


def _on_numbers(
    operation: Operation, plains: list[Plain], care: Care, deserves_all_digits: Callable[[], bool]
) -> Quick | None:
    is_long = care is Care.BRISK and any(isinstance(plain, Ratios) and plain.is_long for plain in plains)
    if is_long and operation.name in _LENGTHENING:
        return roughly(operation, plains)
    exact = [plain for plain in plains if not isinstance(plain, Reals)]
    quick = exactly(operation.name, exact) if len(exact) == len(plains) else None
    if quick or care is Care.EXACT or deserves_all_digits():
        return quick
    return roughly(operation, plains)


def _any(holds: Grid) -> bool:
    return holds is not False and bool(np.count_nonzero(holds))


def _is_short_list(array: Array) -> bool:
    return isinstance(array, Coded) and array.rest is None and len(array.values) <= FEW


def _deserves_all_digits(arrays: list[Array], shape: tuple[int, ...]) -> bool:
    if any(isinstance(getattr(array, "rest", array), Reals) for array in arrays):
        return False
    flat = [array.flat(shape) for array in arrays]
    beginnings = [array.take(slice(_GLANCE)) for array in flat]
    return not are_many(beginnings) and not are_many(flat)


def _beside_a_word(operation: Operation, operands: Sequence[object], parts: list[Sorted]) -> Quick | None:
    """In `x != ""`, every number gives the same verdict."""
    words = [x for x in operands if isinstance(x, str) and not any(map(str.isdigit, x))]
    if operation.name not in ("equal", "unequal") or not words or not parts or isinstance(parts[0].plain, Truths):
        return None
    verdict = attempted(operation, 1, words[0])
    return Quick(Truths(np.array(verdict))) if isinstance(verdict, bool) else None


def _patched(result: Plain, is_open: Grid, decided: Array) -> Array:
    """A result in which the open places hold, in order, what was decided for them."""
    positions = np.maximum(np.cumsum(is_open).reshape(is_open.shape) - 1, 0)
    patch = only_plain(decided)
    if patch and isinstance(patch, Truths) == isinstance(result, Truths):
        branches = Truths(is_open), patch.moved(lambda grid: grid[positions]), result
        exact = [branch for branch in branches if isinstance(branch, Truths | Ratios)]
        merged = exactly("either", exact) if len(exact) == len(branches) else roughly(either, branches)
        if merged and not _any(merged.is_doubtful):
            return merged.result
    codes, firsts = _combinations([decided])
    return Coded(np.where(is_open, codes[positions], IN_REST), decided.take(firsts).stored(), result)
