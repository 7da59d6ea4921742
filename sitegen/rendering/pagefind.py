"""Runs the pagefind program."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from operator import attrgetter
from subprocess import PIPE, STDOUT, Popen
from tempfile import TemporaryDirectory
from threading import Thread

from pagefind_bin import get_executable

from sitegen.problems import Mistake

# Several run side by side already, and further threads only cost time.
_ONE_THREAD = {"RAYON_NUM_THREADS": "1", "TOKIO_WORKER_THREADS": "1"}


@contextmanager
def run_pagefind(documents: Mapping[str, str], language: str) -> Iterator[Callable[[str], dict[str, bytes]]]:
    """Starts it on some HTML, by address. Gives a function that waits for those of its files whose names match."""
    scratch = TemporaryDirectory(ignore_cleanup_errors=True)
    folder = scratch.name
    command = [str(get_executable()), "--site=site", "--output-path=out", f"--force-language={language}", "--silent"]
    # In a folder of its own and without its variables, no stray settings apply.
    env = {name: value for name, value in os.environ.items() if not name.startswith("PAGEFIND")} | _ONE_THREAD

    def made_files(names: str) -> dict[str, bytes]:
        complaint, _ = pagefind.communicate()
        if pagefind.returncode:
            raise Mistake(f"the search index could not be made: {complaint.strip()}")
        return _files_in(f"{folder}/out", re.compile(names))

    try:
        for address, html in documents.items():
            os.makedirs(f"{folder}/site/{address}", exist_ok=True)
            with open(f"{folder}/site/{address}index.html", "wb") as stream:
                stream.write(html.encode())
        with Popen(command, cwd=folder, env=env, stdout=PIPE, stderr=STDOUT, text=True) as pagefind:
            try:
                yield made_files
            finally:
                pagefind.kill()  # if the build has failed or been stopped meanwhile
                pagefind.wait()
    finally:
        Thread(target=scratch.cleanup).start()  # removing folders is slow, and nothing need wait for it


def _files_in(folder: str, names: re.Pattern[str], within: str = "") -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for entry in sorted(os.scandir(folder), key=attrgetter("name")):
        if entry.is_dir():
            files |= _files_in(entry.path, names, f"{within}{entry.name}/")
        elif names.fullmatch(entry.name):
            with open(entry, "rb", buffering=0) as stream:
                files[within + entry.name] = stream.read()
    return files
