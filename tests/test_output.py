"""Nothing is lost, whatever happens to a build. Interruptions use real processes."""

import os
import signal
import sys
import time

import pytest

from sitegen.rendering import pagefind
from sitegen.storage.output import MANIFEST, Output

posix = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals and limits")
KILL_AT_RENAME = """
import os, itertools
replace, count = os.replace, itertools.count()
os.replace = lambda *paths: os.kill(os.getpid(), 9) if next(count) == %d else replace(*paths)
"""
FULL_DISK = """
import resource, signal
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (%d, resource.RLIM_INFINITY))
"""


def pages(word, names="abc"):
    return {f"content/{name}.md": f"{word} {{{{ {len(word)} }}}}" for name in names}


@pytest.mark.parametrize("out", [".", "..", "content", "content/out", "static", "tests/snapshots"])
def test_an_output_that_overlaps_the_sources_is_refused(site, out):
    before = site.write("Text").tree(".")
    run = site.run("build", "--out", site.root / out)
    assert (run.status, "overlaps" in run.err, site.tree(".")) == (1, True, before)


def test_somebody_elses_folder_is_refused(site):
    run = site.write({"content/a.md": "", "site/thesis.docx": "mine"}).run("build")
    assert (run.status, site.tree()) == (1, {"thesis.docx": b"mine"})


def test_a_renamed_page_goes_and_a_users_file_stays(site):
    site.write({"content/x/old.md": "Text", "site/CNAME": "example.org"}).run("build")
    site.write({"site/notes.txt": "mine"})
    (site.root / "content/x/old.md").rename(site.root / "content/new.md")
    assert site.run("build", "--no-cache").status == 0
    assert not (site.root / "site/x").exists()
    assert {"CNAME", "notes.txt", "new/index.html"} <= site.tree().keys()


def test_a_users_file_is_not_overwritten_by_a_new_page(site):
    site.write("Text").run("build")
    before = site.write({"site/b/index.html": "mine", "content/b.md": "Text"}).tree()
    assert "in the way" in site.run("build").err
    assert site.tree() == before


def test_a_forged_manifest_or_a_link_cannot_lead_outside(site):
    site.write({"content/a.md": "Text", "keep/me.txt": "mine"}).run("build")
    site.write({f"site/{MANIFEST}": f'["../keep/me.txt", "{site.root}/keep/me.txt", "link/me.txt"]'})
    (site.root / "site/link").symlink_to(site.root / "keep")
    site.run("build")
    assert site.tree("keep") == {"me.txt": b"mine"}


def test_files_that_wait_for_a_search_index_that_fails_are_cleared_away(site):
    site.write(pages("old")).run("build")
    before = site.tree()
    assert "would share" in site.write(pages("new") | {"static/pagefind/pagefind.js": "mine"}).run("build").err
    assert site.tree() == before


def test_a_file_that_stays_as_it_is_gets_read_once(site, monkeypatch):
    site.write(pages("old") | {"static/large.bin": "bytes"}).run("build")
    read, original = [], Output._read
    monkeypatch.setattr(Output, "_read", lambda self, path: read.append(path) or original(self, path))
    assert site.write(pages("new")).run("build").status == 0
    assert read.count("large.bin") == 1


def test_a_failed_build_leaves_the_last_site(site):
    site.write(pages("old")).run("build")
    before = site.tree()
    assert site.write(pages("new") | {"content/c.md": "{{ 1/0 }}"}).run("build").status == 1
    assert site.tree() == before


@posix
@pytest.mark.parametrize("moment", [0, 1, 3, 6])
def test_a_kill_tears_no_file_and_the_next_build_is_right(site, new_site, moment):
    site.write(pages("old")).run("build")
    old = site.tree()
    (site.root / "content/c.md").unlink()
    site.write(pages("newer", "abd")).run("build", "--out", site.root / "new")
    assert site.spawn("build", prelude=KILL_AT_RENAME % moment).status == -signal.SIGKILL
    for path, content in site.tree().items():
        assert path.startswith(".") or content in (old.get(path), site.tree("new").get(path))
    (site.root / "content/d.md").unlink()
    assert site.run("build").status == 0
    clean = new_site().write(pages("newer", "ab"))
    clean.run("build")
    assert site.tree() == clean.tree()


@posix
def test_a_full_disk_changes_nothing(site):
    site.write(pages("old")).run("build")
    before = site.tree()
    run = site.write(pages("new") | {"static/large": "x" * 10**6}).spawn("build", prelude=FULL_DISK % 500_000)
    assert (run.status, "Traceback" in run.err, site.tree()) == (1, False, before)


@posix
@pytest.mark.parametrize("mishap", [KILL_AT_RENAME % 0, FULL_DISK % 20], ids=["kill", "full disk"])
def test_snapshots_survive_the_same(site, mishap):
    site.write(pages("old")).run("check", "--update")
    before = site.tree("tests")
    assert site.write(pages("newer")).spawn("check", "--update", "--jobs", 1, prelude=mishap).status != 0
    assert before.items() <= site.tree("tests").items()
    assert (site.run("check", "--update").status, site.run("check").status) == (0, 0)
    assert site.tree("tests").keys() == before.keys()


