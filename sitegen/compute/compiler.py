"""Turns a syntax tree into a function of its names. Only the forms handled here can run, so no Python is reached."""

import ast
import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from typing import Any, TypeAlias

from sitegen.compute import access, running
from sitegen.compute.running import CALLED, Loop, Names, Run
from sitegen.compute.syntax import THOUSANDS, Parsed
from sitegen.patterns import lazy_pattern
from sitegen.problems import Mistake
from sitegen.stats.numbers import EXACT_DIGITS, Approx, Number, bounded
from sitegen.values import lists, operators
from sitegen.values.calls import call
from sitegen.values.random.families import mentioned
from sitegen.values.registry import built_ins

_Comprehension: TypeAlias = ast.ListComp | ast.GeneratorExp

DEEPEST_TREE = 200
MOST_LOOPS = 10
_CONSTANTS = (int, float, str)
_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operators.add,
    ast.Sub: operators.subtract,
    ast.Mult: operators.multiply,
    ast.Div: operators.divide,
    ast.FloorDiv: operators.floor_divide,
    ast.Pow: operators.power,
}
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: lists.are_equal,
    ast.NotEq: lists.are_unequal,
    ast.Lt: operators.less,
    ast.LtE: operators.at_most,
    ast.Gt: operators.greater,
    ast.GtE: operators.at_least,
    ast.In: lists.contains,
    ast.NotIn: lambda wanted, collection: operators.opposite(lists.contains(wanted, collection)),
}
_REFUSALS: dict[type, str] = {
    ast.BitXor: "`^` is not a power; write `**`",
    ast.Mod: "for a remainder write `mod(a, b)`; `%` means per cent, and only straight after a number",
    ast.BitOr: "a `| format` goes last, outside all brackets, and only one; for either of two tests write `or`",
    ast.BitAnd: "for both of two tests write `and`",
}
# Python reads the \t of "\theta" as a tab.
_AS_TYPED = {7: r"\a", 8: r"\b", 9: r"\t", 11: r"\v", 12: r"\f", 13: r"\r"}
_NOT_TEXT = lazy_pattern("[\0\ud800-\udfff\ufdd0-\ufdef]")


