"""What a build came to, and what the preview shows of it. A mistake holds back only the pages that have it."""

from collections.abc import Mapping, Sequence
from secrets import token_hex
from typing import TYPE_CHECKING, NamedTuple

from sitegen.problems import Problem
from sitegen.storage.files import Digests

if TYPE_CHECKING:
    from sitegen.model.page import Page

Files = Mapping[str, bytes]


class PageSource(NamedTuple):
    """Of one page."""

    sources: frozenset[str]  # the files whose problems are its own
    has_failed: bool


class BuildOutcome(NamedTuple):
    problems: list[Problem]
    read: Digests
    files: Mapping[str, bytes | None] = {}  # None for one that is as the last outcome had it
    origins: Mapping[str, PageSource] = {}  # by address

    def with_site(self, pages: Sequence["Page"], files: Files, sent: Files) -> "BuildOutcome":
        origins = {}
        for page in pages:
            sources = {page.source, *(link[0] for link in page.links), *(problem[0] for problem in page.problems)}
            origins[page.address] = PageSource(frozenset(sources), has_failed=bool(page.problems))
        news = {path: None if sent.get(path) == content else content for path, content in files.items()}
        return self._replace(files=news, origins=origins)


class Edition(NamedTuple):
    files: Mapping[str, bytes] = {}
    version: str = ""
    problems: Sequence[Problem] = ()
    origins: Mapping[str, PageSource] = {}
    held_back: frozenset[str] = frozenset()  # the files that are left from an earlier build
    built: Mapping[str, bytes] = {}  # the last that the builder made, shown or not

    def after(self, outcome: BuildOutcome) -> "Edition":
        if not outcome.files:
            return self._replace(problems=outcome.problems, origins={}, held_back=frozenset(self.files))
        built = {path: self.built[path] if content is None else content for path, content in outcome.files.items()}
        held = {}
        if outcome.problems:
            failed = {address for address, origin in outcome.origins.items() if origin.has_failed}
            held = {path: old for path, old in self.files.items() if path not in built or _folder(path) in failed}
        files = built | held
        version = self.version if files == self.files else token_hex(8)
        return Edition(files, version, outcome.problems, outcome.origins, frozenset(held), built)

    def news_for(self, path: str) -> dict[str, object]:
        """A problem that belongs to no page, as in a template or the settings, belongs to all."""
        origin = self.origins.get(_folder(path))
        is_old = path in self.held_back
        claimed = {file for each in self.origins.values() for file in each.sources} if self.problems else set()
        foreign = claimed - origin.sources if origin else set() if is_old else claimed
        return {
            "version": self.version,
            "isOld": is_old,
            "problems": [str(problem) for problem in self.problems if problem.place.file not in foreign],
            "elsewhere": [str(problem) for problem in self.problems if problem.place.file in foreign],
        }


def _folder(path: str) -> str:
    return path[: path.rfind("/") + 1]
