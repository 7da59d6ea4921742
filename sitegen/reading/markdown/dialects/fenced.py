"""Which generator a fence of backticks or colons belongs to."""

import re
from xml.etree.ElementTree import Element

from sitegen.reading.markdown.blocks import BlockSyntax
from sitegen.reading.markdown.dialects import bookdown, cells, myst
from sitegen.reading.markdown.dialects.quarto import add_div
from sitegen.reading.markdown.fences import KIND, Fenced, take_until
from sitegen.reading.markdown.highlighting import code_html
from sitegen.reading.markdown.lines import Lines

_PANDOC_INFO = r"\{\s*(?:[.#}]|[\w-]+=)"


class AnyFenced(Fenced):
    def add_block(self, parent: Element, lines: Lines, line: int, block: re.Match[str], body: str) -> None:
        kind, header = block["kind"], block[0].strip("{} ")
        is_chunk = bool(block["options"].strip())  # knitr has its options inside the braces
        if kind in self.document.context.own_kinds:
            super().add_block(parent, lines, line, block, body)
        elif block[0].startswith("{{"):  # Quarto's way to show a cell as it is written
            self.document.add_html(parent, code_html(f"```{{{header}}}\n{body}```\n", ""))
        elif kind.startswith("="):
            pass  # raw text for another output than HTML
        elif kind in bookdown.ENGINES and (is_chunk or kind not in myst.DIRECTIVES):
            bookdown.add_engine(self.parser, parent, cells.read_chunk(header, body, line))
        elif kind.lower() in cells.LANGUAGES:
            cells.add_cell(self.parser, parent, cells.read_chunk(header, body, line))
        elif directive := myst.known_directive(kind, block["argument"].strip(), body, line):
            myst.add_directive(self.parser, parent, directive, lines)
        else:
            super().add_block(parent, lines, line, block, body)


class ColonFenced(BlockSyntax):
    """Pandoc's div, `::: {.callout-note}`, and MyST's directive, `:::{note}`."""

    signs = ":"
    pattern = r"(?P<indent> {0,3}):{3,}+[ \t]*+(?P<info>.*)"

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        line, info = lines.number, start["info"].rstrip(": \t")
        lines.advance()
        if not info:
            self.document.complain(
                line, "this `:::` closes nothing; delete it, or open a box with `::: {.callout-note}`"
            )
            return
        body = take_until(lines, self._nesting, len(start["indent"]))
        if body is None:
            self.document.complain(line, "this `:::` is not closed; put a line of `:::` after what it holds")
        elif not re.match(_PANDOC_INFO, info) and (block := KIND.match(info)):
            AnyFenced(self.parser).add_block(parent, lines, line, block, body)
        else:
            add_div(self.parser, parent, info, Lines(body, line + 1), line)

    def _nesting(self, text: str) -> int:
        fence = self.start.match(text.lstrip())
        return 0 if not fence else 1 if fence["info"].strip() else -1
