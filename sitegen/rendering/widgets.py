"""The HTML around computed content: figures, controls and notes."""

import re
from collections.abc import Sequence

from sitegen.model.answers import Control
from sitegen.rendering.fragments import Display
from sitegen.rendering.markup import element, start_tag, text_html

_MOST_BUTTONS = 5
_BLOCK_TAG = re.compile(r"<(?:div|pre|ul|ol|dl|table|blockquote|figure|details|fieldset|hr|h[1-6]|p )")


def figure(display: Display, id: str | None, label: str, caption: str, download: str, file_name: str) -> str:
    link = element("a", "Download the numbers (CSV)", href=download, download=file_name)
    how = f'<details class="how"><summary>How this was computed</summary>{display["recipe"]}<p>{link}</p></details>'
    content = f"<figcaption><b>{label}.</b> {caption}</figcaption>{display['html']}{how}"
    return element("figure", content, class_="drawn" if display["sort"] == "Figure" else "tabular", id=id)


def panel(controls: Sequence[Control], name: str) -> str:
    """Disabled until the script runs, so that without it the page shows the values in `params`."""
    inputs = "".join(map(_control, controls))
    return element("fieldset", inputs, class_="controls", data_panel=name, aria_label="Controls", disabled=True)


def _control(control: Control) -> str:
    name, labels, default = control.name, [" ".join(label.split()) for label in control.labels], control.default
    id, title, texts = f"control-{name}", text_html(_title(name)), list(map(text_html, labels))
    label = element("label", title, for_=id)
    if control.style == "again":
        content = f'<button type="button">Run it again</button><output>{title} <span>{texts[default]}</span></output>'
    elif control.style == "slider":
        last, width = len(labels) - 1, f"min-width:{max(map(len, labels))}ch"
        slider = start_tag("input", type="range", id=id, min=0, max=last, value=default, aria_valuetext=labels[default])
        content = label + slider + element("span", texts[default], aria_hidden="true", style=width)
    elif len(labels) > _MOST_BUTTONS:
        options = (element("option", text, value=i, selected=i == default) for i, text in enumerate(texts))
        content = label + element("select", "".join(options), id=id)
    else:
        radios = [start_tag("input", type="radio", name=name, value=i, checked=i == default) for i in range(len(texts))]
        buttons = "".join(f"<label>{radio}{text}</label>" for radio, text in zip(radios, texts, strict=True))
        content = element("b", title, id=id) + element("div", buttons, role="radiogroup", aria_labelledby=id)
    style, lines = f"control {control.style}", "\n".join(labels)
    return element("div", content, class_=style, data_name=name, data_default=default, data_labels=lines)


def _title(name: str) -> str:
    """`sample_size` reads "Sample size", but `n` is a symbol and keeps its case."""
    words = name.replace("_", " ")
    return words if len(words) <= 2 else words[0].upper() + words[1:]


def fits_in_margin(html: str) -> bool:
    """A sidenote stands inside a paragraph, where HTML allows no list, table or code block."""
    return not _BLOCK_TAG.search(html)


def note_mark(number: int) -> str:
    return f'<sup class="note-mark"><a href="#note-{number}" aria-label="Note {number}">{number}</a></sup>'


def sidenote(number: int, html: str) -> str:
    text = re.sub(r"</?p>", "", re.sub(r"</p>\s*<p>", "<br>", html)).strip()
    return f'<small class="sidenote" id="note-{number}" role="note"><b>{number}</b> {text}</small>'


def endnotes(notes: dict[int, str]) -> str:
    items = "".join(f'<li value="{number}" id="note-{number}">{html}</li>' for number, html in notes.items())
    return f'<ol class="footnotes">{items}</ol>' if notes else ""
