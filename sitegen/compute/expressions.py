"""Turns a syntax tree into a function of its names. Only the forms handled here can run, so no Python is reached."""

import ast
import operator
import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

from sitegen.compute import operators
from sitegen.compute.conversion import call
from sitegen.compute.syntax import THOUSANDS, Parsed, parse
from sitegen.problems import Mistake
from sitegen.stats.numbers import EXACT_DIGITS, Approx, Number, bounded, divide, power
from sitegen.values import comparing
from sitegen.values.budget import spend
from sitegen.values.demands import as_list, as_number, as_truth, as_whole, needed
from sitegen.values.formats import Format, reads

Names: TypeAlias = dict[str, Any]
Run: TypeAlias = Callable[[Names], Any]

DEEPEST_TREE = 200
_COMPARED = " compared"  # no author's name has a space, so a claim can keep its notes among them
_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operators.add,
    ast.Sub: operators.arithmetic(operator.sub),
    ast.Mult: operators.arithmetic(operator.mul),
    ast.Div: operators.arithmetic(divide),
    ast.FloorDiv: operators.arithmetic(operators.floor_divide),
    ast.Pow: operators.arithmetic(power),
}
_COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Eq: comparing.equal,
    ast.NotEq: lambda a, b: not comparing.equal(a, b),
    ast.Lt: comparing.ordering(operator.lt),
    ast.LtE: comparing.ordering(operator.le),
    ast.Gt: comparing.ordering(operator.gt),
    ast.GtE: comparing.ordering(operator.ge),
    ast.In: comparing.contains,
    ast.NotIn: lambda a, b: not comparing.contains(a, b),
}
_REFUSALS: dict[type, str] = {
    ast.BitXor: "`^` is not a power; write `**`",
    ast.Mod: "there is no modulo, and `%` means per cent only straight after a number",
    ast.BitOr: "a `| format` goes last, outside all brackets, and only one; for either of two tests write `or`",
    ast.BitAnd: "for both of two tests write `and`",
}


class Equality(NamedTuple):
    """`variable.key == wanted`."""

    variable: str
    key: str
    wanted: str


class Compiled(NamedTuple):
    written: str
    names: tuple[str, ...]  # those that it needs from outside
    run: Run
    format: Format | None
    is_lookup: bool  # such as `ab.leader.name`, whose text is computed and not the author's
    branches: tuple[str, ...]  # the tests of `a if test else b if …`
    first_equality: Equality | None  # the test that it starts with, before any `and`


@lru_cache(maxsize=4096)
def compiled(text: str) -> Compiled:
    parsed = parse(text)
    if isinstance(parsed.tree, ast.Tuple) and parsed.tree.col_offset == parsed.tree.elts[0].col_offset:
        raise Mistake(f"`{parsed.written[:80]}` is several values; write numbers like 1500 or 0.5, and a list in `[ ]`")
    compiler = _Compiler(parsed)
    run = compiler.compile(parsed.tree)
    is_lookup, branches = isinstance(parsed.tree, ast.Attribute | ast.Subscript), tuple(_branches(parsed, parsed.tree))
    return Compiled(
        parsed.written, tuple(compiler.free), run, parsed.format, is_lookup, branches, _first_equality(parsed)
    )


def _branches(parsed: Parsed, node: ast.expr) -> Iterator[str]:
    while isinstance(node, ast.IfExp):
        yield parsed.text_of(node.test)
        node = node.orelse


def _first_equality(parsed: Parsed) -> Equality | None:
    tree = parsed.tree
    match tree.values[0] if isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.And) else tree:
        case ast.Compare(
            ast.Attribute(ast.Name(variable), str(key)) | ast.Subscript(ast.Name(variable), ast.Constant(str(key))),
            [ast.Eq()],
            [other],
        ):
            return Equality(variable, key, parsed.text_of(other))
    return None


def _literal(text: str) -> Number:
    exact = Decimal(text)
    if abs(exact.adjusted()) > EXACT_DIGITS or len(text) > EXACT_DIGITS:
        return Approx.of(exact, relative=0) * 1
    fraction = Fraction(exact)
    return bounded(fraction.numerator if fraction.denominator == 1 else fraction)


