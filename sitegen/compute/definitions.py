"""The lines of a `let` block: `name: value`, or `name(a, b): body` for a function."""

from collections.abc import Iterator
from typing import NamedTuple

from sitegen.compute.evaluator import Evaluator
from sitegen.compute.expressions import compiled, taken_whole
from sitegen.compute.running import CALLED, RECURSING_ON_MANY
from sitegen.model.outline import Entries, Items, Node, Scalar, as_items, as_scalar
from sitegen.patterns import lazy_pattern
from sitegen.problems import Mistake
from sitegen.values.lists import packed
from sitegen.values.many import Many, varies
from sitegen.values.random.nodes import named

_HEAD = lazy_pattern(r"(?P<name>[^\s(]+)\s*\((?P<parameters>.*)\)")


class Definition(NamedTuple):
    name: str
    parameters: str | None  # as written between the brackets; None for a value
    body: Node


def definitions_in(lines: Entries) -> Iterator[Definition]:
    for key, body in lines.entries.items():
        head = _HEAD.fullmatch(key)
        yield Definition(head["name"], head["parameters"], body) if head else Definition(key, None, body)


def defined(definition: Definition, evaluator: Evaluator) -> object:
    name, written_parameters, body = definition
    if written_parameters is None:
        return named(evaluator.item(body))
    from sitegen.values.defined import Defined

    parameters, defaults = _parameters(Scalar(body.place, written_parameters), evaluator)
    expression = compiled(source_of(body, quotes_make_text=True))
    if expression.format:
        raise Mistake("a format belongs where a number is shown")
    is_recursive = name + CALLED in expression.names and name not in parameters

    names: dict[str, object] = {}
    for used in expression.names:
        is_own = used in parameters or (is_recursive and used == name + CALLED)
        is_only_a_parameter = used.removesuffix(CALLED) in parameters and not evaluator.knows(used)
        if not (is_own or is_only_a_parameter):
            names[used] = evaluator.look_up(used)
    holds_random = any(varies(packed(value)) or getattr(value, "holds_random", False) for value in names.values())

    def run(arguments: dict[str, object]) -> object:
        has_many = is_recursive and any(isinstance(argument, Many) for argument in arguments.values())
        return expression.run(names | arguments | {RECURSING_ON_MANY: has_many and name + CALLED})

    wholes = set(taken_whole(expression.parsed))
    function = Defined(name, parameters, defaults, run, holds_random, names.values(), wholes, calls_itself=is_recursive)
    names[name + CALLED] = function
    return function


def _parameters(written: Scalar, evaluator: Evaluator) -> tuple[list[str], dict[str, object]]:
    names: list[str] = []
    defaults = {}
    for parameter in as_items(written, commas=True):
        name, equals, default = (part.strip() for part in as_scalar(parameter).text.partition("="))
        if not name.isidentifier() or name in names:
            raise Mistake(f"`{name}` cannot be a parameter here; write the function like `area(width, height): …`")
        names.append(name)
        if equals:
            defaults[name] = evaluator.evaluate(default)[0]
    return names, defaults


def source_of(node: Node, quotes_make_text: bool = False) -> str:
    """An expression's text, where YAML may have taken its quotes off, or have read it as a list."""
    if isinstance(node, Items):
        return f"[{', '.join(source_of(item, quotes_make_text) for item in node.items)}]"
    scalar = as_scalar(node)
    return repr(scalar.text) if scalar.quoted and quotes_make_text else scalar.word
