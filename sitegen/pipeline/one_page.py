"""One job, start to finish: read an article, compute it, and render it as a page."""

import pickle
import posixpath
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, cast

from sitegen.model.article import Article, Each
from sitegen.model.outline import Node, Scalar
from sitegen.model.page import Page, PageContent
from sitegen.pipeline.jobs import Job, MadePage, Reading, Recipe
from sitegen.problems import Mistake, Place, Problems
from sitegen.reading.attachments import NamedFile, read_works
from sitegen.reading.each import read_reports, restored, stored
from sitegen.rendering.body import render_body
from sitegen.rendering.markup import printable
from sitegen.rendering.reports import render_list_of_reports
from sitegen.storage.cache import Cache
from sitegen.storage.files import SiteFiles, digest, is_repeatable
from sitegen.storage.words import language_of
from sitegen.values.cells import Datum
from sitegen.values.formats import reads
from sitegen.values.languages import ENGLISH, local, speaking, spoken, unmarked

if TYPE_CHECKING:
    from sitegen.pipeline.recomputing import Remembered


class PageMaker:
    """Lives for one build in one process."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._files = SiteFiles(recipe.root)

    def _cache_for(self, file: str) -> Cache:
        return Cache(self._files, self._recipe.cached and not self._recipe.checks(file), self._recipe.toolchain)

    def make(self, job: Job, read_ahead: bytes | None) -> MadePage:
        stem = posixpath.splitext(job.file.removeprefix("content/"))[0]
        page = Page(job.file, _address(stem), snapshot=stem, unread=True)
        content = PageContent()
        problems = Problems()
        with self._files.recording() as digests:
            with problems.at(Place(job.file)):
                content = self._fill(page, job, read_ahead, problems)
            if problems:
                self._files.note_unrepeatable()
        page.problems = [(*problem.place, unmarked(problem.message)) for problem in problems]
        page.searched_digest = digest(content.searched.encode())
        if is_repeatable(digests):
            key, cache = self._recipe.key(job), self._cache_for(job.file)
            page.fingerprint = digest(repr((job.page_entry, key, sorted(digests.items()))).encode())
            cache.store(job.content_entry, page.fingerprint, {}, vars(content))
            cache.store(job.page_entry, key, digests, list(vars(page).values()))
        return MadePage(page, content, digests)

    def _fill(self, page: Page, job: Job, read_ahead: bytes | None, problems: Problems) -> PageContent:
        read = partial(self._read, job, read_ahead)
        front, article, included, faults = self._files.once(job.file, read) if job.report else read()
        page.included = included
        page.chapter = job.surroundings.chapter
        page.language = front.lang
        page.shows_solutions = bool(front.solutions)
        page.address = _address(page.snapshot, front.slug)
        page.params = list(front.params)
        page.draft = front.draft
        if not article:
            return PageContent()
        page.date = front.date
        page.author = front.author
        page.tags = list(front.tags)
        page.extra = dict(front.extra)
        if not job.report:  # otherwise the list of reports has told them
            problems += faults
        with speaking(language_of(front.lang or self._recipe.settings.language, self._recipe.settings.words)):
            content = self._write(page, article, job, problems)
        page.unread = False
        return content

    def _write(self, page: Page, article: Article, job: Job, problems: Problems) -> PageContent:
        front = article.front
        if not front.each:
            return self._render(page, article, {}, problems)
        if not job.report:
            render_list_of_reports(page, article, front.each, self._reports(page, front.each))
            return PageContent()
        value = self._reports(page, front.each)[job.report]
        page.report_of = page.address
        page.report_name = printable(value if isinstance(value, str) else local(reads(value)))
        page.address += f"{job.report}/"
        page.snapshot += f"/{job.report}"
        return self._render(page, article, {front.each.parameter: value}, problems)

    def _read(self, job: Job, read_ahead: bytes | None) -> Reading:
        if read_ahead:
            reading, digests = pickle.loads(read_ahead)
            self._files.note(digests)
            return cast(Reading, reading)
        from sitegen.pipeline.one_article import read_job  # there may be no need to wait for Markdown

        return read_job(self._files, self._recipe, job)

    def _reports(self, page: Page, each: Each) -> dict[str, Datum]:
        try:
            if not page.address:
                raise Mistake("the home page lists the articles, so `each` belongs in another one")
            return self._files.once(page.reports_entry, partial(self._recalled_reports, page, each))
        except Mistake as mistake:
            raise Mistake(str(mistake), mistake.place or each.by.place) from None

    def _recalled_reports(self, page: Page, each: Each) -> dict[str, Datum]:
        """An edit to the prose need not read the data again."""

        def read() -> dict[str, list[str]]:
            return {slug: stored(value) for slug, value in read_reports(self._files, each).items()}

        reports = self._cache_for(page.source).remember(page.reports_entry, each, read)
        return {slug: restored(*value) for slug, value in reports.items()}

    def _render(self, page: Page, article: Article, given: Mapping[str, object], problems: Problems) -> PageContent:
        front, questions = article.front, article.questions
        asked = {name: text for name, text in self._recipe.overrides if name in front.params}
        overrides = {name: _override(front.params[name], text) for name, text in asked.items()}
        cache = self._cache_for(page.source)
        inputs = given, spoken().code, spoken().words
        signatures = [(question.part.place.file, question.guard, question.signature()) for question in questions]
        asked_digest = digest(repr((front.params, overrides, signatures)).encode())
        with self._files.recording() as digests:
            last_digest, last = cache.recall(page.numbers_entry, inputs) or ("", None)
            if last and last_digest == asked_digest:
                computed = last
            else:
                computed = self._compute(page, article, given, overrides, last, problems)
                cache.store(page.numbers_entry, inputs, digests, (asked_digest, computed))
        macros = {**self._recipe.settings.macros, **front.macros}
        works = partial(read_works, self._files, front.bibliography)
        return render_body(page, article, computed["fragments"], macros, works, problems)

    def _compute(
        self,
        page: Page,
        article: Article,
        given: Mapping[str, object],
        overrides: Mapping[str, Node],
        last: "Remembered | None",
        problems: Problems,
    ) -> "Remembered":
        # Imported here because an edit to the prose finds its numbers in the cache, and needs none of this.
        from sitegen.compute.evaluation import evaluate
        from sitegen.compute.kinds import Kinds
        from sitegen.compute.scope import Scope
        from sitegen.pipeline.recomputing import recompute

        new_scope = partial(Scope, article, given, overrides, Kinds(self._files), partial(NamedFile, self._files))
        remembered, scope, answers = recompute(article, new_scope, last)
        problems += scope.problems
        if scope.problems:
            self._files.note_unrepeatable()
        elif self._recipe.checks(page.source):
            from sitegen.snapshots.review import review

            if not spoken().is_english:  # a snapshot is the same in every language, so it must hold no marks
                answers = evaluate(new_scope())
            with speaking(ENGLISH):
                page.review = review(self._files, page.snapshot, answers, article.questions)
        return remembered


def _address(stem: str, slug: str = "") -> str:
    folder, name = posixpath.split(stem)
    if name.lower() in ("index", "_index"):
        folder, name = posixpath.split(folder)
    return posixpath.join(folder, slug or name, "")


def _override(declared: Node, text: str) -> Scalar:
    """What `--set` gives is text if the parameter is, which spares the shell's quoting."""
    is_text = isinstance(declared, Scalar) and declared.quoted
    return Scalar(declared.place, text.strip("\"'") if is_text else text, quoted=is_text)
