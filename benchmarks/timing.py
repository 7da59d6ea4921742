"""Times whole processes."""

import itertools
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple
from urllib.request import urlopen

WORK = Path(__file__).resolve().parent / ".work"
SITEGEN = [sys.executable, "-m", "sitegen"]
PEERS = ["zensical", "markdown-exec", "scipy", "matplotlib", "pandas", "icepool"]
EDITS = itertools.count(201)
# Every tool gets compiled bytecode, as it does for its users.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process
    processor_seconds: float


def timed(command: list, folder: Path, **environment: str) -> Cost:
    log = WORK / "last.log"
    with log.open("w") as stream:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=ENVIRONMENT | environment, stdout=stream, stderr=stream)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    if status:
        raise SystemExit(f"{command} failed:\n{log.read_text()}")
    megabytes = usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)
    return Cost(seconds, megabytes, usage.ru_utime + usage.ru_stime)


def peer(command: str) -> Path:
    """A program of the environment that holds the peers, which is made when first asked for."""
    environment = WORK / f"env-{'-'.join(PEERS)}"
    if not (environment / "complete").exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        subprocess.run([environment / "bin/pip", "install", "--quiet", *PEERS], check=True)
        (environment / "complete").touch()
    return environment / "bin" / command


def in_turns(repeats: int, *works: Callable[[], Cost]) -> list[Cost]:
    """The median of each. They take turns, so that a busy spell of the machine hits them all."""
    rounds = [[work() for work in works] for _ in range(repeats)]
    return [Cost(*map(median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]


def forget(root: Path) -> None:
    """The next build is a cold one."""
    for made in ("site", ".cache", ".sitegen_cache"):
        shutil.rmtree(root / made, ignore_errors=True)


def new_words(file: Path) -> str:
    words = f"Opening words{next(EDITS)}"
    file.write_text(re.sub(r"Opening words\d*", words, file.read_text()))
    return words


def served_edit(root: Path, name: str) -> float:
    """The seconds from saving an edit to the prose of an article until `serve` gives the new page."""
    command, seconds = [*SITEGEN, "serve", "--port", "0"], []
    with subprocess.Popen(command, cwd=root, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[2]
            server.stdout.readline()  # the first build has ended
            for _ in range(7):
                time.sleep(0.7)
                started = time.perf_counter()
                words = new_words(root / f"content/{name}.md")
                while words not in urlopen(f"{url}{name}/", timeout=10).read().decode():
                    assert time.perf_counter() - started < 10
                    time.sleep(0.005)
                seconds.append(time.perf_counter() - started)
        finally:
            server.terminate()
            server.communicate()
    return median(seconds)
