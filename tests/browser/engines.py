"""One small driver for Chromium, Firefox and WebKit, as Debian ships them.

Playwright drives only its own builds of the last two. So WebKit is spoken to in WebDriver, and Firefox in Marionette,
which has the same commands and needs no geckodriver.
"""

import json
import os
import signal
import socket
import subprocess
import time
from base64 import b64decode
from contextlib import contextmanager
from http.client import HTTPConnection

PATIENCE = 60  # seconds
HEIGHT = 800
_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"  # WebDriver's key for a reference to one
_ENTER = "\ue007"
_IN_PAGE = """async () => {
  const $ = (selector) => document.querySelector(selector);
  const $$ = (selector) => [...document.querySelectorAll(selector)];
  const box = (selector) => $(selector).getBoundingClientRect().toJSON();
  const frame = () => new Promise(requestAnimationFrame);
  try { %s } catch (error) { return { error: String(error) }; }
}"""


class Engine:
    """A browser with one tab. Scripts are expressions, and may use `await`, `$`, `$$` and `box(selector)`."""

    def open(self, url, width=1280):
        self._open(url, width)
        self.settle()

    def settle(self):
        """Wait until the page stands in its own fonts."""
        self.until("document.readyState == 'complete'")
        self.value("document.body.offsetHeight, await document.fonts.ready, await frame(), null")

    def value(self, script):
        return self._outcome(f"return {{ value: ({script}) }};")

    def until(self, script):
        """The script's value, in the first frame in which it is truthy."""
        return self._outcome(f"""
            for (const end = Date.now() + {PATIENCE * 500}; Date.now() < end; await frame()) {{
              const value = ({script});
              if (value) return {{ value }};
            }}
            throw "never true: " + {json.dumps(script)};""")

    def slide(self, selector, position):
        self.value(f"""
            $('{selector}').value = {position},
            ['input', 'change'].map((type) => $('{selector}').dispatchEvent(new Event(type, {{ bubbles: true }})))""")

    def _outcome(self, statements):
        outcome = self._call(_IN_PAGE % statements)
        assert "error" not in outcome, outcome["error"]
        return outcome.get("value")


class Chromium(Engine):
    def __init__(self, page):
        self._page = page
        self._call = page.evaluate
        self.click = page.click
        self.screenshot = page.screenshot

    def _open(self, url, width):
        self._page.set_viewport_size({"width": width, "height": HEIGHT})
        self._page.goto("about:blank")
        self._page.goto(url)

    def type(self, selector, text):
        self._page.locator(selector).press_sequentially(text)


class _WebDriven(Engine):
    """A window has a least width, so a narrower page stands in a frame."""

    _NARROWEST = 600

    def _open(self, url, width):
        self._command("SetWindowRect", width=max(width, self._NARROWEST), height=HEIGHT + 100)
        if width >= self._NARROWEST:
            self._command("Navigate", url="about:blank")
            self._command("Navigate", url=url)
            return
        self._command("Navigate", url=url)  # a frame of the same origin has its storage and its share of time
        frame = f'<iframe src="{url}" style="position:fixed;inset:0;border:0" width="{width}" height="{HEIGHT}">'
        self.value(f"document.body.innerHTML = {json.dumps(frame)}, await new Promise(f => $('iframe').onload = f), 0")
        self._command("SwitchToFrame", id=0)

    def _call(self, function):
        return self._command("ExecuteAsyncScript", script=f"({function})().then(arguments[0])", args=[])

    def _element(self, selector):
        return self._command("FindElement", using="css selector", value=selector)[_ELEMENT]

    def click(self, selector):
        self._command("ElementClick", id=self._element(selector))

    def type(self, selector, text):
        self._command("ElementSendKeys", id=self._element(selector), text=text.replace("\n", _ENTER))

    def screenshot(self):
        return b64decode(self._command("TakeScreenshot", full=False))


class Firefox(_WebDriven):
    def __init__(self, connection):
        self._stream = connection.makefile("rwb")
        self._receive()  # its greeting
        self._command("NewSession")

    def _command(self, name, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert not error, error
        return result.get("value") if result else None

    def _receive(self):
        length = b""
        while (digit := self._stream.read(1)).isdigit():
            length += digit
        return json.loads(self._stream.read(int(length)))


class WebKit(_WebDriven):
    _ROUTES = (
        ("NewSession", "POST", ""),
        ("SetWindowRect", "POST", "/window/rect"),
        ("Navigate", "POST", "/url"),
        ("SwitchToFrame", "POST", "/frame"),
        ("ExecuteAsyncScript", "POST", "/execute/async"),
        ("FindElement", "POST", "/element"),
        ("ElementClick", "POST", "/element/{id}/click"),
        ("ElementSendKeys", "POST", "/element/{id}/value"),
        ("TakeScreenshot", "GET", "/screenshot"),
    )

    def __init__(self, port):
        self._server = HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
        self._session = "/session"
        self._session += "/" + self._command("NewSession", capabilities={})["sessionId"]

    def _command(self, name, **parameters):
        method, path = next(route[1:] for route in self._ROUTES if route[0] == name)
        body = json.dumps(parameters) if method == "POST" else None
        self._server.request(method, self._session + path.format(**parameters), body)
        response = self._server.getresponse()
        value = json.load(response)["value"]
        assert response.status == 200, value
        return value


@contextmanager
def firefox(program, folder):
    port = _free_port()
    # Under Marionette, Firefox itself turns off its updates and reports.
    preferences = {"marionette.port": port, "ui.systemUsesDarkTheme": 0, "widget.gtk.overlay-scrollbars.enabled": True}
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items())
    (folder / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", folder]
    with _listening(command, folder, port) as connection:
        yield Firefox(connection)


@contextmanager
def webkit(xvfb_run, program, folder):
    port = _free_port()
    with _listening([xvfb_run, "-a", "-s", "-screen 0 1400x1000x24", program, f"--port={port}"], folder, port):
        yield WebKit(port)


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        return holder.getsockname()[1]


@contextmanager
def _listening(command, home, port):
    """Runs a program, and gives a connection to it as soon as it takes one. At the end its children go with it."""
    log = home / "log.txt"
    with log.open("w") as output:
        environment = os.environ | {"HOME": str(home), "TMPDIR": str(home)}
        process = subprocess.Popen(command, env=environment, stdout=output, stderr=output, start_new_session=True)
    try:
        end = time.monotonic() + PATIENCE
        while True:
            try:
                connection = socket.create_connection(("127.0.0.1", port), PATIENCE)
                break
            except ConnectionRefusedError:
                assert process.poll() is None and time.monotonic() < end, log.read_text()
                time.sleep(0.05)  # neither program tells when it is ready
        with connection:
            yield connection
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGTERM)
        process.wait()
