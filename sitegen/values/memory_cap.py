"""Stops a library from filling the memory, where the system can. So far that is Linux."""

from collections.abc import Iterator
from contextlib import contextmanager

_OWN_MEMORY = "/proc/self/statm"
_DATA_PAGES = 5  # the position of that figure in it


@contextmanager
def memory_capped(further_bytes: int) -> Iterator[None]:
    """Within this, the process is refused more than so much beyond what it has."""
    try:
        with open(_OWN_MEMORY) as figures:
            pages = int(figures.read().split()[_DATA_PAGES])
    except OSError:
        pages = 0
    if not pages:
        yield
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    cap = pages * resource.getpagesize() + further_bytes
    resource.setrlimit(resource.RLIMIT_DATA, (cap if soft == resource.RLIM_INFINITY else min(cap, soft), hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))
