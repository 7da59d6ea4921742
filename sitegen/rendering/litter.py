"""The files that end up in static/ without being meant for readers."""

import re

from sitegen.patterns import lazy_pattern

_LITTER = lazy_pattern(
    r"""\..*                                       # hidden: .env, .git, .DS_Store, Vim's swap files
    | .*~ | \#.*\# | ~\$.*                         # the copies and locks of Emacs, Vim and Office
    | .*\.(?:sw[n-p]|kate-swp|bak|bkp|backup|old|orig|rej|save|autosave|te?mp|crdownload|sublime-workspace)(?:\.\d+)?
    | .*___jb_(?:tmp|old)___ | .*:Zone\.Identifier
    | (?:eh)?thumbs\.db | desktop\.ini | __MACOSX | Icon\r""",
    re.VERBOSE | re.IGNORECASE,
)


def is_litter(path: str) -> bool:
    """`path` is relative to static/. The web reserves `.well-known` for files that are meant to be found."""
    return any(_LITTER.fullmatch(name) for name in path.removeprefix(".well-known/").split("/"))
