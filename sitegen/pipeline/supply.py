"""The pages of one build, each taken from the cache or else made."""

from sitegen.model.page import Page, PageContent
from sitegen.pipeline.jobs import Job, Recipe
from sitegen.pipeline.workers import SharedMaker, Workers
from sitegen.problems import Mistake, Place
from sitegen.storage.cache import Cache
from sitegen.storage.files import SiteFiles, is_repeatable


class PageSupply:
    def __init__(self, files: SiteFiles, recipe: Recipe, workers: Workers) -> None:
        self._files = files
        self._cache = Cache(files, recipe.cached)
        self._recipe = recipe
        self._maker = SharedMaker(recipe)
        self._workers = workers
        self._contents: dict[tuple[str, str], PageContent] = {}  # by source and address
        self._jobs: dict[tuple[str, str], Job] = {}  # likewise, of the pages from the cache

    def pages_of(self, jobs: list[Job]) -> list[Page]:
        pages = [self._recalled(job) for job in jobs]
        misses = [position for position, page in enumerate(pages) if not page]
        made = self._workers.make_pages(self._maker, [jobs[position] for position in misses])
        for position, (page, content, digests) in zip(misses, made, strict=True):
            pages[position] = page
            self._contents[page.source, page.address] = content
            self._files.note(digests)
        return [page for page in pages if page]

    def content_of(self, page: Page) -> PageContent:
        """That of a page from the cache is loaded only now, since after an edit few are wanted."""
        key = page.source, page.address
        if key not in self._contents:
            fields = self._cache.recall(self._jobs[key].content_entry, page.fingerprint)
            self._contents[key] = PageContent(**fields) if fields else self._remade(page, self._jobs[key])
        return self._contents[key]

    def _recalled(self, job: Job) -> Page | None:
        fields = None if self._recipe.checks(job.file) else self._cache.recall(job.page_entry, self._recipe.key(job))
        if not fields:
            return None
        page = Page(*fields)
        self._jobs[page.source, page.address] = job
        return page

    def _remade(self, page: Page, job: Job) -> PageContent:
        """Its fingerprint may differ, since cached numbers still count the files that earlier ones were made from."""
        again = self._maker.make(job)
        if not (is_repeatable(again.read) and self._files.are_unchanged(again.read)):
            raise Mistake("this was changed in the middle of the build; build again", Place(page.source))
        return again.content
