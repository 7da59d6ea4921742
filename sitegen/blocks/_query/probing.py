"""Asks DuckDB which type each call in a query has, and each of its operands."""

import json
import re

import duckdb

from sitegen.blocks._query.engine import connection, one_value
from sitegen.blocks._query.tree import (
    Part,
    arguments,
    as_sql,
    called,
    column_name,
    copied,
    expression,
    is_call,
    is_query,
    orders_within,
    own_parts,
    parts,
    query_of,
    replace,
)
from sitegen.problems import Mistake

_TYPE = "found_type"
_TAG = "probe_tag"
_NOT_OF_THE_MEANING = ("alias", "query_location", "query_location_length", _TYPE, _TAG)
_NOT_PROBED = ("unnest", "unlist", "range", "generate_series")
_FIELD = re.compile(r'"first":"(probe_\d+)","second":\{"id":"(\w+)"')
_LITERALS = {"INTEGER": "INTEGER", "NUMERIC": "DECIMAL"}


def type_of(part: Part) -> str:
    """Such as `DECIMAL`; nothing where it was not found."""
    if part.get("class") == "CONSTANT":
        return _LITERALS.get(part["literal"]["kind"], "")
    return str(part.get(_TYPE, ""))


def find_types(select: Part) -> None:
    """Wraps each expression of a copy in a struct with a tagged field, whose type the plan then states."""
    tags: dict[str, str] = {}
    for scope, query in enumerate(filter(is_query, parts(select))):
        for part in _of_interest(query):
            # Equal expressions must stay equal, for `group by`.
            part[_TAG] = tags.setdefault(f"{scope} {_meaning(part)}", f"probe_{len(tags)}")
    probed = copied(select)
    for part in reversed([part for part in parts(probed) if _TAG in part]):
        tag = part[_TAG]
        wrapped = expression(f"struct_extract(struct_pack({tag} := null), '{tag}')")
        arguments(wrapped)[0]["arguments"][0]["expression"] = {**part, "alias": tag}
        replace(part, wrapped)
    types = _types_in_plan(as_sql(probed))
    for part in parts(select):
        if _TAG in part:
            part[_TYPE] = types.get(part.pop(_TAG)) or _type_alone(part)


def _type_alone(part: Part) -> str:
    """The plan may hold only the value of an expression without columns. It lacks what nothing uses."""
    try:
        return connection().sql(as_sql(query_of("select 1") | {"select_list": [part]})).types[0].id.upper()
    except duckdb.Error:
        return ""


def _of_interest(query: Part) -> list[Part]:
    found = []
    for part in own_parts(query):
        if is_call(part) and called(part) not in _NOT_PROBED:
            found += [part, *arguments(part), *(order["expression"] for order in orders_within(part))]
        elif part.get("class") == "CAST":
            found += [part, part["child"]]
    values = (part for part in found if part["class"] not in ("CONSTANT", "LAMBDA", "STAR"))
    return [part for part in values if called(part) not in _NOT_PROBED]


def _meaning(held: object) -> str:
    if isinstance(held, list):
        return str([_meaning(item) for item in held])
    if isinstance(held, dict):
        return column_name(held) or " ".join(_meaning(v) for key, v in held.items() if key not in _NOT_OF_THE_MEANING)
    return str(held).lower()


def _types_in_plan(sql: str) -> dict[str, str]:
    plan = one_value("select json_serialize_plan(?, optimize := false)", sql)
    if plan.startswith('{"error":true'):
        cause = json.loads(plan)["error_message"]
        raise Mistake(f"the arithmetic of this query cannot be kept exact; write it in simpler steps ({cause})")
    types: dict[str, str] = {}
    for tag, kind in _FIELD.findall(plan):
        if types.get(tag) != "DOUBLE":
            types[tag] = kind
    return types
