"""The HTML of boxes: alerts, theorems and their kin, and the figures and tables that an author brings."""

from html import escape

from sitegen.model.slots import ALERTS, CAPTIONED, Container
from sitegen.rendering.markup import element
from sitegen.values.languages import word


def name_of(box: Container) -> str:
    """Such as "Theorem", in the page's language."""
    return word(box.box.title())


def box_html(box: Container, label: str, title: str, content: str) -> str:
    """`label` is HTML such as "Theorem 2.1", and `title` is the author's."""
    id = box.id or None
    if box.box in CAPTIONED:
        caption = f"<b>{label}.</b> {title}" if box.numbered else title
        html = (caption and element("figcaption", caption)) + content
        return element("figure", html, class_="pictured" if box.box == "figure" else "tabular", id=id)
    if box.box in ALERTS:
        style, head = "alert", title or label
    else:
        style, head = "box", f"<b>{label}</b>" + (title and f" <span>{title}</span>")
    classes = f"{style} {box.box}"
    if box.fold or box.box == "solution":
        summary = element("summary", head, class_=f"{style}-title")
        return element("details", summary + content, class_=classes, id=id, open=box.fold == "open")
    return element("div", element("p", head, class_=f"{style}-title") + content, class_=classes, id=id)


def label_about(box: Container, subject: str) -> str:
    """Such as "Solution to Exercise 2.1". `subject` is HTML."""
    phrase = word("Solution to {name}" if box.box == "solution" else "Proof of {name}")
    return escape(phrase).replace("{name}", subject)
