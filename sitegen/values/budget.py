"""Stops a runaway loop within seconds, before it fills the memory."""

from contextvars import ContextVar
from time import process_time

from sitegen.problems import Mistake

MOST_STEPS = 5_000_000
MOST_SECONDS = 10
LONGEST_LIST = 2_000_000


class Budget:
    """What one expression or block may spend."""

    def __init__(self, seconds: float = MOST_SECONDS) -> None:
        self.steps = 0
        self.calls = 0
        self.limit = seconds
        self.seconds = seconds
        self.started: float | None = None  # at the first look, so that reading a large file is not counted
        self.last_results: dict[object, tuple[list[object], object]] = {}  # of calls inside loops

    def __enter__(self) -> None:
        self._token = current.set(self)

    def __exit__(self, *error: object) -> None:
        current.reset(self._token)


current: ContextVar[Budget] = ContextVar("budget")


def fresh(seconds: float = MOST_SECONDS) -> Budget:
    """For a `with`, whose body spends from a budget of its own."""
    return Budget(seconds)


def spend(steps: int) -> None:
    """Every so many calls, this also looks at the clock."""
    budget = current.get(None)
    if budget is None:  # called from Python, outside any article
        return
    budget.steps += steps
    budget.calls += 1
    if budget.steps > MOST_STEPS:
        raise Mistake(f"this takes more than the limit of {MOST_STEPS:,} steps")
    if not budget.calls % 32:
        budget.started = budget.started or process_time()
        if process_time() - budget.started > budget.seconds:
            raise Mistake(f"this takes more than the limit of {budget.limit:g} seconds")


def spend_on_a_row() -> None:
    """Each row brings an allowance of its own, so that a large file is not refused for its size."""
    current.get().seconds += 50e-6
    spend(-20)
