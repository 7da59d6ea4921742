"""Which files under content/ are articles."""

import posixpath

from sitegen.model.book import ARTICLE_SUFFIXES, is_markdown
from sitegen.problems import Failure, Mistake, Place, Problems
from sitegen.storage.files import SiteFiles, is_hidden

_PLAIN_SUFFIXES = ARTICLE_SUFFIXES[:2]


def find_articles(files: SiteFiles, problems: Problems) -> list[str]:
    """With those that may turn out to be only included."""
    with problems.at(Place("content")):
        paths = [
            path
            for path in files.listing("content")
            if is_markdown(path) and not is_hidden(path) and not _is_a_lock(path)
        ]
        if not paths:
            raise Mistake("there is no article here; add content/NAME.md, or start with `sitegen new`")
        plain = {_stem(path) for path in paths if _is_plain(path)}
        return [path for path in paths if _is_plain(path) or _stem(path) not in plain]
    raise Failure(problems)


def _is_plain(file: str) -> bool:
    return file.lower().endswith(_PLAIN_SUFFIXES)


def _stem(file: str) -> str:
    return posixpath.splitext(file)[0]


def _is_a_lock(path: str) -> bool:
    """Word puts one beside each file that it has open."""
    return "/~$" in path
