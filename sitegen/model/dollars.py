"""The one rule for which dollar signs enclose math, in prose and in labels alike."""

import re
from string import ascii_letters, digits

from sitegen.patterns import lazy_pattern

_TEXT_WITH_MATH = r"\\(?:text[a-z]*|[mh]box)\s*\{(?:[^{}$]*+\$(?:[^{}$]|\{[^{}$]*+\})*+\$)++[^{}$]*+\}"
_UP_TO_DOLLAR = rf"(?:[^$`\\]++|(?!{_TEXT_WITH_MATH})\\[\s\S])*+"
_TEX = rf"{_UP_TO_DOLLAR}(?:{_TEXT_WITH_MATH}{_UP_TO_DOLLAR}){{0,20}}+"
_DOLLARS = lazy_pattern(rf"\$`(?P<quoted>[^`]++)`\$|\$(?![$}}]|[)\]](?!\$))(?P<tex>{_TEX})\$")
_VALUE = r"\{\{[^{}]*+\}\}"
_AMOUNT_FOLLOWS = lazy_pattern(f"[0-9]|{_VALUE}")
_AMOUNT = lazy_pattern(rf"[-−.]?(?:{_AMOUNT_FOLLOWS.pattern})")
_WORD_CHARACTERS = frozenset(ascii_letters + digits)
_ONE_SYMBOL = lazy_pattern(r"\\[A-Za-z]+")  # as in `$\sim$6000`
_SURELY_TEX = lazy_pattern(r"\\[A-Za-z%$]|[\^_=]|^\s[A-Za-z]\s$")
_ALGEBRA = lazy_pattern(r"(?!.*(?:[A-Za-z]{3}|\w +\w))[A-Za-z0-9 ()\[\]{}|<>+*/!',.-]++(?<![,.(/-])")
_COMMAND = lazy_pattern(r"\\[A-Za-z]{2}")
_PROSE = lazy_pattern(r"\s[^\W\d_]{2,}[\s,.]|[-–(\[/*\"“]$")
_MARKUP = lazy_pattern(r"://|<!--|</[a-z]+>")
_DOLLAR_OR_ITS_COVER = lazy_pattern(rf"\$|\\\$|{_VALUE}")


def math_at(text: str, start: int) -> tuple[slice, int] | None:
    """Where the TeX stands that a single dollar sign at `start` opens, and where the text goes on."""
    match = _DOLLARS.match(text, start)
    if match and (match["quoted"] or _is_math(match)):
        return slice(*match.span("quoted" if match["quoted"] else "tex")), match.end()
    return None


def split_math(label: str) -> list[str]:
    r"""Words and TeX by turns, starting and ending with words. `\$` and `{{ … }}` stay in the words as written."""
    if "$" not in label:
        return [label]
    pieces = []
    start = position = 0
    while sign := _DOLLAR_OR_ITS_COVER.search(label, position):
        position = sign.end()
        if math := math_at(label, sign.start()):
            tex, position = math
            pieces += [label[start : sign.start()], label[tex]]
            start = position
    return [*pieces, label[start:]]


def _is_math(match: re.Match[str]) -> bool:
    """Whether two single dollar signs enclose math, and are not prices or R's `data$column`."""
    text, tex = match.string, match["tex"]
    start, end = match.span()
    if (_AMOUNT_FOLLOWS.match(text, end) and not _ONE_SYMBOL.fullmatch(tex)) or _MARKUP.search(tex):
        return False
    joined_after = text[end : end + 1] in _WORD_CHARACTERS
    joined_before = text[start - 1 : start] in _WORD_CHARACTERS
    if joined_before and tex[:1] in _WORD_CHARACTERS and (joined_after or " " in tex):
        return False
    if joined_after and tex.endswith(("/", ":")):  # $HOME/bin:$PATH
        return False
    amount = _AMOUNT.match(tex)
    if amount and _PROSE.search(tex, amount.end()) and not _SURELY_TEX.search(tex, amount.end()):
        return False
    if tex[0].isspace() or (tex[-1].isspace() and not tex.endswith("\\ ")):
        is_all_tex = not (tex[0].isspace() or amount or _PROSE.search(tex)) and _COMMAND.search(tex)
        opens_next = (joined_after and not is_all_tex) or text.startswith("\\", end)
        follows_amount = text[max(0, start - 2) : start].strip()[-1:].isdigit()
        is_algebra = not follows_amount and _is_algebra(tex)
        return not opens_next and (is_algebra or _SURELY_TEX.search(tex, amount.end() if amount else 0) is not None)
    return True


def _is_algebra(tex: str) -> bool:
    """Letters that stand alone, with signs between them: `x ` or `n > 0 `, but not `5 a ` or `HOME `."""
    return _ALGEBRA.fullmatch(tex.strip()) is not None and any(map(str.isalpha, tex))
