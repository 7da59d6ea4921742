"""Recompute every number and compare with the snapshots."""

from argparse import ArgumentParser, Namespace

from sitegen.commands._arguments import add_jobs, add_site, site_folder
from sitegen.commands._console import count, elapsed, say, warn
from sitegen.commands._recompute import HOW_TO_ACCEPT, extent_of, recompute
from sitegen.commands._workflow import installs_another_sitegen
from sitegen.pipeline.options import Options
from sitegen.snapshots.report import as_markdown, as_text


def add_arguments(parser: ArgumentParser) -> None:
    add_site(parser)
    parser.add_argument("--update", action="store_true", help="accept the new numbers")
    parser.add_argument("--markdown", action="store_true", help="write the report as Markdown, for a pull request")
    parser.add_argument("--all", action="store_true", help="list every difference, not only the largest")
    add_jobs(parser)


def run(arguments: Namespace) -> int:
    root = site_folder(arguments)
    if installs_another_sitegen(root):
        say("The Pages workflow installs another sitegen than this one; `sitegen workflow` brings it in line.")
    site, snapshots = recompute(root, Options(processes=arguments.jobs))
    findings = list(snapshots.findings())
    extent = f"{count(snapshots.count, 'number')} on {count(len(site.pages), 'page')}"
    if findings and arguments.markdown:
        say(f"## {extent_of(findings)}\n\n{as_markdown(findings)}\n")
    if arguments.update:
        say(f"Accepted {extent} in {elapsed()}; {count(snapshots.accept(), 'snapshot')} changed.")
        return 0
    if findings:
        warn(as_text(findings, folded=not arguments.all))
        say(HOW_TO_ACCEPT if arguments.markdown else f"{extent_of(findings)}; `--all` lists each. {HOW_TO_ACCEPT}")
        return 1
    say(f"Checked {extent} in {elapsed()}; none moved.")
    if snapshots.outdated:
        say("Snapshots of format 1 hold only part of what a page shows; `sitegen check --update` migrates them.")
    return 0
