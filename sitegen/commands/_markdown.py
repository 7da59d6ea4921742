"""The Markdown that the references share."""

import inspect
from collections.abc import Container

from sitegen.values.calls import usage
from sitegen.values.members import Values, value


def one_line(text: str) -> str:
    return " ".join(text.split())


def doc_of(member: object) -> str:
    return one_line(inspect.getdoc(member) or "")


def table(head: list[str], rows: list[list[str]]) -> str:
    lines = [head, ["---"] * len(head), *([cell.replace("|", "\\|") for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if rows else ""


def members_table(owner: str, values: type[Values], leaving_out: Container[str] = ()) -> str:
    rows = [
        [f"`{name if isinstance(member, value) else usage(member)}`", doc_of(member)]
        for name, member in values.declared.items()
        if name not in leaving_out
    ]
    return table([f"Value of {owner}", "Meaning"], rows)
