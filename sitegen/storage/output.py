"""Writes the site to its folder. It replaces and deletes only what it wrote itself, and never tears a file."""

import json
import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from sitegen.problems import Refused
from sitegen.storage import cache, windows
from sitegen.storage.files import SOURCE_FOLDERS, content_of, digest, folders_of

MANIFEST = ".sitegen-files"
ASIDE = ".sitegen-aside"  # ends the name of a file being written, or left by a run that was killed
_LOCK = ".sitegen-lock"
_STAGING = ".sitegen-staging"
_SOURCES = (*SOURCE_FOLDERS, "tests", ".git", cache.FOLDER)
_HARMLESS = {
    ".nojekyll",
    "CNAME",
    ".git",
    ".gitignore",
    ".gitkeep",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
    _LOCK,
    _STAGING,
}


def manifest_of(paths: Iterable[str]) -> bytes:
    listed = json.dumps(sorted(paths), separators=(",\n", ":"), ensure_ascii=False)  # `indent` is far slower
    return f"[\n{listed[1:-1]}\n]\n".encode()


def paths_in(manifest: bytes) -> set[str]:
    """Whatever a damaged or forged manifest says, it cannot lead out of the folder."""
    try:
        paths = json.loads(manifest)
        return {path for path in paths if not {"", ".", "..", ".git"} & set(path.split("/")) and "\\" not in path}
    except (ValueError, TypeError, AttributeError):
        raise Refused(
            f"the output's {MANIFEST} is damaged; move your own files out of that folder and delete it"
        ) from None


def replace_all(contents: Mapping[Path, bytes], gone: Iterable[Path] = ()) -> None:
    """Everything is written aside first, so a full disk or a kill tears no file."""
    staged = {file: file.with_name(f".{file.name}.{os.getpid()}{ASIDE}") for file in contents}
    try:
        for file, aside in staged.items():
            windows.require_closed(str(file))
            file.parent.mkdir(parents=True, exist_ok=True)
            aside.write_bytes(contents[file])
        for file in gone:
            file.unlink()
        for file, aside in staged.items():
            aside.replace(file)
    finally:
        for aside in staged.values():
            aside.unlink(missing_ok=True)


def with_content(outputs: Mapping[str, bytes | str]) -> dict[str, bytes]:
    """All files but those that stay as an earlier build left them."""
    return {path: content for path, content in outputs.items() if isinstance(content, bytes)}


class Overtaken(Exception):
    """A file that was to stay cannot, as when another build has just replaced it. Nothing was written."""


