"""A text file's bytes as UTF-8."""

import codecs
import re

from sitegen.problems import Mistake, Place

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]  # the first that can read the file is taken
_MEND = "save the file as `CSV UTF-8`, or name its encoding, as in `encoding: windows-1251`"
_LETTER = "A-Za-zÀ-ÖØ-öø-ÿŒœŠšŽž"
# Almost any bytes can be read as Windows-1252, but no language that is written in it spells like this.
_NOT_WESTERN = rf"""(?x) (?=[^\0-\x7f]) (?:
      [À-ÿ]{{3}} | (?<![{_LETTER}]) (?!ÅÅ|åå|él|½) [À-ÿ]{{2,}} (?![{_LETTER}])  # a word without a plain letter
    | [ƒ„†‡ˆ‰‹˜›Ÿ¢-©«-¬¯-±¶¸»-¿] (?<=[{_LETTER}].) (?=[{_LETTER}]) | [¹³ºª] (?<=[a-zà-ÿ].) (?=[a-zà-ÿ])
    | [ƒˆ˜Ÿ¤¦¨¬¯¸‡] | [£¥¼¾] [{_LETTER}]{{2}} | [£³][ó] | [¹¾] (?<=[a-z].) | ³ (?<=[a-z]{{3}}.)  # signs for letters
    | [À-ÖØ-ÞŒŠŽ] (?<=[a-z].) | ‚ (?<=[a-z].) | [—–…] (?<=\b[A-Z].) [a-z] | ” (?<=[A-Za-z].) [a-z]
    | œ (?![uiln]) | ñ (?![aeiouyáéíóú]) | [ìù] [a-z] | ò (?<=[eáí].) | õ (?![e]) | [ýÝ] | [þÞ] (?<=[a-z].)
    | ø [eíáé] (?<=[PTBDKHptbdkh]..) | È [ea] | ð (?<=[uoae].) [lr]a | æ (?<=i.) \b
    | [ÃÂ] [\x80-¿ŒœŠšŽžŸ‘-›€™] | â€  # UTF-8 among other bytes
    )"""


def as_utf8(content: bytes, file: str, encoding: str | None) -> bytes:
    if encoding:
        return _declared(content, file, encoding).removeprefix("\ufeff").encode(errors="replace")
    if content.isascii():
        return content
    from charset_normalizer import from_bytes

    readings = from_bytes(content, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    if not readings:
        raise Mistake(f"the file is not text in a known encoding; {_MEND}", Place(file))
    reading = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding))
    if reading.encoding == "utf_8":
        return content.removeprefix(codecs.BOM_UTF8)
    text = str(reading)
    if reading.encoding == "cp1252" and (odd := re.search(_NOT_WESTERN, text)):
        start = text.rfind("\n", 0, odd.start()) + 1
        around = text[max(start, odd.start() - 10) : odd.end() + 10].splitlines()[0]
        message = f"the file is not UTF-8, and as `windows-1252` it reads `{around}`; {_MEND}"
        raise Mistake(message, Place(file, text.count("\n", 0, start) + 1))
    return text.encode()


def _declared(content: bytes, file: str, encoding: str) -> str:
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        place = Place(file, content.count(b"\n", 0, error.start) + 1)
        raise Mistake(f"this line is not `{encoding}` text; check `encoding`", place) from None
    except (LookupError, ValueError):
        known = "`windows-1250`, `windows-1251`, `mac-roman`, `shift-jis` or `gbk`"
        raise Mistake(f"there is no encoding `{encoding}`; try one such as {known}", parameter="encoding") from None
