"""The theme's stylesheet, script, fonts and icon, as a site gets them."""

import re
from collections.abc import Iterable
from pathlib import Path

from sitegen.patterns import lazy_pattern

_FOLDER = Path(__file__).parent.parent / "theme" / "assets"
_STYLESHEETS = ("fonts", "base", "article", "widgets", "boxes", "book", "tables", "figures", "math", "code", "print")
_SCRIPTS = (
    *("shared", "scheme", "contents", "book", "notes", "digits", "readings", "controls", "tables"),
    *("found", "finder", "search"),
)
# No string in the theme's files holds the start of a comment.
_COMMENT = {".css": re.compile(r"/\*.*?\*/", re.DOTALL), ".js": re.compile(r"// .*")}
_TWO_COLOURS = lazy_pattern(r"(--[\w-]+): light-dark\((#\w+), (#\w+)\)")


def theme_assets() -> dict[str, bytes]:
    """By output path. The stylesheets travel as one file, and so do the scripts."""
    files = [file for file in sorted(_FOLDER.rglob("*")) if file.is_file() and file.suffix not in (".css", ".js")]
    assets = {f"theme/{file.relative_to(_FOLDER).as_posix()}": file.read_bytes() for file in files}
    styles = _joined(_STYLESHEETS, ".css")
    assets["theme/site.css"] = (styles + _without_light_dark(styles)).encode()
    assets["theme/site.js"] = f'"use strict";\n{{\n{_joined(_SCRIPTS, ".js")}}}\n'.encode()
    return assets


def _joined(names: Iterable[str], suffix: str) -> str:
    """Without comments and indents, which would be a quarter of what a reader fetches."""
    text = "\n".join((_FOLDER / f"{name}{suffix}").read_text("utf-8") for name in names)
    lines = map(str.strip, _COMMENT[suffix].sub("", text).split("\n"))
    return "".join(f"{line}\n" for line in lines if line)


def _without_light_dark(styles: str) -> str:
    """The same colours for a browser that lacks `light-dark()`. These rules weigh no more than a site's own `:root`."""
    colours = _TWO_COLOURS.findall(styles)
    lights = " ".join(f"{name}: {light};" for name, light, _ in colours)
    darks = " ".join(f"{name}: {dark};" for name, _, dark in colours)
    return f"""
@supports not (color: light-dark(#000, #fff)) {{
  :root {{ {lights} }}
  @media screen {{ :root:where([data-scheme="dark"]) {{ {darks} }} }}
  @media screen and (prefers-color-scheme: dark) {{ :root:where(:not([data-scheme="light"])) {{ {darks} }} }}
}}
"""
