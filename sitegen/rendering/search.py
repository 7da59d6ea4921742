"""The search index, made by pagefind from the pages' words alone.

A large site is indexed in parts that the browser merges, so an edit costs one part and not the whole.
"""

import os
import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from html import escape
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen
from tempfile import TemporaryDirectory
from threading import Thread
from zlib import crc32

from pagefind_bin import get_executable

from sitegen.model.page import Page
from sitegen.patterns import lazy_pattern
from sitegen.problems import Mistake
from sitegen.storage.cache import Cache
from sitegen.storage.files import digest

FOLDER = "pagefind"
MOST_PARTS = 8
_PAGES_A_PART = 25
_DATA, _PROGRAM = r"pagefind-entry\.json|.*\.pf_\w+", r"pagefind\.js|wasm\..*"
# The parts run side by side already, and further threads only cost time.
_ONE_THREAD = {"RAYON_NUM_THREADS": "1", "TOKIO_WORKER_THREADS": "1"}
_LICENCE = Path(__file__).parents[1] / "theme" / "pagefind-licence.txt"  # its terms ask that it go with each copy
_UNSPACED = lazy_pattern("[\u3040-\u30ff\u3400-\u9fff]+")  # Chinese and Japanese
_TAG_OR_UNSPACED = lazy_pattern(f"<[^<>]*>|{_UNSPACED.pattern}")
_Index = dict[str, str]  # each file in base 64, as the cache needs it


def part_count(pages: int) -> int:
    """A power of two, so that adding a page seldom deals all of them out anew."""
    return min(MOST_PARTS, 1 << (max(pages - 1, 0) // _PAGES_A_PART).bit_length())


def entry_names() -> list[str]:
    return [f"search {part}" for part in range(MOST_PARTS)]


@contextmanager
def indexing(pages: Sequence[Page], language: str, cache: Cache) -> Iterator[Callable[[], dict[str, bytes]]]:
    """Starts pagefind, and gives a function that waits for the index's files. Other work can go in between."""
    parts: list[list[Page]] = [[] for _ in range(part_count(len(pages)))]
    for rank, page in enumerate(pages):
        # The first pages see to it that no part is empty.
        parts[rank if rank < len(parts) else crc32(page.address.encode()) % len(parts)].append(page)
    with ExitStack() as running:
        started = [_start(number, part, language, cache, running) for number, part in enumerate(parts) if part]
        yield lambda: {path: b64decode(text) for finish in started for path, text in finish().items()}


def _start(number: int, pages: list[Page], language: str, cache: Cache, running: ExitStack) -> Callable[[], _Index]:
    texts = (text for page in pages for text in (page.address, page.title, page.description, *page.tags, page.searched))
    entry = entry_names()[number], (language, digest("\0".join(texts).encode()))
    if remembered := cache.recall(*entry):
        return lambda: dict(remembered)
    scratch = TemporaryDirectory(ignore_cleanup_errors=True)
    running.callback(Thread(target=scratch.cleanup).start)  # removing folders is slow, and nothing need wait for it
    folder = Path(scratch.name)
    for page in pages:
        (folder / "site" / page.address).mkdir(parents=True, exist_ok=True)
        (folder / "site" / page.address / "index.html").write_bytes(_document(page).encode())
    command = [
        str(get_executable()),
        "--site",
        "site",
        "--output-path",
        "out",
        "--force-language",
        language,
        "--silent",
    ]
    # In a folder of its own and without its variables, no stray settings apply.
    env = {name: value for name, value in os.environ.items() if not name.startswith("PAGEFIND")}
    env |= _ONE_THREAD
    pagefind = running.enter_context(Popen(command, cwd=folder, env=env, stdout=PIPE, stderr=STDOUT, text=True))

    def finish() -> _Index:
        complaint, _ = pagefind.communicate()
        if pagefind.returncode:
            raise Mistake(f"the search index could not be made: {complaint.strip()}")
        # The other parts borrow the first one's program.
        wanted, prefix = (_DATA, f"{FOLDER}/{number}/") if number else (f"{_DATA}|{_PROGRAM}", f"{FOLDER}/")
        files = [file for file in sorted((folder / "out").rglob("*")) if re.fullmatch(wanted, file.name)]
        index = {prefix + f.relative_to(folder / "out").as_posix(): b64encode(f.read_bytes()).decode() for f in files}
        if not number:
            index[f"{FOLDER}/LICENSE.txt"] = b64encode(_LICENCE.read_bytes()).decode()
        cache.store(*entry, {}, index)
        return index

    return finish


def _document(page: Page) -> str:
    head = f"<h1>{escape(page.title or 'Home')}</h1><p>{escape(page.description)}"
    html = f"{head}<p>{escape(', '.join(page.tags))}<p>{page.searched}"
    if _UNSPACED.search(html):
        html = _TAG_OR_UNSPACED.sub(_spaced, html)
    return f"<html><body>{html}</body></html>"


def _spaced(match: re.Match[str]) -> str:
    """Pagefind knows words only by their spaces. So each character is one, and finder.js asks for them as a phrase."""
    return match[0] if match[0].startswith("<") else f" {' '.join(match[0])} "
