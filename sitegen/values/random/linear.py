"""A node as a constant plus multiples of other nodes."""

from collections.abc import Sequence

from sitegen.stats.numbers import Number, bounded, divide
from sitegen.structs import Struct
from sitegen.values import operators
from sitegen.values.random.nodes import Derived, Random, under

_Term = Random | Number


class LinearForm(Struct):
    terms: dict[Random, Number]
    constant: Number


def linear_form(*weighted: tuple[object, Number]) -> LinearForm | None:
    """Of a weighted sum. None if it holds a constant that is no number."""
    if not all(isinstance(value, _Term) for value, _ in weighted):
        return None
    terms: dict[Random, Number] = {}
    constant: Number = 0

    def add(parts: Sequence[tuple[object, Number]], factor: Number) -> None:
        nonlocal constant
        for part, weight in parts:
            if isinstance(part, Random):
                terms[part] = bounded(terms.get(part, 0) + weight * factor)
            elif isinstance(part, Number):
                constant = bounded(constant + part * weight * factor)

    add(weighted, 1)
    for node in reversed(under([value for value, _ in weighted])):
        if node in terms and (parts := _parts_of(node)):
            add(parts, terms.pop(node))
    return LinearForm({node: weight for node, weight in terms.items() if weight != 0}, constant)


def gap_of(comparison: Derived) -> LinearForm | None:
    """The left side less the right."""
    left, right = comparison.operands
    return linear_form((left, 1), (right, -1))


def _parts_of(node: Random) -> list[tuple[object, Number]] | None:
    if not isinstance(node, Derived) or not all(isinstance(x, _Term) for x in node.operands):
        return None
    match node.operation, *node.operands:
        case operators.add, left, right:
            return [(left, 1), (right, 1)]
        case operators.subtract, left, right:
            return [(left, 1), (right, -1)]
        case operators.negative, only:
            return [(only, -1)]
        case operators.multiply, left, right if isinstance(left, Number):
            return [(right, left)]
        case operators.multiply, left, right if isinstance(right, Number):
            return [(left, right)]
        case operators.divide, left, right if isinstance(right, Number) and right != 0:
            return [(left, divide(1, right))]
    return None
