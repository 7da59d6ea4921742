"""Markdown that is valid, but can hardly be what its author meant."""

from functools import cache
from pathlib import Path
from pkgutil import iter_modules

from sitegen.patterns import lazy_pattern
from sitegen.problems import hint
from sitegen.reading.markdown.document import Document
from sitegen.reading.markdown.highlighting import is_language

# Not `a[i][j]`, `[1][2]` or `[0, 1][2, 3]`: a link stands apart from what is before it, and has a word.
_REFERENCE = lazy_pattern(
    r"(?<![\w\])])\[(?=[^\[\]]*?[^\W\d_]{2})(?P<words>[^\[\]]++)\]\[(?P<label>[^\[\]^@]*+)\](?!\()"
)
_PARAMETER = lazy_pattern(r"(?:\s|#.*)*+[^\W\d][\w(), ]*:(?:\s|\Z)")


def check_reference(document: Document, text: str, start: int, line: int) -> None:
    """For a bracket at `start` that has closed without making a link."""
    if reference := _REFERENCE.match(text, start, start + 2000):
        label = " ".join((reference["label"] or reference["words"]).split())
        mend = hint(label, document.targets, listed=False) or f"; add a line `[{label}]: ADDRESS`, or write `\\[`"
        document.complain(line, f"the link `[{label}]` is not defined{mend}")


def check_language(document: Document, info: str, body: str, line: int) -> None:
    """For a fence of code, which may be a block that lacks its braces."""
    kind, _, argument = info.partition(" ")
    if kind in ("when", "show"):
        is_block = bool(argument)
    else:
        is_kind = kind in _built_in_kinds() or kind in document.context.own_kinds
        is_block = is_kind and _PARAMETER.match(body) is not None and not is_language(kind)
    if is_block:
        document.complain(line, f"a block's kind needs braces, `{{{kind}}}`; to show this as code, call it `text`")


@cache
def _built_in_kinds() -> set[str]:
    """By the names of their files, since importing them would slow an edit to the prose."""
    files = iter_modules([str(Path(__file__).parents[2] / "blocks")])
    return {"controls", *(file.name for file in files if not file.ispkg)}
