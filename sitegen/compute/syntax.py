"""An expression's text becomes a syntax tree and a format."""

import ast
import re
import warnings
from contextlib import nullcontext
from typing import NamedTuple

from sitegen.patterns import lazy_pattern
from sitegen.problems import Mistake, shorten
from sitegen.values.formats import Format, parse_format

LONGEST = 100_000
DEEPEST = 50
_STRING = r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
_COMMENT = lazy_pattern(rf"({_STRING})|#.*")
_BAR_OR_BRACKET = lazy_pattern(rf"{_STRING}|\\?\||[][(){{}}]")
_SPELLING = lazy_pattern(
    rf"{_STRING}|(?P<date>\b\d{{4}}-\d\d-\d\d\b)|(?P<thousands>\d,0\d\d\b|\[(?:\d\d?,\d{{3}}[],]){{2,}}(?<=\]))"
    r"|(?<![\w.])(?P<percent>\d+\.?\d*|\.\d+)(?: (?!% -\d))?%(?!\s*(?!(?:if|else|and|or|for|in|not)\b)[\w(])"
    r"|(?P<typeset>[−×≤≥≠])|(?P<curly>[“”][^“”]*[“”])"
)
# Only with one of these, or a sign outside ASCII, can a text need respelling, or make Python warn.
_UNUSUAL = lazy_pattern(r"[%\\]|\d(?:[-,]\d|\.?[A-Za-z])")
_TYPED = {"−": "-", "×": "*", "≤": "<=", "≥": ">=", "≠": "!="}
THOUSANDS = "a comma inside a number reads as two numbers; write 1000 or 1_000, and a space after a list's commas"


class Parsed(NamedTuple):
    written: str  # without comments or the format, on one line
    source: bytes  # what the tree's offsets refer to
    tree: ast.expr
    format: Format | None

    def text_of(self, node: ast.expr) -> str:
        return self.source[node.col_offset : node.end_col_offset].decode()


def parse(text: str) -> Parsed:
    if len(text) > LONGEST:
        raise Mistake(f"an expression may be at most {LONGEST:,} characters long")
    if "#" in text:
        text = _COMMENT.sub(r"\1", text)
    if "\n" in text:
        text = re.sub(r"\s*\n\s*", " ", text)
    written, format = _split_format(text.strip())
    if not written:
        raise Mistake("the expression is empty")
    is_unusual = not written.isascii() or _UNUSUAL.search(written)
    source = _SPELLING.sub(_as_python, written) if is_unusual else written
    try:
        # Python warns of "\theta" in a string.
        with warnings.catch_warnings(action="ignore") if is_unusual else nullcontext():
            tree = ast.parse(source, mode="eval").body
    except (SyntaxError, ValueError):
        raise Mistake(f"`{shorten(written)}` is not an expression{_advice(written)}") from None
    except (RecursionError, MemoryError):
        raise Mistake("this expression is too long a chain; use `sum` over a list") from None
    return Parsed(written, source.encode(), tree, format)


def _split_format(text: str) -> tuple[str, Format | None]:
    if "|" not in text and len(text) <= DEEPEST:
        return text, None
    depth, bar = 0, None
    for mark in _BAR_OR_BRACKET.finditer(text):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if depth > DEEPEST:
            raise Mistake(f"brackets in an expression may be nested at most {DEEPEST} deep")
        if depth == 0 and mark[0] in ("|", "\\|"):
            bar = mark
    return (text[: bar.start()].strip(), parse_format(text[bar.end() :])) if bar else (text, None)


def _as_python(match: re.Match[str]) -> str:
    match match.lastgroup:
        case "thousands":
            raise Mistake(THOUSANDS)
        case "date":
            return repr(match[0])
        case "percent":
            return f"{match['percent']}e-2"
        case "typeset":
            return _TYPED[match[0]]
        case "curly":
            return repr(match[0][1:-1])
    return match[0]


def _advice(written: str) -> str:
    for pattern, advice in [
        (r"\{\{", "a parameter is an expression already, so it needs no `{{ }}`"),
        (r"^[^(]*[^=!<>]=[^=]", "write `==` to compare"),
        (r"\d:\d", "for odds such as 3:1 write the chance, 3/4"),
        (r"\b0\d", "a number does not start with 0; put text and dates in quotes"),
        (r"\w!(?!=)", "write `factorial(n)`"),
        (r"\b\d+[a-df-z(]", "write `*` to multiply"),
        (r"^[\w ]+$", "text needs quotes"),
    ]:
        if re.search(pattern, written[:1000]):
            return f"; {advice}"
    return "; its brackets do not pair up" if written.count("(") != written.count(")") else ""
