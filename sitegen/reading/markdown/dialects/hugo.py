"""The shortcodes that Hugo and Quarto have built in. A theme's own are refused with the other tags."""

import re
from html import escape
from xml.etree.ElementTree import Element

from sitegen.reading.markdown.attributes import all_attributes, start_tag
from sitegen.reading.markdown.blocks import BlockSyntax
from sitegen.reading.markdown.boxes import add_box, add_image, add_included, new_box
from sitegen.reading.markdown.document import Document, InlineForm
from sitegen.reading.markdown.lines import Lines
from sitegen.reading.markdown.links import address_of

# What they would embed is linked to, so that a page loads nothing from another site.
_EMBEDDED = {
    "youtube": "https://www.youtube.com/watch?v={id}",
    "vimeo": "https://vimeo.com/{id}",
    "tweet": "https://twitter.com/i/status/{id}",
    "x": "https://twitter.com/i/status/{id}",
    "gist": "https://gist.github.com/{path}",
    "video": "{path}",
}


class Shortcode(BlockSyntax):
    signs = "{"
    pattern = r" {0,3}\{\{[<%] *(?P<name>include|figure|pagebreak)(?![\w-])"

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        document, line = self.document, lines.number
        arguments, lines.text = "", lines.text[start.end() :]
        while not (closer := re.search(r"/?[>%]\}\}", lines.text)):
            arguments += f"{lines.take()} "
            if not lines or lines.blank:
                document.complain(line, "this shortcode is not closed; end it with `>}}`")
                return
        arguments += lines.text[: closer.start()]
        lines.text = lines.text[closer.end() :]
        if start["name"] == "include":
            add_included(self.parser, parent, arguments.strip(" \"'"), line)
        elif start["name"] == "figure":
            given = all_attributes(arguments)
            if caption := " ".join(given[part] for part in ("title", "caption", "attr") if part in given):
                parent = add_box(document, parent, new_box(document, line, "figure"), caption)
            kept = {name: value for name, value in given.items() if name in ("alt", "width", "height")}
            add_image(document, parent, given.get("src", ""), kept, line)


def _embedded(document: Document, match: re.Match[str], line: int) -> str | None:
    words = [word.strip('"') for word in re.sub(r'[\w-]+=(?:"[^"]*"|\S*)', "", match["arguments"]).split()]
    id = all_attributes(match["arguments"]).get("id") or "".join(words[-1:] if match["name"] == "tweet" else words[:1])
    if not id:
        return None
    address = _EMBEDDED[match["name"]].format(id=id, path="/".join(words[:2]))
    return f"{start_tag('a', {'href': address_of(document, address, line)})}{escape(address)}</a>"


INLINE = (
    InlineForm("{{<", rf"\{{\{{< *(?P<name>{'|'.join(_EMBEDDED)}) (?P<arguments>[^{{}}]*?)[>%]\}}\}}", _embedded),
    InlineForm("{{", r"\{\{([<%])/\*([^{}]*)\*/([>%])\}\}", lambda _, match, __: escape(match.expand(r"{{\1\2\3}}"))),
)
