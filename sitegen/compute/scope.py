"""The names of one article, and which controls each of them depends on."""

import keyword
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from sitegen.blocks import DataFile, Values
from sitegen.compute.evaluator import Evaluator
from sitegen.compute.functions import BUILT_IN_NAMES, built_in
from sitegen.compute.kinds import Kind, Kinds, explained
from sitegen.compute.parameters import Binder
from sitegen.model.answers import Ingredient, Shown
from sitegen.model.article import Article, Block
from sitegen.model.outline import Node, Scalar
from sitegen.model.slots import When
from sitegen.problems import AlreadyReported, Mistake, Place, Problems, hint
from sitegen.values import budget
from sitegen.values.demands import as_truth

T = TypeVar("T")
_FAILED = object()


@dataclass(frozen=True)
class Computed:
    kind: Kind
    values: Values
    recipe: list[Ingredient]
    in_labels: list[Shown]


class Scope:
    """Computes each thing when first asked, and again only for another choice of the controls that it used."""

    def __init__(
        self,
        article: Article,
        given: Mapping[str, object],
        overrides: Mapping[str, Node],
        kinds: Kinds,
        open_file: Callable[[Scalar], DataFile],
    ) -> None:
        self.questions = article.questions
        self.problems = Problems()
        self.params = {name: n for name, n in {**article.front.params, **overrides}.items() if name not in given}
        self.controlled: set[str] = set()
        self.moved: dict[str, tuple[int, object]] = {}  # the controls that are off their default: position and value
        self.depends: dict[Hashable, list[str]] = {}
        self.blocks: dict[str, int] = {}
        self._rank = {name: rank for rank, name in enumerate(self.params)}
        self._file = article.file
        self._given = given
        self._kinds = kinds
        self._open_file = open_file
        self._used: set[str] = set()
        self._known: dict[Hashable, Any] = {}
        self._under_way: set[Hashable] = set()
        self._declare()

    def place(self, position: int) -> Place:
        return Place(self._file, self.questions[position].part.line)

    @contextmanager
    def checking(self, position: int) -> Iterator[None]:
        with self.problems.at(self.place(position)), explained():
            yield

    def once(self, key: Hashable, place: Place, make: Callable[[], T]) -> T:
        """A mistake is recorded here, once. All that needs the result then stops with `AlreadyReported`."""
        if key not in self.depends or self._in_state(key) not in self._known:
            if key in self._under_way:
                raise Mistake("this `when` tests a block that stands inside it")
            self._under_way.add(key)
            outer, self._used, result = self._used, set(), _FAILED
            allowance = budget.current.set(budget.Budget())
            with self.problems.at(place), explained():
                result = make()
            budget.current.reset(allowance)
            # An expression looks up all of its names before it runs, so every state uses the same controls.
            self.depends.setdefault(key, sorted(self._used))
            self._used = outer
            self._under_way.remove(key)
            self._known[self._in_state(key)] = result
        self._used.update(self.depends[key])
        known: T = self._known[self._in_state(key)]
        if known is _FAILED:
            raise AlreadyReported()
        return known

    def evaluator(self, above: int | None = None, before: str | None = None) -> Evaluator:
        """For prose, which sees everything; for the block at `above`; or for the parameter `before`."""
        return Evaluator(lambda name: self._look_up(name, above, before))

    def param(self, name: str) -> object:
        def make() -> object:
            return self.evaluator(0, name).item(node)

        def default() -> object:
            value = make()
            self._used.clear()  # a control's default does not follow other controls
            return value

        node = self.params[name]
        if name not in self.controlled:
            return self.once(("param", name), node.place, make)
        self._used.add(name)
        return self.moved[name][1] if name in self.moved else self.once(("param", name), node.place, default)

    def computed(self, name: str) -> Computed:
        position = self.blocks[name]
        if not self.is_shown(position):
            raise Mistake(f"`{name}` stands in a `when` passage whose test is false, so it was not computed")
        return self.once(("block", name), self.place(position), lambda: self._compute(position))

    def is_shown(self, position: int) -> bool:
        guard = self.questions[position].guard
        return guard is None or (self.is_shown(guard) and self.holds(guard))

    def holds(self, position: int) -> bool:
        when = self.questions[position].part
        assert isinstance(when, When)
        return self.once(position, self.place(position), lambda: as_truth(self.evaluator().evaluate(when.test)[0]))

    def _in_state(self, key: Hashable) -> Hashable:
        return key, *((name, self.moved[name][0]) for name in self.depends[key] if name in self.moved)

    def _compute(self, position: int) -> Computed:
        block = self.questions[position].part
        assert isinstance(block, Block)
        if block.parameters is None:
            raise AlreadyReported()
        kind, evaluator, entries = self._kinds.named(block.kind), self.evaluator(position), block.parameters.entries
        binder = Binder(evaluator, self._open_file)
        try:
            values = kind.compute(binder.parameters(entries, kind.parameters, self.place(position)))
        except Mistake as mistake:
            if not mistake.place and mistake.parameter in entries:
                mistake.place = entries[mistake.parameter].place
            raise
        return Computed(kind, values, binder.recipe, evaluator.in_labels)

    def _look_up(self, name: str, above: int | None, before: str | None) -> object:
        if name in self._given:
            return self._given[name]
        if name in self.params:
            if before and self._rank[name] >= self._rank[before]:
                raise Mistake(f"a parameter can use only those above it, and `{name}` is not")
            return self.param(name)
        if name in self.blocks and name not in BUILT_IN_NAMES:
            if before:
                raise Mistake(f"`params` cannot use a block such as `{name}`; put this in the block that needs it")
            if above is not None and self.blocks[name] >= above:
                raise Mistake(f"only the blocks above can be used here, and `{name}` is not one of them")
            return self.computed(name).values
        if name in BUILT_IN_NAMES:
            return built_in(name)
        advice = hint(name, [*self._given, *self.params, *self.blocks, *BUILT_IN_NAMES], listed=False)
        raise Mistake(f"nothing is named `{name}`{advice}" + ("; text needs quotes" if before else ""))

    def _declare(self) -> None:
        taken = dict.fromkeys(BUILT_IN_NAMES, "a built-in prior or function") | dict.fromkeys(self._given, "`each`")
        names = [(name, node.place) for name, node in self.params.items()]
        for position, question in enumerate(self.questions):
            if isinstance(question.part, Block):
                self.blocks.setdefault(question.part.name, position)
                names += [(question.part.name, self.place(position))] if question.part.named else []
        for name, place in names:
            if not name.isidentifier() or keyword.iskeyword(name):
                self.problems.add(place, f"`{name}` cannot be a name; use one word of letters, digits and `_`")
            elif name in taken:
                self.problems.add(place, f"the name `{name}` is taken by {taken[name]}; choose another")
            taken.setdefault(name, f"line {place.line}")
