"""MyST's roles: a name in braces before words in backticks."""

import re
from html import escape

from sitegen.model.slots import Citation, Cited, Reference
from sitegen.problems import hint
from sitegen.reading.markdown.attributes import start_tag
from sitegen.reading.markdown.document import Document, InlineForm
from sitegen.reading.markdown.inline import inline_html
from sitegen.reading.markdown.links import address_of, is_internal
from sitegen.reading.markdown.tex import math_token

_TO_AN_ID = ("eq", "ref", "numref", "prf:ref", "math:numref")
_TO_A_FILE = ("doc", "download")
_ICONS = ("fa", "fas", "fab", "far", "octicon")
_TAGS = {
    **dict.fromkeys(["code", "literal", "file", "command", "samp", "func", "class", "meth", "mod", "attr"], "code"),
    **dict.fromkeys(["term", "dfn", "emphasis"], "em"),
    **dict.fromkeys(["strong", "guilabel", "menuselection"], "strong"),
    **dict.fromkeys(["sub", "subscript"], "sub"),
    **dict.fromkeys(["sup", "superscript"], "sup"),
    **dict.fromkeys(["index", "abbr"], "span"),
    "kbd": "kbd",
    "del": "del",
    "u": "u",
}


def _role(document: Document, match: re.Match[str], line: int) -> str:
    name, content = match["name"].removeprefix("py:"), " ".join(match["content"].split())
    titled = re.fullmatch(r"(.*?) ?<([^<>]+)>", content)
    words, target = titled.groups() if titled else ("", content)
    if name == "math":
        return math_token(document, content, line, display=False)
    if name.partition(":")[0] in ("cite", "footcite"):
        return _citations(document, name, content, line)
    if name in _TO_AN_ID:
        return _link(document, words, "#" + "-".join(target.split()), line)
    if name in _TO_A_FILE and (is_internal(target) or "//" in target):
        return _link(document, words, target, line)
    if name in _ICONS:
        return ""
    if name.startswith("bdg") and not titled:
        return f"<strong>{escape(content)}</strong>"
    if name in _TAGS:
        text = words if words and name in ("term", "index") else content
        return f"<{_TAGS[name]}>{escape(text)}</{_TAGS[name]}>"
    if name in _TO_A_FILE:
        document.complain(line, f"`{target}` is a page of another site; write a link with its whole address")
    else:
        advice = hint(name, [*_TO_AN_ID, *_TO_A_FILE, *_TAGS, "cite"]) or "; write Markdown or `{{ … }}` in its place"
        document.complain(line, f"there is no role `{{{name}}}`{advice}")
    return ""


def _link(document: Document, words: str, target: str, line: int) -> str:
    """In the words, `%s` or `{number}` stands for the number."""
    target = document.second_names.get(target, target)
    if not words:
        return document.slot(Reference(document.place(line), target))
    before, *after = re.split(r"%s|\{number\}", words, maxsplit=1)
    if after:
        return escape(before) + document.slot(Reference(document.place(line), target, bare=True)) + escape(after[0])
    start = start_tag("a", {"href": address_of(document, target, line)})
    return f"{start}{inline_html(document, words, line)}</a>"


def _citations(document: Document, role: str, keys: str, line: int) -> str:
    """`cite:t` has the names in the sentence. A key may have `{words before}` and `{words after}` it."""
    place = document.place(line)
    found = re.findall(r"(?:\{([^{}]*)\})?([^\s,{}]+)(?:\{([^{}]*)\})?", keys)
    works = tuple(Cited(key, before, after) for before, key, after in found)
    if not role.partition(":")[2].startswith(("t", "ct")):
        return document.slot(Citation(place, works, keys))
    return ", ".join(document.slot(Citation(place, (work,), work.key, in_sentence=True)) for work in works)


INLINE = (
    InlineForm(
        "{", r"\{(?P<name>[a-z][\w:-]*)\}(?P<ticks>`{1,3}+)(?P<content>[\s\S]{1,1000}?)(?<!`)(?P=ticks)(?!`)", _role
    ),
)
