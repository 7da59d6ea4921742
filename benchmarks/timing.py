"""Times whole processes."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

WORK = Path(__file__).parent / ".work"
SITEGEN = [sys.executable, "-m", "sitegen"]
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


def python_with(packages: list[str]) -> Path:
    """The interpreter of an environment that holds these packages, made when first asked for."""
    environment = WORK / f"env-{'-'.join(packages)}"
    if not (environment / "complete").exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        subprocess.run([environment / "bin/pip", "install", "--quiet", *packages], check=True)
        (environment / "complete").touch()
    return environment / "bin/python"


def show_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def show_head(*names: str) -> None:
    show_row(*names)
    print("|---" + "|--:" * (len(names) - 1) + "|")
