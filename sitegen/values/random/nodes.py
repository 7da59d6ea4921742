"""A random quantity as a node in a graph. Two nodes are independent if no node lies under both."""

from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from contextlib import suppress
from contextvars import ContextVar
from itertools import count
from typing import TYPE_CHECKING, Any

from sitegen.problems import Mistake
from sitegen.stats.numbers import Refusal
from sitegen.values import lists
from sitegen.values.budget import spend
from sitegen.values.demands import LISTS
from sitegen.values.many import Failed, Many, NotSingle, Operation, attempted, succeeded
from sitegen.values.operators import COMPARISONS, either, equal, opposite, truth, unequal

if TYPE_CHECKING:
    from sitegen.stats.distribution import Distribution
    from sitegen.stats.families import Family

UNKNOWN_LENGTH = -1
_TESTS = {*COMPARISONS, truth, opposite}
_serials = count(1)
_newest = 0


def newest_serial() -> int:
    """It changes whenever a node is made."""
    return _newest


class RecursiveCall:
    """One call of an author's function that calls itself. `arguments` is None while some of them are random."""

    def __init__(self, function: object, arguments: object) -> None:
        self.function = function
        self.arguments = arguments


current_call: ContextVar[RecursiveCall | None] = ContextVar("current call", default=None)


class Random(Many):
    noun = "a random quantity"
    rank = 3
    rows_of: object = None  # the table, if this is a column of positions in one and stands for those rows
    is_named = False  # by a line of a `let` block

    def __init__(self, operands: Sequence[object] = (), length: int | None = None) -> None:
        global _newest
        spend(4)
        self.serial = _newest = next(_serials)
        self.operands = tuple(operands)
        self.inputs = [operand for operand in operands if isinstance(operand, Random)]
        self.length = length  # of the column that each of its outcomes is; None if that is a single value
        self.solution: Distribution | None = None
        self.drawn_by = current_call.get()

    def __str__(self) -> str:
        """Empty, unless it can be named in a sentence."""
        return ""

    def spread(self, operation: Operation, operands: Sequence[object]) -> Any:
        operands = list(map(lists.packed, operands))
        for operand in operands:
            if isinstance(operand, Many) and operand.varies and not isinstance(operand, Random):
                raise operand.is_not("a single value")
        first = operands[0]
        asked = [] if operation is lists.length else operands[:1] if operation is lists.item else operands
        for operand in asked:
            if isinstance(operand, Random) and operand.rows_of is not None:
                raise Mistake("these are drawn rows of a table; take one of their columns by its name")
        if operation is truth and isinstance(first, Derived) and first.is_a_test:
            return first
        if 0 in operation.whole and operation.name and isinstance(first, Random):
            if first.length is None:
                raise Mistake("a list is needed here, not one random quantity; it has `.mean`, `.sd` and `.draw(n)`")
            if operation is lists.length and first.length != UNKNOWN_LENGTH:
                return first.length
            if operation is lists.length and isinstance(first, Derived) and first.operation is lists.distinct:
                return lists.count_distinct(*first.operands)
        return Derived(operation, operands)

    def as_column(self) -> Any:
        """One of known length is a column already."""
        return lists.made_a_column(self) if self.length == UNKNOWN_LENGTH else self

    def as_single(self) -> object:
        """Outside `chance`, `a.posterior == b.posterior` asks whether two beliefs about a rate are the same."""
        verdicts: dict[Random, object] = {}
        for node in under([self]):
            if isinstance(node, Derived) and node.operation in (equal, unequal):
                left, right = map(_belief_in, node.operands)
                if left and right:
                    verdicts[node] = (left == right) == (node.operation is equal)
        (settled,) = replaced([self], verdicts)
        return succeeded(settled)

    def is_not(self, wanted: str) -> NotSingle:
        if "test" in wanted:
            return NotSingle(f"{wanted} is needed here, not a random event; `chance(…)` makes a number of it")
        advice = "ask for its `.mean`, `.quantile(q)` or `.at(x)`, or for the `chance(…)` of an event"
        return NotSingle(f"{wanted} is needed here, not a random quantity; {advice}")


class Draw(Random):
    """A value from a distribution.

    In ways that are not recorded, it depends on the draws with the same `tie`, and on what it is `made_of`.
    """

    def __init__(self, distribution: "Distribution", tie: object = None, made_of: Collection[Random] = ()) -> None:
        super().__init__()
        self.distribution = distribution
        self.tie = tie
        self.made_of = made_of

    def __str__(self) -> str:
        return str(self.distribution)


class NextObservation(Draw):
    """One more value from a model whose unknowns have been learnt."""


class Supplied(Random):
    """Stands for values that its maker gives later: a line of a simulation, or an unknown of a model."""


class Derived(Random):
    """The result of an operation. That may be a new random quantity for each outcome of the operands."""

    def __init__(self, operation: Operation, operands: Sequence[object]) -> None:
        super().__init__(operands, _length_of(operation, operands))
        self.operation = operation
        if operation.name:  # only the others can draw
            self.drawn_by = None
        self.is_a_test: bool = operation in _TESTS or (operation is either and all(map(_is_a_test, operands[1:])))

    def again(self, operands: Sequence[object]) -> object:
        """The same with other operands."""
        needed = operands[:1] if self.operation is either else operands
        failure = next((operand for operand in needed if isinstance(operand, Failed)), None)
        if failure:
            return failure
        if self.operation is either and not isinstance(operands[0], Random):
            return operands[1] if operands[0] else operands[2]
        return attempted(self.operation, *operands)


