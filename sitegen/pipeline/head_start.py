"""Imports are much of a short build. So a worker begins on those that pages need, while the main process reads."""

import pickle
import re
from collections import deque
from collections.abc import Collection, Sequence
from contextlib import suppress
from importlib import import_module

from sitegen.pipeline.jobs import Job, Recipe
from sitegen.problems import Mistake
from sitegen.storage.files import SiteFiles

_FOR_PROSE = ("sitegen.pipeline.one_page", "sitegen.pipeline.one_article")
_FOR_NUMBERS = ("sitegen.pipeline.one_page", "sitegen.pipeline.recomputing", "sitegen.rendering.figures")
_FOR_THE_SITE = ("sitegen.rendering.pagefind", "sitegen.rendering.assembly", "filelock")
# What is imported only on use, and so would be by each worker for itself.
_FOR_A_WORD = {
    "{bayes}": ("sitegen.blocks._bayes.model", "sitegen.blocks._bayes.charts", "sitegen.stats.inference.methods"),
    "distribution": ("sitegen.values.random.moments", "sitegen.values.random.shading"),
}
_ARTICLES_LOOKED_AT = 8


def words_in_blocks(files: SiteFiles, articles: Sequence[str]) -> set[str]:
    """A kind is in its braces. They are only for a guess at what is needed, so the text need not be understood."""
    words = set()
    for article in articles[:_ARTICLES_LOOKED_AT]:
        with suppress(Mistake):
            for block in re.findall(r"```(\{[^`]*)", files.text(article)):
                words.update(re.findall(r"\{[a-z_]+\}|[a-z_]+", block))
    return words


def warm_up(words: Collection[str]) -> None:
    """Imports what blocks with these words will need. Without any, there is time to import the reader too."""
    for module in _FOR_NUMBERS if words else _FOR_PROSE:
        import_module(module)
    if words:
        _load_what_is_named(words)


def _load_what_is_named(words: Collection[str]) -> None:
    from sitegen.blocks.marks import mark_kind, mark_names
    from sitegen.compute.kinds import load_built_in
    from sitegen.stats import families
    from sitegen.values.registry import built_ins

    built_ins()
    load_built_in([word.strip("{}") for word in words if word.startswith("{")])
    for word in sorted(words):
        if word in mark_names():
            mark_kind(word)
        if word in families.names():
            families.named(word)
        for module in _FOR_A_WORD.get(word, ()):
            import_module(module)


class Meanwhile:
    """What the main process does while it waits for pages: it reads articles ahead, then imports what it needs next."""

    def __init__(self, recipe: Recipe, to_read: Sequence[Job]) -> None:
        self._recipe = recipe
        self._files = SiteFiles(recipe.root)
        self._unread = deque(to_read)
        self._readings: dict[Job, bytes] = {}
        self._modules = deque(_FOR_THE_SITE)

    @property
    def has_more(self) -> bool:
        return bool(self._unread or self._modules)

    def step(self) -> None:
        if self._unread:
            self._read(self._unread.popleft())
        else:
            import_module(self._modules.popleft())

    def reading_of(self, job: Job, is_waited_for: bool) -> bytes | None:
        """The `Reading` and the digests of its files, pickled. Jobs are asked for in their order."""
        if self._unread and self._unread[0] == job:
            self._unread.popleft()
            if not is_waited_for:
                self._read(job)
        return self._readings.pop(job, None)

    def _read(self, job: Job) -> None:
        from sitegen.pipeline.one_article import read_job

        with suppress(Exception), self._files.recording() as digests:  # whoever makes the page meets it again
            self._readings[job] = pickle.dumps((read_job(self._files, self._recipe, job), digests))
