"""Makes the pages of a build, in this process or in others."""

import os
import sys
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from functools import cached_property, partial
from typing import TYPE_CHECKING

from sitegen.pipeline.jobs import Job, MadePage, Recipe
from sitegen.pipeline.options import MOST_PROCESSES, Progress
from sitegen.pipeline.spare import sparing
from sitegen.pipeline.watching import Watch
from sitegen.pipeline.whereabouts import noting
from sitegen.progress import Stage
from sitegen.storage.files import SiteFiles

if TYPE_CHECKING:
    from sitegen.pipeline.one_page import PageMaker
    from sitegen.pipeline.pool import Pool


class SharedMaker:
    """It lasts for a whole build, so that the reports of `each` use the data that was read for their list."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe

    def __reduce__(self) -> tuple[type, tuple[Recipe]]:
        return SharedMaker, (self.recipe,)

    def make(self, job: Job, read_ahead: bytes | None = None) -> MadePage:
        with noting(self.recipe.whereabouts, job.file), Stage(job.file):
            return self._own.make(job, read_ahead)

    @cached_property
    def _own(self) -> "PageMaker":
        from sitegen.pipeline.one_page import PageMaker

        return PageMaker(self.recipe)


class Workers(ExitStack):
    """For a `with` around one build. No process is started before there is work for it."""

    def __init__(self, processes: int | None, progress: Progress) -> None:
        super().__init__()
        self._processes = processes or _available_processors()
        self._progress = progress
        self._pool: Pool | None = None
        self._reads_ahead = False

    def get_ready(self, files: SiteFiles, articles: Sequence[str], all_new: bool) -> None:
        """Imports can begin before it is known which pages are wanted. `all_new` says that it will be all of them."""
        expected = len(articles) if all_new else 1
        if self._are_wanted_for(expected):
            from sitegen.pipeline.head_start import words_in_blocks

            words = words_in_blocks(files, articles) if all_new else set()
            self._pool_for(words).start(expected)
            self._reads_ahead = bool(words)

    def make_pages(self, maker: SharedMaker, jobs: Sequence[Job]) -> list[MadePage]:
        """In the order of the jobs."""
        if not jobs:
            return []
        watch = Watch(self._progress, len(jobs))
        if not (self._pool or self._are_wanted_for(len(jobs))):
            return _made_here(maker, jobs, watch)
        from sitegen.pipeline.head_start import Meanwhile

        # The reports of `each` share one article.
        to_read = jobs if self._reads_ahead and not jobs[0].report else []
        made = self._pool_for(words=()).make(maker.make, jobs, Meanwhile(maker.recipe, to_read), watch)
        # An error that stopped a worker's job is met again here, and raised.
        return [made.get(job) or maker.make(job) for job in jobs]

    def dismiss(self) -> None:
        """No more pages will be asked for."""
        if self._pool:
            self._pool.dismiss()
            self.callback(self._pool.join)

    def _are_wanted_for(self, pages: int) -> bool:
        """Forking is so quick that it pays even for one page, as this process has other things to do."""
        return self._processes > 1 and (pages > 1 or _start_method() == "fork")

    def _pool_for(self, words: Collection[str]) -> "Pool":
        from sitegen.pipeline.head_start import warm_up
        from sitegen.pipeline.pool import Pool

        if not self._pool:
            if _start_method() == "fork":
                self.enter_context(sparing())
            self._pool = Pool(self._processes, _start_method(), partial(warm_up, words))
            self.callback(self._pool.kill)
        return self._pool


def _made_here(maker: SharedMaker, jobs: Sequence[Job], watch: Watch) -> list[MadePage]:
    made = []
    with watch.telling():
        for job in jobs:
            made.append(maker.make(job))
            watch.done += 1
    return made


def _start_method() -> str | None:
    from multiprocessing import get_start_method

    return get_start_method(allow_none=True) or ("fork" if sys.platform == "linux" else None)


def _available_processors() -> int:
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(count or 1, MOST_PROCESSES)
