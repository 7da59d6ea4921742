"""Serves a built site from memory, on loopback only, and tells open pages when it changes."""

import json
import socket
import sys
from collections.abc import Callable
from functools import cache
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from threading import Condition
from typing import Any
from urllib.parse import quote, unquote

from sitegen.commands._preview.edition import Edition, Files
from sitegen.problems import Refused
from sitegen.storage.media import media_type

_HOSTS = ("127.0.0.1", "localhost")
_EVENTS = ".sitegen/events"
_SCRIPT = Path(__file__).with_name("preview.js")
_BLANK = b'<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>sitegen</title><body></body></html>'
_HEARTBEAT_SECONDS = 15


class Server(ThreadingTCPServer):
    """Not an `HTTPServer`, which asks the network for its own name before it starts."""

    daemon_threads = True
    request_queue_size = 64
    allow_reuse_address = sys.platform != "win32"  # there it would take a port that is in use

    def __init__(self, port: int) -> None:
        try:
            super().__init__((_HOSTS[0], port), _Handler)
        except OSError as error:
            raise Refused(f"port {port} cannot be used ({error.strerror}); choose another with --port") from None
        self.url = f"http://{_HOSTS[0]}:{self.server_address[1]}/"
        self.news = Condition()
        self.edition = Edition()
        self.delay = ""
        self.search_index: Callable[[], Files] = dict

    def server_bind(self) -> None:
        # Windows and macOS would let us in beside a program that has this port on all addresses.
        with socket.socket() as trial:
            trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, self.allow_reuse_address)
            trial.bind(("", self.server_address[1]))  # it never listens
        super().server_bind()

    def show(self, edition: Edition, search_index: Callable[[], Files]) -> None:
        """The index is made when somebody first searches, so that saving never waits for it."""
        with self.news:
            self.edition = edition
            self.search_index = cache(search_index)
            self.delay = ""
            self.news.notify_all()

    def tell_of_delay(self, message: str) -> None:
        with self.news:
            if message != self.delay:
                self.delay = message
                self.news.notify_all()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a reload drops its connections
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        # A web page could otherwise point a name of its own at this port, and read the drafts.
        if self.headers.get("Host", _HOSTS[0]).partition(":")[0] not in _HOSTS:
            return self.send_error(HTTPStatus.FORBIDDEN)
        address, mark, query = self.path.partition("?")
        path = unquote(address).lstrip("/")
        if path == _EVENTS:
            return self._send_events(_file_at(unquote(query).lstrip("/")))
        with self.server.news:  # whoever asks during the first build need not see a blank page
            self.server.news.wait_for(lambda: self.server.edition != Edition() or self.server.delay)
            edition = self.server.edition
        if f"{path}/index.html" in edition.files:
            return self._send_head(HTTPStatus.FOUND, {"Location": f"/{quote(path)}/{mark}{query}"})
        return self._send_file(_file_at(path), edition)

    do_HEAD = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not news to an author."""

    def _send_file(self, name: str, edition: Edition) -> None:
        content = edition.files.get(name)
        if content is None and name.startswith("pagefind/"):
            content = self.server.search_index().get(name)
        status = HTTPStatus.OK
        if content is None:
            status = HTTPStatus.NOT_FOUND if edition.files else HTTPStatus.SERVICE_UNAVAILABLE
            name, content = "404.html", edition.files.get("404.html", _BLANK)
        if name.endswith(".html"):
            content += f'<script data-version="{edition.version}">{_SCRIPT.read_text("utf-8")}</script>'.encode()
        kind = media_type(name)
        charset = "; charset=utf-8" if kind.startswith("text/") else ""
        self._send_head(status, {"Content-Type": kind + charset, "Content-Length": str(len(content))})
        if self.command == "GET":
            self.wfile.write(content)

    def _send_head(self, status: HTTPStatus, headers: dict[str, str]) -> None:
        self.send_response(status)
        for name, value in (headers | {"Cache-Control": "no-store"}).items():
            self.send_header(name, value)
        self.end_headers()

    def _send_events(self, page: str) -> None:
        def state() -> str:
            return json.dumps(self.server.edition.news_for(page) | {"delay": self.server.delay})

        self._send_head(HTTPStatus.OK, {"Content-Type": "text/event-stream"})
        sent = ""
        while True:  # until a write finds that the page has gone
            with self.server.news:
                if state() == sent:
                    self.server.news.wait(_HEARTBEAT_SECONDS)
                current = state()
            self.wfile.write(b":\n\n" if current == sent else f"data: {current}\n\n".encode())
            sent = current


def _file_at(path: str) -> str:
    return f"{path}index.html" if path.endswith("/") or not path else path
