"""What "How this was computed" tells a reader, and what it keeps private."""

import ast
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from sitegen.blocks._interface import Parameters, used_so_far
from sitegen.compute.syntax import Parsed
from sitegen.model.answers import Ingredient
from sitegen.patterns import lazy_pattern
from sitegen.structs import Struct

PATH_STEP = " › "
_ORDERINGS = ast.Lt | ast.LtE | ast.Gt | ast.GtE
_SIGNS_OF_A_TEST = (b"==", b"!=", b"<", b">", b"in", b"if")
_DATE = lazy_pattern(r"\d{4}-\d\d(-\d\d)?")


class Workings(Struct):
    parameters: Parameters
    ingredients: list[Ingredient]
    earlier: Mapping[str, "Workings"]  # of the blocks that this one uses

    def so_far(self) -> list[Ingredient]:
        """The parameters that the kind has used by now, and where the data of the earlier blocks come from."""
        used = used_so_far(self.parameters)
        own = [ingredient for ingredient in self.ingredients if ingredient.name.partition(PATH_STEP)[0] in used]
        sources = [
            ingredient._replace(name=f"{block}{PATH_STEP}{ingredient.name}")
            for block, recipe in self.earlier.items()
            for ingredient in recipe.ingredients
            if ingredient.is_source
        ]
        return own + sources


@lru_cache(maxsize=4096)  # each state of the controls asks again
def without_private_values(parsed: Parsed, is_filter: bool = False) -> str:
    """An expression as it was written, but for the names and ids by which it picks rows."""
    if not is_filter and not any(map(parsed.source.__contains__, _SIGNS_OF_A_TEST)):
        return parsed.written
    hidden = sorted(set(_private(parsed.tree, is_filter, set())), key=lambda node: -node.col_offset)
    if not hidden:
        return parsed.written
    source = parsed.source
    for node in hidden:
        mark = '"…"' if isinstance(node.value, str) else "…"
        source = source[: node.col_offset] + mark.encode() + source[node.end_col_offset :]
    return re.sub(r"(?<=[\d.])e-2\b", "%", source.decode())


def _private(node: ast.AST, is_picking: bool, variables: set[str]) -> Iterator[ast.Constant]:
    """`variables` are those of the loops around the node."""
    match node:
        case ast.Constant(value) if is_picking and value != "":
            yield node
        case ast.Subscript(owner, ast.Constant()):  # a column's name, or a position
            yield from _private(owner, is_picking, variables)
        case ast.Compare(ops=ops) if _reads_cells(node, variables) or is_picking:
            bounds_are_public = all(isinstance(op, _ORDERINGS) for op in ops)
            for operand in ast.iter_child_nodes(node):
                literals = _private(operand, True, variables)
                yield from (literal for literal in literals if not (bounds_are_public and _is_a_bound(literal)))
        case ast.IfExp(test, body, otherwise) if _reads_cells(test, variables):
            yield from _private(test, True, variables)
            for branch in (body, otherwise):
                yield from _private(branch, is_picking, variables)
        case ast.ListComp(element, loops) | ast.GeneratorExp(element, loops):
            for loop in loops:
                yield from _private(loop.iter, is_picking, variables)
                if not _counts(loop.iter):
                    variables = variables | {name.id for name in ast.walk(loop.target) if isinstance(name, ast.Name)}
                for test in loop.ifs:
                    yield from _private(test, is_picking or _reads_cells(test, variables), variables)
            yield from _private(element, is_picking, variables)
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _private(child, is_picking, variables)


def _reads_cells(node: ast.AST, variables: set[str]) -> bool:
    return any(
        isinstance(part, ast.Attribute | ast.Subscript) or (isinstance(part, ast.Name) and part.id in variables)
        for part in ast.walk(node)
    )


def _counts(source: ast.expr) -> bool:
    match source:
        case ast.Call(ast.Name("range")):
            return True
    return False


def _is_a_bound(literal: ast.Constant) -> bool:
    return not isinstance(literal.value, str) or _DATE.fullmatch(literal.value) is not None
