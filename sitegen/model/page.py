"""One article, computed and typeset, that still needs the rest of the site: its links and its template."""

from dataclasses import dataclass, field
from typing import Any, TypedDict


class Swap(TypedDict):
    """The HTML of one slot for each combination of the controls `on`, the last of them varying fastest."""

    on: list[str]
    html: list[str]


@dataclass
class Page:
    """Holds only what JSON can, so that the cache can keep it. In its HTML, a token is a position in `links`."""

    source: str
    address: str = ""  # "x/a/" for site/x/a/index.html
    snapshot: str = ""  # "x/a" for tests/snapshots/x/a.json
    title: str = ""
    title_html: str = ""
    title_id: str = ""
    description: str = ""
    description_html: str = ""
    date: str = ""
    author: str = ""
    tags: list[str] = field(default_factory=list)
    draft: bool = False
    extra: dict[str, Any] = field(default_factory=dict)
    params: list[str] = field(default_factory=list)  # the names that `--set` may use
    reports: list[str] = field(default_factory=list)  # for `each`: the slugs of the pages that this one lists
    report_of: str = ""  # on those pages: the address of their list
    report_name: str = ""

    body: str = ""
    contents: list[tuple[int, str, str]] = field(default_factory=list)  # level, id, HTML
    anchors: dict[str, str] = field(default_factory=dict)  # id: what a reference to it reads
    links: list[tuple[int, str, bool]] = field(default_factory=list)  # line, target, whether it needs its words
    downloads: dict[str, str] = field(default_factory=dict)
    swaps: dict[str, list[Swap]] = field(default_factory=dict)  # by panel of controls
    numbers: dict[str, tuple[int, str]] = field(default_factory=dict)  # the snapshot, with each entry's line
    problems: list[tuple[str, int, str]] = field(default_factory=list)
    failed_blocks: list[str] = field(default_factory=list)
    unread: bool = False  # its text could not be read at all, so links to it are not judged

    @property
    def numbers_entry(self) -> str:
        return f"numbers {self.source} {self.report_name}"
