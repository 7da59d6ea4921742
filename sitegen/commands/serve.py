"""Preview the site while you write, drafts included."""

from argparse import ArgumentParser, Namespace

from sitegen.commands._arguments import add_site, site_folder, whole_number
from sitegen.commands._console import count, report, say, show_progress
from sitegen.commands._preview import Preview


def add_arguments(parser: ArgumentParser) -> None:
    add_site(parser)
    parser.add_argument("--port", type=whole_number(0, 65535), default=8000, metavar="N", help="default: 8000")


def run(arguments: Namespace) -> int:
    with Preview(site_folder(arguments), arguments.port) as preview:
        say(f"Previewing at {preview.url} (Ctrl-C stops it)")
        try:
            for rebuild in preview.rebuilds(show_progress):
                if rebuild.problems:
                    report(rebuild.problems, f"{count(len(rebuild.problems), 'problem')}; waiting for a mend.")
                else:
                    say(f"Built {count(rebuild.pages, 'page')} in {rebuild.seconds:.2f} s.")
        except KeyboardInterrupt:
            say("Stopped.")
    return 0
