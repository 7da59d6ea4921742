"""A snapshot's file: JSON with one line for each value and each row, so that a diff reads well."""

import json
from dataclasses import dataclass, field
from typing import Any

from sitegen.problems import Mistake, Place
from sitegen.snapshots.entries import ENTRY

FORMAT = 2
_MEND = "restore it from version control, or delete it and run `sitegen check --update`"


@dataclass
class StoredView:
    words: dict[str, str]
    columns: list[str]
    rows: list[list[str]]


@dataclass
class Stored:
    """Format 1 has only `values`."""

    format: int = FORMAT
    values: dict[str, str] = field(default_factory=dict)
    views: dict[str, StoredView] = field(default_factory=dict)


def parsed(text: str, path: str) -> Stored:
    try:
        snapshot = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Mistake(f"this snapshot is corrupt; {_MEND}", Place(path, getattr(error, "lineno", 1))) from None
    match snapshot:
        case {"format": int(version)} if version > FORMAT:
            message = f"this snapshot has the newer format {version}, and this sitegen reads {FORMAT}; upgrade sitegen"
            raise Mistake(message, Place(path))
        case {"format": 1, "numbers": dict(values)}:
            stored = Stored(1, values)
        case {"format": 2, "values": dict(values), "views": dict(views)}:
            stored = Stored(2, values, {key: _view(view, key, path) for key, view in views.items()})
        case _:
            raise Mistake(f"this is not a snapshot, or a corrupt one; {_MEND}", Place(path))
    for key, entry in stored.values.items():
        if not _is_entry(entry):
            raise _corrupt(key, path)
    return stored


def written(stored: Stored) -> bytes:
    def view(shown: StoredView) -> str:
        words = _lines("{}", [f"{_json(name)}: {_json(text)}" for name, text in shown.words.items()], 3)
        rows = _lines("[]", list(map(_json, shown.rows)), 3)
        return _lines("{}", [f'"words": {words}', f'"columns": {_json(shown.columns)}', f'"rows": {rows}'], 2)

    values = _lines("{}", [f"{_json(key)}: {_json(entry)}" for key, entry in sorted(stored.values.items())], 1)
    views = _lines("{}", [f"{_json(key)}: {view(stored.views[key])}" for key in sorted(stored.views)], 1)
    whole = _lines("{}", [f'"format": {FORMAT}', f'"values": {values}', f'"views": {views}'], 0)
    return f"{whole}\n".encode(errors="backslashreplace")


def _lines(brackets: str, items: list[str], depth: int) -> str:
    if not items:
        return brackets
    indent = "\n" + "  " * depth
    return brackets[0] + ",".join(f"{indent}  {item}" for item in items) + indent + brackets[1]


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _view(view: Any, key: str, path: str) -> StoredView:
    match view:
        case {"words": dict(words), "columns": list(columns), "rows": list(rows)}:
            are_texts = all(isinstance(text, str) for text in [*words.values(), *columns])
            are_whole = all(isinstance(row, list) and len(row) == len(columns) + 1 for row in rows)
            if are_texts and are_whole and all(_is_entry(entry) for row in rows for entry in row):
                return StoredView(words, columns, rows)
    raise _corrupt(key, path)


def _is_entry(entry: object) -> bool:
    return isinstance(entry, str) and ENTRY.fullmatch(entry) is not None


def _corrupt(key: str, path: str) -> Mistake:
    return Mistake(f"this snapshot is corrupt at `{key}`; {_MEND}", Place(path))
