"""What is sent to a worker, and what comes back."""

from pathlib import Path
from typing import NamedTuple

from sitegen.model.article import Article, FrontMatter, Settings
from sitegen.model.book import Surroundings
from sitegen.model.page import Page, PageContent
from sitegen.problems import Problems
from sitegen.storage.files import Digests


class Job(NamedTuple):
    file: str
    surroundings: Surroundings
    report: str = ""  # the slug of one of the pages that `each` makes

    @property
    def page_entry(self) -> str:
        return f"page {self.file} {self.report}"

    @property
    def content_entry(self) -> str:
        return f"content {self.file} {self.report}"


class Reading(NamedTuple):
    front: FrontMatter
    article: Article | None  # None for a draft that is withheld
    included: list[str]
    faults: Problems


class MadePage(NamedTuple):
    page: Page
    content: PageContent
    read: Digests


class Recipe(NamedTuple):
    """What all the jobs of one build have in common."""

    root: Path
    settings: Settings
    overrides: tuple[tuple[str, str], ...]
    drafts: bool
    cached: bool
    toolchain: str  # told to the workers, which spares each the reading of sitegen's files
    checking: bool = False
    only: str = ""
    whereabouts: str = ""

    def checks(self, file: str) -> bool:
        return self.checking and self.only in ("", file)

    def key(self, job: Job) -> object:
        """All but files that the job's page depends on."""
        settings, around = self.settings, job.surroundings
        # A bibliography's path starts from the file that names it.
        bibliography = [(name.place.file, name.text) for name in (*settings.bibliography, *around.bibliography)]
        wording = settings.language, settings.words, settings.macros, settings.cells
        return wording, bibliography, around, self.overrides, self.drafts
