"""Pages as templates see them, and the ways from one to another: lists, tags, previous and next."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from markupsafe import Markup

from sitegen.model.article import slug_of
from sitegen.model.page import Page
from sitegen.rendering.markup import printable


class PageInfo:
    """Keys of a page's own front matter, such as `page.subtitle`, are there too."""

    def __init__(self, page: Page) -> None:
        self.address = page.address
        self.date = page.date
        self.draft = page.draft
        self.extra = page.extra
        self.author = printable(page.author)
        self.title = page.title
        self.title_html = Markup(page.title_html)
        self.heading_html = Markup(page.heading_html or page.title_html)
        self.title_id = page.title_id
        self.description = page.description
        self.description_html = Markup(page.description_html)
        self.lede_html = Markup(page.lede_html or page.description_html)
        self.report_name = page.report_name
        self.tags = [Tag(printable(name), f"tags/{slug_of(name)}/") for name in page.tags]
        self.contents = [{"level": level, "id": id, "html": Markup(html)} for level, id, html in page.contents]

    @staticmethod
    def generated(address: str, title: str) -> "PageInfo":
        return PageInfo(Page("", address, title=title, title_html=Markup.escape(title)))

    def __getitem__(self, key: str) -> Any:
        return self.extra[key]


@dataclass
class Tag:
    name: str
    address: str
    pages: list[PageInfo] = field(default_factory=list)


class Navigation:
    def __init__(self, pages: Sequence[Page]) -> None:
        self.by_address = {page.address: PageInfo(page) for page in pages}
        listed = sorted((page for page in pages if page.address and not page.report_of), key=_newest_first)
        self.articles = [self.by_address[page.address] for page in listed]
        self.dated = [info for info in self.articles if info.date]
        self.tags: dict[str, Tag] = {}
        for info in self.articles:
            for tag in {tag.address: tag for tag in info.tags}.values():
                self.tags.setdefault(tag.address, tag).pages.append(info)
        self._reports: dict[str, list[PageInfo]] = {}
        for page in pages:
            if page.report_of:
                self._reports.setdefault(page.report_of, []).append(self.by_address[page.address])
        # A dated article leads on to the next in time. The others go among themselves, in the order of their list.
        runs = [self.dated[::-1], self.articles[len(self.dated) :], *self._reports.values()]
        self._neighbours = {
            info.address: {"previous": before, "next": after}
            for run in runs
            for before, info, after in zip([None, *run], run, [*run[1:], None], strict=False)
        }

    def around(self, page: Page) -> dict[str, Any]:
        return {
            "page": self.by_address[page.address],
            "parent": page.report_of and self.by_address[page.report_of],
            "pages": self._reports.get(page.address),
            **self._neighbours.get(page.address, {}),
        }


def _newest_first(page: Page) -> tuple[bool, float, str]:
    return not page.date, -datetime.fromisoformat(page.date).timestamp() if page.date else 0, page.address
