"""An author's function as polynomials, one for each stretch on which its tests come out the same."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from flint import fmpq, fmpq_poly

from sitegen.problems import Mistake
from sitegen.stats.distribution.polynomial import Piece
from sitegen.values import operators
from sitegen.values.budget import spend
from sitegen.values.many import Failed, attempted, succeeded
from sitegen.values.random.nodes import Derived, Random, under

MOST_DEGREE = 50
_NO_POLYNOMIAL = (
    f"`density` takes a polynomial of degree up to {MOST_DEGREE} with exact numbers, which may be pieced together with "
    "`if`, `abs`, `min` and `max`; for other shapes, transform a family, as in `1 / uniform` or `sqrt(uniform)`"
)


class _Turn(Exception):
    """A test changes its answer inside the stretch."""

    def __init__(self, place: fmpq) -> None:
        self.place = place


def pieces_of(height: object, x: Random, low: fmpq, high: fmpq) -> Iterator[Piece]:
    """`height` is what the function made of the node `x`."""
    known: dict[Random, Any] = {x: fmpq_poly([0, 1])}
    try:
        for node in under([height], known={x}):
            if not isinstance(node, Derived):
                raise Mistake("the function of a `density` cannot hold a random quantity")
            operands = [known[operand] if isinstance(operand, Random) else operand for operand in node.operands]
            known[node] = attempted(_applied, node, operands, low, high)
    except _Turn as turn:
        yield from pieces_of(height, x, low, turn.place)
        yield from pieces_of(height, x, turn.place, high)
    else:
        yield Piece(_polynomial(known[height] if isinstance(height, Random) else height), low, high)


def _applied(node: Derived, operands: list[Any], low: fmpq, high: fmpq) -> object:
    spend(10)
    operation = node.operation
    if operation is operators.either or not any(isinstance(operand, fmpq_poly | Failed) for operand in operands):
        return node.again(operands)
    step: tuple[Any, ...] = (operation, *map(_polynomial, operands))
    match step:
        case operators.add, left, right:
            return left + right
        case operators.subtract, left, right:
            return left - right
        case operators.negative, only:
            return -only
        case operators.multiply, left, right if left.degree() + right.degree() <= MOST_DEGREE:
            return left * right
        case operators.divide, top, bottom if bottom.degree() == 0:
            return top / bottom[0]
        case operators.power, base, _ if operands[1] in range(MOST_DEGREE // max(base.degree(), 1) + 1):
            return base ** int(operands[1])
        case operators.abs_, only:
            return only * _sign(only, low, high)
        case operators.lesser | operators.larger, left, right:
            return left if (_sign(left - right, low, high) > 0) == (operation is operators.larger) else right
        case _, left, right if operation in operators.COMPARISONS:
            return operation(_sign(left - right, low, high), 0)
    raise Mistake(_NO_POLYNOMIAL)


def _sign(gap: fmpq_poly, low: fmpq, high: fmpq) -> int:
    """All through the stretch. Only where its roots are fractions can that be cut at them."""
    roots = gap.roots() if gap.degree() > 0 else []
    if sum(times for _, times in roots) < gap.degree():
        raise Mistake("the pieces of a `density` must meet at exact numbers; compare the variable itself with them")
    for root, _ in roots:
        if low < root < high:
            raise _Turn(root)
    middle = gap((low + high) / 2)
    return int(middle > 0) - int(middle < 0)


def _polynomial(value: object) -> fmpq_poly:
    if isinstance(succeeded(value), int | Fraction):
        return fmpq_poly([exactly(value)])
    if isinstance(value, fmpq_poly):
        return value
    raise Mistake(_NO_POLYNOMIAL)


def exactly(number: object) -> fmpq:
    if not isinstance(number, int | Fraction):
        raise Mistake(_NO_POLYNOMIAL)
    return fmpq(*Fraction(number).as_integer_ratio())
