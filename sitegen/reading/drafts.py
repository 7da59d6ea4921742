"""The ways in which authors, here and in other generators, say that an article is not for readers yet."""

import re

from sitegen.patterns import lazy_pattern

_YES = {"true", "yes", "on", "y", "1"}
_NO = {"false", "no", "off", "n", "0"}
_NOT_YET = {
    *("draft", "drafts", "autodraft", "wip", "inprogress", "workinprogress", "todo", "unfinished", "unpublished"),
    *("pending", "review", "inreview", "private", "hidden", "secret", "skip", "trash"),
}
# Each key, with the values that withhold the article. Both are in lower case, and without signs between their words.
_WITHHOLDING = {
    **dict.fromkeys(["draft", "isdraft", "wip", "unpublished", "private", "isprivate", "hidden", "secret"], _YES),
    **dict.fromkeys(["published", "ispublished", "publish", "dgpublish", "public", "ispublic"], _NO | _NOT_YET),
    **dict.fromkeys(["status", "poststatus", "publishstatus", "state", "visibility"], _NOT_YET),
    "headless": _YES,
    "render": _NO | {"never"},
    "permalink": {"false"},
}
_FOLDER = lazy_pattern(r"/_*drafts?/|[.]draft[.][a-z]+$", re.IGNORECASE)
# Metadata that is no front matter to us: Pelican's and Hexo's bare lines, JSON, Nikola's comment, `---toml`.
_FENCED_HEAD = lazy_pattern(r"\s*+(?:[-–—+;]{2,}+|—)\w*+[ \t]*\n(.*?)(?:^[-–—+;.]{2,}+[ \t]*$|^—|\Z)", re.S | re.M)
_BARE_HEAD = lazy_pattern(r"\s*+(?=[{]|<!--|[\w-]++ ?:)(.*?)(?:\n[ \t]*\n|\Z)", re.S)
_SETTING = lazy_pattern(r"""(?:^|[{,]|<!--)[ \t."']*+([\w-]++)["' \t]*+[:=][ \t"']*+([\w -]*+)(?=["',}#>]|$)""", re.M)


def withholds(key: str, value: str) -> bool:
    return _bare(value) in _WITHHOLDING.get(_bare(key), ())


def is_filed_as_draft(file: str) -> bool:
    return _FOLDER.search(file) is not None


def opens_as_draft(text: str) -> bool:
    """For a text without front matter."""
    head = _FENCED_HEAD.match(text) or _BARE_HEAD.match(text)
    return head is not None and any(withholds(key, value) for key, value in _SETTING.findall(head[1]))


def _bare(words: str) -> str:
    return re.sub(r"[\W_]", "", words).lower()
