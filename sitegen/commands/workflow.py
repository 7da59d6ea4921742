"""Give a site the Pages workflow, or make its workflow install this sitegen."""

from argparse import ArgumentParser, Namespace

from sitegen.commands._arguments import add_site, add_source, site_folder
from sitegen.commands._console import say
from sitegen.commands._workflow import account_of, requirement_for, write_workflow
from sitegen.problems import WrongCall


def add_arguments(parser: ArgumentParser) -> None:
    add_site(parser)
    add_source(parser)


def run(arguments: Namespace) -> int:
    root = site_folder(arguments)
    if not (root / "content").is_dir():
        raise WrongCall(f"{root} is no site, as it has no content/ folder")
    requirement = requirement_for(arguments.source)
    write_workflow(root, requirement)
    say(account_of(requirement))
    return 0
