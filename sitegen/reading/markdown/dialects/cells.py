"""Code cells of R Markdown, Quarto and MyST. They are never run: `cells: show` shows what their author let be seen."""

import re
from dataclasses import replace
from xml.etree.ElementTree import Element

from sitegen.reading.foreign_front_matter import HIDING_OPTIONS
from sitegen.reading.markdown.blocks import Parser
from sitegen.reading.markdown.boxes import add_box, add_image, new_box
from sitegen.reading.markdown.directives import Directive, yaml_options
from sitegen.reading.markdown.document import Document, InlineForm
from sitegen.reading.markdown.highlighting import code_html

LANGUAGES = {
    *("r", "python", "julia", "ojs", "stan", "sql", "bash", "sh", "zsh", "js", "css", "c", "cpp", "rcpp", "fortran"),
    *("ruby", "perl", "node", "go", "haskell", "scala", "octave", "sas", "stata", "webr", "webr-r", "pyodide"),
    *("mermaid", "dot", "tikz", "cat", "embed", "verbatim"),
}
_STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
_CHUNK_OPTION = rf"([\w.-]++)\s*=\s*((?:{_STRING}|\((?:{_STRING}|[^()])*+\)|[^,])*+)"
_SETS_DEFAULTS = r"(?m)^[^#\n]*?opts_chunk\$set\(((?:[^()]++|\([^()]*+\))*+)"
_COMMENTED_OPTIONS = r"(?:(?:#|//|%%|--) ?\|.*\n)*"
_GRAPHICS = r"""\s*(?:knitr::)?include_graphics\(\s*(?:path *= *)?["']([^"']+)["'][^()]*\)"""


def read_chunk(header: str, text: str, line: int) -> Directive:
    """knitr's `r label, echo=FALSE`, and Quarto's `#| echo: false` under it. Options are named as in Quarto."""
    language, rest = re.split(r"[\s,]+|$", header, maxsplit=1)
    options = _r_options(rest)
    if (label := rest.partition(",")[0].strip(" \"'")) and "=" not in label:
        options["label"] = label
    commented = match[0] if (match := re.match(_COMMENTED_OPTIONS, text)) else ""
    written = re.sub(r"(?m)^[^|]*\| ?", "", commented)
    options |= yaml_options(written) or _r_options(written)
    options = {name.replace(".", "-"): value for name, value in options.items()}
    return Directive(language.lower(), "", options, text[len(commented) :], line, line + 1 + commented.count("\n"))


def _r_options(written: str) -> dict[str, str]:
    return {name: _r_value(value.strip()) for name, value in re.findall(_CHUNK_OPTION, written)}


def _r_value(written: str) -> str:
    if re.fullmatch(_STRING, written):
        return re.sub(r"""\\([\\"'])""", r"\1", written[1:-1])
    return written


def read_code_cell(parser: Parser, parent: Element, cell: Directive) -> None:
    """MyST's, whose argument is the language."""
    options = {"label": cell.id, "fig-cap": cell.options.get("caption", "")}
    if re.search("remove[-_](?:cell|input)", cell.options.get("tags", "")):
        options["echo"] = "false"
    add_cell(parser, parent, replace(cell, name=re.sub(r"^i(python)\d?|\W.*", r"\1", cell.argument), options=options))


def add_cell(parser: Parser, parent: Element, cell: Directive) -> None:
    """A cell that would make a figure or table keeps its caption and number, so that references to it hold."""
    document = parser.md
    options = document.cell_defaults | cell.options
    document.cell_defaults |= _defaults_set_by(cell.body)
    if not _may_show(document, cell.line, "this code cell") or not is_on(options, "include"):
        return
    is_shown = is_on(options, "echo")
    box, id, caption = _output_of(document, cell)
    images = [] if re.sub(_GRAPHICS, "", cell.body).strip() else re.findall(_GRAPHICS, cell.body)
    code = code_html(cell.body.strip("\n") + "\n", cell.name) if is_shown and cell.body.strip() else ""
    if code and images:
        document.add_html(parent, code)
    if id or caption:
        parent = add_box(document, parent, new_box(document, cell.line, box, id), caption)
    if code and not images:
        document.add_html(parent, code)
    width = {"width": options["out-width"]} if re.fullmatch(r"[\d.]+(?:%|px)", options.get("out-width", "")) else {}
    for image in images:
        add_image(document, parent, image, {"alt": options.get("fig-alt", ""), **width}, cell.line)


def _defaults_set_by(code: str) -> dict[str, str]:
    """`opts_chunk$set(echo = FALSE)` holds for the cells after it."""
    arguments = ",".join(re.sub(f"({_STRING})|#.*", r"\1", call) for call in re.findall(_SETS_DEFAULTS, code))
    return {name: value for name, value in _r_options(arguments).items() if name in HIDING_OPTIONS}


def is_on(options: dict[str, str], name: str) -> bool:
    """What only running would tell, as in `echo=show_code` or `echo=-1`, may be meant to stay hidden."""
    return options.get(name, "true").partition("#")[0].strip().lower() in ("true", "t", "yes", "fenced")


def _output_of(document: Document, cell: Directive) -> tuple[str, str, str]:
    """Its box, id and caption."""
    label, caption = cell.options.get("label", ""), cell.options.get("fig-cap", "")
    if label.startswith("tbl-"):
        return "table", label, cell.options.get("tbl-cap", "")
    if not document.is_bookdown or label.startswith("fig-"):
        return "figure", label if caption or label.startswith("fig-") else "", caption
    if label and not caption and (table := re.search(rf"\bcaption\s*=\s*({_STRING})", cell.body)):
        return "table", f"tab:{label}", _r_value(table[1])
    return "figure", f"fig:{label}" if label and caption else "", caption


def _may_show(document: Document, line: int, what: str) -> bool:
    if not document.context.shows_cells and not document.has_refused_cells:
        document.has_refused_cells = True
        document.complain(
            line,
            f"{what} would have to be run, which sitegen never does; to show the article's cells without running "
            'them, put `cells: show` in its front matter, or `cells = "show"` in the settings',
        )
    return document.context.shows_cells


def _inline_code(document: Document, match: re.Match[str], line: int) -> None:
    """If it may be shown, it is code like any other."""
    _may_show(document, line, "this inline code")


PANDOC_INLINE = (InlineForm("`", r"`(?:r|\{(?:r|python|julia|ojs)\})\s[^`]+`", _inline_code),)
