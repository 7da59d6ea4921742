"""The HTML around computed content: headings, boxes, figures, controls and notes."""

from collections.abc import Sequence
from html import escape

from sitegen.model.fragments import Control, Display
from sitegen.model.slots import Heading
from sitegen.rendering.markup import element, start_tag, text_html
from sitegen.values.languages import spoken, word

_MOST_BUTTONS = 5


def heading(slot: Heading, html: str) -> str:
    link = element("a", "", class_="anchor", href=f"#{slot.id}", aria_label=word("Link to this section"))
    return element(f"h{slot.level}", html + link, id=slot.id, **slot.attributes)


def figure(display: Display, id: str | None, label: str, caption: str, download: str, file_name: str) -> str:
    """Without the author's `caption` it has the view's own, which is in English."""
    if not caption:
        caption = display["caption"] if spoken().is_english else element("span", display["caption"], dir="auto")
    link = element("a", escape(word("Download the numbers (CSV)")), href=download, download=file_name)
    summary = element("summary", escape(word("How this was computed")))
    how = element("details", f"{summary}{display['recipe']}<p>{link}</p>", class_="how")
    content = f"<figcaption><b>{label}.</b> {caption}</figcaption>{display['html']}{how}"
    return element("figure", content, class_="drawn" if display["sort"] == "Figure" else "tabular", id=id)


def panel(controls: Sequence[Control], number: int, states: str) -> str:
    """Disabled until the script runs, so that without it the page shows the values in `params`."""
    inputs = "".join(map(_control, controls))
    words = {
        "aria_label": word("Controls"),
        "data_loading": word("Loading…"),
        "data_failed": word("The other values could not be loaded."),
    }
    start = start_tag("fieldset", class_="controls", data_panel=number, **words, disabled=True)
    return f'{start[:-1]} data-states="{states}">{inputs}</fieldset>'  # `states` is a token, which is not printable


def _control(control: Control) -> str:
    name, default = control.name, control.default
    labels = [" ".join(label.split()) for label in control.labels]
    texts = list(map(text_html, labels))
    id = f"control-{name}"
    title = text_html(_title(name))
    label = element("label", title, for_=id)
    if control.style == "again":
        button = element("button", escape(word("Run it again")), type="button")
        content = f"{button}<output>{title} <span>{texts[default]}</span></output>"
    elif control.style == "slider":
        last = len(labels) - 1
        width = f"min-width:{max(map(len, labels))}ch"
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


def note_mark(number: int) -> str:
    link = element("a", str(number), href=f"#note-{number}", aria_label=word("Note {number}", number=number))
    return element("sup", link, class_="note-mark")


def sidenote(number: int, html: str) -> str:
    return f'<small class="sidenote" id="note-{number}" role="note"><b>{number}</b> {html}</small>'


def endnotes(notes: dict[int, str]) -> str:
    items = "".join(f'<li value="{number}" id="note-{number}">{html}</li>' for number, html in sorted(notes.items()))
    return f'<ol class="footnotes">{items}</ol>' if notes else ""
