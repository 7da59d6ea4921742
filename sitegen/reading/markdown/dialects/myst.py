"""MyST's directives, targets and comments."""

import re
from dataclasses import replace
from xml.etree.ElementTree import Element, SubElement

from sitegen.model.slots import ARGUMENTS, STATEMENTS
from sitegen.reading.markdown.admonitions import ADMONITIONS, add_admonition, names_a_solution
from sitegen.reading.markdown.blocks import BlockSyntax, Parser
from sitegen.reading.markdown.boxes import add_box, add_fold, add_image, add_plain, add_tab, name_last_block, new_box
from sitegen.reading.markdown.dialects.cells import read_code_cell
from sitegen.reading.markdown.directives import OWN_DIRECTIVES, Directive, DirectiveReader, read_box, read_directive
from sitegen.reading.markdown.document import TITLE, add_prose
from sitegen.reading.markdown.fences import take_until
from sitegen.reading.markdown.highlighting import code_html
from sitegen.reading.markdown.lines import Lines
from sitegen.reading.markdown.raw import add_raw_html
from sitegen.reading.markdown.tables import add_table
from sitegen.reading.markdown.tex import math_token

_GATE = r"\s*(?:`{3,}|:{3,})\s*\{(?:exercise|solution)-(start|end)\}"
_ROWS = r"\s*(?:\||[^\n]*\|[^\n]*\n[ :|]*--)"
_MENDS = {
    "eval-rst": "holds reStructuredText, which is not read; write it in Markdown",
    "literalinclude": "is not read; put the code in a fence",
    "glue:figure": "shows what code has made, which is never run; save the image and use `{figure}`",
    "glue": "shows what code has made, which is never run; use a block, or write the result",
    "exercise-end": "ends no `{exercise-start}`",
    "solution-end": "ends no `{solution-start}`",
}


def known_directive(name: str, argument: str, text: str, line: int) -> Directive | None:
    """`table` is a kind of block too, which holds parameters and not rows."""
    if not (name.lower() in DIRECTIVES or name.startswith(("prf:", "glue:"))):
        return None
    directive = read_directive(name, argument, text, line)
    return None if name == "table" and not re.match(_ROWS, directive.body) else directive


def add_directive(parser: Parser, parent: Element, directive: Directive, following: Lines) -> None:
    name = directive.name.lower()
    if name.endswith("-start"):
        directive = _gated(parser, directive, following)
    elif name.startswith("prf:"):
        directive = _statement(directive)
    else:
        directive = replace(directive, name=name if name in DIRECTIVES else "glue")
    DIRECTIVES[directive.name](parser, parent, directive)


def _gated(parser: Parser, start: Directive, lines: Lines) -> Directive:
    """`{solution-start}` holds all up to `{solution-end}`."""
    name, first = start.name.lower().removesuffix("-start"), lines.number
    depths = {"start": 1, "end": -1}
    body = take_until(lines, lambda text: depths[gate[1]] if (gate := re.match(_GATE, text)) else 0)
    if body is None:
        parser.md.complain(start.line, f"`{{{start.name}}}` is not closed; put `{{{name}-end}}` after what it holds")
    while lines and not lines.take().strip().startswith(("```", ":::")):
        pass
    # The blank line stands for the line that closes the fence, so that later lines keep their numbers.
    return replace(start, name=name, body=f"{start.body}\n{body or ''}", body_line=first - 1 - start.body.count("\n"))


def _statement(directive: Directive) -> Directive:
    """sphinx-proof has more sorts than we number. The others are named in a box, and keep their label."""
    name = directive.name.lower().removeprefix("prf:")
    if name in (*STATEMENTS, *ARGUMENTS):
        return replace(directive, name=name)
    title = name.capitalize() + (f" ({directive.argument})" if directive.argument else "")
    return replace(directive, name="admonition", argument=title)


