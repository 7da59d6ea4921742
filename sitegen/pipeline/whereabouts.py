"""Each process of a build keeps a note of where it is, so that the preview can tell of one that never ends."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Thread, get_ident
from time import time
from traceback import walk_stack
from typing import NamedTuple

_SECONDS_BETWEEN_LOOKS = 0.3
_OWN_CODE = ("blocks/", "templates/")  # a site's code is compiled under its path in the site


class Whereabouts(NamedTuple):
    since: float
    process: int
    article: str  # none while the pages are put together
    own_line: str  # such as "blocks/walk.py:7", if the site's own code is running


@contextmanager
def noting(folder: str, article: str = "") -> Iterator[None]:
    """Without a folder, nobody is asking."""
    if not folder:
        yield
        return
    note = Path(folder, f"{os.getpid()} {time()}")
    note.write_text(f"{article}\n", "utf-8")  # at once, since a loop inside C code lets no other thread run
    done = Event()
    follower = Thread(target=_follow, args=(get_ident(), note, done), daemon=True)
    follower.start()
    try:
        yield
    finally:
        done.set()
        follower.join()
        note.write_text("")  # Windows may refuse to delete it while it is being read
        with suppress(OSError):
            note.unlink()


def read_notes(folder: str) -> list[Whereabouts]:
    """The oldest first."""
    found = []
    for note in Path(folder).iterdir():
        with suppress(OSError, ValueError):  # its work has just begun or ended
            process, since = note.name.split()
            article, *lines, _ = note.read_text("utf-8").split("\n")
            found.append(Whereabouts(float(since), int(process), article, lines[-1] if lines else ""))
    return sorted(found)


def _follow(thread: int, note: Path, done: Event) -> None:
    """It must import nothing: a worker that was forked meanwhile would wait for ever for that module's lock."""
    told = set()
    while not done.wait(_SECONDS_BETWEEN_LOOKS):
        stack = walk_stack(sys._current_frames()[thread])
        lines = (f"{frame.f_code.co_filename}:{line or frame.f_code.co_firstlineno}" for frame, line in stack)
        line = next((line for line in lines if line.startswith(_OWN_CODE)), "")
        if line and line not in told:  # so a loop comes to rest on one of its lines
            told.add(line)
            with note.open("a", encoding="utf-8") as stream:
                stream.write(f"{line}\n")
