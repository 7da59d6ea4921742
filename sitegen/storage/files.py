"""The one way to read a site's files. It stays inside the site, and records what was read for the cache."""

import os
import posixpath
import unicodedata
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import partial
from hashlib import sha256
from io import BufferedReader
from itertools import accumulate
from operator import attrgetter
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from sitegen.model.book import is_markdown
from sitegen.problems import Mistake, NotFound, Place, hint
from sitegen.storage.windows import cause_of

SOURCE_FOLDERS = ("content", "templates", "static", "blocks")
LARGEST_FILE_MB = 200
LARGEST_TEXT_MB = 2
_DIGEST_LENGTH = 32
_NAMES_IN = "//"  # ends the record of a folder that was listed without those below it
_UNREPEATABLE = "?"
T = TypeVar("T")

# The digest of each file that was read, and of each folder (ending in "/") that was listed.
Digests: TypeAlias = dict[str, str]


def digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:_DIGEST_LENGTH]


def _digest_of_names(names: list[str]) -> str:
    return digest(repr(names).encode())


def _digest_of_file(file: str) -> str:
    """`hashlib.file_digest` would clear a large buffer for each small file."""
    hashed = sha256()
    with open(file, "rb", buffering=0) as stream:
        while chunk := stream.read(1 << 16):
            hashed.update(chunk)
    return hashed.hexdigest()[:_DIGEST_LENGTH]


def content_of(file: str) -> bytes | None:
    """For files that are no sources, and are read by the thousand. None if it cannot be read."""
    try:
        with open(file, "rb", buffering=0) as stream:
            return stream.read()
    except OSError:
        return None


def beside(file: str, relative: str) -> str:
    """The path within the site of something that `file` names."""
    path = posixpath.normpath(posixpath.join(posixpath.dirname(file), relative.replace("\\", "/")))
    if path.startswith("/") or path.split("/")[0] == "..":
        raise Mistake(f"`{relative}` is outside the site's folder, and nothing there is read")
    return path


