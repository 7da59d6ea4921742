"""Code as HTML, with Pygments' short class names."""

from collections.abc import Callable
from functools import lru_cache
from html import escape

MAX_COLOURED = 10_000  # characters; some lexers are quadratic, so longer code is shown plain


def code_html(code: str, language: str) -> str:
    if not language:
        return f'<pre tabindex="0"><code>{_plain(code)}</code></pre>'
    colour = _highlighter(language.lower()) if 0 < len(code) <= MAX_COLOURED else _plain
    return f'<pre tabindex="0"><code class="language-{language}">{colour(code)}</code></pre>'


def _plain(code: str) -> str:
    return escape(code, quote=False)


def is_language(name: str) -> bool:
    return _highlighter(name.lower()) is not _plain


@lru_cache
def _highlighter(language: str) -> Callable[[str], str]:
    from pygments import highlight
    from pygments.formatters.html import HtmlFormatter
    from pygments.lexers import get_all_lexers, get_lexer_by_name

    # Asked for a name that it lacks, Pygments would search the installed packages, which is slow and varies.
    if not any(language in aliases for _, aliases, _, _ in get_all_lexers(plugins=False)):
        return _plain
    lexer, formatter = get_lexer_by_name(language, stripnl=False), HtmlFormatter(nowrap=True)
    return lambda code: highlight(code, lexer, formatter)
