"""What the commands tell their user."""

import sys
from collections.abc import Iterable
from time import perf_counter

from sitegen.problems import Problem

_STARTED = perf_counter()
_CLEAR_LINE = f"\r{' ' * 40}\r"  # the older console of Windows would print an escape code


def say(text: str) -> None:
    print(text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding), flush=True)


def warn(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def report(problems: Iterable[Problem], summary: str) -> None:
    warn("\n".join(map(str, problems)))
    say(summary)


def show_progress(done: int, total: int) -> None:
    if sys.stderr.isatty() and perf_counter() - _STARTED > 0.5:
        words = f"Computing page {done:,} of {total:,}" if done < total else ""
        print(_CLEAR_LINE + words, end="", file=sys.stderr)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def elapsed() -> str:
    return f"{perf_counter() - _STARTED:.2f} s"
