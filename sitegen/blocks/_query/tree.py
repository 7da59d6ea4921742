"""A query as DuckDB parses it: nested dictionaries, which can be changed and written out as SQL again."""

import json
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, TypeAlias

from sitegen.blocks._query.engine import one_value

Part: TypeAlias = dict[str, Any]


@lru_cache(maxsize=256)
def _serialized(sql: str) -> str:
    return str(one_value("select json_serialize_sql(?)", sql))


def parsed(sql: str) -> Part:
    """Holds `statements`, or else an `error`."""
    return dict(json.loads(_serialized(sql)))


def query_of(sql: str) -> Part:
    return dict(parsed(sql)["statements"][0]["node"])


def as_sql(query: Part) -> str:
    statement = {"error": False, "statements": [{"node": query}]}
    return str(one_value("select json_deserialize_sql(?)", json.dumps(statement)))


def expression(template: str, *operands: Part) -> Part:
    """In the template, `$1` stands for the first operand."""
    made: Part = query_of(f"select {template}")["select_list"][0]
    for slot in of_class(made, "PARAMETER"):
        replace(slot, copied(operands[int(slot["identifier"]) - 1]))
    return made


def copied(part: Part) -> Part:
    return dict(json.loads(json.dumps(part)))


def replace(part: Part, other: Part) -> None:
    """In place. The name that `as` gave stays."""
    other = {**other, "alias": part.get("alias", "")}
    part.clear()
    part.update(other)


def children(holder: Any) -> Iterator[Part]:
    for child in holder.values() if isinstance(holder, dict) else holder:
        if isinstance(child, dict):
            yield child
        elif isinstance(child, list):
            yield from children(child)


def parts(root: Part, skipping: Callable[[Part], bool] = lambda part: False) -> Iterator[Part]:
    """The root and all within it, outermost first."""
    yield root
    for child in children(root):
        if not skipping(child):
            yield from parts(child, skipping)


def own_parts(query: Part) -> list[Part]:
    """Without those of the queries inside it."""
    return list(parts(query, skipping=is_query))


def of_class(root: Part, name: str) -> list[Part]:
    return [part for part in parts(root) if part.get("class") == name]


def is_query(part: Part) -> bool:
    return "modifiers" in part


def is_call(part: Part) -> bool:
    return part.get("class") in ("FUNCTION", "WINDOW")


def called(part: Part) -> str:
    """The function's name, or nothing for a part that is no call."""
    return str(part.get("function_name", "")).lower()


def arguments(call: Part) -> list[Part]:
    return [argument["expression"] for argument in call["arguments"]]


def orders_within(call: Part) -> list[Part]:
    return list(call["order_bys"]["orders"] if call["class"] == "FUNCTION" else call["arg_orders"])


def column_name(part: Part) -> str:
    """In lower case, as SQL compares names. Nothing for a part that is no column."""
    return str(part["column_names"][-1]).lower() if part.get("class") == "COLUMN_REF" else ""


def constant_text(part: Part) -> str | None:
    is_text = part.get("class") == "CONSTANT" and part["literal"]["kind"] == "STRING"
    return part["literal"]["text"] if is_text else None


def spelled_out(key: Part, items: list[Part]) -> Part:
    """`group by` and `order by` may name a column of the result by its position or its alias."""
    if key["class"] == "CONSTANT" and key["literal"]["kind"] == "INTEGER":
        return items[min(int(key["literal"]["text"]), len(items)) - 1]
    return next((item for item in items if item["alias"] and item["alias"].lower() == column_name(key)), key)


def compared(test: Part) -> list[Part]:
    """The operands of `=`, `<`, `between`, `in` and their like. Nothing for any other part."""
    if called(test) == "contains" and called(arguments(test)[0]) == "list_value":  # `x in [1, 2]`
        return [*arguments(arguments(test)[0]), *arguments(test)[1:]]
    if not str(test.get("type")).startswith("COMPARE_"):
        return []
    return [test[side] for side in ("left", "right", "input", "lower", "upper") if side in test] or test["children"]


def defined_tables(query: Part) -> list[Part]:
    """What its `with` defines, each with a `key` and a `value`."""
    return list(query["cte_map"]["map"])


def outside_tables(part: Part, defined: frozenset[str] = frozenset()) -> Iterator[Part]:
    """The mentions of tables that no `with` defines."""
    if part.get("type") == "BASE_TABLE" and part["table_name"].lower() not in defined:
        yield part
    if is_query(part):
        for table in defined_tables(part):
            yield from outside_tables(table["value"], defined)
            defined |= {table["key"].lower()}
        if part["type"] == "RECURSIVE_CTE_NODE":
            defined |= {part["cte_name"].lower()}
    for child in children(part):
        if child is not part.get("cte_map"):
            yield from outside_tables(child, defined)
