"""`sitegen serve`: watches the sources and keeps the server's copy of the site current."""

import errno
from collections.abc import Iterator
from pathlib import Path
from threading import Thread
from time import perf_counter
from typing import NamedTuple, Self

from watchfiles import Change, watch

from sitegen.commands._server import Server
from sitegen.pipeline.options import Options, Progress
from sitegen.pipeline.whole_site import build
from sitegen.pipeline.workers import warm_up
from sitegen.problems import Failure, Place, Problem, Problems, Refused
from sitegen.storage.files import Digests, SiteFiles, is_hidden

_QUIET_MS = 10  # an editor saves in several steps; this long a pause ends one save


class Rebuild(NamedTuple):
    pages: int
    seconds: float
    problems: list[Problem]


class Preview:
    def __init__(self, root: Path, port: int) -> None:
        self._root = root.resolve()
        self._digests: Digests = {}
        try:
            self._server = Server(port)
        except OSError as error:
            advice = "; choose another with --port" if error.errno == errno.EADDRINUSE else ""
            raise Refused(f"port {port} cannot be used ({error.strerror}){advice}") from None
        self.url = self._server.url

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._server.server_close()

    def rebuilds(self, progress: Progress) -> Iterator[Rebuild]:
        # Only the first build uses the pool: later ones are small, and forking beside threads is unsafe.
        first = self._rebuild(None, progress)
        warm_up(numerics=True)
        Thread(target=self._server.serve_forever, daemon=True).start()
        yield first
        saves = watch(
            self._root,
            watch_filter=self._matters,
            step=_QUIET_MS,
            rust_timeout=1000,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        for count, changes in enumerate(saves):
            # The first look also catches what was saved before the watching began.
            if (changes or count == 0) and not SiteFiles(self._root).are_unchanged(self._digests):
                yield self._rebuild(1, progress)

    def _matters(self, change: Change, path: str) -> bool:
        inside = Path(path).relative_to(self._root).as_posix()
        return inside in self._digests or not (is_hidden(inside) or inside.startswith("site/"))

    def _rebuild(self, processes: int | None, progress: Progress) -> Rebuild:
        started, files, problems, pages = perf_counter(), SiteFiles(self._root), Problems(), 0
        with files.recording() as self._digests, problems.at(Place("content")):
            site = build(files, Options(self.url, drafts=True, processes=processes), progress)
            pages = len(site.pages)
            self._server.show(site.files, site.search_index)
        found = Failure(problems).problems
        if found:
            self._server.complain([str(problem) for problem in found])
        return Rebuild(pages, perf_counter() - started, found)
