"""tests/snapshots/: comparing a build's numbers with it, and accepting them."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from sitegen.model.page import Page
from sitegen.problems import Mistake, Place, Problem, Problems
from sitegen.snapshots.entries import ENTRY, agree, spoken
from sitegen.storage.files import LARGEST_FILE_MB, SiteFiles, is_hidden

FOLDER = "tests/snapshots"
FORMAT = 1
_ASIDE = ".sitegen-aside"  # ends the name of a file being written, or left by a run that was killed
_MEND = "restore it from version control, or delete it and run `sitegen check --update`"

Numbers = dict[str, str]


class Snapshots:
    """Reads every snapshot first, so that one that cannot be understood stops all comparing and writing."""

    def __init__(self, root: Path, pages: Sequence[Page]) -> None:
        self._files = SiteFiles(root)
        self._pages: dict[str, Page] = {}
        self._stored: dict[str, Numbers] = {}
        problems = Problems()
        for page in (page for page in pages if not page.reports):
            path = f"{FOLDER}/{page.snapshot}.json"
            if (rival := self._pages.setdefault(path, page)) is not page:
                problems.add(Place(page.source), f"this and {rival.source} would share {path}; rename one")
        with problems.at(Place(FOLDER)):
            for path in self._files.listing(FOLDER):
                if path.endswith(".json") and not is_hidden(path):
                    with problems.at(Place(path)):
                        self._stored[path] = _parsed(self._files.text(path, LARGEST_FILE_MB), path)
        problems.stop_if_any()

    def differences(self) -> Iterator[Problem]:
        for path in sorted(self._stored.keys() - self._pages.keys()):
            yield Problem(Place(path), "this snapshot is orphaned: no published page belongs to it")
        for path, page in self._pages.items():
            if path in self._stored:
                yield from self._moved(path, page)
            elif page.numbers:
                yield Problem(
                    Place(page.source), f"{path} is missing, so its {len(page.numbers):,} numbers are not accepted"
                )

    def accept(self) -> int:
        """Returns how many files changed. Entries that still agree stay as they are, for the sake of the diff."""
        wanted = {}
        for path, page in self._pages.items():
            old = self._stored.get(path, {})
            wanted[path] = {
                k: old[k] if k in old and agree(old[k], new) else new for k, (_, new) in page.numbers.items()
            }
        changed = {path: numbers for path, numbers in wanted.items() if numbers and numbers != self._stored.get(path)}
        gone = [self._files.root / path for path in self._stored if not wanted.get(path)]
        gone += [self._files.root / path for path in self._files.listing(FOLDER) if path.endswith(_ASIDE)]
        _replace_all({self._files.root / path: _text(numbers) for path, numbers in changed.items()}, gone)
        return len(changed) + len(gone)

    def _moved(self, path: str, page: Page) -> Iterator[Problem]:
        old, report = self._stored[path], f"for {page.report_name}, " if page.report_name else ""
        news: dict[str, list[tuple[int, str]]] = {}
        for key, (line, new) in page.numbers.items():
            if key not in old:
                text = f"{key} is new at {spoken(new)}, and missing from the snapshot"
                news.setdefault(_figure_of(key) or f"new in {key.partition('[')[0]}", []).append((line, text))
            elif not agree(old[key], new):
                text = f"{key} was {spoken(old[key])}, is now {spoken(new)}"
                news.setdefault(_figure_of(key) or key, []).append((line, text))
        # Each number that moved has a line. A figure's samples, and a table's new cells, share one.
        for (line, text), *others in news.values():
            yield Problem(
                Place(page.source, line), report + text + (f" (and {len(others):,} more there)" if others else "")
            )
        if orphans := old.keys() - page.numbers.keys():
            rows = enumerate(self._files.text(path, LARGEST_FILE_MB).split("\n"), 1)
            lines = {row.strip().rpartition(": ")[0]: line for line, row in rows}
            for key in {_figure_of(key) or key: key for key in sorted(orphans)}.values():
                place = Place(path, lines.get(json.dumps(key, ensure_ascii=False), 1))
                yield Problem(place, f"{key} is orphaned: {page.source} no longer shows it")


def _figure_of(key: str) -> str | None:
    """The figure that a sample of a curve belongs to. One sample is enough to say that it changed."""
    sample = re.fullmatch(r"([\w-]+\.\w+)\[.*\]\.(?:x|y|low|middle|high)(?:\d|_all)(?: .*)?", key)
    return sample[1] if sample else None


def _parsed(text: str, path: str) -> Numbers:
    try:
        snapshot = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Mistake(f"this snapshot is corrupt; {_MEND}", Place(path, getattr(error, "lineno", 1))) from None
    match snapshot:
        case {"format": int(version)} if version > FORMAT:
            raise Mistake(
                f"this snapshot has the newer format {version}, and this sitegen reads {FORMAT}; upgrade sitegen"
            )
        case {"format": int(version), "numbers": dict(numbers)} if version == FORMAT:
            for key, entry in numbers.items():
                if not isinstance(entry, str) or not ENTRY.fullmatch(entry):
                    raise Mistake(f"this snapshot is corrupt at `{key}`; {_MEND}")
            return numbers
    raise Mistake(f"this is not a snapshot, or a corrupt one; {_MEND}")


def _text(numbers: Numbers) -> bytes:
    return (
        json.dumps({"format": FORMAT, "numbers": numbers}, indent=2, sort_keys=True, ensure_ascii=False).encode()
        + b"\n"
    )


def _replace_all(contents: dict[Path, bytes], gone: list[Path]) -> None:
    """Everything is written aside first, so a full disk or a kill tears no snapshot."""
    staged = {file: file.with_name(f".{file.name}.{os.getpid()}{_ASIDE}") for file in contents}
    try:
        for file, aside in staged.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            aside.write_bytes(contents[file])
        for file in gone:
            file.unlink()
        for file, aside in staged.items():
            aside.replace(file)
    finally:
        for aside in staged.values():
            aside.unlink(missing_ok=True)
