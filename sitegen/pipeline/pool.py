"""A pool of processes that works with any start method, can be stopped at any moment, and leaves none behind.

Each worker has a line of its own. Those of `ProcessPoolExecutor` share one, and it waits for ever for the rest of a
page whose worker was killed while sending it.

Where processes can fork, the first worker forks the others, which so inherit its imports and the data that it has read.
"""

import gc
import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple, TypeAlias

from sitegen.pipeline.following import follow_parent
from sitegen.pipeline.head_start import Meanwhile
from sitegen.pipeline.jobs import Job, MadePage
from sitegen.pipeline.spare import spare_exactly, spare_one
from sitegen.pipeline.watching import News, Watch, send_news
from sitegen.problems import Failure, Place, Problem

_Make: TypeAlias = Callable[[Job, bytes | None], MadePage]  # given the job's reading, if that was done ahead
_LARGEST_BATCH = 4


class _Fork(NamedTuple):
    """An order to the first worker. Any other order is a batch of jobs, or None when there are no more."""

    numbers: range


class _Forked(NamedTuple):
    """What such a worker says first. Any other answer is the pages of a batch."""

    process: int


class Pool:
    """Its workers stay for all the rounds of a build. Each calls `prepare`, or inherits what that did."""

    def __init__(self, size: int, method: str | None, prepare: Callable[[], None]) -> None:
        self._context: Any = multiprocessing.get_context(method)
        self._forks = method == "fork"
        self._prepare = prepare
        self._news: News = self._context.SimpleQueue()
        self._lines, self._far_ends = zip(*(self._context.Pipe() for _ in range(size)), strict=True)
        self._children: list[Any] = []
        self._grandchildren: list[int] = []
        self._briefed = 0  # so many workers know how to make a page

    def start(self, count: int) -> None:
        """So many will be wanted."""
        for number in range(len(self._children), 1 if self._forks else min(count, len(self._lines))):
            far_ends = self._far_ends if self._forks else [self._far_ends[number]]
            child = self._context.Process(target=_begin, args=(far_ends, self._prepare, self._news))
            child.start()
            self._children.append(child)
            for far_end in far_ends:
                far_end.close()

    def make(self, make: _Make, jobs: Sequence[Job], meanwhile: Meanwhile, watch: Watch) -> dict[Job, MadePage]:
        """Without the jobs that raised an error."""
        lines = self._lines[: len(jobs)]
        self._brief(len(lines), make)
        spare_exactly(len(self._lines) - len(lines))
        with watch.telling(self._news):
            return self._deal_out(jobs, lines, meanwhile, watch)

    def dismiss(self) -> None:
        """The workers end in their own time, but none goes on preparing for work that never came."""
        for line in self._lines[: self._briefed]:
            _send(line, None)
        for child in self._children[self._briefed :]:
            child.kill()

    def join(self) -> None:
        for child in self._children:
            child.join()
        self._grandchildren.clear()  # their parent has waited for them

    def kill(self) -> None:
        """Those that are left. One that is caught inside C code would not notice its parent's end."""
        for process in self._grandchildren:
            with suppress(OSError):
                os.kill(process, signal.SIGKILL)
        for child in self._children:
            child.kill()
        for line in (*self._lines, *self._far_ends):
            line.close()

    def _brief(self, count: int, make: _Make) -> None:
        self.start(count)
        for line in self._lines[self._briefed : len(self._children)]:
            _send(line, make)
        self._briefed = max(self._briefed, len(self._children))
        if self._briefed < count:
            _send(self._lines[0], _Fork(range(self._briefed, count)))
            self._briefed = count

    def _deal_out(
        self, jobs: Sequence[Job], lines: Sequence[Connection], meanwhile: Meanwhile, watch: Watch
    ) -> dict[Job, MadePage]:
        size = max(1, min(_LARGEST_BATCH, len(jobs) // (8 * len(lines))))
        waiting = deque(jobs[start : start + size] for start in range(0, len(jobs), size))
        in_hand: dict[Any, Sequence[Job]] = {}  # by line
        made: dict[Job, MadePage] = {}

        def deal(line: Any, is_waited_for: bool) -> None:
            if waiting:
                in_hand[line] = waiting.popleft()
                _send(line, [(job, meanwhile.reading_of(job, is_waited_for)) for job in in_hand[line]])
            else:
                spare_one()

        for line in lines:
            deal(line, is_waited_for=False)
        while in_hand:
            while not (ready := wait(list(in_hand), timeout=0 if meanwhile.has_more else None)):
                meanwhile.step()
            # The first worker is heard last: if it has died, those that it forked must be known, to be killed.
            for answered in [line for line in reversed(lines) if line in ready]:
                answer = _answer_from(answered, in_hand[answered])
                if isinstance(answer, _Forked):
                    self._grandchildren.append(answer.process)
                else:
                    made |= answer
                    watch.done += len(in_hand.pop(answered))
                    deal(answered, is_waited_for=True)
        return made


def _send(line: Connection, order: object) -> None:
    with suppress(OSError):  # its death shows when its pages are awaited
        line.send(order)


def _answer_from(line: Any, batch: Sequence[Job]) -> dict[Job, MadePage] | _Forked:
    try:
        answer: dict[Job, MadePage] | _Forked = line.recv()
    except (EOFError, OSError):
        cause = "a worker process died at or after this article, perhaps for lack of memory; try `--jobs 1`"
        raise Failure([Problem(Place(batch[0].file), cause)]) from None
    return answer


def _begin(lines: Sequence[Connection], prepare: Callable[[], None], news: News) -> None:
    """The first line is its own. The others are for the workers that it may be told to fork."""
    _settle_in(news)
    with suppress(Exception):  # a page will meet it again
        prepare()
    gc.freeze()  # modules are no garbage
    with suppress(EOFError, OSError):  # the parent has gone
        if make := lines[0].recv():
            _work(lines, make, news)


def _work(lines: Sequence[Connection], make: _Make, news: News) -> None:
    while order := lines[0].recv():
        if isinstance(order, _Fork):
            gc.freeze()  # looking for garbage in the memory that they share would copy it
            for number in order.numbers:
                multiprocessing.get_context("fork").Process(target=_join_in, args=(lines, number, make, news)).start()
                lines[number].close()
        else:
            lines[0].send(_made(order, make))
            gc.collect(0)  # so that the next pages get memory that is already at hand


def _made(order: Sequence[tuple[Job, bytes | None]], make: _Make) -> dict[Job, MadePage]:
    made = {}
    for job, reading in order:
        with suppress(Exception):
            made[job] = make(job, reading)
    return made


def _join_in(lines: Sequence[Connection], number: int, make: _Make, news: News) -> None:
    _settle_in(news)
    for line in (*lines[:number], *lines[number + 1 :]):  # or their workers' deaths would not show
        line.close()
    with suppress(EOFError, OSError):
        lines[number].send(_Forked(os.getpid()))
        _work([lines[number]], make, news)


def _settle_in(news: News) -> None:
    follow_parent()
    send_news(news)
