"""Pandoc's citations: `[see @one, p. 12; -@two]` in brackets, and `@one [p. 12]` in the sentence."""

from sitegen.model.slots import Citation, Cited
from sitegen.patterns import lazy_pattern
from sitegen.problems import Place
from sitegen.reading.markdown.source import COMMENT

BRACKETED = lazy_pattern(r"\[[^\[\]`@]*+@[^\[\]`]*+\]")
_KEY = r"\w+(?:[:.#$%&+?/-]\w+)*"
BARE_KEY = lazy_pattern(rf"(?<![\w/])@({_KEY})(?: \[([^][@^]{{1,100}})\](?![(\[]))?")
_CITED = lazy_pattern(
    rf"(?P<before>(?:[^@]*\s)?)(?P<hide>-?)@(?:\{{(?P<braced>[^\s{{}}]+)\}}|(?P<key>{_KEY}))(?P<after>.*)"
)


def read_citation(bracketed: str, place: Place) -> Citation | None:
    source = COMMENT.sub("", bracketed)
    works = []
    if "<!--" in source:
        return None
    for part in " ".join(source[1:-1].split()).split(";"):
        if not (match := _CITED.match(part)):
            return None
        key, after = match["key"] or match["braced"], match["after"].lstrip(", ").rstrip().replace("--", "–")
        works.append(Cited(key, match["before"].strip(), after, with_author=not match["hide"]))
    return Citation(place, tuple(works), source)
