"""Resolves links within the site. A file under content/ is published only because one of these leads to it."""

import posixpath
import re
from collections.abc import Sequence
from html import escape
from urllib.parse import quote, unquote

from sitegen.model.page import Page
from sitegen.problems import Mistake, Place, Problems, closest, hint
from sitegen.rendering.litter import is_litter
from sitegen.storage.files import SiteFiles, beside, is_hidden

_TARGET = re.compile(r"([^?#]*)(\?[^#]*)?(?:#(.*))?", re.DOTALL)


def relative(target: str, origin: str) -> str:
    """The way to an output path from the page at the address `origin`."""
    here, there = origin.split("/")[:-1], target.split("/")
    shared = len(posixpath.commonprefix([here, there[:-1]]))
    return quote("/".join([".."] * (len(here) - shared) + there[shared:])) or "./"


class Links:
    def __init__(self, files: SiteFiles, pages: Sequence[Page], withheld: Sequence[Page], others: set[str]) -> None:
        """`withheld` are drafts; `others` are the paths and addresses that no article accounts for."""
        self.linked_files: dict[str, str] = {}  # output path: source
        self._files = files
        self._content = {path for path in files.listing("content") if not is_hidden(path)}
        self._by_source = {page.source: page for page in pages if not page.report_of}
        self._by_address = {page.address: page for page in pages}
        self._drafts = {name for page in withheld for name in (page.source, f"content/{page.address}".rstrip("/"))}
        self._others = others

    def resolve(self, page: Page, problems: Problems) -> list[str]:
        """What stands for each of the page's links."""
        resolved = []
        for file, line, target, needs_words in page.links:
            resolved.append("")
            with problems.at(Place(file, line)):
                resolved[-1] = self._link(page, file, target, needs_words)
        return resolved

    def _link(self, origin: Page, file: str, target: str, needs_words: bool) -> str:
        parts = _TARGET.fullmatch(target)
        assert parts
        path, query, id = unquote(parts[1]), parts[2] or "", unquote(parts[3] or "")
        found = self._find(origin, file, path) if path else origin
        href = relative(found.address if isinstance(found, Page) else found, origin.address) if path else ""
        href = escape(href + query + (f"#{quote(id)}" if id or not path else ""))
        words = self._words(found, id) if isinstance(found, Page) else escape(posixpath.basename(found))
        if not needs_words:
            return href
        if not words and isinstance(found, Page) and not found.problems:
            raise Mistake(f"`#{id}` is not a figure, table, equation or heading, so the link needs words of its own")
        return f'<a href="{href}">{origin.live_anchors.get(id, words) if found is origin else words}</a>'

    def _words(self, page: Page, id: str) -> str:
        if id in page.anchors or id in ("", "top") or page.unread:
            return page.anchors.get(id, page.anchors.get("", page.title_html))
        if page.problems and any(id.startswith(f"{name}-") for name in page.failed_blocks):
            return ""  # the block's own problem is the one to mend
        raise Mistake(f"nothing in {page.source} has the id `{id}`{hint(id, filter(None, page.anchors))}")

    def _find(self, origin: Page, file: str, path: str) -> Page | str:
        """A page, or an output path. The author may name a source file or an address."""
        source = beside("content/", path.lstrip("/")) if path.startswith("/") else beside(file, path)
        if source in self._drafts:
            raise Mistake(f"`{path}` is a draft, so readers could not follow this link")
        if source in self._by_source:
            return self._by_source[source]
        if source in self._content:
            self._files.require(source)
            self.linked_files[output := source.removeprefix("content/")] = source
            return output
        outputs = [source.partition("/")[2]] if source.partition("/")[0] in ("content", "static") else []
        for output in (*outputs, posixpath.normpath(posixpath.join(origin.address, path))):
            address = re.sub(r"(^|/)index\.html$|\.html$|^\.$", "", output)
            address += "/" if address else ""
            if output in self._others or address in self._by_address or address in self._others:
                return output if output in self._others else self._by_address.get(address, address)
        if any(is_litter(output) and self._files.exists(f"static/{output}") for output in outputs):
            raise Mistake(f"`{path}` is a hidden file or an editor's copy, and those are never published; rename it")
        if not outputs:
            raise Mistake(f"`{path}` is outside content/ and static/, and nothing else is published")
        likely = closest(source, self._content - self._drafts, cutoff=0.8)
        advice = f"; did you mean `{posixpath.relpath(likely, posixpath.dirname(file))}`?" if likely else ""
        raise Mistake(f"the link to `{path}` leads nowhere: there is no {source}{advice}")
