"""Words that must stay true"""

from typing import Any

from sitegen.problems import Mistake
from sitegen.values.registry import built_in


@built_in
def claim(words: Any, test: Any) -> str:
    """Prints the words. If the test is false the build fails, and shows the values compared."""
    # The compiler handles every call that is written so, since it must see inside the test.
    raise Mistake('`claim` is used like `claim("words", test)`')
