"""Regular expressions that are compiled when first used. A build uses few of its hundreds, and each takes 0.3 ms."""

import re
from typing import cast


class _Uncompiled:
    def __init__(self, source: str, flags: int) -> None:
        self.pattern = source
        self._flags = flags

    def __getattr__(self, name: str) -> object:
        found = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, found)
        return found


def lazy_pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """Call its own methods: the functions of `re` do not take it."""
    return cast(re.Pattern[str], _Uncompiled(source, flags))
