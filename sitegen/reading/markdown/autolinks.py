"""Addresses that are their own words: in angle brackets, or bare in the text."""

import re
from typing import NamedTuple

from sitegen.patterns import lazy_pattern

AUTOLINK = lazy_pattern(
    r"<(?:([A-Za-z][A-Za-z0-9+.-]{1,31}:[^\x00- <>]*+)|([\w.!#$%&'*+/=?^`{|}~-]++@[A-Za-z0-9.-]++))>"
)
_SCHEME = lazy_pattern(r"(?<![A-Za-z])(?:https?|ftp)\Z")
_MAILBOX = lazy_pattern(r"(?<![\w.+/-])[A-Za-z0-9][A-Za-z0-9._+-]*+\Z")
_MAIL_HOST = lazy_pattern(r"@[\w-]++(?:\.[\w-]++)++(?<=[A-Za-z])(?!@)", re.ASCII)
_BARE = lazy_pattern(r"(?:(?:https?|ftp)://|www\.)[^\W_](?:(?!\{\{)[^\s<\\]|\\(?![a-z]+\{))*+")


class BareLink(NamedTuple):
    address: str  # as it is written
    scheme: str  # what that leaves out
    head: str  # the part that stands before the sign at which it was noticed


def bare_link(sign: re.Match[str], before: str) -> BareLink | None:
    """An address is noticed at its `://`, `www.` or `@`, so it may start in the plain text `before` that sign."""
    text, start = sign.string, sign.start()
    if sign[0] == "@":
        mailbox = _MAILBOX.search(before)
        host = _MAIL_HOST.match(text, start)
        return BareLink(mailbox[0] + host[0], "mailto:", mailbox[0]) if mailbox and host else None
    if sign[0].startswith(":"):
        scheme = _SCHEME.search(before)
        address = scheme and _web_address(text, start - len(scheme[0]))
        return BareLink(address, "", scheme[0]) if scheme and address else None
    stands_apart = start == 0 or text[start - 1] in " \t\n*_~("
    address = _web_address(text, start) if stands_apart else None
    return BareLink(address, "http://", "") if address else None


def _web_address(text: str, start: int) -> str | None:
    """The web address at `start`, without the punctuation of the sentence around it."""
    if not (match := _BARE.match(text, start)):
        return None
    address, end = match[0], len(match[0])
    unopened = address.count(")") - address.count("(")
    while address[end - 1] in "?!.,:;*_~'\"" or (address[end - 1] == ")" and unopened > 0):
        unopened -= address[end - 1] == ")"
        entity = address[end - 1] == ";" and re.search(r"&[A-Za-z]+;$", address[max(0, end - 34) : end])
        end -= len(entity[0]) if entity else 1
    return address[:end]
