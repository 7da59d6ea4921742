"""BibTeX and BibLaTeX files, read with pybtex."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from pybtex.bibtex.utils import split_name_list
from pybtex.database import Person
from pybtex.database.input.bibtex import LowLevelParser, UndefinedMacro
from pybtex.exceptions import PybtexError
from pybtex.richtext import Text
from pybtex.scanner import Pattern, PrematureEOF, PybtexSyntaxError
from pybtex.utils import CaseInsensitiveDict

from sitegen.model.works import Name, Work
from sitegen.problems import Mistake, Place, Problems

MAX_ABBREVIATION = 10_000  # characters; each `@string` could otherwise double the one before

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
_SIGN = re.compile('[@{}"]')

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
    problems, works = Problems(), {}
    entries: dict[str, tuple[Place, dict[str, str]]] = {}
    for key, place, fields in _Entries(text, file, problems):
        if key in entries and entries[key][1] != fields:
            problems.add(place, f"the key `{key}` is already used on line {entries[key][0].line}; rename one of them")
        entries.setdefault(key, (place, fields))
    for key, (place, fields) in entries.items():
        whole = entries[fields["crossref"]][1] if fields.get("crossref") in entries else {}
        inherited = {"booktitle": whole.get("title", "")} | whole | dict.fromkeys(("title", "doi", "url"), "")
        with problems.at(place):
            works[key] = _work(key, inherited | fields)
    problems.stop_if_any()
    return works


class _Entries(LowLevelParser):  # type: ignore[misc]
    """pybtex's parser, below the level at which it forgets lines."""

    def __init__(self, text: str, file: str, problems: Problems) -> None:
        super().__init__(re.sub(r"(?m)^[ \t]*%.*", "", text), macros=CaseInsensitiveDict())
        self.file = file
        self.problems = problems

    def __iter__(self) -> Iterator[tuple[str, Place, dict[str, str]]]:
        for kind, body in self.parse_bibliography():
            if kind.lower() not in ("string", "preamble") and body[0]:
                yield body[0], self.start, {name.lower(): " ".join("".join(parts).split()) for name, parts in body[1]}

    def parse_command(self) -> object:
        self.start = Place(self.file, self.lineno)
        return super().parse_command()

    def skip_to(self, patterns: list[Pattern]) -> object:
        """Stop at the nearest sign. pybtex would search for each to the end, which is quadratic."""
        for sign in _SIGN.finditer(self.text, self.pos):
            if here := [pattern for pattern in patterns if pattern.match(sign[0])]:
                return super().skip_to(here)
        return None

    def substitute_macro(self, name: str) -> str:
        value: str = super().substitute_macro(name)
        if len(value) > MAX_ABBREVIATION:
            self.problems.add(self.start, f"`{name}` stands for more than {MAX_ABBREVIATION:,} characters; shorten it")
            return ""
        return value

    def handle_error(self, error: PybtexSyntaxError) -> None:
        place, cause = Place(self.file, error.lineno), error.args[0].replace("'", "`")
        if isinstance(error, PrematureEOF):
            self.problems.add(self.start, 'this entry is not closed; look for a missing `}` or `"`')
        elif not isinstance(error, UndefinedMacro):
            self.problems.add(place, f"{cause} in this entry; look for a missing comma, brace or quote up to here")
        elif self.current_entry_key is None or self.current_field_name.lower() in _SHOWN:
            self.problems.add(place, f"no `@string` defines `{cause}`; define it, or write `{{{cause}}}`")


def _work(key: str, fields: dict[str, str]) -> Work:
    names = [name for name in split_name_list(fields.get("author") or fields.get("editor", "")) if name]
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
