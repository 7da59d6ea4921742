"""A built page as one file that works alone: all that it loads is put inside it."""

import json
import posixpath
import re
from base64 import b64encode
from collections.abc import Mapping
from html import escape, unescape
from urllib.parse import quote, unquote, urlsplit

from sitegen.patterns import lazy_pattern
from sitegen.storage.media import media_type

_VALUE = r"""(?:"[^"]*"|'[^']*'|[^\s"'>]+)"""
_ATTRIBUTE = lazy_pattern(rf"\s+([^\s=/>]+)(?:\s*=\s*({_VALUE}))?")
_ATTRIBUTES = rf"(?:\s+[^\s=/<>]+(?:\s*=\s*{_VALUE})?)*+"
_ELEMENT = lazy_pattern(
    rf"<!--.*?-->|<(?P<raw>script|style)(?P<its>{_ATTRIBUTES})\s*>(?P<text>.*?)</(?P=raw)\s*>"
    rf"|<(?P<tag>[a-z][\w-]*)(?P<attributes>{_ATTRIBUTES})(?P<end>\s*/?>)",
    re.DOTALL | re.IGNORECASE,
)
_NAMES_A_FILE = lazy_pattern(r"(?i)href|src|poster|data-states|data\s*=|url\(")
_CSS_ADDRESS = lazy_pattern(r"""@import\s+(["'])(?P<imported>.*?)\1|url\(\s*(["']?)(?P<address>.*?)\3\s*\)""")
_FONT_FACE = lazy_pattern(r"@font-face\s*\{[^{}]*\}")
_RANGE = lazy_pattern(r"U\+([0-9A-F]+)(?:-([0-9A-F]+))?(?![0-9A-F?])")
_MATH_FONT = lazy_pattern(r"STIX Two Math (Common|Whole)")
_RARE_MATH = lazy_pattern(r'<math [^<>]*class=\\?"rare')  # also within JSON


