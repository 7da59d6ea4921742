"""On Windows, a file that another program has open may be neither read nor replaced."""

import sys
from contextlib import suppress

IS_RUNNING = sys.platform == "win32"


def cause_of(error: OSError) -> str:
    """Windows says "permission denied" of a file that is only open elsewhere."""
    if IS_RUNNING and isinstance(error, PermissionError):
        return "another program, such as Excel, has it open, or it is protected; close it there and try again"
    return error.strerror or str(error)


def require_closed(file: str) -> None:
    """Raises now what replacing or deleting the file would."""
    if IS_RUNNING:
        with suppress(FileNotFoundError):
            open(file, "r+b").close()
