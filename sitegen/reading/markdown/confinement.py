"""Where in an HTML tag a computed value may stand. It may come from a data file, and must stay text."""

import re

from sitegen.model.slots import Confinement
from sitegen.patterns import lazy_pattern
from sitegen.problems import Mistake

_TEXT = lazy_pattern(r"alt|title|value|placeholder|label|abbr|datetime|download|aria-.*|data-(?!(?:hx|ng|on|bind)\b).*")
# Events, whole documents, and what Alpine, htmx, Vue, Angular and Knockout run.
_PROGRAM = lazy_pattern(r"on.*|srcdoc|sandbox|allow|is|:.*|(?:data-)?(?:x|hx|v|ng|on|bind)(?:[-:].*)|data-bind|_")
_ADDRESS = lazy_pattern(r"(?:xlink:)?href|src|srcset|poster|(?:form)?action|data|cite|ping|background|longdesc")
# Their attributes say what to run or load, or rewrite those of another element.
_ACTIVE_TAGS = ("script", "style", "link", "meta", "base", "object", "embed", "param", "animate", "set")
_SETTLED_HOST = lazy_pattern(r"\s*(?:(?:https?:|ftp:)?//[^/\\?#{]+[/?#]|mailto:|tel:)", re.IGNORECASE)
_HOST = lazy_pattern(r"\s*(?:[a-z][a-z0-9+.-]*:|//)", re.IGNORECASE)


def confinement_in(tag: str, attribute: str, value: str) -> Confinement:
    """What an expression may give within `value`, which is as the author wrote it."""
    if tag in _ACTIVE_TAGS:
        raise Mistake(f"`<{tag}>` cannot hold `{{{{ … }}}}`, as a value there would be more than text")
    if _TEXT.fullmatch(attribute):
        return "text"
    if _PROGRAM.fullmatch(attribute):
        raise Mistake(
            f"`{attribute}` cannot hold `{{{{ … }}}}`, as a value there could be run as a script; "
            "put it in a `data-` attribute, and read it from there"
        )
    if _ADDRESS.fullmatch(attribute):
        addresses = value.split(",") if attribute == "srcset" else [value]
        if all(_SETTLED_HOST.match(address) for address in addresses if "{{" in address):
            return "address"
        if _HOST.match(value):
            raise Mistake("`{{ … }}` can stand in an address only after its host, like `https://example.org/{{ id }}`")
        raise Mistake("an address inside the site cannot hold `{{ … }}`; write the path from this article")
    if "url(" in value.lower():
        raise Mistake(f"`{attribute}` cannot hold `{{{{ … }}}}` beside `url(…)`, as it could choose what to load")
    return "word"
