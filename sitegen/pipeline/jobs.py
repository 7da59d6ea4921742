"""What is sent to a worker."""

from pathlib import Path
from typing import NamedTuple

from sitegen.model.article import Settings


class Job(NamedTuple):
    file: str
    report: str = ""  # the slug of one of the pages that `each` makes

    @property
    def page_entry(self) -> str:
        return f"page {self.file} {self.report}"


class Recipe(NamedTuple):
    """What all the jobs of one build have in common."""

    root: Path
    settings: Settings
    overrides: tuple[tuple[str, str], ...]
    drafts: bool
    cached: bool
    checking: bool = False
    only: str = ""

    def checks(self, file: str) -> bool:
        return self.checking and self.only in ("", file)

    @property
    def key(self) -> object:
        """The part of it that a page's content depends on."""
        return self.settings.macros, self.overrides, self.drafts
