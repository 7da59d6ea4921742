"""A build that owes nothing to the cache, and the snapshots to hold it against."""

from collections.abc import Sequence
from pathlib import Path

from sitegen.commands._console import count, say, show_progress, warn
from sitegen.pipeline.options import Options
from sitegen.pipeline.whole_site import Site, build
from sitegen.snapshots.report import as_text
from sitegen.snapshots.store import Finding, Snapshots
from sitegen.storage.files import SiteFiles

HOW_TO_ACCEPT = "If the new numbers are right, accept them with `sitegen check --update`."


def recompute(root: Path, options: Options) -> tuple[Site, Snapshots]:
    site = build(SiteFiles(root), options._replace(cached=False, checking=True), show_progress)
    return site, Snapshots(root, site.pages)


def extent_of(findings: Sequence[Finding]) -> str:
    differences = sum(len(finding.changes) or 1 for finding in findings)
    return f"{count(differences, 'difference')} from the snapshots, on {count(len(findings), 'page')}"


def are_accepted(snapshots: Snapshots, otherwise: str) -> bool:
    """Tells what differs, if anything does. `otherwise` is what will then not happen: "published"."""
    findings = list(snapshots.findings())
    if findings:
        warn(as_text(findings))
        say(f"Nothing was {otherwise}, because some numbers are not accepted. {HOW_TO_ACCEPT}")
    return not findings
