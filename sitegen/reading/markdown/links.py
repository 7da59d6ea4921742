"""Link targets: as written after a link's words, or in a definition."""

import re
from html import unescape
from urllib.parse import quote

from sitegen.model.slots import OPEN, TOKEN, Link
from sitegen.patterns import lazy_pattern
from sitegen.problems import Mistake
from sitegen.reading.markdown.document import Document, Target, label_of
from sitegen.reading.markdown.expressions import with_expressions
from sitegen.reading.markdown.source import SourceText

MAX_LINKED = 20_000_000  # characters of addresses and titles, as one long definition can be used many times

PUNCTUATION = r"[!-/:-@\[-`{-~]"
ENTITY = r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});"
LABEL = r"\[(?P<label>(?:[^\[\]\\]|\\[\s\S]){0,999}+)\]"

_PLAIN = rf"\{{%[^{{}}\n]*+\}}|\{{\{{[^{{}}\n]*+\}}\}}|\\{PUNCTUATION}|[^\x00- ()]"
_ADDRESS = rf"(?:{_PLAIN}|\((?:{_PLAIN}|\((?:{_PLAIN}|\((?:{_PLAIN})*+\))*+\))*+\))++"
_DESTINATION = rf"(?:<(?P<angled>(?:[^<>\n\\]|\\.)*+)>|(?!<)(?P<address>{_ADDRESS}))"
_TITLE = r"""(?P<title>"(?:[^"\\]|\\[\s\S])*+"|'(?:[^'\\]|\\[\s\S])*+'|\((?:[^()\\]|\\[\s\S])*+\))"""
INLINE_TARGET = lazy_pattern(rf"\([ \t\n]*+(?:{_DESTINATION}(?:[ \t\n]++{_TITLE})?)?[ \t\n]*+\)")
_DEFINITION = lazy_pattern(rf"{LABEL}:[ \t\n]*+{_DESTINATION}(?:[ \t\n]++{_TITLE})?[ \t]*+(?:\n|\Z)")
_ESCAPED = lazy_pattern(rf"\\({PUNCTUATION})|{ENTITY}")
_EXTERNAL = lazy_pattern(r"[A-Za-z][A-Za-z0-9+.-]*:|//")


def read_definitions(document: Document, text: str, line: int) -> tuple[str, int]:
    """Record the link definitions that start a paragraph, and return the rest with its line."""
    if not (text.startswith("[") and "]:" in text):
        return text, line
    source, position = SourceText(text, line), 0
    while (match := _DEFINITION.match(text, position)) and (label := label_of(match["label"])):
        document.targets.setdefault(label, target_of(match, source.line_at(position)))
        position = match.end()
    return text[position:], source.line_at(position)


def target_of(match: re.Match[str], line: int) -> Target:
    return Target(match["angled"] or match["address"] or "", (match["title"] or "")[1:-1], line)


def count_target(document: Document, target: Target, line: int) -> None:
    document.linked += len(target.address) + len(target.title)
    if document.linked > MAX_LINKED:
        message = f"the links' addresses add up to more than {MAX_LINKED:,} characters; put embedded images in files"
        raise Mistake(message, document.place(line))


def attribute_text(document: Document, attribute: str, written: str, line: int) -> str:
    """An address or title as it is meant: escapes undone, and expressions as slots."""
    text = with_expressions(document, "a", attribute, written, line)
    return _ESCAPED.sub(lambda match: match[1] or unescape(match[0]), text)


def title_of(document: Document, target: Target) -> dict[str, str]:
    return {"title": attribute_text(document, "title", target.title, target.line)} if target.title else {}


def is_internal(address: str) -> bool:
    return not _EXTERNAL.match(address)


def address_of(document: Document, address: str, line: int) -> str:
    """The value for an `href` or `src`, which is a slot if it points inside the site."""
    if not is_internal(address):
        parts = re.split(f"({OPEN}[0-9]+.)", address)
        return "".join(part if TOKEN.match(part) else quote(part, safe="%/:?#@!$&'()*+,;=") for part in parts)
    return address and document.slot(Link(document.place(line), address))
