"""Build afresh, check the numbers and push the site to a branch."""

from argparse import ArgumentParser, Namespace

from sitegen.commands._arguments import add_jobs, add_site, add_url, site_folder
from sitegen.commands._branch import Branch
from sitegen.commands._console import count, elapsed, say
from sitegen.commands._recompute import are_accepted, recompute
from sitegen.pipeline.options import Options


def add_arguments(parser: ArgumentParser) -> None:
    add_site(parser)
    parser.add_argument("--remote", default="origin", help="default: origin")
    parser.add_argument("--branch", default="gh-pages", help="default: gh-pages")
    parser.add_argument("--dry-run", action="store_true", help="do everything but push")
    add_url(parser)
    add_jobs(parser)


def run(arguments: Namespace) -> int:
    root = site_folder(arguments)
    branch = Branch(root, arguments.remote, arguments.branch)
    site, snapshots = recompute(root, Options(arguments.url, indexed=True, processes=arguments.jobs))
    if not are_accepted(snapshots, otherwise="published"):
        return 1
    changes = branch.publish(site.files, arguments.dry_run)
    target = f"{arguments.branch} on {arguments.remote}"
    if changes:
        verb = "Would publish" if arguments.dry_run else "Published"
        say(f"{verb} {count(changes, 'changed file')} to {target} in {elapsed()}.")
        if branch.is_new and branch.is_on_github and not arguments.dry_run:
            say(f'In the repository\'s Settings > Pages, choose "Deploy from a branch" and {arguments.branch}.')
    else:
        say(f"{target} is up to date.")
    return 0
