"""The names of one article: its parameters, `let` lines and blocks, which hide the site's and the built-in ones."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from sitegen.blocks import DataFile, Values
from sitegen.compute.definitions import Definition, defined, definitions_in
from sitegen.compute.evaluator import Evaluator
from sitegen.compute.explaining import ERRORS, explained, report
from sitegen.compute.kinds import Kind, Kinds
from sitegen.compute.memory import Memory
from sitegen.compute.parameters import Binder, fields_of
from sitegen.compute.recipes import Workings
from sitegen.compute.running import CALLED
from sitegen.model.answers import Shown
from sitegen.model.article import VIEW_OPTIONS, Article, Block
from sitegen.model.outline import Node, Scalar
from sitegen.model.slots import When
from sitegen.problems import AlreadyReported, Mistake, NotFound, Place, Problems
from sitegen.progress import Stage
from sitegen.structs import Struct
from sitegen.values.demands import as_truth, fault_in_name
from sitegen.values.registry import advice_on, built_ins

# Where a name is declared or used: the position of its question, and that of its line within it.
Spot = tuple[int, int]
_FRONT_MATTER = -1
_IN_PROSE = (10**9, 0)


class Computed(Struct):
    kind: Kind
    values: Values
    recipe: Workings
    in_labels: list[Shown]
    options: Mapping[str, Node]  # for its tables


class _Declared(NamedTuple):
    spot: Spot
    place: Place
    get: Callable[[], object]
    is_function: bool = False


class Scope:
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
        self.memory = Memory(self.problems)
        self.kinds = kinds
        self.params = {name: node for name, node in {**article.front.params, **overrides}.items() if name not in given}
        self.controlled: set[str] = set()
        self.blocks: dict[str, int] = {}  # each one's position among the questions
        self._given = given
        self._open_file = open_file
        self._declared: dict[str, _Declared] = {}
        self._declare_all()

    def place(self, position: int) -> Place:
        return self.questions[position].part.place

    @contextmanager
    def checking(self, position: int) -> Iterator[None]:
        part = self.questions[position].part
        name = f"`{part.name}` at " if isinstance(part, Block) and part.named else ""
        with self.problems.at(part.place), explained(), Stage(f"{name}line {part.place.line}"):
            yield

    def evaluator(self, position: int | None = None) -> Evaluator:
        """For the block at a position, which sees what stands above it; or for prose, which sees everything."""
        return self._evaluator_at(_IN_PROSE if position is None else (position, 0))

    def param(self, name: str) -> object:
        if name in self.controlled:
            self.memory.current.controls.add(name)
        if name in self.memory.moved:
            return self.memory.moved[name][1]
        return self.memory.once(("param", name), self.params[name].place, partial(self._default, name))

    def check_definitions(self, position: int) -> None:
        """A mistake in a `let` line is told even if nothing uses the line."""
        for declared in self._declared.values():
            if declared.spot[0] == position:
                try:
                    declared.get()
                except ERRORS as error:
                    report(error, self.problems, declared.place)

    def computed(self, name: str) -> Computed:
        position = self.blocks[name]
        self._require_shown(name, position)
        computed = self.memory.once(("block", name), self.place(position), partial(self._compute, position))
        self.memory.current.blocks.add(name)
        return computed

    def is_shown(self, position: int) -> bool:
        guard = self.questions[position].guard
        return guard is None or (self.is_shown(guard) and self.holds(guard))

    def holds(self, position: int) -> bool:
        when = self.questions[position].part
        assert isinstance(when, When)
        return self.memory.once(position, when.place, lambda: as_truth(self.evaluator().evaluate(when.test)[0]))

    def _default(self, name: str) -> object:
        value = self._evaluator_at((_FRONT_MATTER, list(self.params).index(name))).item(self.params[name])
        if name in self.controlled:
            self.memory.current.controls.clear()  # a control's default does not follow other controls
        return value

    def _require_shown(self, name: str, position: int) -> None:
        if not self.is_shown(position):
            raise Mistake(f"`{name}` stands in a `when` passage whose test is false, so it was not computed")

    def _compute(self, position: int) -> Computed:
        block = self.questions[position].part
        assert isinstance(block, Block)
        if block.parameters is None:
            raise AlreadyReported()
        kind = self.kinds.named(block.kind)
        entries = dict(block.parameters.entries)
        own = fields_of(kind.parameters)  # a kind keeps its own parameter that is named like an option
        options = {key: entries.pop(key) for key in block.parameters.entries if key in VIEW_OPTIONS and key not in own}
        evaluator = self.evaluator(position)
        binder = Binder(evaluator, self._open_file)
        try:
            parameters = binder.parameters(entries, kind.parameters, block.place)
            values = kind.compute(parameters)
        except Mistake as mistake:
            if not mistake.place and mistake.parameter in entries:
                mistake.place = entries[mistake.parameter].place
            raise
        used = sorted(self.memory.current.blocks, key=self.blocks.__getitem__)
        recipe = Workings(parameters, binder.ingredients, {name: self.computed(name).recipe for name in used})
        return Computed(kind, values, recipe, evaluator.in_labels, options)

    def _define(self, definition: Definition, spot: Spot) -> object:
        self._require_shown(definition.name, spot[0])
        key = "let", definition.name
        return self.memory.once(key, definition.body.place, lambda: defined(definition, self._evaluator_at(spot)))

    def _evaluator_at(self, spot: Spot) -> Evaluator:
        return Evaluator(partial(self._look_up, spot))

    def _look_up(self, seen_from: Spot, written: str) -> object:
        name = written.removesuffix(CALLED)
        own_code = self.kinds.own
        is_general = name in own_code.functions or name in built_ins()
        declared = self._declared.get(name)
        # As in R, calling a name that is no function finds the function of that name.
        calls_the_general_one = written != name and is_general and not (declared and declared.is_function)
        if not calls_the_general_one:
            if name in self._given:
                return self._given[name]
            if declared and declared.spot < seen_from:
                return declared.get()
            if declared and not (is_general and declared.spot == seen_from):
                raise Mistake(_out_of_sight(name, declared.spot, seen_from))
        if is_general:
            return own_code.function(name) if name in own_code.functions else built_ins()[name].value
        known = [*self._given, *self._declared, *own_code.functions]
        ending = "; text needs quotes" if seen_from[0] == _FRONT_MATTER and written == name else ""
        raise NotFound(f"nothing is named `{name}`", lambda: advice_on(name, known) + ending)

    def _declare_all(self) -> None:
        for line, (name, node) in enumerate(self.params.items()):
            self._declare(name, _Declared((_FRONT_MATTER, line), node.place, partial(self.param, name)))
        for position, (block, _) in enumerate(self.questions):
            if isinstance(block, Block) and block.kind == "let":
                self._declare_lines(block, position)
            elif isinstance(block, Block):
                self.blocks.setdefault(block.name, position)
                if block.named:
                    self._declare(block.name, _Declared((position, 0), block.place, partial(self._values, block.name)))

    def _declare_lines(self, block: Block, position: int) -> None:
        if block.named:
            self.problems.add(block.place, "`let` takes no name of its own; write each `name: value` on a line below")
        for line, definition in enumerate(definitions_in(block.parameters) if block.parameters else ()):
            spot = position, line
            get = partial(self._define, definition, spot)
            is_function = definition.parameters is not None
            self._declare(definition.name, _Declared(spot, definition.body.place, get, is_function))

    def _values(self, name: str) -> Values:
        return self.computed(name).values

    def _declare(self, name: str, declared: _Declared) -> None:
        if fault := fault_in_name(name):
            self.problems.add(declared.place, fault)
        elif name in self._given:
            self.problems.add(declared.place, f"the name `{name}` is taken by `each`; choose another")
        elif (first := self._declared.setdefault(name, declared)) is not declared:
            where = f"line {first.place.line}" if first.place.file == declared.place.file else str(first.place)
            self.problems.add(declared.place, f"the name `{name}` is taken by {where}; choose another")


def _out_of_sight(name: str, declared: Spot, seen_from: Spot) -> str:
    if seen_from[0] != _FRONT_MATTER:
        return f"only the lines and blocks above can be used here, and `{name}` is not one of them"
    if declared[0] == _FRONT_MATTER:
        return f"a parameter can use only those above it, and `{name}` is not"
    return f"`params` cannot use what stands below them, such as `{name}`; put this in a `let` block"
