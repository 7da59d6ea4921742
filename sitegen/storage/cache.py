"""Remembers work by the content that it was made from, never by times.

An entry is a line of digests and a line of JSON, so loading one runs no code. Each name has one entry, which
bounds the cache by the size of the site. A damaged or missing entry is made again.
"""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from sitegen.storage.files import Digests, SiteFiles, content_of, digest, is_repeatable

FOLDER = ".sitegen_cache"
T = TypeVar("T")


@cache
def toolchain() -> str:
    """A digest of sitegen's own files, and of the versions of Python and of every installed library."""
    own = [digest(content_of(file) or b"") for file in sorted(_files_below(str(Path(__file__).parents[1])))]
    # A folder's name holds the version, and listing names is far quicker than importlib.metadata.
    libraries = [
        name
        for folder in sys.path
        if os.path.isdir(folder)
        for name in sorted(os.listdir(folder))
        if name.endswith((".dist-info", ".egg-info"))
    ]
    return digest(repr((own, libraries, sys.version)).encode())


def _files_below(folder: str) -> Iterator[str]:
    for entry in os.scandir(folder):
        if not entry.is_dir():
            yield entry.path
        elif entry.name != "__pycache__":
            yield from _files_below(entry.path)


class Cache:
    def __init__(self, files: SiteFiles, enabled: bool, known_toolchain: str = "") -> None:
        self._files = files
        self._folder = files.root / FOLDER
        self._enabled = enabled and not self._folder.is_symlink()
        self._known_toolchain = known_toolchain

    def remember(self, name: str, inputs: object, make: Callable[[], T]) -> T:
        """What `make` returns, which must be JSON. It may depend on `inputs` and on the files that it reads."""
        value: T | None = self.recall(name, inputs)
        if value is None:
            with self._files.recording() as digests:
                value = make()
            self.store(name, inputs, digests, value)
        return value

    def recall(self, name: str, inputs: object) -> Any:
        if not self._enabled:
            return None
        seal, _, entry = (content_of(self._file(name)) or b"").partition(b"\n")
        if not seal or seal != self._seal(name, inputs, entry):
            return None
        digests, value = json.loads(entry)
        if not self._files.are_unchanged(digests):
            return None
        self._files.note(digests)
        return value

    @property
    def is_empty(self) -> bool:
        return not (self._enabled and self._folder.is_dir())

    def store(self, name: str, inputs: object, digests: Digests, value: object) -> None:
        if not self._enabled or not is_repeatable(digests):
            return
        entry = json.dumps([digests, value]).encode()
        file = self._file(name)
        with suppress(OSError):  # a cache that cannot be written costs only time
            if not os.path.exists(f"{self._folder}/.gitignore"):
                self._folder.mkdir(exist_ok=True)
                (self._folder / ".gitignore").write_text("*\n")
            with suppress(FileNotFoundError):
                os.unlink(file)
            with open(file, "xb", buffering=0) as stream:  # a torn entry fails its seal
                stream.write(self._seal(name, inputs, entry) + b"\n" + entry)

    def keep_only(self, names: Iterable[str]) -> None:
        if self._enabled:
            kept = {digest(name.encode()) for name in names} | {".gitignore"}
            with suppress(OSError):
                for name in set(os.listdir(self._folder)) - kept:
                    (self._folder / name).unlink()

    def _file(self, name: str) -> str:
        return f"{self._folder}/{digest(name.encode())}"

    def _seal(self, name: str, inputs: object, entry: bytes) -> bytes:
        return f"{digest(repr((self._known_toolchain or toolchain(), name, inputs)).encode())} {digest(entry)}".encode()
