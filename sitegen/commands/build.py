"""Compute every number and write the site."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import NamedTuple

from sitegen.commands._arguments import add_jobs, add_site, add_url, site_folder, typed_path
from sitegen.commands._console import count, elapsed, say, show_progress
from sitegen.pipeline.options import Options
from sitegen.storage.cache import Cache
from sitegen.storage.files import SiteFiles
from sitegen.storage.output import Output, Overtaken


class Built(NamedTuple):
    pages: int
    was_current: bool


def add_arguments(parser: ArgumentParser) -> None:
    add_site(parser)
    parser.add_argument("--out", type=typed_path, metavar="PATH", help="where to write (default: DIR/site)")
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")
    parser.add_argument(
        "--set", type=_setting, action="append", default=[], metavar="NAME=VALUE", help="change a parameter"
    )
    add_url(parser)
    add_jobs(parser)


def run(arguments: Namespace) -> int:
    root = site_folder(arguments)
    folder = arguments.out or root / "site"
    options = Options(
        arguments.url, tuple(arguments.set), cached=not arguments.no_cache, indexed=True, processes=arguments.jobs
    )
    built = _build_into(root, folder, options)
    note = " (nothing had changed)" if built.was_current else ""
    say(f"Built {count(built.pages, 'page')} into {folder} in {elapsed()}{note}.")
    return 0


def _build_into(root: Path, folder: Path, options: Options) -> Built:
    files = SiteFiles(root)
    output = Output(folder, root)
    cache = Cache(files, options.cached)
    inputs = options.url, options.overrides
    last = cache.recall("site", inputs)
    if last and output.holds(last["digests"]):
        return Built(last["pages"], was_current=True)

    from sitegen.pipeline.whole_site import build  # only now that there is work for it

    with files.recording() as sources:
        try:
            with output:
                site = build(files, options, show_progress, output.has, output.prepare)
                written = output.write(site.outputs)
        except Overtaken:
            with Output(folder, root) as output:
                site = build(files, options, show_progress)
                written = output.write(site.outputs)
    cache.store("site", inputs, sources, {"digests": written, "pages": len(site.pages)})
    return Built(len(site.pages), was_current=False)


def _setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (equals and name.strip()):
        raise ArgumentTypeError(f"`{text}` is not of the form NAME=VALUE")
    return name.strip(), value.strip()
