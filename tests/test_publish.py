import os
import re
import shutil
import subprocess
import sys

import pytest

from sitegen.commands._branch import Branch
from sitegen.problems import Refused

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    return subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True, text=True).stdout


@pytest.fixture
def remote(site, tmp_path):
    git(tmp_path, "init", "--bare", "-b", "main", "remote.git")
    site.write({"content/a.md": "{{ 1/3 }}", "content/old.md": "Old."}).run("check", "--update")
    for command in ["init -b main", "add .", "commit -m Start", "remote add origin ../remote.git", "push origin main"]:
        git(site.root, *command.split())
    return tmp_path / "remote.git"


def published(remote):
    return git(remote, "ls-tree", "-r", "--name-only", "gh-pages").splitlines()


def somebody_pushes(remote, name):
    clone = remote.parent / "clone"
    git(remote.parent, "clone", "-b", "gh-pages", remote, clone)
    (clone / name).parent.mkdir(exist_ok=True)
    (clone / name).write_text("theirs")
    for command in ["add .", "commit -m Theirs", "push"]:
        git(clone, *command.split())
    return git(remote, "rev-parse", "gh-pages")


def test_publishing_touches_nothing_local(site, remote):
    site.write({"content/old.md": "Edited and staged."})
    git(site.root, "add", ".")

    def local():
        files = {path: content for path, content in site.tree(".").items() if not path.startswith(".git/")}
        return files, git(site.root, "status", "--short"), git(site.root, "branch", "-v")

    before = local()
    assert site.run("publish").status == 0
    assert local() == before
    assert {".nojekyll", "a/index.html", "pagefind/pagefind.js"} <= set(published(remote))
    assert "up to date" in site.run("publish").out


def test_a_removed_page_goes_while_other_peoples_files_and_commits_stay(site, remote):
    site.run("publish")
    theirs = somebody_pushes(remote, "CNAME")
    (site.root / "content/old.md").unlink()
    assert site.run("publish").status == 0
    assert "CNAME" in published(remote)
    assert "old/index.html" not in published(remote)
    assert git(remote, "rev-parse", "gh-pages^") == theirs


def test_somebody_elses_edit_is_not_overwritten(site, remote):
    site.run("publish")
    theirs = somebody_pushes(remote, "index.html")
    assert "somebody changed index.html" in site.run("publish").err
    assert git(remote, "rev-parse", "gh-pages") == theirs


def test_a_push_during_the_build_wins(site, remote):
    site.run("publish")
    branch = Branch(site.root, "origin", "gh-pages")
    theirs = somebody_pushes(remote, "news.txt")
    with pytest.raises(Refused, match="somebody else pushed first"):
        branch.publish({"index.html": b"ours"}, dry_run=False)
    assert git(remote, "rev-parse", "gh-pages") == theirs


def test_nothing_is_pushed_when_it_should_not_be(site, remote):
    before = git(remote, "show-ref")
    assert site.run("publish", "--dry-run").status == 0
    assert site.run("publish", "--branch", "main").status == 1
    assert "cannot be reached" in site.run("publish", "--remote", "nowhere").err
    assert "not accepted" in site.write("{{ 1/4 }}").run("publish").out
    assert git(remote, "show-ref") == before


def test_forgetting_the_address_does_not_delete_the_sitemap(site, remote):
    site.run("publish", "--url", "https://example.org")
    assert "give --url" in site.run("publish").err
    assert "sitemap.xml" in published(remote)


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [("talk/index.html", "content/talk.md"), ("notes", "content/notes.md"), ("slides/one.pdf", "static/slides")],
)
def test_a_file_added_by_hand_never_gives_way(site, remote, theirs, ours):
    site.run("publish")
    somebody_pushes(remote, theirs)
    assert site.write({"content/old.md": "A publish comes between."}).run("publish").status == 0
    run = site.write({ours: "New."}).run("publish")
    assert run.status == 1
    assert f"{theirs} on the branch was not written by sitegen" in run.err
    assert git(remote, "show", f"gh-pages:{theirs}") == "theirs"


def test_a_push_that_the_remote_declines_is_blamed_on_nobody(site, remote):
    git(remote, "config", "receive.maxInputSize", "1")
    told = site.run("publish").err
    assert "nothing was published; git says:" in told
    assert "somebody" not in told


@pytest.mark.parametrize(
    ("sizes", "told"), [([100 * 2**20 + 1], "no file over 100 MiB"), ([100 * 2**20] * 11, "at most 1 GB")]
)
def test_what_github_would_refuse_is_not_sent(site, remote, sizes, told):
    stand_in = shutil.copytree(remote, remote.parent / "github.com" / "site.git")
    with pytest.raises(Refused, match=told):
        Branch(site.root, str(stand_in), "gh-pages").publish({f"{n}.mp4": bytes(s) for n, s in enumerate(sizes)}, False)
    assert "gh-pages" not in git(stand_in, "branch")


@pytest.mark.skipif(os.name == "nt", reason="the manual's commands are run by a POSIX shell")
@pytest.mark.parametrize("way", ["From GitHub Actions", "From a branch"])
def test_following_the_manual_pushes_all_that_pages_needs(repository, tmp_path, way):
    sections = (repository.root / "docs/publishing.md").read_text("utf-8").split("\n## ")
    chosen = [section for section in sections if section.startswith(("Start", way))]
    commands = "".join(block for section in chosen for block in re.findall(r"(?s)```sh\n(.*?)```", section))
    remote = tmp_path / "github.com" / "my-site.git"
    git(tmp_path, "init", "--bare", "-b", "main", remote)
    script = f'sitegen() {{ "{sys.executable}" -m sitegen "$@"; }}\n'
    script += commands.replace("https://github.com/YOU/my-site.git", str(remote))
    env = os.environ | {"GIT_ALLOW_PROTOCOL": "file"}
    for role in ("AUTHOR", "COMMITTER"):
        env |= {f"GIT_{role}_NAME": "Test", f"GIT_{role}_EMAIL": "test@example.org"}
    subprocess.run(["sh", "-e", "-c", script], cwd=tmp_path, env=env, check=True)
    sources = git(remote, "ls-tree", "-r", "--name-only", "main")
    assert "tests/snapshots/twelve-heads.json" in sources
    if way == "From a branch":
        assert ".github" not in sources
        assert {"index.html", "feed.xml", "robots.txt", ".nojekyll"} <= set(published(remote))
    else:
        assert ".github/workflows/pages.yml" in sources
        assert ".whl" in sources
