"""Takes the files of a page from the last build's output, if nothing has changed that they were rendered from."""

import json
from collections.abc import Callable, Sequence
from dataclasses import fields
from operator import attrgetter
from typing import TypeAlias

from sitegen.model.page import Page
from sitegen.storage.cache import Cache
from sitegen.storage.files import Digests, digest

RENDERED_ENTRIES = "rendered", "rendered with drafts"
Earlier: TypeAlias = Callable[[str], bytes | None]  # what the last build left at a path
_Files: TypeAlias = dict[str, bytes]

# No other page shows these but through its links, which are resolved in every build.
_PRIVATE = {"body", "searched", "downloads", "shipments", "links", "fingerprint", "review", "problems", "failed_blocks"}
_PRIVATE |= {"anchors", "numbers", "made_ids", "withheld_ids", "live_anchors", "included", "params"}


def outline_of(pages: Sequence[Page], has_own_templates: bool) -> object:
    """All that a template may show of pages other than its own. The theme lists no other page's headings."""
    private = _PRIVATE if has_own_templates else _PRIVATE | {"contents"}
    public = attrgetter(*(field.name for field in fields(Page) if field.name not in private))
    return list(map(public, pages))


class Reuse:
    def __init__(self, cache: Cache, drafts: bool, shared: object, earlier: Earlier) -> None:
        """`shared` is all but files that every page is rendered from. It must be JSON, or have a telling repr."""
        self._cache = cache
        self._entry = RENDERED_ENTRIES[drafts], digest(json.dumps(shared, default=repr).encode())
        self._earlier = earlier
        self._last: dict[str, tuple[str, Digests]] = cache.recall(*self._entry) or {}
        self._now: dict[str, tuple[str, Digests]] = {}

    def files_of(self, page: Page, inputs: object, render: Callable[[], _Files]) -> _Files:
        """By their names in the page's folder."""
        if not page.fingerprint:
            return render()
        key = digest(repr((page.source, page.fingerprint, inputs)).encode())
        last_key, digests = self._last.get(page.address, ("", {}))
        files = self._intact(page.address, digests) if key == last_key else None
        if files is None:
            files = render()
            digests = {name: digest(content) for name, content in files.items()}
        self._now[page.address] = key, digests
        return files

    def remember(self, read: Digests) -> None:
        """`read` are the files that rendering needed, such as templates."""
        self._cache.store(*self._entry, read, self._now)

    def _intact(self, address: str, digests: Digests) -> _Files | None:
        files = {}
        for name, expected in digests.items():
            content = self._earlier(address + name)
            if content is None or digest(content) != expected:
                return None
            files[name] = content
        return files
