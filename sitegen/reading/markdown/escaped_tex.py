r"""TeX that was escaped to get it past a Markdown that knows no math: `$\\{ x\_i \\}$` for `$\{ x_i \}$`.

Read as it stands it is valid too, so it would be typeset wrongly without a word.
"""

import re
from functools import lru_cache

from sitegen.patterns import lazy_pattern

_WORDS = r"\\(?:text[a-z]*|math(?:rm|tt|it|sf)|operatorname|[mh]box)\s*\{[^{}]{2,200}\}"
_ESCAPE = lazy_pattern(
    rf"{_WORDS}|\\\\\\\\|\\\\\\(?=[{{}}])|\\\\(?P<sign>[{{}}|,;:!%#])|\\\\|\\(?P<plain>[_*()])",
)
_MAY_BE_ESCAPED = lazy_pattern(r"\\[\\_*(]")
_SUBSCRIPT_OR_STAR = lazy_pattern(r"(?<!\\)\\_\{|[\^_]\{?\\\*")
_HAS_ROWS = lazy_pattern(r"\\(?:begin|substack|displaylines)\b")
_CODE = lazy_pattern(r"(?ms)^ {0,3}```.*?(?:^ {0,3}```|\Z)|`[^`\n]*`")


def as_meant(tex: str, opener: str, article: str, file: str) -> str:
    """Jekyll leaves alone what stands in `$$`, so there only the formula itself can show that it is escaped."""
    if not _MAY_BE_ESCAPED.search(tex):
        return tex
    is_prose_to_markdown = opener == "$" and ("/_posts/" in file or _has_escaped_tex(article))
    if not (opener.startswith(r"\\") or is_prose_to_markdown or _is_escaped(tex)):
        return tex
    has_rows = _HAS_ROWS.search(tex) is not None and r"\\}" not in tex

    def unescaped(match: re.Match[str]) -> str:
        if match["sign"] and not has_rows:
            return "\\" + match["sign"]
        return "\\" if match[0] == "\\" * 3 and not has_rows else match["plain"] or match[0]

    return _ESCAPE.sub(unescaped, tex)


def _is_escaped(tex: str) -> bool:
    has_braces = r"\\{" in tex and r"\\}" in tex and not _HAS_ROWS.search(tex)
    return has_braces or _SUBSCRIPT_OR_STAR.search(tex) is not None


@lru_cache(1)
def _has_escaped_tex(article: str) -> bool:
    return any(map(_is_escaped, _CODE.sub("", article).splitlines()))
