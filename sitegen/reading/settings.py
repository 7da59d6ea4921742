"""`[tool.sitegen]` in pyproject.toml."""

import re
from dataclasses import fields
from typing import Any

from sitegen.model.article import MacroBody, Settings, language_code
from sitegen.model.outline import Scalar
from sitegen.problems import Mistake, Place, Problems, closest, hint
from sitegen.storage.files import SiteFiles, beside
from sitegen.storage.words import built_in_words

FILE = "pyproject.toml"
_NAMES = [field.name for field in fields(Settings)]


def read_settings(files: SiteFiles, problems: Problems) -> Settings:
    chosen: dict[str, Any] = {}
    with problems.at(Place(FILE)):
        text = files.text(FILE) if files.exists(FILE) or (files.root / FILE).exists() else ""
        for name, value in _table(text).items():
            place = _place_of(_key(name), text, after="tool.sitegen")
            with problems.at(place):
                if name == "bibliography":
                    chosen[name] = _bibliography(value, place, files)
                elif name == "words":
                    chosen[name] = _words(value, text)
                elif name == "macros":
                    chosen[name] = _placed(_checked(name, value), text)
                else:
                    chosen[name] = _checked(name, value)
    return Settings(**chosen)


def site_url(text: str) -> str:
    if not re.fullmatch(r"https?://[^/\s?#\"<>]+[^\s?#\"<>]*", text):
        raise Mistake(f"`{text}` is not a site's address; write it like `https://example.org/blog`")
    return text.rstrip("/") + "/"


def _table(text: str) -> dict[str, Any]:
    if not text:
        return {}
    import tomllib  # many sites have no settings

    try:
        tables = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        line = re.search(r"line (\d+)", str(error))
        advice = "; TeX needs single quotes, as in '\\theta'" if "\\" in str(error) else ""
        raise Mistake(f"this is not valid TOML: {error}{advice}", Place(FILE, int(line[1]) if line else 1)) from None
    _refuse_misplaced(tables, text)
    tools = tables.get("tool")
    if not isinstance(tools, dict):
        return {}
    if "sitegen" not in tools and (slip := closest("sitegen", tools, cutoff=0.85)):
        raise Mistake(f"`[tool.{slip}]` is not read; did you mean `[tool.sitegen]`?", _place_of(re.escape(slip), text))
    table = tools.get("sitegen", {})
    if not isinstance(table, dict):
        raise Mistake("the settings go in a table named `[tool.sitegen]`")
    return table


def _refuse_misplaced(tables: dict[str, Any], text: str) -> None:
    """Settings under `[sitegen]`, under `[tools.sitegen]`, or above any table."""
    for name, value in tables.items():
        is_table = isinstance(value, dict)
        if name in _NAMES:
            raise Mistake(
                f"`{name}` is not read here; put it under `[tool.sitegen]`", _place_of(rf"^\W*?{name}\b", text)
            )
        is_ours = is_table and closest(name, ["sitegen"], cutoff=0.85)
        holds_ours = is_table and name != "tool" and closest(name, ["tool"]) and "sitegen" in value
        if is_ours or holds_ours:
            written = name if is_ours else f"{name}.sitegen"
            place = _place_of(rf"^\W*?{re.escape(written)}\b", text)
            raise Mistake(f"`[{written}]` is not read; did you mean `[tool.sitegen]`?", place)


def _checked(name: str, value: Any) -> Any:
    if name not in _NAMES:
        raise Mistake(f"there is no setting `{name}`{hint(name, _NAMES)}")
    if name == "macros":
        if not isinstance(value, dict) or not all(isinstance(body, str) for body in value.values()):
            raise Mistake("`macros` is a table of TeX, such as `macros = { E = '\\mathbb{E}' }`")
        if any(re.search(r"[\b\f]|[\t\r\n][a-z]", body) for body in value.values()):
            raise Mistake("in double quotes TOML reads `\\t`, `\\b`, `\\f`, `\\n` and `\\r` itself; use single quotes")
        return value
    if not isinstance(value, str):
        raise Mistake(f"`{name}` is text, and needs quotes")
    if name == "cells" and value != "show":
        raise Mistake(f'`cells` can only be "show", not `{value}`')
    if name == "language":
        return language_code(value)
    return site_url(value) if name == "url" and value else value


def _placed(macros: dict[str, str], text: str) -> dict[str, MacroBody]:
    def place_of(name: str) -> Place:
        key = re.escape(name.lstrip("\\"))
        return _place_of(rf"\b{key}\W?\s*=", text, after="macros")

    return {name: MacroBody.at(place_of(name), tex) for name, tex in macros.items()}


def _bibliography(value: Any, place: Place, files: SiteFiles) -> list[Scalar]:
    names = value if isinstance(value, list) else [value]
    if not all(isinstance(name, str) for name in names):
        raise Mistake('`bibliography` names a file or a list of files, like "content/works.bib"')
    for name in names:
        files.require(beside(FILE, name))
    return [Scalar(place, name) for name in names]


def _words(tables: Any, text: str) -> dict[str, dict[str, str]]:
    if not isinstance(tables, dict) or not all(isinstance(table, dict) for table in tables.values()):
        place = _place_of(r"\bwords\b", text, after="tool.sitegen")
        raise Mistake("words go in a table for their language, such as `[tool.sitegen.words.fr]`", place)
    known = built_in_words()
    for language, table in tables.items():
        for english, own in table.items():
            place = _place_of(_key(english), text, after=f"words.{language}")
            if english not in known:
                raise Mistake(f"the theme has no word `{english}`{hint(english, known)}", place)
            if not isinstance(own, str):
                raise Mistake(f"`{english}` is text, and needs quotes", place)
            if lost := [gap for gap in re.findall(r"\{\w+\}", english) if gap not in own]:
                raise Mistake(f"the words for `{english}` need the gap `{lost[0]}` too", place)
    return {language_code(language): table for language, table in tables.items()}


def _key(name: str) -> str:
    return rf"^\s*\W?{re.escape(name)}\W?\s*="


def _place_of(pattern: str, text: str, after: str = "") -> Place:
    start = max(text.find(after), 0)
    found = re.compile(pattern, re.MULTILINE).search(text, start)
    return Place(FILE, text.count("\n", 0, found.end() if found else start) + 1)
