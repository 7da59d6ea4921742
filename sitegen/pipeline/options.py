"""How a build was asked for."""

from collections.abc import Callable
from typing import NamedTuple

MOST_PROCESSES = 61  # as many as Windows can wait for
Progress = Callable[[int, int, str], None]  # told how many pages are done, of how many, and where a slow one is


class Options(NamedTuple):
    url: str = ""
    overrides: tuple[tuple[str, str], ...] = ()
    drafts: bool = False
    cached: bool = True
    indexed: bool = False  # whether the search index is wanted now
    processes: int | None = None  # by default, one for each processor
    checking: bool = False  # whether pages are computed afresh and held against their snapshots
    only: str = ""  # the one article that is checked and published, without its ways to the rest of the site
    whereabouts: str = ""  # a folder where each process notes what it is working on
