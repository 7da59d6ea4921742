import shutil
from contextlib import ExitStack, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest

from tests.browser import engines


@pytest.fixture(scope="session", params=["chromium", "firefox", "webkit"])
def engine(request, installed, tmp_path_factory):
    """A test that takes this runs in each of the three."""
    if request.param == "chromium":
        with request.getfixturevalue("browser").new_context() as context:
            yield engines.Chromium(context.new_page())
        return
    if request.param == "firefox":
        start = partial(engines.firefox, installed("firefox-esr"))
    else:
        start = partial(engines.webkit, installed("xvfb-run"), installed("WebKitWebDriver"))
    with start(tmp_path_factory.mktemp(request.param)) as started:
        yield started


class Host(ThreadingHTTPServer):
    """Serves a site under a sub-path, as GitHub Pages does, and fails or stalls on demand."""

    request_queue_size = 128  # a browser opens many connections at once

    def __init__(self, site):
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=site.root / "www"))
        self.url = f"http://127.0.0.1:{self.server_port}/repo/"
        self.folder = site.root / "www/repo"
        self.asked = []  # every path so far
        self.trouble = {}  # a part of a path: what to do first, which says whether to answer

    def handle_error(self, request, address):
        """A browser that leaves a page hangs up on its requests."""

    @contextmanager
    def _troubling(self, part, trouble):
        self.trouble = {part: trouble}
        try:
            yield
        finally:
            self.trouble = {}

    def failing(self, part):
        return self._troubling(part, lambda: False)

    @contextmanager
    def stalling(self, part):
        released = Event()
        try:
            with self._troubling(part, released.wait):
                yield
        finally:
            released.set()


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if all(answers() for part, answers in self.server.trouble.items() if part in self.path):
            super().do_GET()
        else:
            self.send_error(503)

    def end_headers(self):
        self.send_header("Cache-Control", "no-store")  # one browser serves many tests
        super().end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="session")
def publish(new_site):
    """Builds a site from some files, and those of a content folder, and gives its `Host`."""

    def published(files, content=None):
        site = new_site()
        if content:
            shutil.copytree(content, site.root / "content")
        host = hosts.enter_context(Host(site.write(files)))
        assert site.run("build", "--url", host.url, "--out", host.folder).err == ""
        Thread(target=host.serve_forever, daemon=True).start()
        hosts.callback(host.shutdown)
        return host

    with ExitStack() as hosts:
        yield published
