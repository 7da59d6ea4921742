"""Refuses what would make a result depend on anything but the article.

The engine's settings keep files and extensions out whatever passes here.
"""

import re
from collections.abc import Container

from sitegen.blocks._query.source import QueryText
from sitegen.blocks._query.tree import SqlNode, arguments, called, column_name, constant_text, parsed, parts
from sitegen.problems import Mistake

_ONE_SELECT = "a query is one `select`, which can only read the tables above it"
_CLOCK = "depends on the clock; put the date in `params`, and use it as `$name`"
_CHANCE = "depends on chance; `simulate` draws from a seed"
_MACHINE = "is about the database or the machine, and a query sees only the tables above it"
_ESTIMATE = "only estimates; `count(distinct …)`, `quantile_cont` and `avg` are exact"

_CLOCK_WORDS = "current_(date|time|timestamp)|localtime(stamp)?"
_MACHINE_WORDS = "current_(catalog|role|schema|user)|session_user|user"
_REFUSED_CALLS = {
    f"{_CLOCK_WORDS}|now|today|ago|current_local.*|get_current_.*|transaction_timestamp": _CLOCK,
    "random|setseed|uuid(v4|v7)?|gen_random_uuid": _CHANCE,
    "approx_.*|reservoir_quantile|decimal_average|(list|array)_(approx_count_distinct|median|mad)": _ESTIMATE,
    f"{_MACHINE_WORDS}|current_.*|txid_current|version|get(env|variable)|get_block_size|in_search_path"
    "|(next|curr|set)val|stats|vector_type|sleep_ms|write_log|pg_.*|has_.*_privilege|duckdb_.*"
    "|json_(de)?serialize_.*|worked_out|summed_up|__.*": _MACHINE,
}
_REFUSED_WORDS = {_CLOCK_WORDS: _CLOCK, _MACHINE_WORDS: _MACHINE}
_TABLE_FUNCTIONS = ("range", "generate_series", "unnest")
_STATEMENTS_THAT_CHANGE = re.compile(r"(INSERT|UPDATE|DELETE|MERGE|COPY|STATEMENT)\w*_NODE")


def the_select(source: QueryText) -> SqlNode:
    found = parsed(source.text)
    if found["error"] and found["error_type"] == "parser":
        position = int(found["position"]) if "position" in found else None
        raise Mistake(_syntax_advice(found["error_message"]), source.place(position))
    if found["error"] and re.search(r"(?i)\bpivot\b", source.text):
        raise Mistake("`pivot` needs its columns listed, as in `on region in ('North', 'South')`", source.start)
    if found["error"] or not found["statements"]:
        raise Mistake(_ONE_SELECT, source.start)
    first, *others = found["statements"]
    if others:
        raise source.mistake(others[0], f"{_ONE_SELECT}; give the second a block of its own")
    return dict(first["node"])


def _syntax_advice(message: str) -> str:
    near = re.search(r'at or near "(.*)"', message)
    if not near or not near[1]:
        return f"the SQL cannot be read: {message}"
    advice = 'a name with spaces, or one that SQL reserves, needs double quotes: "Order date"'
    if "{" in near[1]:
        advice = "write a parameter as `$name`"
    return f"the SQL cannot be read at `{near[1]}`; look for a missing or extra comma or bracket, and {advice}"


def check_parts(select: SqlNode, source: QueryText) -> None:
    for part in parts(select):
        if reason := _fault_of(part):
            raise source.mistake(part, reason)


def _fault_of(part: SqlNode) -> str | None:
    kind = part.get("type")
    if kind == "SHOW_REF" or _STATEMENTS_THAT_CHANGE.fullmatch(str(kind)):
        return _ONE_SELECT
    if part.get("sample"):
        return f"a sample {_CHANCE}"
    if kind == "TABLE_FUNCTION" and called(part["function"]) not in _TABLE_FUNCTIONS:
        return f"a query sees only the tables above it, and cannot use `{called(part['function'])}`; `data` reads files"
    if kind == "BASE_TABLE" and (part["schema_name"] or part["catalog_name"]):
        return f"`{'.'.join(part['qualified_name']['path'])}` is not the name of a block; `data` reads files"
    name = called(part)
    if name == "age" and len(arguments(part)) == 1:
        return f"`age` of one date {_CLOCK}"
    if re.fullmatch("(list|array)_aggr(egate)?|aggregate", name):
        inner = next(filter(None, map(constant_text, arguments(part)[1:])), "")
        return _reason(f"list_{inner.lower()}", _REFUSED_CALLS) or _reason(inner.lower(), _REFUSED_CALLS)
    return _reason(name, _REFUSED_CALLS) if name else None


def check_words(select: SqlNode, source: QueryText, columns: Container[str]) -> None:
    """SQL calls a few functions without brackets, unless a column has that name."""
    aliases = {part["alias"].lower() for part in parts(select) if part.get("alias") not in (None, column_name(part))}
    for part in parts(select):
        name = column_name(part)
        is_users = name in columns or (name == "user" and name in aliases)
        if name and not is_users and (reason := _reason(name, _REFUSED_WORDS)):
            raise source.mistake(part, reason)


def _reason(name: str, refused: dict[str, str]) -> str | None:
    return next((f"`{name}` {reason}" for names, reason in refused.items() if re.fullmatch(names, name)), None)
