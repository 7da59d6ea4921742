"""Processors that have no page to make take over parts of a long loop, such as the states of a figure.

They are forked from the loop itself, so nothing but their results need be sent. Each spare one is a byte in a pipe.
"""

import gc
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from time import monotonic
from typing import Any, TypeVar

from sitegen.pipeline.following import follow_parent
from sitegen.progress import Stage

T = TypeVar("T")
R = TypeVar("R")

_SECONDS_WORTH_SHARING = 0.1  # both spent and still to come, since a first item is often slow

_pipe: tuple[int, int] | None = None


@contextmanager
def sparing() -> Iterator[None]:
    """For a build that can fork."""
    global _pipe
    _pipe = ends = os.pipe()
    os.set_blocking(ends[0], False)
    try:
        yield
    finally:
        _pipe = None
        for end in ends:
            os.close(end)


def spare_exactly(processors: int) -> None:
    """So many have no page in the round that begins."""
    while _take_one():
        pass
    for _ in range(processors):
        spare_one()


def spare_one() -> None:
    if _pipe:
        os.write(_pipe[1], b"\0")


def shared_out(make: Callable[[T], R], items: Sequence[T], name: str) -> list[R]:
    """What `make` gives for each item. It must change nothing, since it may be called in another process."""
    made: list[R] = []
    own = len(items)
    awaited = []
    with Stage(name, len(items)) as stage, ExitStack() as helpers:
        while len(made) < own:
            made.append(make(items[len(made)]))
            stage.done = len(items) * len(made) // own
            spent = monotonic() - stage.since
            to_come = spent / len(made) * (own - len(made))
            if min(spent, to_come) > _SECONDS_WORTH_SHARING and own - len(made) > 1 and _take_one():
                middle = (len(made) + own) // 2
                awaited.append(helpers.enter_context(_helper(make, items[middle:own], name)))
                own = middle
        for wait in reversed(awaited):
            made += wait()
    return made


def _take_one() -> bool:
    with suppress(BlockingIOError):
        return _pipe is not None and bool(os.read(_pipe[0], 1))
    return False


@contextmanager
def _helper(make: Callable[[T], R], items: Sequence[T], name: str) -> Iterator[Callable[[], list[R]]]:
    from multiprocessing import get_context

    forking = get_context("fork")
    line, far_end = forking.Pipe(duplex=False)
    process = forking.Process(target=_help, args=(far_end, make, items, name))

    def wait() -> list[R]:
        with suppress(EOFError, OSError):
            return list(line.recv())
        return list(map(make, items))  # what stopped the helper is met again here, and told

    with line:
        with far_end:
            process.start()
        try:
            yield wait
        finally:
            process.kill()
            process.join()
            spare_one()


def _help(line: Any, make: Callable[[T], R], items: Sequence[T], name: str) -> None:
    gc.freeze()
    follow_parent()
    with suppress(Exception):
        line.send(shared_out(make, items, name))
