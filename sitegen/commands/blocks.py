"""Print the reference of the block kinds and functions."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from sitegen.commands._console import say
from sitegen.commands._reference import overview, reference


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("kind", nargs="?", metavar="NAME", help="a kind, a function, or `functions`")


def run(arguments: Namespace) -> int:
    say(reference(arguments.kind, Path()) if arguments.kind else overview(Path()))
    return 0
