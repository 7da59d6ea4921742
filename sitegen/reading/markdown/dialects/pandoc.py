"""What Pandoc reads otherwise than GitHub does, and which therefore holds only in `.qmd` and `.Rmd` files."""

import re
from xml.etree.ElementTree import Element

from sitegen.problems import shorten
from sitegen.reading.markdown.blocks import BlockSyntax
from sitegen.reading.markdown.containers import List
from sitegen.reading.markdown.document import Document, InlineForm, add_prose
from sitegen.reading.markdown.inline import inline_html
from sitegen.reading.markdown.lines import Lines
from sitegen.reading.markdown.tex import OPENER

_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"]
_READ_AS_MATH = r"\\(?:end|ref|eqref|(?:re)?newcommand|providecommand|DeclareMathOperator)\b"
_STYLES = {"^": "sup", "~": "sub", "emph": "em", "textit": "em", "textbf": "strong", "texttt": "code"}


class LetteredList(List):
    """`a.`, `(a)`, `ii)`, `(1)` and `#.`. A capital with a full stop needs two spaces, so that initials stay."""

    signs = ""
    pattern = (
        r"(?P<marker> {0,3}(?![A-Z]\. \S|p\. \d|\d+[.)])\(?(?P<number>[a-zA-Z#@]|[ivx]{2,4}|\d{1,3})[.)])"
        r"(?:(?P<empty>(?!))| {1,4}(?! ))"
    )

    def interrupts(self, line: str, paragraph: bool) -> bool:
        return not paragraph and self.start.match(line) is not None

    def counting(self, number: str) -> dict[str, str]:
        if number.isdigit() or number in "#@":
            return super().counting(number if number.isdigit() else "1")
        if number in _ROMAN and number not in "vx":
            return {"type": "i", **super().counting(str(_ROMAN.index(number) + 1))}
        position = ord(number[0].lower()) - ord("a") + 1
        return {"type": "a" if number.islower() else "A", **super().counting(str(position))}


class LineBlock(BlockSyntax):
    """Verse, or an address."""

    signs = "|"
    pattern = r"\|(?: (?P<words>[^|]*))?$"

    def interrupts(self, line: str, paragraph: bool) -> bool:
        return False

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        first, verses = lines.number, []
        while lines and (verse := self.start.match(lines.text)):
            words = (verse["words"] or "").rstrip()
            verses.append("\xa0" * (len(words) - len(words.lstrip())) + words.lstrip())
            lines.advance()
        add_prose(parent, "p", "\\\n".join(verses), first)


class PrintCommand(BlockSyntax):
    """A line of LaTeX that lays out the printed page."""

    signs = "\\"
    pattern = (
        r"\\(?:newpage|pagebreak|clear(?:double)?page|(?:front|main|back)matter|appendix|(?:big|med|small)skip"
        r"|let\\\w+\\\w+|noindent|centering|printindex|tableofcontents|[vh]fill|(?:[vh]space\*?|setlength|setcounter)(?:\{[^{}]*\})+)"
        r"[ \t]*$"
    )

    def read(self, parent: Element, lines: Lines, start: re.Match[str]) -> None:
        lines.advance()


def _styled(document: Document, match: re.Match[str], line: int) -> str:
    tag = _STYLES[match["style"]]
    return f"<{tag}>{inline_html(document, match['words'], line)}</{tag}>"


def _refuse_latex(document: Document, match: re.Match[str], line: int) -> str:
    advice = "write it in Markdown, or in a ```{=latex} fence to leave it out"
    document.complain(line, f"`{shorten(match[0], 40)}` is LaTeX outside math; {advice}")
    return ""


PANDOC_INLINE = (
    InlineForm("^", r"(?<!\[)(?P<style>\^)(?P<words>(?:\\ |[^\s^\[$`]){1,100}+)\^", _styled),
    InlineForm("~", r"(?<!~)(?P<style>~)(?P<words>(?:\\ |[^\s~$`]){1,100}+)~(?!~)", _styled),
    InlineForm("-", r"(?<!-)---?(?![->])", lambda _, match, __: "—" if match[0] == "---" else "–"),
    InlineForm("\\", r"\\(?P<style>emph|text(?:it|bf|tt))\{(?P<words>[^{}]*)\}", _styled),
    InlineForm("\\", r"\\index[a-z]?\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*+\})*+\}|\\noindent\b", lambda *_: ""),
    InlineForm("\\", r"\\(?:newline|linebreak)\b", lambda *_: "<br>"),
    InlineForm("\\", r"\\ ", lambda *_: "\xa0"),
    InlineForm("\\", rf"(?!{OPENER}|{_READ_AS_MATH})\\[A-Za-z]{{2,}}\{{[^{{}}\n]*\}}", _refuse_latex),
)
