"""One job, start to finish: read an article, compute it, and render it as a page."""

import posixpath
from collections.abc import Mapping
from functools import partial
from typing import Any

from sitegen.model.article import Article, Each, FrontMatter
from sitegen.model.outline import Node, Scalar
from sitegen.model.page import Page
from sitegen.pipeline.jobs import Job, Recipe
from sitegen.problems import Mistake, Place, Problems
from sitegen.reading.articles import read_article
from sitegen.reading.attachments import NamedFile, read_works
from sitegen.reading.each import read_reports, restored, stored
from sitegen.reading.front_matter import read_front_matter
from sitegen.rendering.body import render_body
from sitegen.rendering.fragments import render_answers
from sitegen.rendering.markup import printable
from sitegen.rendering.reports import render_list_of_reports
from sitegen.storage.cache import Cache
from sitegen.storage.files import Digests, SiteFiles
from sitegen.values.cells import Datum
from sitegen.values.formats import reads


class PageMaker:
    """Lives for one build in one process."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe, self._files = recipe, SiteFiles(recipe.root)

    def _cache_for(self, file: str) -> Cache:
        return Cache(self._files, self._recipe.cached and not self._recipe.checks(file))

    def make(self, job: Job) -> tuple[Page, Digests]:
        stem = posixpath.splitext(job.file.removeprefix("content/"))[0]
        page = Page(job.file, _address(stem), snapshot=stem, unread=True)
        problems = Problems()
        with self._files.recording() as digests:
            with problems.at(Place(job.file)):
                self._fill(page, job, problems)
            if problems:
                self._files.note_unrepeatable()
        page.problems = [(*problem.place, problem.message) for problem in problems]
        self._cache_for(job.file).store(job.page_entry, self._recipe.key, digests, vars(page))
        return page, digests

    def _fill(self, page: Page, job: Job, problems: Problems) -> None:
        read = partial(self._read, job.file)
        front, article, faults = self._files.once(job.file, read) if job.report else read()
        page.address = _address(page.snapshot, front.slug)
        page.params = list(front.params)
        page.draft = front.draft
        if not article:
            return
        page.date = front.date
        page.author = front.author
        page.tags = list(front.tags)
        page.extra = dict(front.extra)
        if not job.report:  # otherwise the list of reports has told them
            problems += faults
        if not front.each:
            self._render(page, article, {}, problems)
        elif not job.report:
            render_list_of_reports(page, article, front.each, self._reports(page, front.each))
        else:
            value = self._reports(page, front.each)[job.report]
            page.report_of = page.address
            page.report_name = printable(reads(value))
            page.address += f"{job.report}/"
            page.snapshot += f"/{job.report}"
            self._render(page, article, {front.each.parameter: value}, problems)
        page.unread = False

    def _read(self, file: str) -> tuple[FrontMatter, Article | None, Problems]:
        """A draft is not read beyond its front matter, so that an unfinished article holds up no other."""
        faults = Problems()
        front, text, start = read_front_matter(self._files.text(file), file, faults)
        if front.draft and not self._recipe.drafts:
            return front, None, faults
        return front, read_article(front, text, start, faults), faults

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

    def _render(self, page: Page, article: Article, given: Mapping[str, object], problems: Problems) -> None:
        front, questions = article.front, article.questions
        asked = {name: text for name, text in self._recipe.overrides if name in front.params}
        overrides = {name: _override(front.params[name], text) for name, text in asked.items()}
        inputs = (front.params, overrides, given, [question.signature() for question in questions])
        compute = partial(self._compute, page, article, given, overrides, problems)
        computed = self._cache_for(page.source).remember(page.numbers_entry, inputs, compute)
        macros, works = (
            {**self._recipe.settings.macros, **front.macros},
            partial(read_works, self._files, front.bibliography),
        )
        render_body(page, article, computed["fragments"], macros, works, problems)

    def _compute(
        self,
        page: Page,
        article: Article,
        given: Mapping[str, object],
        overrides: Mapping[str, Node],
        problems: Problems,
    ) -> dict[str, Any]:
        # Imported here because an edit to the prose finds its numbers in the cache, and needs none of this.
        from sitegen.compute.evaluation import evaluate
        from sitegen.compute.kinds import Kinds
        from sitegen.compute.scope import Scope

        scope = Scope(article, given, overrides, Kinds(self._files), partial(NamedFile, self._files))
        answers = evaluate(scope)
        fragments = render_answers(answers, scope.checking)
        problems += scope.problems
        if scope.problems:
            self._files.note_unrepeatable()
        elif self._recipe.checks(page.source):
            from sitegen.snapshots.review import review

            page.review = review(self._files, page.snapshot, answers, article.questions)
        return {"fragments": fragments}


def _address(stem: str, slug: str = "") -> str:
    folder, name = posixpath.split(stem)
    if name.lower() == "index":
        folder, name = posixpath.split(folder)
    return posixpath.join(folder, slug or name, "")


def _override(declared: Node, text: str) -> Scalar:
    """What `--set` gives is text if the parameter is, which spares the shell's quoting."""
    is_text = isinstance(declared, Scalar) and declared.quoted
    return Scalar(declared.place, text.strip("\"'") if is_text else text, quoted=is_text)
