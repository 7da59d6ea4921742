"""Preview the site while you write, drafts included."""

import signal
from argparse import ArgumentParser, Namespace

from sitegen.commands._arguments import add_site, site_folder, whole_number
from sitegen.commands._console import count, report, say, warn
from sitegen.commands._preview.session import Delay, Preview


def add_arguments(parser: ArgumentParser) -> None:
    add_site(parser)
    parser.add_argument("--port", type=whole_number(0, 65535), default=8000, metavar="N", help="default: 8000")


def run(arguments: Namespace) -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a build in progress is ended too
    with Preview(site_folder(arguments), arguments.port) as preview:
        say(f"Previewing at {preview.url} (Ctrl-C stops it)")
        try:
            for event in preview.events():
                if isinstance(event, Delay):
                    warn(event.message)
                elif event.problems:
                    report(event.problems, f"{count(len(event.problems), 'problem')}; waiting for a mend.")
                else:
                    say(f"Built {count(event.pages, 'page')} in {event.seconds:.2f} s.")
        except KeyboardInterrupt:
            say("Stopped.")
    return 0
