"""`sitegen new`: a working site, with its numbers accepted and a workflow that deploys it."""

import json
import re
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit

from sitegen.commands._recompute import recompute
from sitegen.pipeline.options import Options
from sitegen.problems import Refused, WrongCall

WORKFLOW = ".github/workflows/pages.yml"
PLACEHOLDER = "FILL-IN-GIT-URL@FILL-IN-COMMIT"
_STARTER = Path(__file__).parents[1] / "starter"
# Stored under other names, so that git and packaging do not take them for this project's own.
_FILES = {
    "content/twelve-heads.md": "twelve-heads.md",
    "pyproject.toml": "settings.toml",
    ".gitignore": "gitignore",
    WORKFLOW: "pages.yml",
}
_PINNED = re.compile(r"(?:git\+)?((?:https?|ssh|git|file)://[\w.~:@%+/-]+)@([0-9a-fA-F]{7,64})")


def create_site(folder: Path, source: str | None) -> bool:
    """Returns whether the workflow knows where to install sitegen from."""
    pinned = _given_source(source) if source else _installed_source()
    if folder.exists() and (not folder.is_dir() or any(not path.name.startswith(".") for path in folder.iterdir())):
        raise Refused(f"{folder} is not empty; choose a new folder")
    if taken := [name for name in _FILES if (folder / name).exists()]:
        raise Refused(f"{folder / taken[0]} exists already; choose a new folder")
    for name, stored in _FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        text = (_STARTER / stored).read_text("utf-8")
        if pinned and name == WORKFLOW:
            text = re.sub(r"(?s) *# Fill in .*?\n(?= *- )", "", text).replace(PLACEHOLDER, pinned)
        (folder / name).write_bytes(text.encode())
    _, snapshots = recompute(folder, Options())
    snapshots.accept()
    return bool(pinned)


def _given_source(source: str) -> str:
    if not (match := _PINNED.fullmatch(source)):
        raise WrongCall("--source is a git address and a commit's hash, like https://example.org/sitegen.git@0123abc")
    return f"{_without_password(match[1])}@{match[2]}"


def _installed_source() -> str:
    """What pip recorded, if that is an address which another machine could reach."""
    try:
        record = json.loads(metadata.distribution("sitegen").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return ""
    url, commit = record.get("url", ""), record.get("vcs_info", {}).get("commit_id", "")
    is_remote = urlsplit(url).hostname not in (None, "localhost", "127.0.0.1", "::1") and not url.startswith("file:")
    return _given_source(f"{url}@{commit}") if is_remote and _PINNED.fullmatch(f"{url}@{commit}") else ""


def _without_password(url: str) -> str:
    """The workflow will be committed, so a token in the address must not go into it."""
    return url if url.startswith("ssh://git@") else re.sub(r"(?<=://)[^/]*@", "", url)
