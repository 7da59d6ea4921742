"""The YAML between `---` lines, or the TOML between `+++` lines, at the top of an article."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import Any

from sitegen.model.article import Each, FrontMatter, MacroBody, is_a_device, language_code
from sitegen.model.outline import Entries, Items, Node, Scalar, as_entries, as_items, as_scalar, is_mapping
from sitegen.patterns import lazy_pattern
from sitegen.problems import Mistake, Place, Problems, closest, hint
from sitegen.reading.drafts import is_filed_as_draft, opens_as_draft, withholds
from sitegen.reading.foreign_front_matter import indent_wrapped_quotes, read_toml, with_our_keys
from sitegen.reading.yaml import DEEPEST, read_yaml
from sitegen.storage import windows
from sitegen.values.calendar_words import MONTHS, WEEKDAYS

# Lenient, because front matter that goes unseen would publish a draft.
_OPENING = lazy_pattern(
    r"""(?:\s|<!--.*?-->)*+ ---+ [ \t]* (?:ya?ml[ \t]*)? (?:\#[^\n]*)? \n
    (?= \# | --- | [^\n]*:
      # After a blank line it may be a rule above prose, so the first word must look like a key.
      | \s* (?:\#[^\n]*\s*)*+ ["']? (?:[a-z_][\w-]* | (?i:title|date|draft|status|author|tags)) ["']? [ ]*: )""",
    re.DOTALL | re.VERBOSE,
)
_CLOSING = lazy_pattern(r"^ ?(?:---+|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE)
_TOML_OPENING = lazy_pattern(r"\s*+\+\+\+[ \t]*\n")
_TOML_CLOSING = lazy_pattern(r"^\+\+\+[ \t]*(?:\n|\Z)", re.MULTILINE)
_YEAR_FIRST = lazy_pattern(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?(?:(?:T|\s+)(\d\d?)(:.*))?")
_DATED_FILE = lazy_pattern(r"/(\d{4}-\d\d?-\d\d?)(?!\d)[^/]*$")
_DATA_OPTIONS = ("types", "dates", "decimal", "missing", "header", "encoding", "keep", "skip")
_EACH_KEYS = ("file", "by", "sheet", "title", "description", *_DATA_OPTIONS)
_LIKE_COMMON_KEYS = ("chapters", "lang", "cells")  # `chapter` and `cell` are no slips
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def read_front_matter(text: str, file: str, problems: Problems) -> tuple[FrontMatter, str, Place]:
    """The front matter, the text after it, and where that text starts."""
    known: dict[str, Any] = {"draft": is_filed_as_draft(file)}
    if day := _DATED_FILE.search(file):
        with suppress(Mistake):
            known["date"] = _date(Scalar(Place(file), day[1]))
    toml = _TOML_OPENING.match(text)
    if not (opening := toml or _OPENING.match(text)):
        known["draft"] |= opens_as_draft(text)
        return FrontMatter(**known), text, Place(file)
    first = opening[0].count("\n")
    if not (closing := (_TOML_CLOSING if toml else _CLOSING).search(text, opening.end())):
        rule = "+++" if toml else "---"
        raise Mistake(f"the front matter is never closed; end it with a line of `{rule}`", Place(file, first))
    written, start = text[opening.end() : closing.start()], Place(file, first + 1)
    entries = read_toml(written, start) if toml else read_yaml(indent_wrapped_quotes(written), start).entries
    extra = {}
    for key, node in with_our_keys(entries, file).items():
        with problems.at(node.place):
            name = "author" if key == "authors" else key
            is_empty = isinstance(node, Scalar) and node.text in ("", "~", "null")
            if name not in _READERS:
                if not _is_withheld({key: node}):
                    _refuse_near_miss(key)
                extra[key] = _plain(node)
            elif name in ("draft", "solutions") or not is_empty:
                known[name] = _READERS[name](node)
    known["draft"] |= _is_withheld(entries)
    body_start = Place(file, text.count("\n", 0, closing.end()) + 1)
    return FrontMatter(**known, extra=extra), text[closing.end() :], body_start


def _is_withheld(entries: dict[str, Node]) -> bool:
    """Any one key is enough, so that `draft: false` beside `status: draft` publishes nothing."""
    for key, node in entries.items():
        with suppress(Mistake):
            if key in ("build", "_build") and _is_withheld(as_entries(node)):  # Hugo's `build: {render: never}`
                return True
            if any(isinstance(item, Scalar) and withholds(key, item.word) for item in as_items(node)):
                return True
    return False


def _refuse_near_miss(key: str) -> None:
    alike = [name for name in _READERS if abs(len(name) - len(key)) <= 1 and name not in _LIKE_COMMON_KEYS]
    if likely := closest(key, alike, cutoff=0.75):
        raise Mistake(f"`{key}` is not a known key; did you mean `{likely}`?")


def _plain(node: Node, depth: int = 0) -> Any:
    """Text, truth values, lists and dicts, for a template."""
    if depth > DEEPEST:
        raise Mistake(f"YAML may be nested at most {DEEPEST} deep")
    with suppress(Mistake):  # text may begin with a bracket
        if isinstance(node, Scalar) and is_mapping(node):
            node = Entries(node.place, as_entries(node))
        elif isinstance(node, Scalar) and node.text and (items := as_items(node)) != [node]:
            node = Items(node.place, items)
    if isinstance(node, Entries):
        return {key: _plain(value, depth + 1) for key, value in node.entries.items()}
    if isinstance(node, Items):
        return [_plain(item, depth + 1) for item in node.items]
    return _TRUTH[node.text] if node.text in ("true", "false") and not node.quoted else node.text


def _truth(key: str, node: Node) -> bool:
    word = as_scalar(node).word
    if word.lower() not in _TRUTH:
        raise Mistake(f"`{key}` is `true` or `false`, not `{word}`")
    return _TRUTH[word.lower()]


def _day_in_words(written: str) -> tuple[str, str, str]:
    """The year, month and day of a date such as `Tuesday, 5 January 2027`."""
    words = re.findall(r"[^\W\d_]+|\d+", re.sub(r"\d+(:\d+)+", "", written.lower()))
    years = [word for word in words if word.isdigit() and len(word) == 4]
    days = [word for word in words if word.isdigit() and len(word) <= 2]
    months = sorted((word for word in words if word in MONTHS), key=WEEKDAYS.__contains__)  # `mar` may be a Tuesday
    if not (years and months and days):
        raise Mistake(f"the date `{written}` is unclear; write it year first, like 2027-01-31")
    return years[0], str(MONTHS[months[0]]), days[0]


def _date(node: Node) -> str:
    written = as_scalar(node).word
    time = ""
    if numbers := _YEAR_FIRST.fullmatch(written):
        year, month, day, hour, rest = numbers.groups()
        if hour:
            time = f"T{hour:0>2}{rest.replace(' ', '').replace('UTC', 'Z')}"
    else:
        year, month, day = _day_in_words(written)
    try:
        moment = datetime.fromisoformat(f"{year}-{month:0>2}-{day:0>2}{time}")
    except ValueError:
        raise Mistake(
            f"the date `{written}` does not exist, or has an odd time; write it like 2027-01-31 or 2027-01-31 14:30"
        ) from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).isoformat()


def _author(node: Node) -> str:
    def name(person: Node) -> str:
        if not is_mapping(person):
            return as_scalar(person).phrase
        parts = as_entries(person)
        return (
            " ".join(name(parts[key]) for key in ("name", "given", "family") if key in parts)
            or as_scalar(person).phrase
        )

    return ", ".join(map(name, as_items(node)))


def _tags(node: Node) -> list[str]:
    return list(dict.fromkeys(filter(None, (as_scalar(item).phrase for item in as_items(node, commas=True)))))


def _macros(node: Node) -> dict[str, MacroBody]:
    return {name: MacroBody.at(body.place, as_scalar(body).text) for name, body in as_entries(node).items()}


def _slug(node: Node) -> str:
    slug = as_scalar(node).word.strip("/")
    if slug and not re.fullmatch(r"\w[\w.~ -]{0,99}(/\w[\w.~ -]{0,99})*", slug):
        raise Mistake(f"the slug `{slug}` cannot be part of an address; use letters, digits and hyphens")
    if windows.IS_RUNNING and any(is_a_device(name) or name.endswith((".", " ")) for name in slug.split("/")):
        raise Mistake(f"Windows lets no folder be named `{slug}`; choose another slug")
    return slug


def _cells(node: Node) -> str:
    if (word := as_scalar(node).word) != "show":
        raise Mistake(f"`cells` can only be `show`, not `{word}`, as code is never run")
    return word


def _each(node: Node) -> Each:
    given = as_entries(node)
    for key, value in given.items():
        if key not in _EACH_KEYS:
            raise Mistake(f"`each` has no key `{key}`{hint(key, _EACH_KEYS)}", value.place)
    if "file" not in given or "by" not in given:
        raise Mistake("`each` needs a `file` and a column to go `by`, like `each: {file: ab.csv, by: country}`")
    words = {key: as_scalar(value) for key, value in given.items() if key not in _DATA_OPTIONS}
    for key in ("title", "description"):
        if key in words and "{{" in words[key].text:
            raise Mistake(f"this `{key}` is for the list of all reports, which has no values", words[key].place)
    return Each(
        words["file"],
        words["by"],
        sheet=words["sheet"].text if "sheet" in words else None,
        options={key: value for key, value in given.items() if key in _DATA_OPTIONS},
        title=words.get("title"),
        description=words.get("description"),
    )


_READERS: dict[str, Callable[[Node], Any]] = {
    "title": as_scalar,
    "description": as_scalar,
    "date": _date,
    "author": _author,
    "tags": _tags,
    "draft": partial(_truth, "draft"),
    "slug": _slug,
    "bibliography": lambda node: [as_scalar(item) for item in as_items(node)],
    "macros": _macros,
    "params": as_entries,
    "each": _each,
    "chapters": lambda node: node,
    "solutions": partial(_truth, "solutions"),
    "lang": lambda node: language_code(as_scalar(node).word),
    "cells": _cells,
}