class _Compiler:
    def __init__(self, parsed: Parsed) -> None:
        self.text_of = parsed.text_of
        self.source = parsed.source
        self.free: dict[str, None] = {}
        self.bound: list[str] = []
        self.depth = 0

    def compile(self, node: ast.expr) -> Run:
        self.depth += 1
        if self.depth > DEEPEST_TREE:
            raise Mistake(f"an expression may chain at most {DEEPEST_TREE} operations; use `sum` over a list")
        run = self._form(node)
        self.depth -= 1
        return run

    def _form(self, node: ast.expr) -> Run:
        match node:
            case ast.Constant(float() | int() | str() as value):
                constant = _literal(self.text_of(node)) if isinstance(value, float) else value
                constant = bounded(constant) if isinstance(constant, int) else constant
                if isinstance(constant, str):  # Python reads the \t of "\theta" as a tab
                    constant = constant.translate({7: r"\a", 8: r"\b", 9: r"\t", 11: r"\v", 12: r"\f", 13: r"\r"})
                    constant = re.sub("[\0\ud800-\udfff\ufdd0-\ufdef]", "", constant)
                return lambda names: constant
            case ast.Name():
                name = self.text_of(node)  # as typed, where Python turns the micro sign into a mu
                if name not in self.bound:
                    self.free[name] = None
                return operator.itemgetter(name)
            case ast.Attribute(owner, name):
                get, written = self.compile(owner), self.text_of(owner)
                return lambda names: operators.member(get(names), name, written)
            case ast.Subscript(owner, index):
                get, position, written = self.compile(owner), self.compile(index), self.text_of(owner)
                return lambda names: operators.item(get(names), position(names), written)
            case ast.Slice(lower, upper, step):
                ends = [end and self.compile(end) for end in (lower, upper, step)]
                return lambda names: slice(*(end and as_whole(end(names)) for end in ends))
            case ast.List(items) | ast.Tuple(items):
                runs = self._several(items)
                return lambda names: [run(names) for run in runs]
            case ast.UnaryOp(ast.Not(), operand):
                test = self.compile(operand)
                return lambda names: not as_truth(test(names))
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                get = self.compile(operand)
                return lambda names: -as_number(get(names)) if isinstance(sign, ast.USub) else as_number(get(names))
            case ast.BinOp(left, op, right) if type(op) in _ARITHMETIC:
                apply, first, second = _ARITHMETIC[type(op)], self.compile(left), self.compile(right)
                return lambda names: apply(first(names), second(names))
            case ast.BinOp(op=op) if type(op) in _REFUSALS:
                raise Mistake(_REFUSALS[type(op)])
            case ast.BoolOp(op, operands):
                join, runs = all if isinstance(op, ast.And) else any, [self.compile(x) for x in operands]
                return lambda names: join(as_truth(run(names)) for run in runs)
            case ast.IfExp(condition, body, orelse):
                test, first, second = self.compile(condition), self.compile(body), self.compile(orelse)
                return lambda names: first(names) if as_truth(test(names)) else second(names)
            case ast.Compare(left, ops, others) if all(type(op) in _COMPARISONS for op in ops):
                return self._comparison([left, *others], [_COMPARISONS[type(op)] for op in ops])
            case ast.Call(ast.Name("claim"), [words, condition], []):
                return self._claim(words, condition)
            case ast.Call(function, arguments, keywords) if all(keyword.arg for keyword in keywords):
                get, runs = self.compile(function), self._several(arguments)
                named = {str(keyword.arg): self.compile(keyword.value) for keyword in keywords}
                return lambda names: call(get(names), [r(names) for r in runs], {k: r(names) for k, r in named.items()})
            case ast.ListComp(element, loops) | ast.GeneratorExp(element, loops):
                produce = self._comprehension(element, loops)
                return lambda names: list(produce(dict(names)))
        raise Mistake(f"`{self.text_of(node)[:80]}` is not something that an expression can do")

    def _several(self, items: list[ast.expr]) -> list[Run]:
        """`[1,500, 2,500]` is refused; `[1,500]` and `[1, 500]` are two numbers."""
        gaps = [self.source[(a.end_col_offset or 1) - 1 : b.end_col_offset] for a, b in pairwise(items)]
        if any(re.fullmatch(rb"\d,\d{3}(\.\d*)?", gap) for gap in gaps) and any(gap[1:3] == b", " for gap in gaps):
            raise Mistake(THOUSANDS)
        return [self.compile(item) for item in items]

    def _comparison(self, operands: list[ast.expr], tests: list[Callable[[Any, Any], bool]]) -> Run:
        first, *rest = runs = [self.compile(operand) for operand in operands]
        noted = [(self.text_of(x), run) for x, run in zip(operands, runs, strict=True) if type(x) is not ast.Constant]

        def compare(names: Names) -> bool:
            left, holds = first(names), True
            for test, run in zip(tests, rest, strict=True):
                if not (holds := test(left, left := run(names))):
                    break
            if _COMPARED in names:
                names[_COMPARED].update((written, (run, dict(names))) for written, run in noted)
            return holds

        return compare

    def _claim(self, words: ast.expr, condition: ast.expr) -> Run:
        say, test, written = self.compile(words), self.compile(condition), self.text_of(condition)

        def claim(names: Names) -> str:
            if not isinstance(text := say(names), str):
                raise needed("the claim's words, in quotes,", text)
            if as_truth(test(names)):
                return text
            compared: dict[str, tuple[Run, Names]] = {}
            test(names | {_COMPARED: compared})
            facts = [f"{x} is {_in_detail(run(at))}" for x, (run, at) in list(compared.items())]
            raise Mistake(f'the claim "{text}" is false: `{written}` does not hold' + "".join(f"; {f}" for f in facts))

        return claim

    def _comprehension(self, element: ast.expr, loops: list[ast.comprehension]) -> Callable[[Names], Iterator[Any]]:
        if not loops:
            get = self.compile(element)
            return lambda names: iter((get(names),))
        loop, source = loops[0], self.compile(loops[0].iter)
        targets = loop.target.elts if isinstance(loop.target, ast.Tuple) else [loop.target]
        variables = [self.text_of(target) for target in targets if isinstance(target, ast.Name)]
        if len(variables) != len(targets) or len(loops) > 10:
            raise Mistake("a comprehension has up to ten loops, each like `for x in values`")
        self.bound += variables
        tests, inside = [self.compile(test) for test in loop.ifs], self._comprehension(element, loops[1:])
        del self.bound[len(self.bound) - len(variables) :]

        def produce(names: Names) -> Iterator[Any]:
            items = as_list(source(names))
            spend(len(items))
            for item in items:
                spend(0)
                values = as_list(item) if isinstance(loop.target, ast.Tuple) else (item,)
                if len(values) != len(variables):
                    raise Mistake(f"an item has {len(values)} values, for {len(variables)} names")
                names.update(zip(variables, values, strict=True))
                if all(as_truth(test(names)) for test in tests):
                    yield from inside(names)

        return produce


def _in_detail(value: object) -> str:
    if isinstance(value, Approx):
        return reads(value, Format("sig", min(6, value.digits))) if value.digits else repr(value)
    if isinstance(value, Fraction):
        return reads(value, Format("sig", 6))
    return "a list" if isinstance(value, list) else reads(value)[:80]
