"""Builds in a process of its own, which can be stopped wherever it is and may die without taking the preview along."""

import atexit
import gc
import multiprocessing
import os
import signal
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import TYPE_CHECKING, Any

from sitegen.commands._console import show_progress, warn
from sitegen.commands._preview.edition import BuildOutcome, Files
from sitegen.pipeline.following import follow_parent
from sitegen.pipeline.options import Options
from sitegen.pipeline.whereabouts import Whereabouts, noting, read_notes
from sitegen.problems import Failure, Mistake, Place, Problem, Problems
from sitegen.storage.files import SiteFiles, digest

if TYPE_CHECKING:
    from sitegen.pipeline.whole_site import Site


class Builder:
    """The preview's end of that process. It does one thing at a time: a build, or the search index."""

    def __init__(self, root: Path, url: str) -> None:
        self._notes = TemporaryDirectory(prefix="sitegen-", ignore_cleanup_errors=True)
        self._turn = Lock()
        self._is_building = False
        spawning = multiprocessing.get_context("spawn")  # forking beside the server's threads is unsafe
        self._line, far_end = spawning.Pipe()
        options = Options(url, drafts=True, whereabouts=self._notes.name)
        self._process = spawning.Process(target=_work, args=(far_end, root, options, gc.get_threshold()))
        self._process.start()
        far_end.close()
        atexit.register(self._process.kill)  # if a second Ctrl-C cuts `close` short, Python would wait for it for ever

    @property
    def is_alive(self) -> bool:
        return self._process.is_alive()

    def start_build(self) -> None:
        self._turn.acquire()
        self._is_building = True
        with suppress(OSError):  # `outcome` tells of its death
            self._line.send("build")

    def outcome(self, seconds: float) -> BuildOutcome | None:
        """None if the build has not ended within that time."""
        try:
            if not self._line.poll(seconds):
                return None
            outcome: BuildOutcome = self._line.recv()
        except (EOFError, OSError):
            where = self.whereabouts()
            cause = "the build died here, perhaps for lack of memory or by a fault in the site's own code"
            outcome = BuildOutcome([Problem(Place((where and where.article) or "content"), cause)], read={})
            self.close()
        self._end_turn()
        return outcome

    def whereabouts(self) -> Whereabouts | None:
        """Of the article that has been in hand the longest, or else of the build as a whole."""
        notes = read_notes(self._notes.name)
        return min(notes, key=lambda note: not note.article, default=None)

    def search_index(self) -> Files:
        with self._turn, suppress(EOFError, OSError):
            self._line.send("index")
            index: Files = self._line.recv()
            return index
        return {}

    def close(self) -> None:
        if self.is_alive:
            # A worker of its pool follows it by itself, unless it is caught inside C code.
            for worker in {note.process for note in read_notes(self._notes.name)} - {self._process.pid}:
                with suppress(OSError):
                    os.kill(worker, signal.SIGTERM)
            self._process.kill()
        self._process.join()
        atexit.unregister(self._process.kill)
        self._notes.cleanup()
        self._end_turn()

    def _end_turn(self) -> None:
        if self._is_building:
            self._is_building = False
            self._turn.release()


def _work(line: Any, root: Path, options: Options, gc_threshold: tuple[int, int, int]) -> None:
    """The pipeline is imported only in this process, so the preview's own starts at once."""
    gc.set_threshold(*gc_threshold)
    follow_parent()
    from sitegen.pipeline.head_start import warm_up

    multiprocessing.set_start_method(None, force=True)  # its pool starts as that of any build does
    far_end = _FarEnd(root, options)
    with suppress(EOFError):
        while True:
            if line.recv() == "index":
                line.send(far_end.search_index())
            else:
                line.send(far_end.build())
                warm_up(words=[])  # for an edit to the prose
                warm_up(words=["{posterior}", "{plot}"])


class _FarEnd:
    """Keeps the files that it last sent, for the next build to reuse."""

    def __init__(self, root: Path, options: Options) -> None:
        self._root = root
        self._options = options
        self._site: Site | None = None
        self._sent: Files = {}
        self._index: Files = {}

    def build(self) -> BuildOutcome:
        from sitegen.pipeline.whole_site import Unfinished, build

        files = SiteFiles(self._root)
        problems = Problems()
        site = None
        with noting(self._options.whereabouts), files.recording() as read, problems.at(Place("content")):
            try:
                site = build(files, self._options, show_progress, partial(_holds, self._sent))
            except Unfinished as unfinished:
                site = unfinished.site
                raise
        # Later builds are small, and by now libraries may hold threads.
        self._options = self._options._replace(processes=1)
        outcome = BuildOutcome(Failure(problems).problems, read)
        if site:
            built = _in_full(site.outputs, self._sent)
            outcome = outcome.with_site(site.pages, built, self._sent)
            self._site = site
            self._sent = built
        return outcome

    def search_index(self) -> Files:
        """The last one, if a new one cannot be made."""
        if self._site:
            try:
                self._index = _in_full(self._site.search_index(partial(_holds, self._index)), self._index)
            except Mistake as mistake:
                warn(f"{mistake.place or 'sitegen'}: {mistake}")
        return self._index


def _holds(files: Files, path: str, expected: str) -> bool:
    return path in files and digest(files[path]) == expected


def _in_full(outputs: Mapping[str, bytes | str], earlier: Files) -> Files:
    return {path: content if isinstance(content, bytes) else earlier[path] for path, content in outputs.items()}
