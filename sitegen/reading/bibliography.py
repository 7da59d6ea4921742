"""BibTeX and BibLaTeX entries as works. pybtex knows the parts of a name, and TeX's symbols."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from pybtex.database import Person
from pybtex.exceptions import PybtexError
from pybtex.richtext import Text

from sitegen.model.works import Name, Work
from sitegen.problems import Mistake, Problems
from sitegen.reading.bibtex import BibEntry, BibScanner

# The fields that fill each of a work's, by preference. No other field is ever read.
_SOURCES = {
    "title": ("title",),
    "container": ("journal", "journaltitle", "booktitle"),
    "volume": ("volume",),
    "number": ("number", "issue"),
    "pages": ("pages",),
    "edition": ("edition",),
    "publisher": ("publisher", "school", "institution", "organization", "howpublished"),
}
_SHOWN = {"author", "editor", "year", "date", "doi", "url", *(name for names in _SOURCES.values() for name in names)}
_BRACE_OR_AND = re.compile(r"[{}]| and ", re.IGNORECASE)

_ACCENTS = dict(
    zip(
        "`'^~=u.\"rHvdckb",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331",
        strict=True,
    )
)
_TEX = re.compile(
    r"""\\(?P<accent>[`'^~=."]|[urHvdckb](?![A-Za-z]))\s*+\{?\s*+\\?(?P<letter>[^\W\d_])"""
    r"|\\url\{(?P<address>[^{}]*+)\}|\\(?P<command>[A-Za-z]+)\s*|\\(?P<sign>.)|---?|``|''|[~{}$]"
)
_SIGNS = {"--": "–", "---": "—", "``": "“", "''": "”", "~": " ", "-": "", "/": "", ",": " ", "\\": " "}
_WORDS = {"textquotesingle": "'", "textbackslash": "\\", "textless": "<", "textgreater": ">", "textbar": "|"}
_STYLE = re.compile(
    "text..|text(?:normal|su[a-z]+script)|math[a-z]+|mkbib[a-z]+|emph?|em|it|bf|sc|rm|tt|sl|sf|mbox|text|relax|protect|ensuremath|enquote"
)


def read_bibliography(text: str, file: str) -> dict[str, Work]:
    """The works by key. Raises `Failure` with the lines of `file` that are wrong."""
    problems = Problems()
    entries: dict[str, BibEntry] = {}
    for entry in BibScanner(text, file, _SHOWN, problems).entries():
        first = entries.setdefault(entry.key, entry)
        if first.fields != entry.fields:
            clash = f"the key `{entry.key}` is already used on line {first.place.line}"
            problems.add(entry.place, f"{clash}; rename one of them")
    works = {}
    for key, entry in entries.items():
        whole = entries.get(entry.fields.get("crossref", ""))
        with problems.at(entry.place):
            works[key] = _work(key, _inherited(whole.fields) | entry.fields if whole else entry.fields)
    problems.stop_if_any()
    return works


def _inherited(whole: dict[str, str]) -> dict[str, str]:
    """What a part takes from the book that it refers to."""
    return {"booktitle": whole.get("title", "")} | whole | dict.fromkeys(("title", "doi", "url"), "")


def _split_names(names: str) -> Iterator[str]:
    """At each `and` that no braces enclose."""
    start = depth = 0
    for sign in _BRACE_OR_AND.finditer(names):
        depth += {"{": 1, "}": -1}.get(sign[0], 0)
        if depth == 0 and len(sign[0]) > 1:
            yield names[start : sign.start()]
            start = sign.end()
    yield names[start:]


def _work(key: str, fields: dict[str, str]) -> Work:
    names = [name for name in _split_names(fields.get("author") or fields.get("editor", "")) if name]
    shown = {
        part: _plain(next((fields[name] for name in sources if fields.get(name)), ""))
        for part, sources in _SOURCES.items()
    }
    return Work(
        key,
        authors=tuple(_name(name) for name in names if name != "others"),
        more_authors="others" in names,
        year=_plain(fields.get("year", "")) or re.split(r"(?<=\d)\D", _plain(fields.get("date", "")))[0],
        doi=re.sub(r"(?i)^(?:https?://(?:dx\.)?doi\.org/|doi: *)", "", _verbatim(fields.get("doi", ""))),
        url=_verbatim(fields.get("url", "")),
        **shown,
    )


def _name(written: str) -> Name:
    try:
        person = Person(written)
    except PybtexError:
        raise Mistake(
            f"`{written[:60]}` is not one name; put `and` between names, or braces around an organisation's"
        ) from None
    given = " ".join(person.first_names + person.middle_names)
    return Name(
        _plain(" ".join(person.prelast_names + person.last_names)),
        _plain(", ".join(filter(None, [given, *person.lineage_names]))),
    )


def _verbatim(address: str) -> str:
    return re.sub(r"\\url|[\\{}]", "", address)


def _plain(tex: str) -> str:
    """TeX as text. pybtex's own decoding would cut `95% intervals` at the sign, and leave `\\emph` in."""
    return unicodedata.normalize("NFC", " ".join(_TEX.sub(_decoded, tex).split()))


def _decoded(match: re.Match[str]) -> str:
    if match["accent"]:
        return match["letter"] + _ACCENTS[match["accent"]]
    if match["command"]:
        return _symbol(match["command"])
    if match["sign"]:
        return match["sign"] if match["sign"] == "~" else _SIGNS.get(match["sign"], match["sign"])
    return match["address"] or _SIGNS.get(match[0], "")


@lru_cache
def _symbol(command: str) -> str:
    r"""What `\ss` or `\alpha` prints. An unknown command, such as `\LaTeX`, prints its name."""
    if _STYLE.fullmatch(command):
        return ""
    known = (str(Text.from_latex(form)).strip() for form in (f"\\{command}", f"$\\{command}$"))
    return _WORDS.get(command) or next((symbol for symbol in known if "\\" not in symbol), command)
