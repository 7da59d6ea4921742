"""Check one article's numbers, and write it as a single HTML or PDF file."""

import os
import unicodedata
from argparse import ArgumentParser, Namespace
from pathlib import Path

from sitegen.commands._arguments import add_jobs, add_url, typed_path
from sitegen.commands._chromium import find_browser, pdf_of
from sitegen.commands._console import count, elapsed, say, show_progress
from sitegen.commands._recompute import are_accepted
from sitegen.model.book import ARTICLE_SUFFIXES, is_markdown
from sitegen.model.page import Page
from sitegen.pipeline.options import Options
from sitegen.pipeline.whole_site import build
from sitegen.problems import Refused, WrongCall, hint
from sitegen.rendering.standalone import Standalone
from sitegen.snapshots.store import Snapshots
from sitegen.storage.files import SiteFiles
from sitegen.storage.output import replace_all


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("article", type=typed_path, metavar="ARTICLE", help="such as content/report.md")
    parser.add_argument("--out", type=typed_path, required=True, metavar="FILE", help="ends in .html or .pdf")
    parser.add_argument("--browser", metavar="PROGRAM", help="the Chrome or Chromium that prints a PDF")
    add_url(parser)
    add_jobs(parser)


def run(arguments: Namespace) -> int:
    out: Path = arguments.out
    if out.suffix.lower() not in (".html", ".pdf") or out.is_dir():
        raise WrongCall(f"--out takes a file that ends in .html or .pdf, not {out}")
    root, source = _locate(str(arguments.article))
    if out.resolve().is_relative_to(root / "templates"):
        raise Refused(f"{out} is among the site's templates; choose another place with --out")
    browser = None
    if out.suffix.lower() == ".pdf":
        browser = find_browser(arguments.browser and os.path.expanduser(arguments.browser))

    options = Options(arguments.url, processes=arguments.jobs, checking=True, only=source)
    site = build(SiteFiles(root), options, show_progress)
    pages = [page for page in site.pages if page.source == source and not page.reports]
    if not pages:
        raise Refused(f"{source} is a draft, or is no page of its own, so it has no accepted numbers to send")
    if not are_accepted(Snapshots(root, pages, whole_site=False), otherwise="exported"):
        return 1

    contents = {}
    for page in pages:
        html = Standalone(site.files, page.address, site.url).html().encode()
        contents[_file_for(page, out)] = pdf_of(html, browser) if browser else html
    replace_all(contents)
    first, *others = contents
    written = f"{count(len(contents), 'report')}, {first} to {others[-1]}," if others else first
    say(f"Exported {written} in {elapsed()}.")
    return 0


def _locate(article: str) -> tuple[Path, str]:
    """The site's folder, and the article's path in it. From that folder, `report` will do for content/report.md."""
    spellings = [Path(folder, article + suffix) for folder in ("", "content") for suffix in ("", *ARTICLE_SUFFIXES)]
    for file in (Path(os.path.abspath(path)) for path in spellings):
        if file.is_file() and is_markdown(file.name):
            roots = [folder.parent for folder in file.parents if folder.name == "content"]
            if not roots:
                raise WrongCall(f"{article} is not in the content/ folder of a site")
            root = Path.cwd() if Path.cwd() in roots else roots[0]
            return root.resolve(), unicodedata.normalize("NFC", file.relative_to(root).as_posix())
    known = [path.as_posix() for path in Path("content").rglob("*.md")]
    raise WrongCall(f"there is no article {article}{hint(article, known)}")


def _file_for(page: Page, out: Path) -> Path:
    """The reports of `each` are told apart by their addresses: report-north.html."""
    if not page.report_of:
        return out
    return out.with_stem(f"{out.stem}-{page.address.removeprefix(page.report_of).strip('/')}")