class FamilyDraw(Derived):
    """A value from a family whose arguments are random, or columns. `operation` makes the `Draw` for plain ones."""

    def __init__(self, family: "Family", operation: Operation, arguments: Mapping[str, object]) -> None:
        super().__init__(operation, list(arguments.values()))
        self.family = family
        self.arguments = arguments

    def again(self, operands: Sequence[object]) -> object:
        if any(isinstance(operand, Many) for operand in operands):
            return FamilyDraw(self.family, self.operation, dict(zip(self.arguments, operands, strict=True)))
        return super().again(operands)


class Copies(Random):
    """A column of independent values of `template`, in all of which the operands keep one value."""

    def __init__(self, template: Random, length: int, held: Sequence[Random]) -> None:
        super().__init__(held, length)
        self.template = template


class Picks(Random):
    """A column of positions in a list of `size` items."""

    def __init__(self, size: int, length: int, may_repeat: bool) -> None:
        super().__init__((), length)
        self.size = size
        self.may_repeat = may_repeat


def named(value: object) -> object:
    """The value, with the random quantities in it marked as having a name."""
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, Random):
            item.is_named = True
    return value


def _is_a_test(value: object) -> bool:
    return isinstance(value, bool) or getattr(value, "is_a_test", False)


def _belief_in(value: object) -> object:
    from sitegen.stats.priors import Prior

    if not isinstance(value, Draw) or value.distribution.is_whole:
        return None
    with suppress(Refusal):
        return Prior.of_distribution(value.distribution)
    return None


def _length_of(operation: Operation, operands: Sequence[object]) -> int | None:
    if operation is lists.item:
        return _length_of_part(*operands[:2])
    if operation.gives == "anything":
        return UNKNOWN_LENGTH
    if operation.gives == "as many":
        return _own_length(operands[0])
    lengths = set()
    has_a_list = False
    for position, operand in enumerate(operands):
        if position in operation.whole:
            continue
        if isinstance(operand, Random):
            lengths.add(operand.length)
        elif isinstance(operand, Many) and not operand.varies:
            lengths.add(_own_length(operand))
        elif isinstance(operand, LISTS):
            has_a_list = True
    lengths.discard(None)
    if not lengths:
        return UNKNOWN_LENGTH if has_a_list else None
    return lengths.pop() if len(lengths) == 1 else UNKNOWN_LENGTH


def _length_of_part(owner: object, index: object) -> int | None:
    length = _own_length(owner)
    if isinstance(index, Picks):
        return index.length
    is_a_random_slice = isinstance(index, Derived) and index.operation is lists.stretch
    if length is None or length == UNKNOWN_LENGTH or is_a_random_slice:
        return UNKNOWN_LENGTH
    if isinstance(index, slice):
        return len(range(length)[index])
    return None if isinstance(owner, Many) and _own_length(index) is None else UNKNOWN_LENGTH


def _own_length(value: object) -> int | None:
    return value.length if isinstance(value, Random) else len(value) if isinstance(value, LISTS) else None


def under(tops: Iterable[object], known: Container[Random] = ()) -> list[Random]:
    """The nodes among `tops` and all under them, each after its inputs. What is `known` is not entered."""
    order: dict[Random, None] = {}
    entered = set()
    stack = [top for top in tops if isinstance(top, Random)][::-1]
    while stack:
        node = stack.pop()
        if node in entered:
            order[node] = None
        elif node not in known:
            entered.add(node)
            stack.append(node)  # to be met again after its inputs
            stack += node.inputs[::-1]
    spend(len(order) >> 2)
    if tied := [node for node in order if isinstance(node, Draw) and node.tie is not None]:
        _refuse_ties(tied, order)
    return list(order)


def _refuse_ties(tied: list[Draw], nodes: Collection[Random]) -> None:
    if len({id(node.tie) for node in tied}) < len(tied):
        raise Mistake("these random quantities of one block depend on each other, so they can be used only singly")
    if any(part in nodes for node in tied for part in node.made_of):
        raise Mistake("this asks about a chain together with a random quantity that it uses; ask about its state alone")


def is_a_draw(node: Random) -> bool:
    """Whether it brings in chance of its own."""
    return isinstance(node, FamilyDraw) or not isinstance(node, Derived)


def is_plainly_discrete(node: Random) -> bool:
    return not any(map(is_continuous_draw, under([node])))


def is_continuous_draw(node: Random) -> bool:
    if isinstance(node, FamilyDraw):
        return not node.family.is_discrete
    return isinstance(node, Draw) and not node.distribution.is_discrete


def are_independent(several: Sequence[object]) -> bool:
    return sum([len(under([top])) for top in several]) == len(under(several))


def replaced(tops: Sequence[object], changes: Mapping[Random, object]) -> list[object]:
    """The tops, as they are with other values or nodes in place of some. What fails by that becomes `Failed`."""
    new = dict(changes)
    for node in under(tops, known=changes):
        if isinstance(node, Derived) and any(below in new for below in node.inputs):
            new[node] = node.again([new.get(x, x) if isinstance(x, Random) else x for x in node.operands])
    return [new.get(top, top) if isinstance(top, Random) else top for top in tops]
