"""What the commands tell their user."""

import sys
from collections.abc import Iterable
from time import perf_counter

from sitegen.problems import Problem

_STARTED = perf_counter()


def say(text: str) -> None:
    print(text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding), flush=True)


def warn(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def report(problems: Iterable[Problem], summary: str) -> None:
    warn("\n".join(map(str, problems)))
    say(summary)


def show_progress(done: int, total: int, where: str) -> None:
    """On one line, which is blank again once all is done."""
    if not sys.stderr.isatty():
        return
    from shutil import get_terminal_size

    width = get_terminal_size().columns - 1
    words = f"Page {done + 1:,} of {total:,}: {where}" if where else f"Computing page {done + 1:,} of {total:,}"
    if len(words) > width:
        words = f"...{words[3 - width :]}"
    # Spaces clear the line, as the older console of Windows would print an escape code.
    print(f"\r{' ' * width}\r{words if done < total else ''}", end="", file=sys.stderr, flush=True)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def elapsed() -> str:
    return f"{perf_counter() - _STARTED:.2f} s"
