"""A book as templates see it."""

from collections.abc import Mapping
from itertools import groupby
from typing import NamedTuple

from sitegen.model.book import Book
from sitegen.rendering.markup import printable
from sitegen.rendering.page_info import PageInfo


class BookPart(NamedTuple):
    title: str  # empty for chapters that are in no part
    chapters: list[PageInfo]


class BookInfo:
    def __init__(self, book: Book, published: Mapping[str, PageInfo]) -> None:
        """`published` has the pages by their files. A chapter that is a draft is left out, and keeps its number."""
        chapters = [chapter for chapter in book.chapters if chapter.file in published]
        self.index = published[book.file]
        self.chapters = [published[chapter.file] for chapter in chapters]
        self.parts = [
            BookPart(printable(title), [published[chapter.file] for chapter in run])
            for title, run in groupby(chapters, lambda chapter: chapter.part)
        ]
