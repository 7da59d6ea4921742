"""The order of an index, which is the same whatever the locale."""

import re
import unicodedata


def unaccented(text: str) -> str:
    """In lower case, and with É as E."""
    return "".join(sign for sign in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(sign))


def in_index_order(text: str) -> list[int | str]:
    """A key by which É is beside E, and "week 2" is before "Week 10"."""
    pieces = re.split("([0-9]{1,100})", unaccented(text))
    return [int(piece) if i % 2 else piece for i, piece in enumerate(pieces)]
