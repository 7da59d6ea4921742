"""The type of a file by its name, the same on every machine."""

import mimetypes
import posixpath

# Python's own table. The module's functions ask the Windows registry too, where a script may be plain text.
_TYPES = mimetypes.MimeTypes().types_map[True] | {
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".woff2": "font/woff2",
    ".woff": "font/woff",
    ".webp": "image/webp",
    ".avif": "image/avif",
}


def media_type(path: str) -> str:
    return _TYPES.get(posixpath.splitext(path)[1].lower(), "application/octet-stream")
