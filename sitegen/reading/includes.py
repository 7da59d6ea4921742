"""The files whose text an article takes in as its own."""

from collections.abc import Sequence

from sitegen.model.article import FrontMatter
from sitegen.model.book import is_markdown, is_named_for_including
from sitegen.problems import AlreadyReported, Mistake, Place, Problems
from sitegen.reading.front_matter import read_front_matter
from sitegen.storage.files import SiteFiles, beside, is_hidden

DEEPEST = 20
MOST_INCLUDES = 1000
MOST_MB_INCLUDED = 4


class Includes:
    """Lives while one article is read."""

    def __init__(self, files: SiteFiles, host: FrontMatter) -> None:
        self.included: list[str] = []
        self._files = files
        self._host = host
        self._size = 0
        self._is_over_limit = False

    def read(self, written: str, fences: Sequence[Place], in_solution: bool) -> tuple[str, Place]:
        """The text and where it starts. `fences` are the includes that are open, with this one last."""
        if not written:
            raise Mistake("`include` needs a file, as in ```{include} _setup.md")
        path = beside("content/", written.lstrip("/")) if written.startswith("/") else beside(fences[-1].file, written)
        if is_hidden(path) or not is_markdown(path):
            raise Mistake(f"`{written}` cannot be included; this takes a visible Markdown file")
        chain = [fence.file for fence in fences]
        if path in chain:
            circle = " → ".join([*chain[chain.index(path) :], path])
            raise Mistake(f"`{written}` would include itself without end: {circle}")
        if len(chain) > DEEPEST:
            raise Mistake(f"includes may be nested at most {DEEPEST} deep")
        if in_solution and not self._host.solutions and not is_named_for_including(path):
            raise Mistake(f"this solution is withheld, but `{written}` would be a page; start its name with `_`")
        text = self._files.text(path)
        self.included.append(path)
        self._spend(len(text))

        faults = Problems()
        with faults.at(Place(path)):
            front, text, start = read_front_matter(text, path, faults)
        faults.stop_if_any()
        self._refuse_what_is_withheld(written, front)
        return text, start

    def _spend(self, size: int) -> None:
        if self._is_over_limit:
            raise AlreadyReported
        self._size += size
        self._is_over_limit = len(self.included) > MOST_INCLUDES or self._size > MOST_MB_INCLUDED * 10**6
        if self._is_over_limit:
            raise Mistake(f"an article may include {MOST_INCLUDES:,} files and {MOST_MB_INCLUDED} MB; split it")

    def _refuse_what_is_withheld(self, written: str, front: FrontMatter) -> None:
        """Its front matter is not used, which must not publish what that withholds."""
        if front.draft and not self._host.draft:
            raise Mistake(
                f"`{written}` is a draft, and including it would publish it; "
                "a file that is only for including needs just a name that starts with `_`"
            )
        if front.solutions is False and self._host.solutions:
            raise Mistake(f"`{written}` withholds its solutions; put `solutions: false` in the including article too")