class Compiler:
    def __init__(self, parsed: Parsed) -> None:
        self._text_of = parsed.text_of
        self._source = parsed.source
        self._used: dict[str, None] = {}  # the names that the form being compiled takes from around it
        self._loops: list[list[str]] = []  # the variables of each loop that it stands in
        self._depth = 0

    def with_names(self, node: ast.expr) -> tuple[Run, tuple[str, ...]]:
        return self._noting_names(lambda: self._compile(node))

    def _noting_names(self, compile: Callable[[], Run]) -> tuple[Run, tuple[str, ...]]:
        outer, self._used = self._used, {}
        run = compile()
        used = tuple(self._used)
        self._used = outer | self._used
        return run, used

    def _compile(self, node: ast.expr) -> Run:
        self._depth += 1
        if self._depth > DEEPEST_TREE:
            raise Mistake(f"an expression may chain at most {DEEPEST_TREE} operations; use `sum` over a list")
        run = self._form(node)
        self._depth -= 1
        return run

    def _form(self, node: ast.expr) -> Run:
        match node:
            case ast.Constant() if isinstance(node.value, _CONSTANTS):
                constant = self._constant(node.value, node)
                return lambda names: constant
            case ast.Name():
                name = self._text_of(node)  # as typed, where Python turns the micro sign into a mu
                self._used[name] = None
                return lambda names: mentioned(names[name])
            case ast.Call() if all(keyword.arg for keyword in node.keywords):
                return self._claim_or_call(node)
            case ast.Attribute(owner, attribute):
                get, written = self._compile(owner), self._text_of(owner)
                return lambda names: access.member(get(names), attribute, written)
            case ast.Subscript(owner, index):
                get, position, written = self._compile(owner), self._compile(index), self._text_of(owner)
                return lambda names: access.item(get(names), position(names), written)
            case ast.Slice(lower, upper, step):
                ends = [end and self._compile(end) for end in (lower, upper, step)]
                return lambda names: lists.stretch(*(end and end(names) for end in ends))
            case ast.List(items) | ast.Tuple(items):
                runs = self._several(items)
                return lambda names: [run(names) for run in runs]
            case ast.UnaryOp(sign, operand):
                return self._unary(sign, self._compile(operand))
            case ast.BinOp(left, op, right) if type(op) in _ARITHMETIC:
                apply, first, second = _ARITHMETIC[type(op)], self._compile(left), self._compile(right)
                return lambda names: apply(first(names), second(names))
            case ast.BinOp(op=op) if type(op) in _REFUSALS:
                raise Mistake(_REFUSALS[type(op)])
            case ast.BoolOp(op, operands):
                return self._logic(operators.both if isinstance(op, ast.And) else operators.one_or_both, operands)
            case ast.IfExp():
                return self._choice(node)
            case ast.Compare(left, ops, others) if all(type(op) in _COMPARISONS for op in ops):
                return self._comparison([left, *others], [_COMPARISONS[type(op)] for op in ops])
            case ast.ListComp() | ast.GeneratorExp():
                return self._costly(lambda: self._comprehension(node), has_loop=True)
        raise Mistake(f"`{self._text_of(node)[:80]}` is not something that an expression can do")

    def _constant(self, value: float | int | str, node: ast.expr) -> object:
        if isinstance(value, str):
            return _NOT_TEXT.sub("", value.translate(_AS_TYPED))
        return _decimal(self._text_of(node)) if isinstance(value, float) else bounded(value)

    def _several(self, items: list[ast.expr], compile: Callable[[ast.expr], Run] | None = None) -> list[Run]:
        """`[1,500, 2,500]` is refused; `[1,500]` and `[1, 500]` are two numbers."""
        gaps = [self._source[(a.end_col_offset or 1) - 1 : b.end_col_offset] for a, b in pairwise(items)]
        tight = [gap for gap in gaps if gap[1:3] != b", "]
        if 0 < len(tight) < len(gaps) and any(re.fullmatch(rb"\d,\d{3}(\.\d*)?", gap) for gap in tight):
            raise Mistake(THOUSANDS)
        return list(map(compile or self._compile, items))

    def _unary(self, sign: ast.unaryop, operand: Run) -> Run:
        match sign:
            case ast.Not():
                return lambda names: operators.opposite(operators.as_test(operand(names)))
            case ast.USub():
                return lambda names: operators.negative(operand(names))
            case ast.UAdd():
                return lambda names: operators.add(0, operand(names))
        raise Mistake("for the opposite of a test write `not`")

    def _choice(self, node: ast.IfExp) -> Run:
        condition = self._compile(node.test)
        first, used_by_first = self.with_names(node.body)
        second, used_by_second = self.with_names(node.orelse)
        test = running.deciding(condition, used_by_first + used_by_second)
        return lambda names: operators.branch(test(names), lambda: first(names), lambda: second(names))

    def _logic(self, join: Callable[[object, Callable[[], object]], Any], operands: list[ast.expr]) -> Run:
        if len(operands) == 1:
            return self._compile(operands[0])
        # In halves, so that a long chain of `or` does not go deep.
        middle = len(operands) // 2
        condition = self._logic(join, operands[:middle])
        rest, used_by_rest = self._noting_names(lambda: self._logic(join, operands[middle:]))
        test = running.deciding(condition, used_by_rest)
        return lambda names: join(test(names), lambda: rest(names))

    def _comparison(self, operands: list[ast.expr], tests: list[Callable[[Any, Any], Any]]) -> Run:
        runs = [self._compile(operand) for operand in operands]
        noted = {self._text_of(x): run for x, run in zip(operands, runs, strict=True) if type(x) is not ast.Constant}
        return running.comparison(runs, tests, noted)

    def _costly(self, compile: Callable[[], Run], has_loop: bool) -> Run:
        run, used = self._noting_names(compile)
        if has_loop:
            run = running.outcome_by_outcome_if_need_be(run, used)
        changes_each_time = self._loops and any(name.removesuffix(CALLED) in self._loops[-1] for name in used)
        return run if changes_each_time else running.remembering(run, used)

    def _claim_or_call(self, node: ast.Call) -> Run:
        if isinstance(node.func, ast.Name) and node.func.id == "claim" and len(node.args) == 2 and not node.keywords:
            words, condition = node.args
            return running.claim(self._compile(words), self._compile(condition), self._text_of(condition))
        has_loop = any(isinstance(argument, _Comprehension) for argument in node.args)
        return self._costly(lambda: self._call(node), has_loop)

    def _call(self, node: ast.Call) -> Run:
        function = self._callee(node.func) if isinstance(node.func, ast.Name) else self._compile(node.func)
        arguments = self._several(node.args, self._argument)
        keywords = {str(keyword.arg): self._compile(keyword.value) for keyword in node.keywords}

        def called(names: Names) -> Any:
            given = [argument(names) for argument in arguments]
            return call(function(names), given, {key: keyword(names) for key, keyword in keywords.items()})

        return called

    def _callee(self, node: ast.Name) -> Run:
        name = self._text_of(node)
        self._used[name + CALLED] = None
        return running.callee(name)

    def _argument(self, node: ast.expr) -> Run:
        """If a loop must be run outcome by outcome, so is the call around it, whose result is far smaller."""
        return self._comprehension(node) if isinstance(node, _Comprehension) else self._compile(node)

    def _comprehension(self, node: _Comprehension) -> Run:
        if len(node.generators) > MOST_LOOPS:
            raise Mistake(f"a comprehension has up to {MOST_LOOPS} loops")
        loops, element = self._loops_around(node.generators, node.elt)
        return lambda names: running.comprehension(loops, element, dict(names))

    def _loops_around(self, written: list[ast.comprehension], element: ast.expr) -> tuple[list[Loop], Run]:
        if not written:
            return [], self._compile(element)
        loop, *others = written
        unpacks = isinstance(loop.target, ast.Tuple)
        targets = loop.target.elts if isinstance(loop.target, ast.Tuple) else [loop.target]
        if not all(isinstance(target, ast.Name) for target in targets):
            raise Mistake("a comprehension's loop looks like `for x in values`")
        variables = list(map(self._text_of, targets))
        source = self._compile(loop.iter)

        outer, self._used = self._used, {}
        self._loops.append(variables)
        tests = [self._compile(test) for test in loop.ifs]
        inner, innermost = self._loops_around(others, element)
        self._loops.pop()
        self._used = outer | {name: None for name in self._used if _is_from_outside(name, variables)}
        return [Loop(variables, unpacks, source, tests), *inner], innermost


def _is_from_outside(name: str, variables: list[str]) -> bool:
    """A loop's variable that is called may be a function itself, or only share a name with one."""
    if name.endswith(CALLED) and name.removesuffix(CALLED) in variables:
        return name.removesuffix(CALLED) in built_ins()
    return name not in variables


def _decimal(text: str) -> Number:
    exact = Decimal(text)
    if abs(exact.adjusted()) > EXACT_DIGITS or len(text) > EXACT_DIGITS:
        return Approx.of(exact, relative=0) * 1
    fraction = Fraction(exact)
    return bounded(fraction.numerator if fraction.denominator == 1 else fraction)
