"""Start a site."""

from argparse import ArgumentParser, Namespace
from datetime import date
from pathlib import Path

from sitegen.commands._arguments import add_source, typed_path
from sitegen.commands._console import say
from sitegen.commands._recompute import recompute
from sitegen.commands._workflow import WORKFLOW, account_of, requirement_for, write_workflow
from sitegen.pipeline.options import Options
from sitegen.problems import Refused

_STARTER = Path(__file__).parents[1] / "starter"
# Stored under other names, so that git and packaging do not take them for this project's own.
_FILES = {"content/twelve-heads.md": "twelve-heads.md", "pyproject.toml": "settings.toml", ".gitignore": "gitignore"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("dir", type=typed_path, metavar="DIR", help="a new or empty folder")
    add_source(parser)


def run(arguments: Namespace) -> int:
    folder: Path = arguments.dir
    requirement = requirement_for(arguments.source)
    _require_empty(folder)
    write_workflow(folder, requirement)
    for name, stored in _FILES.items():
        text = (_STARTER / stored).read_text("utf-8").replace("TODAY", date.today().isoformat())
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text.encode())
    _, snapshots = recompute(folder, Options())
    snapshots.accept()
    say(account_of(requirement))
    typed = f'"{folder}"' if " " in str(folder) else folder
    say(f"Made a site in {folder}. See it with `sitegen serve {typed}`.")
    return 0


def _require_empty(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(not path.name.startswith(".") for path in folder.iterdir())):
        raise Refused(f"{folder} is not empty; choose a new folder")
    if taken := [name for name in (*_FILES, WORKFLOW) if (folder / name).exists()]:
        raise Refused(f"{folder / taken[0]} exists already; choose a new folder")
