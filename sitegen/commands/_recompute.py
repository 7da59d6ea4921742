"""A build that owes nothing to the cache, and the snapshots to hold it against."""

from pathlib import Path

from sitegen.commands._console import show_progress
from sitegen.pipeline.options import Options
from sitegen.pipeline.whole_site import Site, build
from sitegen.snapshots.store import Snapshots
from sitegen.storage.files import SiteFiles

HOW_TO_ACCEPT = "If the new numbers are right, accept them with `sitegen check --update`."


def recompute(root: Path, options: Options) -> tuple[Site, Snapshots]:
    site = build(SiteFiles(root), options._replace(cached=False), show_progress)
    return site, Snapshots(root, site.pages)
