"""However sitegen was installed, a new site's workflow works as written. These tests download its dependencies."""

import os
import shutil
import subprocess
import sys
from importlib.metadata import distributions
from urllib.request import urlopen
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
import yaml
from packaging.requirements import Requirement

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")

UV = [sys.executable, "-m", "uv", "--quiet"]
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
CLEAN = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
URL = "https://example.org/mine"


def run(*command, cwd, **env):
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=CLEAN | env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def commit_all(folder):
    for command in ("init", "add .", "-c user.name=Test -c user.email=test@example.org commit -m Start"):
        run("git", *command.split(), cwd=folder)


def install(repository, folder, way):
    """Gives the program, and the copy of the project that it came from."""
    copy = folder / "copy"
    shutil.copytree(repository.root / "sitegen", copy / "sitegen", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(repository.root / name, copy)
    if way == "tool":
        places = {"UV_TOOL_DIR": str(folder / "tools"), "UV_TOOL_BIN_DIR": str(folder / "bin")}
        run(*UV, "tool", "install", "--python", sys.executable, copy, cwd=folder, **places)
        return folder / "bin" / "sitegen", copy
    if way == "wheel":
        run(*UV, "build", "--wheel", "--python", sys.executable, cwd=copy)
    if way == "git":
        commit_all(copy)
    ways = {"wheel": copy.glob("dist/*.whl"), "git": [f"git+{copy.as_uri()}"], "editable": ["--editable", copy]}
    run(*UV, "venv", "--python", sys.executable, "env", cwd=folder)
    run(*UV, "pip", "install", "--python", "env", *ways[way], cwd=folder)
    return folder / "env" / SCRIPTS / "sitegen", copy


@pytest.fixture(scope="module")
def first_site(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("author")
    sitegen, copy = install(repository, folder, "wheel")
    shutil.rmtree(copy, ignore_errors=True)
    run(sitegen, "new", "mine", cwd=folder)
    return sitegen, folder


def test_a_wheel_builds_checks_and_serves(repository, first_site):
    sitegen, folder = first_site
    assert "none moved" in run(sitegen, "check", "mine", cwd=folder)
    # These reach the libraries that are imported only on demand.
    shutil.copytree(repository.root / "content", folder / "ours/content")
    (folder / "ours/content/more.md").write_text("```python\n{{ 1 }}\n```\n{{ factorial(9999) }}")
    assert "Built" in run(sitegen, "build", "ours", cwd=folder)
    command = [sitegen, "serve", "mine", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, env=CLEAN, stdout=subprocess.PIPE) as server:
        try:
            url = server.stdout.readline().split()[2].decode()
            assert server.stdout.readline().startswith(b"Built 1 page")
            with urlopen(f"{url}twelve-heads/", timeout=60) as page:
                assert b"0.591" in page.read()
        finally:
            server.kill()


@pytest.mark.parametrize("way", ["git", "editable", "tool"])
def test_each_way_to_install_gives_the_same_workflow_and_code(repository, first_site, tmp_path, way):
    def packed(folder):
        (wheel,) = folder.glob("mine/.github/sitegen/*.whl")
        with ZipFile(wheel) as archive:
            code = {name: archive.read(name) for name in archive.namelist() if name.startswith("sitegen/")}
        needs = {Requirement(line) for line in next(distributions(path=[str(wheel)])).requires}
        return code, needs, (folder / "mine/.github/workflows/pages.yml").read_bytes()

    sitegen, _ = install(repository, tmp_path, way)
    run(sitegen, "new", "mine", cwd=tmp_path)
    assert packed(tmp_path) == packed(first_site[1])


@pytest.mark.skipif(os.name == "nt", reason="the workflow's steps are for a POSIX shell")
def test_the_workflows_own_steps_build_a_clone(first_site, tmp_path):
    mine = first_site[1] / "mine"
    commit_all(mine)
    run("git", "clone", mine, "clone", cwd=tmp_path)
    run(sys.executable, "-m", "venv", "runner", cwd=tmp_path)
    clone, summary = tmp_path / "clone", tmp_path / "summary"
    env = {"PATH": f"{tmp_path}/runner/bin:{os.defpath}", "GITHUB_STEP_SUMMARY": str(summary), "BASE_URL": URL}
    env["PIP_COMPILE"] = "0"  # which would take most of the time
    workflow = yaml.safe_load((clone / ".github/workflows/pages.yml").read_text())
    for step in workflow["jobs"]["build"]["steps"]:
        if "run" in step and "if" not in step:
            run("bash", "-e", "-c", step["run"], cwd=clone, **env)
    assert "none moved" in summary.read_text()
    assert "another sitegen" not in summary.read_text()
    assert "0.591" in (clone / "site/twelve-heads/index.html").read_text("utf-8")
    assert ElementTree.parse(clone / "site/feed.xml").findtext("{*}entry/{*}id") == f"{URL}/twelve-heads/"
