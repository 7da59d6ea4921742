"""Keeps the server's copy of the site current."""

from collections.abc import Iterator
from pathlib import Path
from threading import Thread
from time import perf_counter, time
from typing import NamedTuple, Self

from sitegen.commands._preview.builder import Builder
from sitegen.commands._preview.server import Server
from sitegen.commands._preview.watcher import Watcher
from sitegen.problems import Problem
from sitegen.storage.files import SiteFiles

_PATIENCE_SECONDS = 1.0  # a shorter build is neither announced nor interrupted
_WORRY_SECONDS = 5.0  # on one article, before the terminal is told too
_GLANCE_SECONDS = 0.05
_RETRY_SECONDS = 1.0


class Rebuild(NamedTuple):
    pages: int
    seconds: float
    problems: list[Problem]


class Delay(NamedTuple):
    message: str


class Preview:
    def __init__(self, root: Path, port: int) -> None:
        self._root = root.resolve()
        self._server = Server(port)
        self.url = self._server.url
        self._builder = Builder(self._root, self.url)
        self._watcher = Watcher(self._root)
        Thread(target=self._server.serve_forever, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._builder.close()
        self._watcher.close()
        self._server.shutdown()
        self._server.server_close()

    def events(self) -> Iterator[Rebuild | Delay]:
        while True:
            for event in self._rebuild():
                yield event
                if isinstance(event, Rebuild):
                    self._wait_for_a_change()

    def _rebuild(self) -> Iterator[Rebuild | Delay]:
        """Ends without a `Rebuild` if a save interrupts it."""
        if not self._builder.is_alive:
            self._builder.close()
            self._builder = Builder(self._root, self.url)
        started = perf_counter()
        has_worried = False
        self._watcher.saved.clear()
        self._builder.start_build()
        while not (outcome := self._builder.outcome(_GLANCE_SECONDS)):
            if perf_counter() - started < _PATIENCE_SECONDS:
                continue
            if self._watcher.saved.is_set():
                self._builder.close()
                return
            message, seconds = self._delay()
            self._server.tell_of_delay(message)
            if seconds > _WORRY_SECONDS and not has_worried:
                has_worried = True
                yield Delay(message)
        self._watcher.read = outcome.read
        self._server.show(self._server.edition.after(outcome), self._builder.search_index)
        yield Rebuild(len(outcome.origins), perf_counter() - started, outcome.problems)

    def _delay(self) -> tuple[str, float]:
        """What is taking so long, and for how many seconds it has been in one place."""
        where = self._builder.whereabouts()
        if not where or not (where.article or where.own_line):
            return "The site is still computing.", 0
        inside = f", at {where.own_line}" if where.article and where.own_line else ""
        return f"{where.article or where.own_line}: still computing{inside}; a save interrupts it", time() - where.since

    def _wait_for_a_change(self) -> None:
        read = self._watcher.read
        # Nothing stirs when another program lets go of a file, so those that could not be read are tried again.
        files = SiteFiles(self._root)
        unread = {path: "" for path, found in read.items() if not found and files.are_unchanged({path: ""})}
        while True:
            has_stirred = self._watcher.wait(_RETRY_SECONDS)
            if not read and self._watcher.saved.is_set():  # the build died before it could say what it read
                return
            if not SiteFiles(self._root).are_unchanged(read if has_stirred else unread):
                return
