"""An entry of a bibliography, with only what a reader is meant to see."""

from dataclasses import dataclass
from typing import NamedTuple


class Name(NamedTuple):
    family: str  # with its particles, as "de Finetti"; or the whole name of an organisation
    given: str = ""


@dataclass(frozen=True)
class Work:
    """Every field is plain text, and empty if the entry lacks it."""

    key: str
    authors: tuple[Name, ...] = ()  # or else the editors
    more_authors: bool = False  # the list ends with BibTeX's "and others"
    year: str = ""
    title: str = ""
    container: str = ""  # the journal or book that it appeared in
    volume: str = ""
    number: str = ""
    pages: str = ""
    edition: str = ""
    publisher: str = ""
    doi: str = ""
    url: str = ""
