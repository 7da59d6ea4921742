"""Author-year citations, and the list of the works that they cite."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from html import escape
from itertools import groupby
from string import ascii_lowercase
from urllib.parse import quote

from sitegen.model.slots import Citation, Math
from sitegen.model.works import MATH, Name, Work
from sitegen.problems import Mistake, Place, closest, hint
from sitegen.rendering.tex import Typesetter
from sitegen.values.alphabet import unaccented

_ARXIV_NUMBER = r"(?:\d{4}\.\d{4,5}|[a-zA-Z.-]+/\d{7})(?:v\d+)?"
_ARCHIVES = {
    "arxiv": ("arXiv", "https://arxiv.org/abs/"),
    "jstor": ("JSTOR", "https://www.jstor.org/stable/"),
    "pubmed": ("PMID", "https://pubmed.ncbi.nlm.nih.gov/"),
    "hdl": ("hdl", "https://hdl.handle.net/"),
}


def citation_html(citation: Citation, works: Mapping[str, Work], listed: Sequence[Work] | None = None) -> str:
    """`(see Bayes 1763, p. 3; Laplace 1774)`, linked to the list of references.

    `listed` are the works in that list, by default all: only those need a letter to tell them apart.
    """
    parts = []
    for cited in citation.works:
        if cited.key not in works:
            if citation.may_be_text:
                _refuse_near_miss(cited.key, works)
                return escape(citation.source)
            raise Mistake(f"the bibliography has no `{cited.key}`{hint(cited.key, works)}")
        work = works[cited.key]
        if work.fault:
            raise Mistake(work.fault.message, work.fault.place)
        rivals = (other for other in (works.values() if listed is None else listed) if other.year == work.year)
        year = _years([work, *rivals])[work.key]
        words = f"{_short_authors(work)} {year}" if cited.with_author and not citation.in_sentence else year
        link = f'<a href="#ref-{quote(work.key, safe=":/")}">{_html(words)}</a>'
        parts.append(f"{escape(cited.before)} {link}".lstrip() + (f", {escape(cited.after)}" if cited.after else ""))
    authors = f"{_html(_short_authors(work))} " if citation.in_sentence else ""
    return f'<span class="citation">{authors}({"; ".join(parts)})</span>'


def _refuse_near_miss(key: str, works: Mapping[str, Work]) -> None:
    """Any other `@name` in a sentence is somebody's handle."""
    if likely := closest(key, works, cutoff=0.8 if len(key) > 4 else 0.85):
        raise Mistake(f"the bibliography has no `{key}`; did you mean `{likely}`? For plain text write `\\@{key}`")


def references_html(works: Sequence[Work]) -> str:
    years = _years(works)
    items = (f'<li id="ref-{escape(work.key)}">{_entry(work, years[work.key])}</li>\n' for work in _sorted(works))
    return f'<ul class="references">\n{"".join(items)}</ul>'


def _sorted(works: Iterable[Work]) -> list[Work]:
    return sorted(set(works), key=lambda work: (*_cited_as(work), unaccented(work.title), work.key))


def _cited_as(work: Work) -> tuple[str, str]:
    return unaccented(_short_authors(work)), work.year


def _years(works: Iterable[Work]) -> dict[str, str]:
    """Each work's year by key, with a letter where two would otherwise be cited alike."""
    years = {}
    for (_, year), group in groupby(_sorted(works), _cited_as):
        alike = list(group)
        for index, work in enumerate(alike):
            rounds, letter = divmod(index, len(ascii_lowercase))
            years[work.key] = (year or "n.d.") + (f"{ascii_lowercase[letter]}{rounds or ''}" if alike[1:] else "")
    return years


def _short_authors(work: Work) -> str:
    names, has_more = (work.authors, work.more_authors) if work.authors else (work.editors, work.more_editors)
    if not names:
        return work.title or work.key
    if has_more or len(names) > 2:
        return f"{names[0].family} et al."
    return " and ".join(name.family for name in names)


def _all_names(people: Sequence[Name], has_more: bool, leads: bool = True) -> str:
    """The name that `leads` an entry has the family's first."""
    names = [_in_reading_order(name) for name in people]
    if leads:
        names[0] = ", ".join(filter(None, people[0]))
    if has_more:
        return ", ".join([*names, "et al."])
    joint = " and " if len(names) == 2 and not leads else ", and "
    return joint.join([", ".join(names[:-1]), names[-1]]) if names[1:] else names[0]


def _editors(work: Work, leads: bool) -> str:
    role = "eds." if work.editors[1:] or work.more_editors else "ed."
    names = escape(_all_names(work.editors, work.more_editors, leads))
    return f"{names}, {role}" if leads else f"{names} ({role})"


def _in_reading_order(name: Name) -> str:
    given, comma, suffix = name.given.partition(", ")
    return f"{given} {name.family}{comma}{suffix}".strip()


def _entry(work: Work, year: str) -> str:
    """Authors (year). Title. *Journal* 53(2), 370–418. Publisher. Link"""
    title = _html(work.title) if work.container or not work.title else f"<cite>{_html(work.title)}</cite>"
    container = f"<cite>{_html(work.container)}</cite>" if work.container else ""
    if work.authors:
        head = escape(_all_names(work.authors, work.more_authors))
        if work.editors and container:
            container = f"In {_editors(work, leads=False)}, {container}"
        elif work.editors:
            title += f", {_editors(work, leads=False)}"
    elif work.editors:
        head = _editors(work, leads=True)
    else:
        head, title = title or escape(work.key), ""
    issue = f"{work.volume}({work.number})" if work.volume and work.number else work.volume or work.number
    source = ", ".join(filter(None, [f"{container} {escape(issue)}".strip(), escape(work.pages)]))
    edition = f"Edition {work.edition}" if work.edition.isdecimal() else work.edition
    if re.fullmatch(r"(?i)\w+(?:st|nd|rd|th)", edition):
        edition += " edition"
    sentences = filter(None, [f"{head} ({escape(year)})", title, source, escape(edition), escape(work.publisher)])
    closed = (part if part.removesuffix("</cite>").endswith((".", "?", "!")) else f"{part}." for part in sentences)
    return " ".join(filter(None, [*closed, _eprint(work), _link(work)]))


def _html(text: str) -> str:
    return "".join(_formula(piece) if index % 2 else escape(piece) for index, piece in enumerate(text.split(MATH)))


def _formula(tex: str) -> str:
    """One that needs the macros of somebody's paper is shown as it is written."""
    try:
        return Typesetter([], {}).html(Math(Place(""), tex, display=False), ())
    except Mistake:
        return f"<code>{escape(tex)}</code>"


def _eprint(work: Work) -> str:
    """A publisher's own address for the PDF is left out beside another link."""
    number = re.sub("(?i)^arxiv:", "", work.eprint)
    if "://" in number:
        return "" if work.doi or work.url else _link(replace(work, url=number))
    archive = work.archive.lower() or ("arxiv" if re.fullmatch(_ARXIV_NUMBER, number) else "")
    if not number or archive not in _ARCHIVES:
        return escape(f"{work.archive or 'eprint'}:{number}") if number else ""
    name, address = _ARCHIVES[archive]
    return f'<a href="{address}{quote(number)}">{name}:{escape(number)}</a>'


def _link(work: Work) -> str:
    if work.doi:
        return f'<a href="https://doi.org/{quote(work.doi)}">doi:{escape(work.doi)}</a>'
    if re.match("(?i)https?://", work.url):
        return f'<a href="{escape(work.url.replace(" ", "%20"))}">{escape(work.url)}</a>'
    return ""