def test_two_builds_at_once(site):
    site.write(pages("word", "abcdefgh"))
    builds = [site.start("build") for _ in range(3)]
    assert [(build.communicate()[1], build.returncode) for build in builds] == [("", 0)] * 3
    site.run("build", "--no-cache", "--out", site.root / "clean")
    assert site.tree() == site.tree("clean")


def test_files_that_were_to_stay_are_made_again_if_another_build_replaces_them(site, new_site, monkeypatch):
    site.write(pages("old")).run("build")
    site.write(pages("new", "a"))
    prepare = Output.prepare

    def overtaken(output, outputs):
        monkeypatch.setattr(Output, "prepare", prepare)
        site.write(pages("other", "b")).run("build")
        site.write(pages("old", "b"))
        return prepare(output, outputs)

    monkeypatch.setattr(Output, "prepare", overtaken)
    assert site.run("build").status == 0
    clean = new_site().write(pages("old") | pages("new", "a"))
    clean.run("build")
    assert site.tree() == clean.tree()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


forks = pytest.mark.skipif(sys.platform != "linux", reason="only there does a build fork")
INTERRUPTIBLE = "import signal; signal.signal(2, signal.default_int_handler)"
KILLED_WHILE_SENDING = """
import os, struct
from multiprocessing.connection import Connection
parent, send = os.getpid(), Connection.send
def torn(line, what):
    if os.getpid() != parent:
        os.write(line.fileno(), struct.pack("!i", 1000) + b"the start")
        os.kill(os.getpid(), 9)
    send(line, what)
Connection.send = torn
"""


@forks
def test_a_page_that_is_cut_off_on_its_way_from_a_worker_is_not_waited_for(site):
    site.write({"content/a.md": "One", "content/b.md": "Two"})
    build = site.spawn("build", "--jobs", 2, prelude=KILLED_WHILE_SENDING)
    assert (build.status, "a worker process died" in build.err, site.tree()) == (1, True, {})


@forks
def test_an_error_in_a_worker_is_raised_by_the_build(site):
    site.write({"content/a.md": "One", "content/b.md": "Two"})
    faulty = "from sitegen.pipeline.one_page import PageMaker; PageMaker.make = lambda *given: open('absent')"
    build = site.spawn("build", "--jobs", 2, prelude=faulty)
    assert (build.status, build.err.startswith("sitegen: absent: "), site.tree()) == (1, True, {})


@posix
@pytest.mark.parametrize(("victim", "sent", "status"), [("worker", 9, 1), ("parent", 9, -9), ("group", 2, 130)])
def test_no_process_outlives_an_interrupted_build(site, victim, sent, status):
    stuck = "import os, time\nopen(f'pids/{os.getpid()}', 'w').close()\ntime.sleep(600)"
    articles = {f"content/{number}.md": "```{stuck}\n```" for number in range(12)}  # so that some are still waiting
    site.write({"blocks/stuck.py": stuck, "pids/.keep": "", **articles})
    build = site.start("build", "--jobs", 2, prelude=INTERRUPTIBLE, start_new_session=True)
    wait_until(lambda: len(site.tree("pids")) == 3)
    worker = int(max(site.tree("pids")))
    os.kill({"worker": worker, "parent": build.pid, "group": -build.pid}[victim], sent)
    _, errors = build.communicate(timeout=60)  # returns only when every worker has let go of the pipes
    assert (build.returncode, "Traceback" in errors, site.tree()) == (status, False, {})


@forks
def test_a_worker_inside_c_code_does_not_outlive_the_one_that_forked_it(site):
    stuck = "import os\nopen(f'pids/{os.getppid()}', 'w').close()\nsum(range(3 * 10**9))"
    busy = "import time, sitegen.pipeline.head_start as h; h.Meanwhile.step = lambda self: time.sleep(2)"
    articles = {f"content/{name}.md": "```{stuck}\n```" for name in "ab"}
    site.write({"blocks/stuck.py": stuck, "pids/.keep": "", **articles})
    build = site.start("build", "--jobs", 2, prelude=busy)  # it hears of the fork and of the death at once
    wait_until(lambda: len(site.tree("pids")) == 3)
    (first_worker,) = site.tree("pids").keys() - {".keep", str(build.pid)}
    os.kill(int(first_worker), 9)
    _, errors = build.communicate(timeout=20)  # returns only when every worker has let go of the pipes
    assert (build.returncode, "a worker process died" in errors) == (1, True)


@posix
def test_the_indexer_ends_with_a_build_that_is_stopped(tmp_path, monkeypatch):
    program = tmp_path / "pagefind"
    program.write_text(f"#!/bin/sh\necho $$ > {tmp_path}/new; mv {tmp_path}/new {tmp_path}/pid; exec sleep 30")
    program.chmod(0o755)
    monkeypatch.setattr(pagefind, "get_executable", lambda: program)
    with pytest.raises(KeyboardInterrupt), pagefind.run_pagefind({}, "en"):
        wait_until((tmp_path / "pid").exists)
        raise KeyboardInterrupt
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)