class SiteFiles:
    """One build's view of the site. Paths are relative to it, with forward slashes, and letter case counts."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._recordings: list[Digests] = []
        self._digests: Digests = {}
        self._shared: dict[Hashable, tuple[Any, Digests]] = {}
        self._entries: dict[str, dict[str, os.DirEntry[str]]] = {}
        self._listings: dict[str, list[str]] = {}
        self._names: dict[str, list[str]] = {}

    def read(self, path: str, largest_mb: int = LARGEST_FILE_MB) -> bytes:
        with self._opened(path, largest_mb) as stream:
            content = stream.read()
        self.note({path: digest(content)})
        return content

    def text(self, path: str, largest_mb: int = LARGEST_TEXT_MB) -> str:
        content = self.read(path, largest_mb)
        try:
            return content.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
        except UnicodeDecodeError as error:
            place = Place(path, content.count(b"\n", 0, error.start) + 1)
            raise Mistake("this is not UTF-8 text; save the file with the encoding UTF-8", place) from None

    def require(self, path: str) -> None:
        """Raise what reading the file would."""
        with self._opened(path, LARGEST_FILE_MB):
            pass

    def exists(self, path: str) -> bool:
        found = self._digest(path)
        self.note({path: found})
        return bool(found)

    def listing(self, folder: str) -> list[str]:
        """Every file below a folder, in order."""
        self.note({f"{folder}/": self._digest(f"{folder}/")})
        return list(self._listing(folder))

    def names_in(self, folder: str) -> list[str]:
        """The files directly in a folder, in order. "" is the site's own."""
        self.note({folder + _NAMES_IN: self._digest(folder + _NAMES_IN)})
        return list(self._names_in(folder))

    @contextmanager
    def recording(self) -> Iterator[Digests]:
        self._recordings.append({})
        try:
            yield self._recordings[-1]
        finally:
            self.note(self._recordings.pop())

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """What several pages share is made once, and counts as read by each of them."""
        if key not in self._shared:
            with self.recording() as digests:
                self._shared[key] = make(), digests
        value: T = self._shared[key][0]
        self.note(self._shared[key][1])
        return value

    def note(self, digests: Digests) -> None:
        """Count these as read by whatever is being recorded."""
        if self._recordings:
            record = self._recordings[-1]
            for path, found in digests.items():
                if record.setdefault(path, found) != found:  # it was saved again in the middle of the build
                    self.note_unrepeatable()

    def note_unrepeatable(self) -> None:
        """What is being recorded depends on more than files, or failed, and so must never be reused."""
        self.note({_UNREPEATABLE: ""})

    def are_unchanged(self, digests: Digests) -> bool:
        return all(self._digest(path) == found for path, found in digests.items() if path != _UNREPEATABLE)

    @contextmanager
    def _opened(self, path: str, largest_mb: int) -> Iterator[BufferedReader]:
        try:
            file = self._locate(path)
            if os.path.getsize(file) > largest_mb * 10**6:
                raise Mistake(f"{path} is larger than the limit of {largest_mb} MB")
            with open(file, "rb") as stream:
                yield stream
        except (OSError, Mistake) as error:
            self.note({path: ""})  # its coming into being is a change too
            cause = f"{path} cannot be read: {cause_of(error)}" if isinstance(error, OSError) else str(error)
            raise Mistake(cause) from None

    def _digest(self, path: str) -> str:
        """Empty for what cannot be read."""
        if path not in self._digests:
            try:
                self._digests[path] = self._new_digest(path)
            except (OSError, Mistake):
                self._digests[path] = ""
        return self._digests[path]

    def _new_digest(self, path: str) -> str:
        if path.endswith(_NAMES_IN):
            return _digest_of_names(self._names_in(path.removesuffix(_NAMES_IN)))
        if path.endswith("/"):
            return _digest_of_names(self._listing(path[:-1]))
        return _digest_of_file(self._locate(path))

    def _listing(self, folder: str) -> list[str]:
        if folder not in self._listings:
            self._listings[folder] = sorted(self._walk(folder, ()))
        return self._listings[folder]

    def _names_in(self, folder: str) -> list[str]:
        if folder not in self._names:
            real = os.path.realpath(self.root / folder)
            entries = self._entries_of(real) if Path(real).is_relative_to(self.root) else {}
            self._names[folder] = [name for name, entry in entries.items() if os.path.isfile(entry)]
        return self._names[folder]

    def _entries_of(self, folder: str) -> dict[str, os.DirEntry[str]]:
        """By their names as authors type them: macOS may store an accent as a separate character."""
        if folder not in self._entries:
            entries = sorted(os.scandir(folder), key=attrgetter("name")) if os.path.isdir(folder) else []
            self._entries[folder] = {unicodedata.normalize("NFC", entry.name): entry for entry in entries}
        return self._entries[folder]

    def _locate(self, path: str) -> str:
        file = str(self.root)
        for part in unicodedata.normalize("NFC", path).split("/"):
            entries = self._entries_of(file)
            if part not in entries:
                raise NotFound(f"{path} does not exist", partial(hint, part, entries, listed=False))
            file = entries[part].path
            if entries[part].is_symlink():
                file = self._followed(file, path)
        if not os.path.isfile(file):
            raise Mistake(f"{path} is not a file")
        return file

    def _followed(self, link: str, path: str) -> str:
        target = Path(os.path.realpath(link))
        if not target.is_relative_to(self.root):
            raise Mistake(f"{path} is a link that leads outside the site's folder, and nothing there is read")
        is_article_in_disguise = is_markdown(target.name) and not is_markdown(path)
        if is_article_in_disguise or is_hidden(target.relative_to(self.root).as_posix()):
            raise Mistake(f"{path} is a link to a hidden file or to an article's source")
        return str(target)

    def _walk(self, folder: str, within: tuple[str, ...]) -> Iterator[str]:
        real = os.path.realpath(self.root / folder)
        if real in within or not os.path.isdir(real):
            return
        if not Path(real).is_relative_to(self.root):
            raise Mistake(
                "this is a link that leads outside the site's folder, and nothing there is read", Place(folder)
            )
        for entry in os.scandir(real):
            path = f"{folder}/{unicodedata.normalize('NFC', entry.name)}"
            if path != path.encode(errors="replace").decode():
                raise Mistake(f"the name {entry.name!a} is not UTF-8; rename the file", Place(folder))
            if not (os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()):
                yield path
            elif entry.name not in (".git", "__pycache__"):
                yield from self._walk(path, (*within, real))


def is_repeatable(digests: Digests) -> bool:
    return _UNREPEATABLE not in digests


def is_hidden(path: str) -> bool:
    return path.startswith(".") or "/." in path


def folders_of(path: str) -> list[str]:
    """`a` and `a/b`, for `a/b/c`."""
    return list(accumulate(path.split("/")[:-1], "{}/{}".format))
