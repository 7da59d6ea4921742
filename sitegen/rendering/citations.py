"""Author-year citations, and the list of the works that they cite."""

import re
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import groupby
from string import ascii_lowercase
from urllib.parse import quote

from sitegen.model.slots import Citation
from sitegen.model.works import Name, Work
from sitegen.problems import Mistake, hint
from sitegen.rendering.markup import folded


def citation_html(citation: Citation, works: Mapping[str, Work], listed: Sequence[Work] | None = None) -> str:
    """`(see Bayes 1763, p. 3; Laplace 1774)`, linked to the list of references.

    `listed` are the works in that list, by default all: only those need a letter to tell them apart.
    """
    parts = []
    for cited in citation.works:
        if cited.key not in works:
            if citation.in_sentence:
                return escape(citation.source)
            raise Mistake(f"the bibliography has no `{cited.key}`{hint(cited.key, works)}")
        work = works[cited.key]
        rivals = (other for other in (works.values() if listed is None else listed) if other.year == work.year)
        year = _years([work, *rivals])[work.key]
        words = f"{_short_authors(work)} {year}" if cited.with_author and not citation.in_sentence else year
        link = f'<a href="#ref-{quote(work.key, safe=":/")}">{escape(words)}</a>'
        parts.append(f"{escape(cited.before)} {link}".lstrip() + (f", {escape(cited.after)}" if cited.after else ""))
    authors = f"{escape(_short_authors(work))} " if citation.in_sentence else ""
    return f'<span class="citation">{authors}({"; ".join(parts)})</span>'


def references_html(works: Sequence[Work]) -> str:
    years = _years(works)
    items = (f'<li id="ref-{escape(work.key)}">{_entry(work, years[work.key])}</li>\n' for work in _sorted(works))
    return f'<ul class="references">\n{"".join(items)}</ul>'


def _sorted(works: Iterable[Work]) -> list[Work]:
    return sorted(set(works), key=lambda work: (folded(_short_authors(work)), work.year, folded(work.title), work.key))


def _years(works: Iterable[Work]) -> dict[str, str]:
    """Each work's year by key, with a letter where two would otherwise be cited alike."""
    years = {}
    for (_, year), group in groupby(_sorted(works), lambda work: (folded(_short_authors(work)), work.year)):
        alike = list(group)
        for index, work in enumerate(alike):
            rounds, letter = divmod(index, len(ascii_lowercase))
            years[work.key] = (year or "n.d.") + (f"{ascii_lowercase[letter]}{rounds or ''}" if alike[1:] else "")
    return years


def _short_authors(work: Work) -> str:
    if not work.authors:
        return work.title or work.key
    if work.more_authors or len(work.authors) > 2:
        return f"{work.authors[0].family} et al."
    return " and ".join(name.family for name in work.authors)


def _all_authors(work: Work) -> str:
    first, *others = work.authors
    names = [", ".join(filter(None, first)), *map(_in_reading_order, others)]
    if work.more_authors:
        return ", ".join([*names, "et al."])
    return ", ".join([*names[:-1], f"and {names[-1]}"]) if others else names[0]


def _in_reading_order(name: Name) -> str:
    given, comma, suffix = name.given.partition(", ")
    return f"{given} {name.family}{comma}{suffix}".strip()


def _entry(work: Work, year: str) -> str:
    """Authors (year). Title. *Journal* 53(2), 370–418. Publisher. Link"""
    title = escape(work.title) if work.container or not work.title else f"<cite>{escape(work.title)}</cite>"
    head, title = (escape(_all_authors(work)), title) if work.authors else (title or escape(work.key), "")
    container = f"<cite>{escape(work.container)}</cite>" if work.container else ""
    issue = f"{work.volume}({work.number})" if work.volume and work.number else work.volume or work.number
    source = ", ".join(filter(None, [f"{container} {escape(issue)}".strip(), escape(work.pages)]))
    edition = f"Edition {work.edition}" if work.edition.isdecimal() else work.edition
    if re.fullmatch(r"(?i)\w+(?:st|nd|rd|th)", edition):
        edition += " edition"
    sentences = filter(None, [f"{head} ({escape(year)})", title, source, escape(edition), escape(work.publisher)])
    closed = (part if part.removesuffix("</cite>").endswith((".", "?", "!")) else f"{part}." for part in sentences)
    return " ".join([*closed, _link(work)]).rstrip()


def _link(work: Work) -> str:
    if work.doi:
        return f'<a href="https://doi.org/{quote(work.doi)}">doi:{escape(work.doi)}</a>'
    if re.match("(?i)https?://", work.url):
        return f'<a href="{escape(work.url.replace(" ", "%20"))}">{escape(work.url)}</a>'
    return ""
