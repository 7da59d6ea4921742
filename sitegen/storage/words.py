"""The theme's words in each language. The English ones are their names."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from sitegen.values.languages import Language

_TABLE = Path(__file__).parents[1] / "theme" / "words.toml"


@cache
def built_in_words() -> dict[str, dict[str, str]]:
    """Each word's translations, by language."""
    import tomllib  # a site in English needs no translations

    return tomllib.loads(_TABLE.read_text("utf-8"))


def language_of(code: str, own_words: Mapping[str, Mapping[str, str]]) -> Language:
    """`pt-BR` has the words of `pt`, then the site's for `pt`, then the site's for `pt-BR`."""
    base = code.lower().partition("-")[0]
    table = {} if base == "en" else built_in_words()
    words = {english: others[base] for english, others in table.items() if base in others}
    own = {language.lower(): chosen for language, chosen in own_words.items()}
    return Language(code, {**words, **own.get(base, {}), **own.get(code.lower(), {})})
