"""BibTeX and BibLaTeX entries as works. pybtex knows the parts of a name, and TeX's symbols."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, zip_longest

from pybtex.database import Person
from pybtex.exceptions import PybtexError
from pybtex.richtext import Text

from sitegen.model.works import MATH, Name, Work, by_key
from sitegen.patterns import lazy_pattern
from sitegen.problems import Mistake, Problem, Problems
from sitegen.reading.bibtex import BibEntry, BibScanner

# The fields that fill each of a work's, by preference. No other field is ever read.
_SOURCES = {
    "volume": ("volume",),
    "number": ("number", "issue"),
    "pages": ("pages",),
    "edition": ("edition",),
    "publisher": ("publisher", "school", "institution", "organization", "howpublished"),
}
_TITLES = {
    "title": "subtitle",
    "journal": "journalsubtitle",
    "journaltitle": "journalsubtitle",
    "booktitle": "booksubtitle",
}
_SHOWN = {
    *("author", "editor", "year", "date", "doi", "url", "eprint", "eprinttype", "archiveprefix"),
    *chain(_TITLES, _TITLES.values(), *_SOURCES.values()),
}
_NOT_INHERITED = ("title", "subtitle", "doi", "url", "eprint", "pages")
_FORMULA = lazy_pattern(r"(?<!\\)\$((?:[^$\\]|\\.)++)\$(?!\d)|\\\((.+?)\\\)|\\ensuremath\{((?:[^{}]|\{[^{}]*\})++)\}")
_UNSEEN = lazy_pattern(r"\\(?:noopsort|href)\s*\{[^{}]*\}|\\hspace\*?\{[^{}]*\}")
_BRACE_OR_AND = lazy_pattern(r"[{}]| and ", re.IGNORECASE)

_ACCENTS = dict(
    zip(
        "`'^~=u.\"rHvdckb",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331",
        strict=True,
    )
)
_TEX = lazy_pattern(
    r"""\\(?P<accent>[`'^~=."]|[urHvdckb](?![A-Za-z]))\s*+\{?\s*+\\?(?P<letter>[^\W\d_])"""
    r"|\\url\{(?P<address>[^{}]*+)\}|\\(?P<command>[A-Za-z]+)\s*|\\(?P<sign>.)|---?|``|''|[~{}]|\$(?!\d)"
)
_SIGNS = {"--": "–", "---": "—", "``": "“", "''": "”", "~": " ", "-": "", "/": "", ",": " ", "\\": " "}
_WORDS = {"textquotesingle": "'", "textbackslash": "\\", "textless": "<", "textgreater": ">", "textbar": "|"}
_STYLE = lazy_pattern(
    "text..|text(?:normal|su[a-z]+script)|math[a-z]+|mkbib[a-z]+|emph?|em|it|bf|sc|rm|tt|sl|sf|mbox|text|relax|protect|ensuremath|enquote"
)


def read_bibliography(text: str, file: str) -> dict[str, Work]:
    """The works by key. Raises `Failure` with the lines of `file` that are no BibTeX."""
    problems = Problems()
    entries = list(BibScanner(text.replace(MATH, ""), file, _SHOWN, problems).entries())
    problems.stop_if_any()
    wholes = {entry.key.lower(): entry for entry in entries} | {entry.key: entry for entry in entries}
    return by_key(_work_or_fault(entry, wholes) for entry in entries)


def _work_or_fault(entry: BibEntry, wholes: dict[str, BibEntry]) -> Work:
    try:
        return _work(_with_inherited(entry, wholes))
    except Mistake as mistake:
        return Work(entry.key, place=entry.place, fault=Problem(entry.place, str(mistake)))


def _with_inherited(part: BibEntry, wholes: dict[str, BibEntry]) -> BibEntry:
    """A part takes what it lacks from the book that it refers to, by a key in any letter case."""
    key = part.fields.get("crossref", "")
    whole = wholes.get(key) or wholes.get(key.lower())
    if not whole:
        if key and not part.fields.keys() & {"booktitle", "journal", "journaltitle"}:
            raise Mistake(f"`crossref` names `{key}`, which is not in this file; add it")
        return part
    book = {"booktitle": whole.fields.get("title", ""), "booksubtitle": whole.fields.get("subtitle", "")}
    shared = {name: value for name, value in whole.fields.items() if name not in _NOT_INHERITED}
    if "booktitle" in part.fields or "booktitle" in shared:
        book = {}
    return part._replace(fields=book | shared | part.fields, fault=part.fault or whole.fault)


def _split_names(names: str) -> Iterator[str]:
    """At each `and` that no braces enclose."""
    start = depth = 0
    for sign in _BRACE_OR_AND.finditer(names):
        depth += {"{": 1, "}": -1}.get(sign[0], 0)
        if depth == 0 and len(sign[0]) > 1:
            yield names[start : sign.start()]
            start = sign.end()
    yield names[start:]


def _work(entry: BibEntry) -> Work:
    fields = entry.fields

    def first(*names: str) -> str:
        return next((fields[name] for name in names if fields.get(name)), "")

    authors, more_authors = _people(first("author"))
    editors, more_editors = _people(first("editor"))
    title, *containers = (_title(first(main), first(sub)) for main, sub in _TITLES.items())
    return Work(
        entry.key,
        authors=authors,
        more_authors=more_authors,
        editors=editors,
        more_editors=more_editors,
        year=_plain(first("year")) or re.split(r"(?<=\d)\D", _plain(first("date")))[0],
        title=title,
        container=next((container for container in containers if container not in ("", title)), ""),
        doi=re.sub(r"(?i)^(?:https?://(?:dx\.)?doi\.org/|doi: *)", "", _verbatim(first("doi"))),
        url=_verbatim(first("url")),
        archive=_plain(first("eprinttype", "archiveprefix")),
        eprint=_verbatim(first("eprint")),
        place=entry.place,
        fault=entry.fault,
        **{part: _plain(first(*sources)) for part, sources in _SOURCES.items()},
    )


def _title(main: str, subtitle: str) -> str:
    """Its formulas stay TeX."""
    joint = " " if main.rstrip("}").endswith(("?", "!", ":")) else ": "
    tex = joint.join([main, subtitle]) if main and subtitle else main
    formulas = ["".join(groups) for groups in _FORMULA.findall(tex)]
    words = _plain(_FORMULA.sub(MATH, tex)).split(MATH)
    return "".join(chain(*zip_longest(words, (f"{MATH}{formula}{MATH}" for formula in formulas), fillvalue="")))


def _people(written: str) -> tuple[tuple[Name, ...], bool]:
    """The names, and whether "and others" follows them."""
    names = [name for name in _split_names(written) if name]
    return tuple(_name(name) for name in names if name != "others"), "others" in names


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
    return unicodedata.normalize("NFC", " ".join(_TEX.sub(_decoded, _UNSEEN.sub("", tex)).split()))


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
