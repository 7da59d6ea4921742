"""Notices saves, also while a build is running."""

from pathlib import Path
from threading import Event, Thread

from watchfiles import Change, watch

from sitegen.rendering.litter import is_litter
from sitegen.storage.files import SOURCE_FOLDERS, Digests, is_hidden

_QUIET_MS = 10  # an editor saves in several steps; this long a pause ends one save
_FIRST_LOOK_MS = 200


class Watcher:
    def __init__(self, root: Path) -> None:
        self.read: Digests = {}  # by the last build
        self.stirred = Event()  # something has changed that may matter
        self.saved = Event()  # a source has been saved, and not just a log that the site's own code writes
        self._root = root
        self._closed = Event()
        self._failure: Exception | None = None
        self._thread = Thread(target=self._watch, daemon=True)
        self._thread.start()

    def wait(self, seconds: float) -> bool:
        """Whether something has stirred since the last call."""
        has_stirred = self.stirred.wait(seconds)
        if self._failure:
            raise self._failure
        if has_stirred:
            self.stirred.clear()
        return has_stirred

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _watch(self) -> None:
        batches = watch(
            self._root,
            watch_filter=self._matters,
            step=_QUIET_MS,
            stop_event=self._closed,
            rust_timeout=_FIRST_LOOK_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        try:
            for count, changes in enumerate(batches):
                if any(self._is_source(path) for _, path in changes):
                    self.saved.set()
                if changes or count == 0:  # the first look also catches what was saved before the watching began
                    self.stirred.set()
        except Exception as failure:  # the preview must not go on as if it were current
            self._failure = failure

    def _matters(self, change: Change, path: str) -> bool:
        inside = self._inside(path)
        return inside in self.read or not (is_hidden(inside) or inside.startswith("site/"))

    def _is_source(self, path: str) -> bool:
        inside = self._inside(path)
        is_filed_as_one = inside.partition("/")[0] in (*SOURCE_FOLDERS, "pyproject.toml")
        return inside in self.read or (is_filed_as_one and not is_litter(inside) and not Path(path).is_dir())

    def _inside(self, path: str) -> str:
        return Path(path).relative_to(self._root).as_posix()
