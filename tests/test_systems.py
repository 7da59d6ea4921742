"""What Windows and macOS do otherwise. On other systems, their refusals are imitated."""

import builtins
import os
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from sitegen.storage import windows
from sitegen.storage.output import Output

DATA = "```{data} d\nfile: d.csv\n```\n{{ sum(d.x) }} in [the file](d.csv)"


@pytest.fixture
def held_open(monkeypatch):
    @contextmanager
    def really(file, may_be_read):
        import _winapi

        handle = _winapi.CreateFile(str(file), _winapi.GENERIC_READ, int(may_be_read), 0, _winapi.OPEN_EXISTING, 0, 0)
        yield
        _winapi.CloseHandle(handle)

    @contextmanager
    def imitated(file, may_be_read):
        def guarded(path, mode="r", *arguments, real=builtins.open, **options):
            if str(path) == str(file) and not (may_be_read and mode == "rb"):
                raise PermissionError(13, "Permission denied", str(path))
            return real(path, mode, *arguments, **options)

        with monkeypatch.context() as patch:
            patch.setattr(builtins, "open", guarded)
            patch.setattr(windows, "IS_RUNNING", True)
            yield

    return really if sys.platform == "win32" else imitated


def test_a_tilde_is_the_home_folder(site, tmp_path):
    home = Path(tmp_path, "someone")
    options = {"env": os.environ | {"HOME": str(home), "USERPROFILE": str(home)}}
    site.write({"../someone/mine/content/a.md": "Text", "../someone/d.csv": "x\n1\n"})
    calls = ["build ~/mine --out=~/out", "export ~/mine/content/a.md --out ~/a.html", "data ~/d.csv", "new ~/other"]
    assert [site.spawn(*call.split(), **options).err for call in calls] == [""] * len(calls)
    assert {"out", "a.html", "other"} <= set(os.listdir(home))
    assert not os.listdir(site.root)


def test_data_that_another_program_holds_is_told_so(site, held_open):
    site.write({"content/a.md": DATA, "content/d.csv": "x\n1\n"})
    with held_open(site.root / "content/d.csv", may_be_read=False):
        assert "content/d.csv cannot be read: another program, such as Excel, has it open" in site.run("build").err
    assert site.run("build").status == 0


def test_a_built_file_that_another_program_holds_leaves_the_site_whole(site, held_open):
    site.write({"content/a.md": "[The file](d.csv)", "content/d.csv": "x\n1\n"}).run("build")
    before = site.tree()
    site.write({"content/a.md": "[The new file](d.csv)", "content/d.csv": "x\n2\n"})
    with held_open(site.root / "site/d.csv", may_be_read=True):
        assert "d.csv: another program, such as Excel, has it open" in site.run("build").err
    assert site.tree() == before


def test_no_tag_or_report_is_named_as_a_device(site):
    each = "---\ntags: [aux, NUL, com1, auxiliary]\neach: {file: d.csv, by: party}\n---\n{{ party }}"
    site.write({"content/a.md": each, "content/d.csv": "party,seats\nCON,1\nLAB,2\n"})
    assert (site.run("build").err, site.run("check", "--update").err) == ("", "")
    names = {name.partition(".")[0] for path in site.tree(".") for name in path.split("/")}
    assert {"aux-", "nul-", "com1-", "con-", "auxiliary"} <= names
    assert not {"aux", "nul", "com1", "con"} & names


def test_windows_is_named_as_the_cause_of_a_slug_that_it_refuses(site, monkeypatch):
    monkeypatch.setattr(windows, "IS_RUNNING", True)
    assert "a.md:2: Windows lets no folder be named `aux`" in site.problems("---\nslug: aux\n---\n")


def test_a_file_survives_a_change_of_letter_case(site, monkeypatch):
    site.write({"content/a.md": "Text", "static/Logo.png": "picture"}).run("build")
    (site.root / "static/Logo.png").unlink()
    site.write({"static/logo.png": "picture"})
    read = Output._read
    monkeypatch.setattr(Output, "_read", lambda self, path: read(self, path.replace("logo", "Logo")))
    assert site.run("build").err == ""
    assert site.tree()["logo.png"] == b"picture"
