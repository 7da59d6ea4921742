"""The search index, made by pagefind from the pages' words alone.

A large site is indexed in parts that the browser merges, so an edit costs one part and not the whole.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from html import escape
from pathlib import Path
from zlib import crc32

from sitegen.model.page import ContentOf, Page
from sitegen.patterns import lazy_pattern
from sitegen.rendering.reuse import IsIntact, Outputs, are_intact, digests_of
from sitegen.storage.cache import Cache

FOLDER = "pagefind"
MOST_PARTS = 8  # a reader's browser loads some of each
SEARCH_ENTRIES = [f"search {part}" for part in range(MOST_PARTS)]
_PAGES_A_PART = 25
_DATA, _PROGRAM = r"pagefind-entry\.json|.*\.pf_\w+", r"pagefind\.js|wasm\..*"
_LICENCE = Path(__file__).parents[1] / "theme" / "pagefind-licence.txt"  # its terms ask that it go with each copy
_TAG_OR_UNSPACED = lazy_pattern("<[^<>]*>|[\u3040-\u30ff\u3400-\u9fff]+")  # Chinese and Japanese
_UNSPACED_IN_UTF_8 = re.compile(b"[\xe3-\xe9]")  # how their characters begin; far quicker to compile and to find


def part_count(pages: int) -> int:
    """A power of two, so that adding a page seldom deals all of them out anew."""
    return min(MOST_PARTS, 1 << (max(pages - 1, 0) // _PAGES_A_PART).bit_length())


class SearchIndex:
    def __init__(self, pages: Sequence[Page], content_of: ContentOf, language: str, cache: Cache) -> None:
        self._parts: list[list[Page]] = [[] for _ in range(part_count(len(pages)))]
        for rank, page in enumerate(pages):
            # The first pages see to it that no part is empty.
            number = rank if rank < len(self._parts) else crc32(page.address.encode()) % len(self._parts)
            self._parts[number].append(page)
        self._content_of = content_of
        self._language = language
        self._cache = cache

    def files(self, is_intact: IsIntact) -> Outputs:
        with self.in_the_making(is_intact) as finish:
            return finish()

    @contextmanager
    def in_the_making(self, is_intact: IsIntact) -> Iterator[Callable[[], Outputs]]:
        """Starts pagefind, and gives a function that waits for the index's files. Other work can go in between."""
        last = {number: self._cache.recall(*self._entry(number)) for number, part in enumerate(self._parts) if part}
        with ExitStack() as running:
            # The parts that have changed start first, and run while the others' files are looked over.
            started = {number: self._start(number, running) for number in last if not last[number]}
            for number, digests in last.items():
                if digests and not are_intact(digests, is_intact):
                    started[number] = self._start(number, running)

            def finish() -> Outputs:
                parts = (started[number]() if number in started else last[number] for number in last)
                return {path: content for part in parts for path, content in part.items()}

            yield finish

    def _entry(self, number: int) -> tuple[str, object]:
        pages = self._parts[number]
        words = [(page.address, page.title, page.description, page.tags, page.searched_digest) for page in pages]
        return SEARCH_ENTRIES[number], (self._language, words)

    def _start(self, number: int, running: ExitStack) -> Callable[[], dict[str, bytes]]:
        from sitegen.rendering.pagefind import run_pagefind  # not before the workers have started

        documents = {page.address: _document(page, self._content_of(page).searched) for page in self._parts[number]}
        made_files = running.enter_context(run_pagefind(documents, self._language))

        def finish() -> dict[str, bytes]:
            if number:  # the other parts borrow the first one's program
                index = {f"{FOLDER}/{number}/{path}": content for path, content in made_files(_DATA).items()}
            else:
                index = {f"{FOLDER}/{path}": content for path, content in made_files(f"{_DATA}|{_PROGRAM}").items()}
                index[f"{FOLDER}/LICENSE.txt"] = _LICENCE.read_bytes()
            self._cache.store(*self._entry(number), {}, digests_of(index))
            return index

        return finish


def as_sentences(paragraphs: Iterable[str]) -> str:
    """In one run. Given tags that are left open, pagefind joins words across them, and takes quadratic time."""
    stripped = filter(None, map(str.strip, paragraphs))
    return " ".join([f"{words}." if words[-1].isalnum() else words for words in stripped])


def _document(page: Page, searched: str) -> str:
    lede = escape(as_sentences([page.description, ", ".join(page.tags)]))
    html = f"<h1>{escape(page.title or 'Home')}</h1>{lede} {searched}"
    if _UNSPACED_IN_UTF_8.search(html.encode()):
        html = _TAG_OR_UNSPACED.sub(_spaced, html)
    return f"<html><body>{html}</body></html>"


def _spaced(match: re.Match[str]) -> str:
    """Pagefind knows words only by their spaces. So each character is one, and finder.js asks for them as a phrase."""
    return match[0] if match[0].startswith("<") else f" {' '.join(match[0])} "
