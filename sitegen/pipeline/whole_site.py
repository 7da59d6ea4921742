"""The pipeline: read, compute, render. It yields the site's files and writes none of them."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property

from sitegen.model.book import is_named_for_including
from sitegen.model.page import Page
from sitegen.pipeline.jobs import Job, Recipe
from sitegen.pipeline.options import Options, Progress
from sitegen.pipeline.sources import find_articles
from sitegen.pipeline.supply import PageSupply
from sitegen.pipeline.workers import Workers
from sitegen.problems import Failure, Place, Problems, WrongCall, hint
from sitegen.reading.books import Shelf
from sitegen.reading.settings import read_settings
from sitegen.rendering.reuse import RENDERED_ENTRIES, IsIntact, Outputs, Reuse, outline_of
from sitegen.rendering.search import SEARCH_ENTRIES, SearchIndex
from sitegen.storage.cache import Cache, toolchain
from sitegen.storage.files import SiteFiles
from sitegen.storage.output import with_content
from sitegen.structs import Struct


class Site(Struct):
    pages: list[Page]
    outputs: Outputs
    url: str
    search_index: Callable[[IsIntact], Outputs]  # for a build that left it out

    @cached_property
    def files(self) -> dict[str, bytes]:
        return with_content(self.outputs)


class Unfinished(Failure):
    """Comes with all of the site that could be made, which only the preview shows."""

    def __init__(self, problems: Problems, site: Site) -> None:
        super().__init__(problems)
        self.site = site


def build(
    files: SiteFiles,
    options: Options,
    progress: Progress = lambda done, total, where: None,
    is_intact: IsIntact = lambda path, digest: False,
    when_rendered: Callable[[Outputs], None] = lambda outputs: None,
) -> Site:
    """Raises `Failure` with every problem of the site. `when_rendered` gets all files but the search index's."""
    with Workers(options.processes, progress) as workers:
        return _build_with(workers, files, options, is_intact, when_rendered)


def _build_with(
    workers: Workers, files: SiteFiles, options: Options, is_intact: IsIntact, when_rendered: Callable[[Outputs], None]
) -> Site:
    problems, cache = Problems(), Cache(files, options.cached)
    settings = read_settings(files, problems)
    settings = replace(settings, url=options.url or settings.url)
    articles = find_articles(files, problems)
    workers.get_ready(files, [options.only] if options.only else articles, all_new=cache.is_empty or options.checking)
    recipe = Recipe(
        files.root,
        settings,
        options.overrides,
        options.drafts,
        options.cached,
        toolchain() if options.cached else "",
        options.checking,
        options.only,
        options.whereabouts,
    )
    supply = PageSupply(files, recipe, workers)
    shelf = Shelf(files, articles, problems)
    jobs = [Job(file, shelf.surroundings(file)) for file in articles]
    pages = _pages_but_included(jobs, supply.pages_of)
    reports = [Job(page.source, shelf.surroundings(page.source), slug) for page in pages for slug in page.reports]
    pages += supply.pages_of(reports)
    workers.dismiss()
    _check_overrides(options, pages)
    _gather_problems([page for page in pages if options.only in ("", page.source)], problems)

    withheld = [page for page in pages if page.draft and not options.drafts]
    pages = [page for page in pages if options.drafts or not page.draft]
    index = SearchIndex(pages, supply.content_of, settings.language, cache)
    with index.in_the_making(is_intact) if options.indexed and not problems else nullcontext(dict) as index_files:
        from sitegen.rendering.assembly import Assembly  # only now, so that neither workers nor pagefind wait for Jinja

        with files.recording() as read:
            outline = outline_of(pages, has_own_templates=bool(files.listing("templates")))
            reuse = Reuse(cache, options.drafts, (settings, shelf.books, options.only, outline), is_intact)
            assembly = Assembly(files, settings, pages, shelf.books, problems, options.only)
            assembly.add_pages(supply.content_of, withheld, reuse)
        reuse.remember(read)
        if not problems:
            when_rendered(assembly.outputs)
        assembly.add(index_files(), "the search index")
    site = Site(pages, assembly.outputs, settings.url, index.files)
    if problems:
        raise Unfinished(problems, site)
    entries = [entry for job in jobs + reports for entry in (job.page_entry, job.content_entry)]
    entries += [page.numbers_entry for page in pages + withheld]
    entries += [page.reports_entry for page in pages if page.reports]
    cache.keep_only(["site", *RENDERED_ENTRIES, *SEARCH_ENTRIES, *entries])
    return site


def _pages_but_included(jobs: list[Job], pages_of: Callable[[list[Job]], list[Page]]) -> list[Page]:
    """Whether `_setup.md` is a page is known only once the others have been read."""
    doubtful = {job for job in jobs if is_named_for_including(job.file) and job.surroundings.chapter is None}
    pages = pages_of([job for job in jobs if job not in doubtful])
    included = {file for page in pages for file in page.included}
    others = pages_of([job for job in jobs if job in doubtful and job.file not in included])
    included.update(file for page in others for file in page.included)
    pages += [page for page in others if page.source not in included]
    return sorted(pages, key=lambda page: page.source)


def _check_overrides(options: Options, pages: list[Page]) -> None:
    declared = sorted({name for page in pages for name in page.params})
    for name, _ in options.overrides:
        if name not in declared and not any(page.unread and page.problems for page in pages):
            raise WrongCall(f"--set: no article declares `{name}` in its `params`{hint(name, declared)}")


def _gather_problems(pages: list[Page], problems: Problems) -> None:
    """A mistake in an article with `each` is told once, with the reports that it affects."""
    affected: dict[tuple[str, int, str], list[str]] = {}
    for page in pages:
        for problem in page.problems:
            affected.setdefault(problem, []).extend([page.report_name] if page.report_name else [])
    for (file, line, message), names in affected.items():
        more = f" and {len(names) - 3:,} more" if len(names) > 3 else ""
        problems.add(Place(file, line), f"for {', '.join(names[:3])}{more}: {message}" if names else message)
