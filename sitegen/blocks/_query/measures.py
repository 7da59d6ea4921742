"""What the SQL says about a result's columns, for showing them well."""

import re
from collections.abc import Iterator

from sitegen.blocks._query.ordering import is_aggregate
from sitegen.blocks._query.tree import SqlNode, arguments, called, children, column_name, parts

_ADDING = re.compile(r"sum|count(_star|_?if)?")


def unaddable(select: SqlNode, inherited: set[str]) -> set[str]:
    """The names, in lower case, of averages, ranks and the like, which have no total.

    `inherited` are those among the columns of the query's tables.
    """
    found = set(inherited)
    items = [item for query in parts(select) for item in query.get("select_list", []) if item["alias"]]
    for item in sorted(items, key=lambda item: item["query_location"]):
        if any(_spoilers(item, found)):
            found.add(item["alias"].lower())
        else:
            found.discard(item["alias"].lower())
    return found


def _spoilers(part: SqlNode, known: set[str]) -> Iterator[SqlNode]:
    """The parts for which the values of several rows cannot be added."""
    if part.get("class") == "WINDOW":
        if called(part) not in ("lag", "lead"):
            yield part
    elif is_aggregate(part):
        if part["distinct"] or not _ADDING.fullmatch(called(part)):
            yield part
        return
    elif column_name(part) in known or (called(part) == "/" and _varies(arguments(part)[1])):
        yield part
    for child in children(part):
        yield from _spoilers(child, known)


def _varies(part: SqlNode) -> bool:
    return any(column_name(inner) or is_aggregate(inner) for inner in parts(part))
