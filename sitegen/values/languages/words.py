"""The theme's words in each language. The English ones are their names."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path


@cache
def built_in_words() -> dict[str, dict[str, str]]:
    """Each word's translations, by language."""
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))


def words_in(code: str, own_words: Mapping[str, Mapping[str, str]]) -> dict[str, str]:
    """`pt-BR` has the words of `pt`, then the site's for `pt`, then the site's for `pt-BR`."""
    base = code.lower().partition("-")[0]
    table = {} if base == "en" else built_in_words()
    words = {english: others[base] for english, others in table.items() if base in others}
    own = {language.lower(): chosen for language, chosen in own_words.items()}
    return {**words, **own.get(base, {}), **own.get(code.lower(), {})}
