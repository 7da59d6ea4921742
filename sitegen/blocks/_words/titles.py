"""Words for axes and captions, from columns and expressions. None shows code."""

import ast
from collections.abc import Sequence

from sitegen.model.prose import Prose
from sitegen.values.languages import marked

_SIGNS = {ast.Add: "+", ast.Sub: "−", ast.Mult: "×", ast.Div: "/"}
_POWERS = {2: "²", 3: "³"}
_CALLED = {name: f"{name} of" for name in ("log", "exp", "sin", "cos", "count")} | {
    "sum": "total",
    "sqrt": "root of",
    "abs": "size of",
    "len": "count of",
}
_ADJECTIVES = ("mean", "median", "cumulative", "min", "max")
_SHORT_WORDS = ("the", "age", "day", "log", "pay", "sum", "tax")
_UNSEEN = ("column", "list", "sorted", "distinct", "round")  # what passes through these is still the same thing


def title_of(written: str) -> str:
    """`d.unit_price` is "unit price", and `sum(d.y)` is "total y". What has no such words has none."""
    try:
        return _words(ast.parse(written.strip(), mode="eval").body)
    except (SyntaxError, RecursionError):
        return ""


def spoken(name: str) -> str:
    return name.replace("_", " ").strip()


def joined(*parts: str) -> str:
    """One text, which has math if a part has. Dollar signs in the other parts stay dollar signs."""
    if Prose not in map(type, parts):
        return "".join(parts)
    return Prose("".join(part if isinstance(part, Prose) else part.replace("$", r"\$") for part in parts))


def listed(items: Sequence[str]) -> str:
    *others, last = items
    if not others:
        return last
    parts = [part for item in others for part in (item, ", ")]
    return joined(*parts[:-1], " and ", last)


def sentence(*parts: str) -> str:
    """With a capital, unless it starts with what may be a symbol or an abbreviation: `p`, `pH`, `gdp`."""
    text = joined(*parts, ".")
    first = text.split(" ")[0].rstrip(",.")
    return (
        type(text)(text[0].upper() + text[1:])
        if first.islower() and (len(first) > 3 or first in _SHORT_WORDS)
        else text
    )


def _words(node: ast.expr) -> str:
    match node:
        case ast.Attribute(value=ast.Attribute(attr=name), attr="long_run"):
            return f"{spoken(name)} in the long run"
        case ast.Name(id=name) | ast.Attribute(attr=name) | ast.Subscript(slice=ast.Constant(value=str(name))):
            return spoken(name)
        case ast.Subscript(value=inner) | ast.ListComp(elt=inner) | ast.GeneratorExp(elt=inner):
            return _words(inner)
        case ast.Call(func=ast.Attribute(value=inner, attr="after"), args=[steps]) if _words(inner) and _operand(steps):
            return f"{_words(inner)} after step {_operand(steps)}"
        case ast.Call(func=ast.Name(id=function), args=[inner, *_]) if words := _words(inner):
            if function in _UNSEEN:
                return words
            if function in (*_CALLED, *_ADJECTIVES) and len(node.args) == 1:
                return f"{_CALLED.get(function, function)} {_operand(inner)}"
        case ast.BinOp(left=left, op=ast.Pow(), right=ast.Constant(value=int(power))) if power in _POWERS:
            return _words(left) and _operand(left) + _POWERS[power]
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _SIGNS:
            if _operand(left) and _operand(right) and (_words(left) or _words(right)):
                return f"{_operand(left)} {_SIGNS[type(sign)]} {_operand(right)}"
    return ""


def _operand(node: ast.expr) -> str:
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        return marked(f"{node.value:,}")
    words = _words(node)
    return f"({words})" if words and isinstance(node, ast.BinOp) and not isinstance(node.op, ast.Pow) else words
