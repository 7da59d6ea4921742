"""Serves a built site from memory, on loopback only, and tells open pages when it changes."""

import json
import mimetypes
import sys
from collections.abc import Callable, Mapping
from functools import cache
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from secrets import token_hex
from threading import Condition
from typing import Any
from urllib.parse import quote, unquote

Files = Mapping[str, bytes]
_HOSTS = ("127.0.0.1", "localhost")
_SCRIPT = Path(__file__).parents[1] / "theme" / "preview.js"
_BLANK = b'<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>sitegen</title><body></body></html>'
_HEARTBEAT_SECONDS = 15


class Server(ThreadingHTTPServer):
    def __init__(self, port: int) -> None:
        super().__init__((_HOSTS[0], port), _Handler)
        self.url = f"http://{_HOSTS[0]}:{self.server_port}/"
        self.news = Condition()
        self.files: Files = {}
        self.search_index: Callable[[], Files] = dict
        self.version = ""
        self.problems: list[str] = []

    def show(self, files: Files, search_index: Callable[[], Files]) -> None:
        """The index is made when somebody first searches, so that saving never waits for it."""
        with self.news:
            self.files, self.search_index, self.version, self.problems = files, cache(search_index), token_hex(8), []
            self.news.notify_all()

    def complain(self, problems: list[str]) -> None:
        """The last good site stays, under a list of the problems."""
        with self.news:
            self.problems = problems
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
        if path == ".sitegen/events":
            return self._send_events()
        with self.server.news:
            files, version = self.server.files, self.server.version
        if f"{path}/index.html" in files:
            return self._send_head(HTTPStatus.FOUND, {"Location": f"/{quote(path)}/{mark}{query}"})
        name = f"{path}index.html" if path.endswith("/") or not path else path
        content = (self.server.search_index() if name.startswith("pagefind/") and name not in files else files).get(
            name
        )
        status = HTTPStatus.NOT_FOUND if content is None and files else HTTPStatus.OK
        if content is None:
            name, content = "404.html", files.get("404.html", _BLANK)
        if name.endswith(".html"):
            content += f'<script data-version="{version}">{_SCRIPT.read_text("utf-8")}</script>'.encode()
        kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
        self._send_head(status, {"Content-Type": kind, "Content-Length": str(len(content))})
        if self.command == "GET":
            self.wfile.write(content)
        return None

    do_HEAD = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not news to an author."""

    def _send_head(self, status: HTTPStatus, headers: dict[str, str]) -> None:
        self.send_response(status)
        for name, value in (headers | {"Cache-Control": "no-store"}).items():
            self.send_header(name, value)
        self.end_headers()

    def _send_events(self) -> None:
        def state() -> str:
            return json.dumps({"version": self.server.version, "problems": self.server.problems})

        self._send_head(HTTPStatus.OK, {"Content-Type": "text/event-stream"})
        sent = ""
        while True:  # until a write finds that the page has gone
            with self.server.news:
                if state() == sent:
                    self.server.news.wait(_HEARTBEAT_SECONDS)
                current = state()
            self.wfile.write(b":\n\n" if current == sent else f"data: {current}\n\n".encode())
            sent = current
