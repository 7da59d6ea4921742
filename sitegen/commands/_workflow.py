"""A site's Pages workflow, and the sitegen that it installs.

That is a wheel in the site's own repository, since GitHub's runner can reach neither the author's disk nor a private
repository. It is never a name, which on the package index is another project's.
"""

import re
from pathlib import Path

from sitegen.problems import Refused, WrongCall
from sitegen.storage.output import replace_all

WORKFLOW = ".github/workflows/pages.yml"
WHEELS = ".github/sitegen"
_STARTER = Path(__file__).parents[1] / "starter" / "pages.yml"
_FROM_THE_WHEEL = f"{WHEELS}/sitegen-*.whl"
_INSTALLED = re.compile(
    rf"""(?<=pip install )(?:{re.escape(_FROM_THE_WHEEL)}|"git\+[^"\s]*(?:FILL-IN-COMMIT|@[0-9a-fA-F]{{7,64}})")"""
)
_PUBLIC = re.compile(r"(?:git\+)?(https://(?!localhost|127\.)[\w.:-]+/[\w.~%+/-]+@[0-9a-fA-F]{7,64})")


def requirement_for(source: str | None) -> str:
    """What follows `pip install` in the workflow."""
    if source is None:
        return _FROM_THE_WHEEL
    if not (match := _PUBLIC.fullmatch(source)):
        raise WrongCall(
            "GitHub's runner has no key or password, so --source is a public https address and a commit's hash, "
            "like https://example.org/sitegen.git@0123abc; without --source, sitegen is put into the site"
        )
    return f'"git+{match[1]}"'


def write_workflow(root: Path, requirement: str) -> None:
    """Of a workflow that is there already, only what it installs is changed."""
    from sitegen.commands._wheel import own_wheel

    workflow = root / WORKFLOW
    text = (workflow if workflow.exists() else _STARTER).read_bytes().decode()
    if len(_INSTALLED.findall(text)) != 1:
        raise Refused(f"it is not clear where {WORKFLOW} installs sitegen; delete it, and run this again")
    contents = {workflow: _INSTALLED.sub(requirement, text).encode()}
    if requirement == _FROM_THE_WHEEL:
        name, wheel = own_wheel()
        contents[root / WHEELS / name] = wheel
    replace_all(contents, gone=set(root.glob(_FROM_THE_WHEEL)) - contents.keys())


def installs_another_sitegen(root: Path) -> bool:
    wheels = list(root.glob(_FROM_THE_WHEEL)) if (root / WORKFLOW).exists() else []
    if not wheels:
        return False
    from sitegen.commands._wheel import is_own

    return not all(map(is_own, wheels))


def account_of(requirement: str) -> str:
    if requirement == _FROM_THE_WHEEL:
        return f"The Pages workflow installs the copy of sitegen in {WHEELS}/, which you commit with the site."
    return f"The Pages workflow installs sitegen from {requirement}."
