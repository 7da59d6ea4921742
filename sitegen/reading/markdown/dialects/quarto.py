"""Quarto's and Pandoc's divs, and the `@` references to what they hold."""

import re
from xml.etree.ElementTree import Element

from sitegen.model.slots import ARGUMENTS, CAPTIONED, STATEMENTS, Reference
from sitegen.reading.markdown.admonitions import ADMONITIONS, add_admonition, names_a_solution
from sitegen.reading.markdown.attributes import all_attributes, html_attributes
from sitegen.reading.markdown.blocks import Parser
from sitegen.reading.markdown.boxes import Fold, add_box, add_fold, add_plain, new_box
from sitegen.reading.markdown.document import HEADING_TAGS, TITLE, Document, InlineForm, label_of
from sitegen.reading.markdown.lines import Lines

PREFIXES = {
    "thm": "theorem",
    "lem": "lemma",
    "cor": "corollary",
    "prp": "proposition",
    "cnj": "conjecture",
    "def": "definition",
    "exm": "example",
    "exr": "exercise",
    "sol": "solution",
    "rem": "remark",
    "fig": "figure",
    "tbl": "table",
}
_REFERRED_TO = "|".join([*PREFIXES, "eq", "sec", "lst", "nte", "tip", "wrn", "imp", "cau"])
_ID = rf"(?:(?i:{_REFERRED_TO})-|(?i:fig|tbl|eq|sec):)\w+(?:[-:.]\w+)*"
_FOLDS: dict[str, Fold] = {"true": "closed", "false": "open"}


def bookdown_id(box: str, label: str) -> str:
    """There the theorem `#pyth` is referred to as `thm:pyth`."""
    prefix = next((prefix for prefix, word in PREFIXES.items() if word == box), "")
    return f"{prefix}:{label}" if prefix and label else label


def add_div(parser: Parser, parent: Element, info: str, body: Lines, line: int) -> None:
    document, given = parser.md, _attributes(info)
    id, classes = given.get("id", ""), given.get("class", "").split()
    title = given.get("title") or given.get("name", "")
    names = [re.sub("^(?:callout-|rmd)", "", name) for name in classes]
    by_id = PREFIXES.get(id.partition("-")[0]) if "-" in id else None
    by_class = next((name for name in ("solution", *STATEMENTS, *ARGUMENTS) if name in names), None)
    alert = next((name for name in names if name in ADMONITIONS), "note" if "callout" in classes else None)
    fold = _FOLDS.get(given.get("collapse", "").lower(), "")
    if _is_left_out(classes, given) or id == "refs":  # the list of references stands at the end
        return
    if box := "solution" if by_class == "solution" else by_id or by_class:
        id = id if by_id or not document.is_bookdown else bookdown_id(box, id)
        element = add_box(document, parent, new_box(document, line, box, id, fold=fold), title)
    elif alert:
        heading = re.match(r"\s*#+ +(.*\S)", body.source.text)
        alert = "solution" if heading and names_a_solution(heading[1]) else alert
        element = add_admonition(document, parent, alert, line, title, id, fold)
    elif "details" in classes:
        element = add_fold(parent, title, line, "closed")
    else:
        hidden = {"hidden": "hidden"} if "hidden" in classes else {}
        element = add_plain(document, parent, "div", html_attributes(given) | hidden, line)
    parser.fill(element, body)
    if box in CAPTIONED:
        _caption_with_last_paragraph(element)
    elif (box or alert) and not title:
        _title_with_first_heading(document, element)


def _attributes(info: str) -> dict[str, str]:
    """`::: tip Mind this` and `:::tip[Mind this]` are VuePress's and Docusaurus's."""
    if info.startswith("{"):
        return all_attributes(info)
    name, title = re.split(r"(?=[\s\[{])|$", info, maxsplit=1)
    if title.strip().startswith("{"):
        given = all_attributes(title)
        return given | {"class": f"{name} {given.get('class', '')}"}
    return {"class": name, "title": re.sub(r"^\[(.*)\]$", r"\1", title.strip())}


def _is_left_out(classes: list[str], given: dict[str, str]) -> bool:
    """The format is HTML, and no profile or other condition is set."""

    def holds(condition: str, value: str) -> bool:
        is_html = condition.endswith("-format") and value in ("html", "html5", "html:js")
        return is_html == condition.startswith("when-")

    applies = all(holds(name, value) for name, value in given.items() if name.startswith(("when-", "unless-")))
    return "content-hidden" in classes if applies else "content-visible" in classes


def _title_with_first_heading(document: Document, box: Element) -> None:
    first = next((block for block in box if block.tag != TITLE), None)
    if first is not None and first.tag in HEADING_TAGS:
        for default in box.findall(TITLE):
            box.remove(default)
        first.tag = TITLE
        document.heading_targets.pop(label_of(first.text or ""), None)


def _caption_with_last_paragraph(box: Element) -> None:
    if len(box) > 1 and box[-1].tag == "p" and not (box[-1].text or "").startswith("!["):
        box[-1].tag = TITLE


def _reference(document: Document, match: re.Match[str], line: int) -> str:
    id = match["id"][0].lower() + match["id"][1:]  # `@Fig-rates` starts a sentence
    return document.slot(Reference(document.place(line), f"#{id}"))


def _bracketed(document: Document, match: re.Match[str], line: int) -> str:
    """`[-@fig-a]` and `[Fig. @fig-a]` have only the number; `[@fig-a; @fig-b]` is a list."""
    place, words = document.place(line), match["words"].removesuffix("-")
    ids = re.findall(f"@({_ID})", match[0])
    references = [document.slot(Reference(place, f"#{id}", bare=bool(match["words"]))) for id in ids]
    return words + ", ".join(references)


def _conditional(document: Document, match: re.Match[str], line: int) -> str | None:
    given = all_attributes(match["attributes"])
    return "" if _is_left_out(given.get("class", "").split(), given) else None


INLINE = (
    InlineForm("[", r"\[(?:[^\[\]]|\[[^\[\]]*+\])*+\](?P<attributes>\{[^{}]*?\.content-[^{}]*+\})", _conditional),
    InlineForm("@", rf"(?<![\w/])@(?P<id>{_ID})", _reference),
    InlineForm("[", rf"\[(?P<words>(?:[\w.]{{1,30}} )?-?)@{_ID}(?:[;,] *@{_ID})*\](?![(\[])", _bracketed),
)
