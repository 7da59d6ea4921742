"""The arguments that several commands take."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path

from sitegen.pipeline.options import MOST_PROCESSES
from sitegen.problems import Mistake, WrongCall


def add_site(parser: ArgumentParser) -> None:
    parser.add_argument("dir", nargs="?", type=typed_path, default=Path(), metavar="DIR", help="the site (default: .)")


def add_url(parser: ArgumentParser) -> None:
    parser.add_argument("--url", type=_url, default="", help="the site's address, for the feed, sitemap and 404 page")


def add_jobs(parser: ArgumentParser) -> None:
    meaning = "processes (default: one for each processor)"
    parser.add_argument("--jobs", type=whole_number(1, MOST_PROCESSES), metavar="N", help=meaning)


def add_source(parser: ArgumentParser) -> None:
    meaning = "a public git address for the Pages workflow to install sitegen from (default: a copy in the site)"
    parser.add_argument("--source", metavar="URL@COMMIT", help=meaning)


def typed_path(text: str) -> Path:
    """The shells of Windows leave `~` to the program, and so do the others in `--out=~/site`."""
    return Path(os.path.expanduser(text) if text[:2] in ("~", "~/", "~\\") else text)


def site_folder(arguments: Namespace) -> Path:
    folder: Path = arguments.dir
    if not folder.is_dir():
        raise WrongCall(f"there is no folder {folder}")
    return folder


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise ArgumentTypeError(f"a whole number from {least} to {most} is needed, not `{text}`")
        return int(text)

    return parse


def _url(text: str) -> str:
    if not text:
        return ""
    from sitegen.reading.settings import site_url

    try:
        return site_url(text)
    except Mistake as mistake:
        raise ArgumentTypeError(str(mistake)) from None
