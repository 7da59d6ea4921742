"""`[tool.sitegen]` in pyproject.toml."""

import re
import tomllib
from dataclasses import fields
from typing import Any

from sitegen.model.article import Settings, language_code
from sitegen.problems import Mistake, Place, Problems, closest, hint
from sitegen.storage.files import SiteFiles

FILE = "pyproject.toml"
_NAMES = [field.name for field in fields(Settings)]


def read_settings(files: SiteFiles, problems: Problems) -> Settings:
    chosen: dict[str, Any] = {}
    with problems.at(Place(FILE)):
        text = files.text(FILE) if files.exists(FILE) or (files.root / FILE).exists() else ""
        for name, value in _table(text).items():
            with problems.at(_place_of(rf"^\s*\W?{re.escape(name)}\W?\s*=", text, after="tool.sitegen")):
                chosen[name] = _checked(name, value)
    return Settings(**chosen)


def site_url(text: str) -> str:
    if not re.fullmatch(r"https?://[^/\s?#\"<>]+[^\s?#\"<>]*", text):
        raise Mistake(f"`{text}` is not a site's address; write it like `https://example.org/blog`")
    return text.rstrip("/") + "/"


def _table(text: str) -> dict[str, Any]:
    try:
        tools = tomllib.loads(text).get("tool")
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        line = re.search(r"line (\d+)", str(error))
        advice = "; TeX needs single quotes, as in '\\theta'" if "\\" in str(error) else ""
        raise Mistake(f"this is not valid TOML: {error}{advice}", Place(FILE, int(line[1]) if line else 1)) from None
    if not isinstance(tools, dict):
        return {}
    if "sitegen" not in tools and (slip := closest("sitegen", tools, cutoff=0.85)):
        raise Mistake(f"`[tool.{slip}]` is not read; did you mean `[tool.sitegen]`?", _place_of(re.escape(slip), text))
    table = tools.get("sitegen", {})
    if not isinstance(table, dict):
        raise Mistake("the settings go in a table named `[tool.sitegen]`")
    return table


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


def _place_of(pattern: str, text: str, after: str = "") -> Place:
    start = max(text.find(after), 0)
    found = re.compile(pattern, re.MULTILINE).search(text, start)
    return Place(FILE, text.count("\n", 0, found.end() if found else start) + 1)
