"""Numbers"""

from fractions import Fraction
from typing import Annotated, Any

from sitegen.stats import circular, gamma, numbers
from sitegen.stats.numbers import Number
from sitegen.values import operators
from sitegen.values.annotations import Count, Within
from sitegen.values.calls import call
from sitegen.values.operators import add, divide, larger, multiply, negative, subtract
from sitegen.values.registry import built_in, constant, on_floats

LARGEST_COUNT = 10**12
Large = Annotated[int, Within(0, LARGEST_COUNT)]

constant("true", True, "A test that holds.", __name__)
constant("false", False, "A test that does not.", __name__)
constant("pi", circular.pi, "3.14159…", __name__)


@built_in
def abs_(x: Any) -> Any:
    """The size of x, without its sign."""
    return operators.abs_(x)


@built_in
def floor(x: Any) -> Any:
    """The greatest whole number that is not above x."""
    return operators.floor(x)


@built_in
def ceil(x: Any) -> Any:
    """The least whole number that is not below x."""
    return negative(floor(negative(x)))


@built_in
def round_(x: Any, decimals: Annotated[int, Within(-100, 100)] = 0) -> Any:
    """To so many decimals, by default none. Halves go away from zero."""
    step = Fraction(1, 10**decimals) if decimals > 0 else 10**-decimals
    steps = divide(x, step)
    up, down = (floor(add(larger(side, 0), Fraction(1, 2))) for side in (steps, negative(steps)))
    return multiply(subtract(up, down), step)


@built_in
def mod(a: Any, b: Any) -> Any:
    """What is left of a after taking out whole multiples of b. It has the sign of b."""
    return subtract(a, multiply(b, operators.floor_divide(a, b)))


@built_in
@on_floats("sqrt")
def sqrt(x: Number) -> Number:
    """The square root."""
    return numbers.sqrt(x)


@built_in
@on_floats("exp")
def exp(x: Number) -> Number:
    """e to the power x."""
    return numbers.exp(x)


@on_floats("log")
def _natural_log(x: Number) -> Number:
    return numbers.log(x)


@built_in
def log(x: Any, base: Any = None) -> Any:
    """The logarithm, which is natural unless a base is given."""
    natural = call(_natural_log, [x])
    return natural if base is None else divide(natural, log(base))


@built_in
@on_floats("sin")
def sin(x: Number) -> Number:
    """The sine of an angle in radians."""
    return circular.sin(x)


@built_in
@on_floats("cos")
def cos(x: Number) -> Number:
    """Its cosine."""
    return circular.cos(x)


@built_in
def tan(x: Any) -> Any:
    """Its tangent."""
    return divide(call(sin, [x]), call(cos, [x]))


@built_in
def factorial(n: Large) -> Number:
    """1 × 2 × … × n."""
    return gamma.factorial(n)


@built_in
def choose(n: Large, k: Count) -> Number:
    """The ways to pick k of n things."""
    return gamma.choose(n, k)
