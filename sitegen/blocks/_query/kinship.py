"""Follows the columns that a query passes on unchanged, which keep what SQL has no type for."""

import re
from collections.abc import Mapping

from sitegen.blocks._query.handing import Handed
from sitegen.blocks._query.source import QueryText
from sitegen.blocks._query.tables import Offered
from sitegen.blocks._query.tree import (
    SqlNode,
    arguments,
    called,
    column_name,
    parts,
    spelled_out,
)

_PICKS_A_CELL = re.compile(r"min|max|first|last|any_value|mode|lag|lead|(first|last|nth)_value|arg_?m(in|ax)")


def passed_on(select: SqlNode, tables: list[Offered]) -> dict[str, Handed]:
    """By the names, in lower case, that they have in the result."""
    found = {name.lower(): column for table in tables for name, column in table.columns.items()}
    renamings = [item for query in parts(select) for item in query.get("select_list", []) if item["alias"]]
    for item in sorted(renamings, key=lambda item: item["query_location"]):
        picks = _PICKS_A_CELL.fullmatch(called(item)) and arguments(item)
        origin = found.get(column_name(picks[0] if picks else item))
        if origin:
            found[item["alias"].lower()] = origin
        else:
            found.pop(item["alias"].lower(), None)
    return found


def check_uses(select: SqlNode, columns: Mapping[str, Handed], source: QueryText) -> None:
    """Some columns can be read, but not be sorted, or not be grouped."""
    for part in parts(select):
        for key in _sorted_by(part):
            column = columns.get(column_name(key))
            if column and column.unsortable:
                raise source.mistake(key, column.unsortable)
        for name in [*map(column_name, _grouped_by(part)), *map(str.lower, part.get("using_columns", []))]:
            column = columns.get(name)
            if column and column.ungroupable:
                raise column.ungroupable


def _sorted_by(part: SqlNode) -> list[SqlNode]:
    if called(part) in ("min", "max"):
        return arguments(part)
    keys = [order["expression"] for order in part.get("orders", [])]
    for modifier in part.get("modifiers", []) if "select_list" in part else []:
        keys += [spelled_out(order["expression"], part["select_list"]) for order in modifier.get("orders", [])]
    return keys


def _grouped_by(part: SqlNode) -> list[SqlNode]:
    if part.get("type") == "JOIN":
        return list(parts(part["condition"] or {}))
    if "select_list" not in part:
        return arguments(part) if part.get("distinct") else list(part.get("partitions", []))
    is_distinct = any(modifier["type"] == "DISTINCT_MODIFIER" for modifier in part["modifiers"])
    if is_distinct or part["aggregate_handling"] == "FORCE_AGGREGATES":
        return list(part["select_list"])
    return [spelled_out(key, part["select_list"]) for key in part["group_expressions"]]
