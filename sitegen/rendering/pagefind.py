"""Runs the pagefind program."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen
from tempfile import TemporaryDirectory
from threading import Thread

from pagefind_bin import get_executable

from sitegen.problems import Mistake


@contextmanager
def run_pagefind(documents: Mapping[str, str], language: str) -> Iterator[Callable[[str], dict[str, bytes]]]:
    """Starts it on some HTML, by address. Gives a function that waits for those of its files whose names match."""
    scratch = TemporaryDirectory(ignore_cleanup_errors=True)
    folder = Path(scratch.name)
    command = [str(get_executable()), "--site=site", "--output-path=out", f"--force-language={language}", "--silent"]
    # In a folder of its own and without its variables, no stray settings apply.
    env = {name: value for name, value in os.environ.items() if not name.startswith("PAGEFIND")}

    def made_files(names: str) -> dict[str, bytes]:
        complaint, _ = pagefind.communicate()
        if pagefind.returncode:
            raise Mistake(f"the search index could not be made: {complaint.strip()}")
        files = [file for file in sorted((folder / "out").rglob("*")) if re.fullmatch(names, file.name)]
        return {file.relative_to(folder / "out").as_posix(): file.read_bytes() for file in files}

    try:
        for address, html in documents.items():
            (folder / "site" / address).mkdir(parents=True, exist_ok=True)
            (folder / "site" / address / "index.html").write_bytes(html.encode())
        with Popen(command, cwd=folder, env=env, stdout=PIPE, stderr=STDOUT, text=True) as pagefind:
            try:
                yield made_files
            finally:
                pagefind.kill()  # if the build has failed or been stopped meanwhile
                pagefind.wait()
    finally:
        Thread(target=scratch.cleanup).start()  # removing folders is slow, and nothing need wait for it
