"""Running what only plain values can do, such as `range(N)` or a filter, once for each outcome of random ones."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from sitegen.values import lists
from sitegen.values.demands import as_list
from sitegen.values.many import Many, NotSingle, Operation, varies
from sitegen.values.random.nodes import UNKNOWN_LENGTH, Random, Supplied

# Set while some random quantity has been replaced by one of its outcomes: why that had to be.
_cause: ContextVar[NotSingle | None] = ContextVar("cause", default=None)


def at_each_outcome(run: Callable[[dict[str, Any]], Any], names: Mapping[str, Any], refusal: NotSingle) -> Any:
    """`run` takes plain values for those of `names` that are random. `refusal` is what it raised without them."""
    random = {name: node for name, value in names.items() if isinstance(node := lists.packed(value), Random)}
    if not random or any(getattr(value, "holds_random", False) for value in names.values()):
        raise refusal
    if any(node.rows_of is not None for node in random.values()):
        raise refusal
    hides_chances = not all(map(_is_supplied, (names[name] for name in random)))

    def for_one(*values: object) -> Any:
        with _because(refusal if hides_chances else _cause.get()):
            return lists.packed(run(dict(zip(random, values, strict=True))))

    everything = frozenset(range(len(random)))
    return Operation("", for_one, everything, gives="anything", may_take_batches=True)(*random.values())


def require_whole_picture() -> None:
    """Inside `at_each_outcome`, a chance would silently be one given that outcome."""
    if cause := _cause.get():
        raise cause


def items_to_loop_over(values: object) -> Sequence[Any]:
    if isinstance(values, Random) and values.length not in (None, UNKNOWN_LENGTH):
        return [lists.item(values, position, "this") for position in range(values.length or 0)]
    return values.items_of_each() if isinstance(values, Many) and values.varies else as_list(values)


def _is_supplied(value: object) -> bool:
    return (
        all(map(_is_supplied, value)) if isinstance(value, list) else isinstance(value, Supplied) or not varies(value)
    )


@contextmanager
def _because(cause: NotSingle | None) -> Iterator[None]:
    token = _cause.set(cause)
    try:
        yield
    finally:
        _cause.reset(token)