def _admonition(parser: Parser, parent: Element, directive: Directive) -> None:
    name, title = directive.name, directive.argument
    if "solution" in directive.classes:
        name = "solution"
    elif name not in ADMONITIONS:
        name = next((style for style in directive.classes if style in ADMONITIONS), "note")
    # In Sphinx, what follows the name of a note is its first sentence.
    is_text = directive.name in ADMONITIONS and not directive.body.strip()
    box = add_admonition(
        parser.md, parent, name, directive.line, "" if is_text else title, directive.id, directive.fold
    )
    parser.fill(box, Lines(title, directive.line) if is_text else directive.lines)


def _fold(parser: Parser, parent: Element, directive: Directive) -> None:
    if "solution" in directive.classes or names_a_solution(directive.argument):
        _admonition(parser, parent, directive)
        return
    parser.fill(add_fold(parent, directive.argument, directive.line, directive.fold), directive.lines)
    name_last_block(parser.md, parent, directive.id, directive.line)


def _tab(parser: Parser, parent: Element, directive: Directive) -> None:
    parser.fill(add_tab(parent, directive.argument, directive.line), directive.lines)


def _layout(parser: Parser, parent: Element, directive: Directive) -> None:
    """Columns, grids and the like stand one under another."""
    tag = "blockquote" if directive.name in ("epigraph", "pull-quote", "highlights") else "div"
    element = add_plain(parser.md, parent, tag, {"id": directive.id} if directive.id else {}, directive.line)
    parser.fill(element, directive.lines)


def _math(parser: Parser, parent: Element, directive: Directive) -> None:
    label = f"\\label{{{directive.id}}}" if directive.id else ""
    tex = f"{directive.argument} {directive.body}{label}"
    SubElement(parent, "p").text = math_token(parser.md, tex, directive.body_line, display=True)


def _image(parser: Parser, parent: Element, directive: Directive) -> None:
    given = {name: value for name, value in directive.options.items() if name in ("alt", "width", "height")}
    add_image(parser.md, parent, directive.argument, given, directive.line)


def _named_image(parser: Parser, parent: Element, directive: Directive) -> None:
    _image(parser, parent, directive)
    name_last_block(parser.md, parent, directive.id, directive.line)


def _figure(parser: Parser, parent: Element, directive: Directive) -> None:
    """The first paragraph is the caption; in `figure-md` it is the last."""
    is_markdown = directive.name == "figure-md"
    id = directive.argument if is_markdown else directive.id
    figure = add_box(parser.md, parent, new_box(parser.md, directive.line, "figure", id))
    if directive.argument and not is_markdown:
        _image(parser, figure, directive)
    parser.fill(figure, directive.lines)
    if captions := [text for text in figure.iterfind("p[@line]") if not (text.text or "").startswith("![")]:
        captions[-1 if is_markdown else 0].tag = TITLE


def _table(parser: Parser, parent: Element, directive: Directive) -> None:
    document, line = parser.md, directive.line
    if directive.argument or directive.id:
        parent = add_box(document, parent, new_box(document, line, "table", directive.id), directive.argument)
    headers = int(count) if re.fullmatch("[0-9]", count := directive.options.get("header-rows", "")) else 0
    if directive.name == "table":
        parser.fill(parent, directive.lines)
    elif "file" in directive.options:
        document.complain(line, "`:file:` is not read; show the file with a `{data}` block")
    elif directive.name == "csv-table":
        import csv  # few articles need it

        header = [directive.options["header"]] if "header" in directive.options else []
        records = csv.reader([*header, *directive.body.strip().splitlines()], skipinitialspace=True)
        add_table(parser, parent, [[Lines(cell, line) for cell in row] for row in records], headers + len(header))
    else:
        _list_table(parser, parent, directive, headers)


