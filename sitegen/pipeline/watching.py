"""Threads that tell how far a build has come, while the others work."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread
from typing import TYPE_CHECKING, TypeAlias

from sitegen.pipeline.options import Progress
from sitegen.progress import in_words

if TYPE_CHECKING:
    from multiprocessing.queues import SimpleQueue

News: TypeAlias = "SimpleQueue[tuple[int, str]]"  # a worker's process, and where that is now

_SECONDS_BETWEEN_LOOKS = 0.2


class Watch:
    """Over the making of some pages."""

    def __init__(self, progress: Progress, total: int) -> None:
        self.done = 0
        self._total = total
        self._progress = progress
        self._workers: dict[int, str] = {}

    @contextmanager
    def telling(self, news: "News | None" = None) -> Iterator[None]:
        """`news` comes from the workers, if there are any. They must have been forked before this."""
        stop = Event()
        thread = _every_so_often(lambda: self._progress(self.done, self._total, self._where(news)), stop)
        try:
            yield
        finally:
            stop.set()
            thread.join()
            self._progress(self._total, self._total, "")

    def _where(self, news: "News | None") -> str:
        while news and not news.empty():
            process, words = news.get()
            self._workers[process] = words
        return next(filter(None, self._workers.values()), in_words())


def send_news(news: News) -> None:
    """For as long as this worker lives."""
    _every_so_often(lambda: news.put((os.getpid(), in_words())), stop=Event())


def _every_so_often(tell: Callable[[], None], stop: Event) -> Thread:
    def repeat() -> None:
        while not stop.wait(_SECONDS_BETWEEN_LOOKS):
            tell()

    thread = Thread(target=repeat, daemon=True)
    thread.start()
    return thread
