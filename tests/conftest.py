import io
import os
import re
import shutil
import subprocess
import sys
from collections import namedtuple
from contextlib import redirect_stderr, redirect_stdout
from html import unescape
from pathlib import Path
from subprocess import PIPE

import pytest
from hypothesis import settings

from sitegen.cli import main
from sitegen.pipeline.options import Options
from sitegen.pipeline.whole_site import build
from sitegen.problems import Failure
from sitegen.storage.files import SiteFiles

Run = namedtuple("Run", "status out err")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def installed():
    """Finds the first of some programs. Without any the test is skipped, unless SITEGEN_REQUIRE_BROWSER is set."""

    def path_of(*names):
        if path := next(filter(None, map(shutil.which, names)), None):
            return path
        return (pytest.fail if os.environ.get("SITEGEN_REQUIRE_BROWSER") else pytest.skip)(f"no {names[0]} on PATH")

    return path_of


@pytest.fixture(scope="session")
def browser(installed):
    """The system's Chromium. tests/browser has `engine` for all three browsers."""
    from playwright.sync_api import sync_playwright

    path = installed("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


class Site:
    """A site in a temporary folder, and the ways to run sitegen on it."""

    def __init__(self, root):
        self.root = root

    def write(self, files):
        for name, content in ({"content/a.md": files} if isinstance(files, str) else files).items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def run(self, command, *arguments):
        """Through the command line, in this process."""
        out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8") for _ in range(2))
        serial = ["--jobs", "1"] if command in ("build", "check", "publish") else []
        with redirect_stdout(out), redirect_stderr(err):
            status = main([command, str(self.root), *serial, *map(str, arguments)])
        return Run(status, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())

    def start(self, *arguments, prelude="", **options):
        """In a process of its own. `prelude` is Python that runs first."""
        program = ["-c", f"{prelude}\nfrom sitegen.cli import main\nraise SystemExit(main())"]
        command = [sys.executable, *(program if prelude else ["-m", "sitegen"]), *map(str, arguments)]
        return subprocess.Popen(command, cwd=self.root, text=True, stdout=PIPE, stderr=PIPE, **options)

    def spawn(self, *arguments, **options):
        process = self.start(*arguments, **options)
        out, err = process.communicate(timeout=120)
        return Run(process.returncode, out, err)

    def files(self, **options):
        """What a build would write, but for the search index."""
        return build(SiteFiles(self.root), Options(cached=False, processes=1, **options)).files

    def html(self, files=None, page="a/"):
        html = self.write(files or {}).files()[f"{page}index.html"].decode()
        return html[html.index("<article>") : html.index("</article>")]

    def text(self, files=None, page="a/"):
        html = re.sub(r"(?s)<(svg|details)\b.*?</\1>", "", self.html(files, page))
        return " ".join(unescape(re.sub(r"<[^>]*>", "", re.sub(r"</t[hd]>", " ", html))).split())

    def problems(self, files=None):
        with pytest.raises(Failure) as failure:
            self.write(files or {}).files()
        return str(failure.value)

    def tree(self, folder="site"):
        top = self.root / folder
        return {p.relative_to(top).as_posix(): p.read_bytes() for p in sorted(top.rglob("*")) if p.is_file()}


@pytest.fixture
def site(tmp_path):
    (tmp_path / "home").mkdir()
    return Site(tmp_path / "home")


@pytest.fixture(scope="session")
def new_site(tmp_path_factory):
    return lambda: Site(tmp_path_factory.mktemp("site"))


@pytest.fixture(scope="session")
def repository():
    """This project's own site."""
    return Site(Path(__file__).parent.parent)
