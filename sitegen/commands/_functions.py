"""The reference of the functions and families, as Markdown, written from the registry."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from sitegen.commands._markdown import members_table, one_line, table
from sitegen.compute.explaining import explained
from sitegen.compute.own_code import OwnCode
from sitegen.stats import families
from sitegen.storage.files import SiteFiles
from sitegen.values.calls import usage
from sitegen.values.random.families import FamilyFunction
from sitegen.values.random.quantity import Quantity
from sitegen.values.registry import built_ins

_OPENING = """# Functions

`make docs` writes this page from the functions themselves, and `sitegen blocks functions` prints it.
[Expressions](expressions.md) has the syntax. Where one value is wanted, a column or a random quantity will do too."""
_FAMILIES = "Families"


def function_manual(root: Path) -> str:
    by_topic: dict[str, list[list[str]]] = {}
    for topic, _, call, meaning in _entries(root):
        by_topic.setdefault(topic, []).append([f"`{call}`", meaning])
    by_topic[_FAMILIES] = by_topic.pop(_FAMILIES)
    sections = [f"## {topic}\n\n{table(['Name', 'Meaning'], rows)}" for topic, rows in by_topic.items()]
    return "\n\n".join([_OPENING, *sections, members_table("a random quantity", Quantity)]) + "\n"


def function_reference(name: str, root: Path) -> str | None:
    for topic, known, call, meaning in _entries(root):
        if known == name:
            members = [members_table("a random quantity", Quantity)] if topic == _FAMILIES else []
            return "\n\n".join([f"## `{call}`", meaning, *members])
    return None


def _entries(root: Path) -> Iterator[tuple[str, str, str, str]]:
    """The topic, name, call and meaning of each."""
    for name, (value, meaning, module) in sorted(built_ins().items(), key=lambda entry: _topic(entry[1].topic)):
        if isinstance(value, FamilyFunction):
            is_only_bare = value.family.is_bare and usage(value).endswith("()")
            yield _FAMILIES, name, name if is_only_bare else usage(value), one_line(value.meaning)
        else:
            yield _topic(module), name, usage(value) if callable(value) else name, one_line(meaning)
    own = OwnCode(SiteFiles(root))
    with explained():
        for name in own.functions:
            function = own.function(name)
            yield "This site's own", name, usage(function), one_line(function.__doc__ or "")


def _topic(module: str) -> str:
    return (
        _FAMILIES if module == families.__name__ else (import_module(module).__doc__ or "").splitlines()[0].rstrip(".")
    )