def _list_table(parser: Parser, parent: Element, directive: Directive, headers: int) -> None:
    holder = Element("div")
    parser.fill(holder, directive.lines)
    rows = [item.findall("ul/li") for item in holder.iterfind("ul/li")]
    if len(holder) != 1 or not rows or not all(rows):
        parser.md.complain(directive.line, "`list-table` needs a list of rows, each of which is a list of cells")
    add_table(parser, parent, rows, headers)


def _code(parser: Parser, parent: Element, directive: Directive) -> None:
    if caption := directive.options.get("caption"):
        add_prose(parent, "p", caption, directive.line)
    language = re.sub(r"[^\w+#.-].*", "", directive.argument)
    parser.md.add_html(parent, code_html(directive.body.lstrip("\n"), language))
    name_last_block(parser.md, parent, directive.id, directive.line)


def _raw(parser: Parser, parent: Element, directive: Directive) -> None:
    if "html" in directive.argument.split():
        add_raw_html(parser.md, parent, directive.body, directive.body_line)


def _only(parser: Parser, parent: Element, directive: Directive) -> None:
    if re.fullmatch(r"(?:\w+ or )*html(?: or \w+)*|not (?!html)\w+", directive.argument):
        parser.fill(parent, directive.lines)


def _rubric(parser: Parser, parent: Element, directive: Directive) -> None:
    add_prose(SubElement(parent, "p"), "strong", directive.argument, directive.line)


def _refuse(parser: Parser, parent: Element, directive: Directive) -> None:
    parser.md.complain(directive.line, f"`{{{directive.name}}}` {_MENDS[directive.name]}")


DIRECTIVES: dict[str, DirectiveReader] = {
    **OWN_DIRECTIVES,
    **dict.fromkeys([*ADMONITIONS, "admonition", "margin", "sidebar", "aside", "topic"], _admonition),
    **dict.fromkeys(["card", "grid-item-card"], _admonition),
    **dict.fromkeys(["exercise-start", "solution-start"], read_box),
    **dict.fromkeys(["dropdown", "toggle"], _fold),
    **dict.fromkeys(["tab", "tab-item", "tabbed"], _tab),
    **dict.fromkeys(["div", "container", "grid", "grid-item", "card-carousel", "tab-set", "glossary"], _layout),
    **dict.fromkeys(["epigraph", "pull-quote", "highlights"], _layout),
    **dict.fromkeys(["figure", "figure-md"], _figure),
    **dict.fromkeys(["table", "list-table", "csv-table"], _table),
    **dict.fromkeys(["code", "code-block", "sourcecode"], _code),
    # The theme has its own contents, search and list of references.
    **dict.fromkeys(
        ["contents", "tableofcontents", "toctree", "index", "bibliography", "footbibliography"], lambda *_: None
    ),
    **dict.fromkeys(_MENDS, _refuse),
    "code-cell": read_code_cell,
    "image": _named_image,
    "math": _math,
    "only": _only,
    "raw": _raw,
    "rubric": _rubric,
}


class TargetLabel(BlockSyntax):
    """`(label)=` names the block under it."""

    signs = "("
    pattern = r" {0,3}\((?P<id>[\w:./+ -]+)\)=[ \t]*$"

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        line, blocks = lines.number, len(parent)
        lines.advance()
        while lines and lines.blank:
            lines.advance()
        if lines and not self.start.match(lines.text):
            self.parser.read_one(parent, lines)
        if len(parent) == blocks:
            self.document.add_html(parent, "")
        name_last_block(self.document, parent, "-".join(start["id"].split()), line)


class Unseen(BlockSyntax):
    """A `% comment`, or the `+++` between two cells. In other Markdown than MyST's they are text."""

    signs = "%+"
    pattern = r" {0,3}(?:%|\+\+\+(?: *\{.*\})? *$)"

    def interrupts(self, line: str, paragraph: bool) -> bool:
        return super().interrupts(line, paragraph) and self.document.is_myst

    def accepts(self, parent: Element, lines: Lines) -> bool:
        return self.document.is_myst

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        lines.advance()
