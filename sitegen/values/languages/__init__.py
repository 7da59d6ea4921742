"""The language of the page being made.

Numbers and dates are always worked out and written in English first, which is the spelling of snapshots and downloads.
`local` respells one for the reader. While an article is computed, a number may become part of a caption or a label,
among words that the author typed and that must stay as they are. There it is `marked`, and `respelt` finds it later.
"""

from collections.abc import Mapping
from contextvars import ContextVar
from functools import cached_property
from typing import TYPE_CHECKING

from sitegen.patterns import lazy_pattern

if TYPE_CHECKING:
    from sitegen.values.languages.spelling import Spelling

_START, _END = "\ufdd4", "\ufdd5"  # noncharacters, which no text holds
_MARKED = lazy_pattern(f"{_START}([^{_START}{_END}]*){_END}")


class Language:
    def __init__(self, code: str, words: Mapping[str, str]) -> None:
        self.code = code
        self.words = words  # the theme's, by the English ones
        self.is_english = code.lower().partition("-")[0] == "en"

    def __eq__(self, other: object) -> bool:
        """Each page makes its own, and what is remembered for one holds for the next."""
        return isinstance(other, Language) and self.code == other.code and self.words == other.words

    def __hash__(self) -> int:
        return hash(self.code)

    @cached_property
    def spelling(self) -> "Spelling | None":
        """None where numbers stay as they are."""
        if self.is_english:
            return None
        from sitegen.values.languages.spelling import spelling_of  # an English site does not wait for Babel

        return spelling_of(self.code)

    @property
    def is_right_to_left(self) -> bool:
        return bool(self.spelling and self.spelling.is_right_to_left)


ENGLISH = Language("en", {})
_spoken = ContextVar("language", default=ENGLISH)
_is_marking = ContextVar("is_marking", default=False)
spoken = _spoken.get
is_marking = _is_marking.get


class speaking:
    """For a `with`."""

    def __init__(self, language: Language, marking: bool = False) -> None:
        self._language = language
        self._marking = marking and not language.is_english

    def __enter__(self) -> None:
        self._language_before = _spoken.set(self._language)
        self._marking_before = _is_marking.set(self._marking)

    def __exit__(self, *error: object) -> None:
        _is_marking.reset(self._marking_before)
        _spoken.reset(self._language_before)


def word(english: str, **filled_in: object) -> str:
    """One of the theme's words or phrases, as text. A phrase has gaps such as `{number}`."""
    text = _spoken.get().words.get(english, english)
    for name, value in filled_in.items():
        text = text.replace(f"{{{name}}}", str(value))
    return text


def local(text: str, brief: bool = False) -> str:
    """A number, date or truth value as we write it in English, respelt. `brief` dates are for an axis."""
    language = _spoken.get()
    if language.is_english:
        return text
    return language.words.get(text) or (
        language.spelling.of(text, language.words, brief) if language.spelling else text
    )


def marked(text: str) -> str:
    """Such a text, for use among words."""
    if not is_marking():
        return text
    text = unmarked(text)
    return text if local(text) == text else f"{_START}{text}{_END}"


def unmarked(text: str) -> str:
    return text.replace(_START, "").replace(_END, "") if _START in text or _END in text else text


def respelt(text: str) -> str:
    """Words with each marked number in them as the reader writes it."""
    return _MARKED.sub(lambda number: local(number[1]), text) if _START in text else text
