"""Recompute every number and compare with the snapshots."""

from argparse import ArgumentParser, Namespace

from sitegen.commands._arguments import add_jobs, add_site, site_folder
from sitegen.commands._console import count, elapsed, report, say
from sitegen.commands._recompute import HOW_TO_ACCEPT, recompute
from sitegen.pipeline.options import Options


def add_arguments(parser: ArgumentParser) -> None:
    add_site(parser)
    parser.add_argument("--update", action="store_true", help="accept the new numbers")
    add_jobs(parser)


def run(arguments: Namespace) -> int:
    site, snapshots = recompute(site_folder(arguments), Options(processes=arguments.jobs))
    numbers = sum(len(page.numbers) for page in site.pages)
    extent = f"{count(numbers, 'number')} on {count(len(site.pages), 'page')}"
    if arguments.update:
        say(f"Accepted {extent} in {elapsed()}; {count(snapshots.accept(), 'snapshot')} changed.")
    elif differences := list(snapshots.differences()):
        report(differences, f"{count(len(differences), 'difference')} from the snapshots. {HOW_TO_ACCEPT}")
        return 1
    else:
        say(f"Checked {extent} in {elapsed()}; none moved.")
    return 0
