"""Reads `formats`, `labels` and `total`, which any block that shows a table takes."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from sitegen.compute.parameters import read_format
from sitegen.model.article import TABLE_OPTIONS
from sitegen.model.outline import Node, Scalar, as_entries, as_items, as_scalar
from sitegen.model.results import View
from sitegen.model.table_options import ColumnName, TableOptions
from sitegen.model.tables import Table
from sitegen.problems import Mistake, hint
from sitegen.values.formats import Format

_ANSWERS = {"true": True, "yes": True, "false": False, "no": False}


def with_table_options(
    view: View,
    all_options: Mapping[str, Node],
    block_format: Format | None,
    label: Callable[[str], str],
    all_views: Iterable[Callable[[], View]],
) -> View:
    """`label` fills in a label's values. `all_views` are the block's, made only to tell whether a name is a slip."""
    written = {key: node for key, node in all_options.items() if key in TABLE_OPTIONS}
    if not written:
        return view
    options = _read(written, label)
    tables = [view] if isinstance(view, Table) else []
    if not tables or any(name.position_in(tables[0]) is None for name in options.column_names()):
        _check_names(options, written, [other for other in possible_views(all_views) if isinstance(other, Table)])
    if not isinstance(view, Table):
        return view
    table = options.applied_to(view, block_format)
    if options.total is True and table.rows and not table.total:
        advice = "name the columns to add, as in `total: [sales]`"
        raise Mistake(f"no column of this table holds amounts that can be added; {advice}", written["total"].place)
    return table


def _read(written: Mapping[str, Node], label: Callable[[str], str]) -> TableOptions:
    def by_column(option: str) -> dict[ColumnName, Scalar]:
        entries = as_entries(written[option]) if option in written else {}
        return {ColumnName(column, node.place): as_scalar(node) for column, node in entries.items()}

    return TableOptions(
        formats={name: read_format(node) for name, node in by_column("formats").items()},
        labels={name: label(node.phrase) for name, node in by_column("labels").items()},
        total=_total(written["total"]) if "total" in written else False,
    )


def _total(node: Node) -> bool | list[ColumnName]:
    if isinstance(node, Scalar) and not node.quoted and node.word.lower() in _ANSWERS:
        return _ANSWERS[node.word.lower()]
    return [ColumnName(as_scalar(item).word, item.place) for item in as_items(node, commas=True)]


def possible_views(views: Iterable[Callable[[], View]]) -> Iterator[View]:
    for make in views:
        try:
            view = make()
        except ValueError:  # a view that these parameters do not allow
            continue
        yield view


def _check_names(options: TableOptions, written: Mapping[str, Node], tables: list[Table]) -> None:
    if not tables:
        option, node = next(iter(written.items()))
        raise Mistake(f"`{option}` is for tables, and this block has none", node.place)
    for name in options.column_names():
        if all(name.position_in(table) is None for table in tables):
            known = dict.fromkeys(heading for table in tables for heading in table.columns)
            raise Mistake(f"this table has no column `{name.text}`{hint(name.text, known)}", name.place)