class Standalone:
    def __init__(self, files: Mapping[str, bytes], address: str, site_url: str) -> None:
        """`files` are the built site's, and hold the page at `address`."""
        self._files = files
        self._address = address
        self._site_url = site_url
        self._page = files[f"{address}index.html"].decode()
        states = (files[path].decode() for path in files if path.startswith(f"{address}states-"))
        text = self._page + "".join(states)
        self._math_fonts = {"Whole"} if _RARE_MATH.search(self._page) else _math_fonts(text)
        self._characters = set(map(ord, unescape(text)))

    def html(self) -> str:
        return self._inlined(self._page)

    def _inlined(self, html: str) -> str:
        return _ELEMENT.sub(self._element, html)

    def _element(self, match: re.Match[str]) -> str:
        if match["raw"]:
            text = self._css(match["text"], self._address) if match["raw"].lower() == "style" else match["text"]
            return f"<{match['raw']}{self._attributes(match['raw'], match['its'])}>{text}</{match['raw']}>"
        if not match["tag"] or not _NAMES_A_FILE.search(match["attributes"]):
            return match[0]
        if match["tag"].lower() == "link":
            return self._link(match)
        return f"<{match['tag']}{self._attributes(match['tag'].lower(), match['attributes'])}{match['end']}"

    def _link(self, match: re.Match[str]) -> str:
        attributes = {name.lower(): _unquoted(value) for name, value in _ATTRIBUTE.findall(match["attributes"])}
        path = self._path(attributes.get("href", ""), self._address)
        if path is None:
            return match[0]
        if path not in self._files:
            return ""
        if attributes.get("rel") != "stylesheet":
            return f"<link{self._attributes('link', match['attributes'])}>"
        media = f' media="{escape(attributes["media"])}"' if "media" in attributes else ""
        css = self._css(self._files[path].decode(errors="replace"), path).replace("</", "<\\/")
        return f"<style{media}>{css}</style>"

    def _attributes(self, tag: str, written: str) -> str:
        def replaced(attribute: re.Match[str]) -> str:
            name, value = attribute[1].lower(), _unquoted(attribute[2] or "")
            if tag == "a" and name == "href":
                return self._destination(value, is_download=" download" in written) or ""
            if name in ("src", "href", "poster", "data", "data-states"):
                value = self._embedded(value, self._address)
            elif name == "srcset":
                value = re.sub(r"[^\s,]+", lambda word: self._embedded(word[0], self._address), value)
            elif name == "style":
                value = self._css(value, self._address)
            else:
                return attribute[0]
            return f' {attribute[1]}="{escape(value)}"'

        return _ATTRIBUTE.sub(replaced, written)

    def _destination(self, href: str, *, is_download: bool) -> str | None:
        """A file comes along as a download. Another page stays on the site, if that has an address."""
        path = self._path(href, self._address)
        if path is None:
            return f' href="{escape(href)}"'
        parts = urlsplit(href)
        fragment = f"#{parts.fragment}" if parts.fragment else ""
        if path in (self._address, f"{self._address}index.html"):
            return f' href="{escape(fragment or "#")}"'
        if path in self._files and not path.endswith(".html"):
            name = "" if is_download else f' download="{escape(posixpath.basename(path))}"'
            return f' href="{self._embedded(href, self._address)}"{name}'
        return f' href="{escape(self._site_url + quote(path) + fragment)}"' if self._site_url else None

    def _css(self, css: str, origin: str, within: tuple[str, ...] = ()) -> str:
        def address(match: re.Match[str]) -> str:
            written = match["imported"] or match["address"] or ""
            embedded = self._embedded(written, origin, within)
            return match[0] if embedded == written else f"{'@import ' if match['imported'] else ''}url({embedded})"

        return _CSS_ADDRESS.sub(address, _FONT_FACE.sub(lambda face: face[0] if self._is_used(face[0]) else "", css))

    def _is_used(self, face: str) -> bool:
        if font := _MATH_FONT.search(face):
            return font[1] in self._math_fonts
        ranges = [range(int(first, 16), int(last or first, 16) + 1) for first, last in _RANGE.findall(face)]
        return not ranges or any(character in span for span in ranges for character in self._characters)

    def _embedded(self, address: str, origin: str, within: tuple[str, ...] = ()) -> str:
        """A `data:` address for a file of the site. `within` are the stylesheets that import it."""
        path = self._path(address, origin)
        if path is None or path not in self._files or path in within:
            return address
        content, suffix = self._files[path], posixpath.splitext(path)[1].lower()
        if suffix == ".css":
            content = self._css(content.decode(errors="replace"), path, (*within, path)).encode()
        elif path.startswith(f"{self._address}states-"):
            content = self._states(content)
        kind = media_type(path)
        charset = ";charset=utf-8" if suffix in (".css", ".js", ".csv") else ""
        fragment = urlsplit(address).fragment
        payload = f",{quote(content, safe=',')}" if suffix == ".csv" else f";base64,{b64encode(content).decode()}"
        return f"data:{kind}{charset}{payload}" + (fragment and f"#{fragment}")

    def _states(self, content: bytes) -> bytes:
        """What the controls swap in has its own downloads and pictures."""
        shipment = json.loads(content)
        shipment["chunks"] = list(map(self._inlined, shipment["chunks"]))
        return json.dumps(shipment, ensure_ascii=False, separators=(",", ":")).encode()

    @staticmethod
    def _path(address: str, origin: str) -> str | None:
        """The output path that an address leads to. None if it leads off the site, or stays in the document."""
        if re.match(r"(?i)[a-z][a-z0-9+.-]*:|//|[#?]|$", address):
            return None
        target = unquote(re.split("[?#]", address)[0])
        path = posixpath.normpath(posixpath.join("/", posixpath.dirname(origin), target)).lstrip("/")
        return f"{path}/" if path and target.endswith("/") else path


def _math_fonts(text: str) -> set[str]:
    """Those that a page needs if only some states of its controls can have a rare symbol."""
    if "<math" not in text:
        return set()
    return {"Common", "Whole"} if _RARE_MATH.search(text) else {"Common"}


def _unquoted(value: str) -> str:
    return unescape(value[1:-1] if value.startswith(("'", '"')) else value)
