"""Start a site."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from sitegen.commands._console import say
from sitegen.commands._scaffold import PLACEHOLDER, WORKFLOW, create_site


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("dir", type=Path, metavar="DIR", help="a new or empty folder")
    parser.add_argument("--source", metavar="URL@COMMIT", help="where the Pages workflow installs sitegen from")


def run(arguments: Namespace) -> int:
    is_pinned = create_site(arguments.dir, arguments.source)
    if not is_pinned:
        say(f"Before you push, replace {PLACEHOLDER} in {WORKFLOW} with sitegen's git address and a commit.")
    say(f"Made a site in {arguments.dir}. See it with `sitegen serve {arguments.dir}`.")
    return 0