class _Staging:
    """Files wait here until all are written, so a full disk shows before anything has changed."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files: dict[str, str] = {}  # by path, which has only one content in a build
        self.clear()
        folder.mkdir()

    def file_for(self, path: str, content: bytes) -> str:
        if path not in self._files:
            file = self._files[path] = f"{self._folder}/{len(self._files)}"
            with open(file, "wb") as stream:
                stream.write(content)
        return self._files[path]

    def clear(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


class Output(ExitStack):
    """For a `with` around one build. Once it begins to write, other builds wait."""

    def __init__(self, folder: Path, root: Path) -> None:
        super().__init__()
        self._shown = folder
        self._staging: _Staging | None = None
        self._differs: dict[str, bool] = {}  # by path, whether the new content is not the one in the folder
        self._folder = folder.resolve()
        root = root.resolve()
        sources = [(root / name).resolve() for name in _SOURCES]
        is_among_them = any(map(self._folder.is_relative_to, sources))
        holds_them = any(source.is_relative_to(self._folder) for source in (root, *sources))
        if is_among_them or holds_them:
            raise Refused(f"the output folder {folder} overlaps the site's sources; choose another with --out")
        self._last_write = self._stamp()
        if self._folder.exists() and not self._folder.is_dir():
            raise Refused(f"the output folder {folder} is a file; choose another with --out")
        names = set(os.listdir(self._folder)) if self._folder.exists() else set()
        if MANIFEST not in names and (others := sorted(names - _HARMLESS)):
            raise Refused(
                f"{folder} holds files that sitegen did not write, such as {others[0]}; choose another with --out"
            )

    def holds(self, digests: Mapping[str, str]) -> bool:
        """Whether a build has finished that wrote these files."""
        return not (self._folder / _STAGING).exists() and self._has_all(digests)

    def has(self, path: str, expected: str) -> bool:
        """Whether there is a file of that digest."""
        content = self._read(path)
        return content is not None and digest(content) == expected

    def prepare(self, outputs: Mapping[str, bytes | str]) -> None:
        """Does the slow part of writing these, while the rest of the site is awaited."""
        staging = self._begin_writing()
        for path, content in self._changed(with_content(outputs)).items():
            staging.file_for(path, content)

    def write(self, outputs: Mapping[str, bytes | str]) -> dict[str, str]:
        """Each file comes as its content, or as the digest that `has` found. Returns all digests, for `holds`."""
        staging = self._begin_writing()
        files = with_content(outputs)
        changed = self._changed(files)
        staying = {path: found for path, found in outputs.items() if isinstance(found, str)}
        if self._stamp() != self._last_write and not self._has_all(staying):
            raise Overtaken
        manifest, last_manifest = manifest_of(outputs), self._read(MANIFEST) or b"[]"
        own = set(outputs) if last_manifest == manifest else paths_in(last_manifest)
        stale = own - outputs.keys()
        # Where letter case does not count, deleting `A/x` deletes `a/x`, however right that looks now.
        leaving = {path.casefold() for path in stale}
        if any(path.casefold() in leaving for path in staying):
            raise Overtaken
        changed |= {path: content for path, content in files.items() if path.casefold() in leaving}
        self._refuse_harm(changed.keys() - own, changed.keys() | stale, stale)
        for path in sorted((changed.keys() & own) | stale):
            windows.require_closed(str(self._folder / path))
        # Until the last step the manifest names old and new files, so a build that is killed forgets none.
        first_manifest = manifest_of(own | outputs.keys()) if stale else manifest
        self._replace(changed | {MANIFEST: manifest}, stale, first_manifest, staging)
        return staying | {path: digest(content) for path, content in {**files, MANIFEST: manifest}.items()}

    def _begin_writing(self) -> _Staging:
        """From now on no other build changes the folder."""
        if not self._staging:
            from filelock import FileLock

            self._folder.mkdir(parents=True, exist_ok=True)
            self.enter_context(FileLock(self._folder / _LOCK))
            self._staging = _Staging(self._folder / _STAGING)
            self.callback(self._staging.clear)
        return self._staging

    def _changed(self, files: Mapping[str, bytes]) -> dict[str, bytes]:
        """No other build can change the folder by now, so each file is read only once."""
        for path in files.keys() - self._differs.keys():
            self._differs[path] = self._read(path) != files[path]
        return {path: content for path, content in files.items() if self._differs[path]}

    def _replace(self, changed: Mapping[str, bytes], stale: set[str], first_manifest: bytes, staging: _Staging) -> None:
        staged = {path: staging.file_for(path, content) for path, content in changed.items()}
        os.replace(staging.file_for("", first_manifest), self._folder / MANIFEST)
        for path in sorted(stale):
            self._delete(path)
        for folder in sorted({os.path.dirname(path) for path in changed}):
            os.makedirs(f"{self._folder}/{folder}", exist_ok=True)
        for path, file in staged.items():
            os.replace(file, f"{self._folder}/{path}")

    def _has_all(self, digests: Mapping[str, str]) -> bool:
        return all(self.has(path, expected) for path, expected in digests.items())

    def _read(self, path: str) -> bytes | None:
        return content_of(f"{self._folder}/{path}")

    def _stamp(self) -> object:
        """It changes whenever a build writes here, since each replaces the manifest."""
        with suppress(OSError):
            status = os.stat(self._folder / MANIFEST)
            return status.st_ino, status.st_mtime_ns
        return None

    def _refuse_harm(self, new: set[str], touched: set[str], stale: set[str]) -> None:
        leaving = {gone.casefold() for path in stale for gone in (*folders_of(path), path)}
        folders = {folder for path in touched for folder in folders_of(path)}
        absent = set()
        for path in sorted(folders | new):
            full = f"{self._folder}/{path}"
            if path.rpartition("/")[0] in absent or not os.path.lexists(full):
                absent.add(path)
                continue
            in_the_way = path in new or not os.path.isdir(full)
            if os.path.islink(full) or (in_the_way and path.casefold() not in leaving):
                raise Refused(
                    f"{self._shown / path} was not written by sitegen, and is in the way; move it, or put it in static/"
                )

    def _delete(self, path: str) -> None:
        file = self._folder / path
        with suppress(FileNotFoundError, IsADirectoryError, NotADirectoryError):
            file.unlink()
        with suppress(OSError):  # raised at the first folder that still holds something
            for folder in file.parents[: path.count("/")]:
                folder.rmdir()
