"""Make a name from a download safe to print, and to use in a path."""

import re
import unicodedata

_LONGEST_NAME = 200  # Bytes. File systems allow 255.


def printable(text: str) -> str:
    """`text` with composed accents, and without the stray bytes that UTF-8 cannot hold."""
    return unicodedata.normalize("NFC", text.encode(errors="backslashreplace").decode())


def safe_name(name: str) -> str:
    """`name` as one component of a path that any system can write."""
    name = re.sub(r'[\x00-\x1f/\\:*?"<>|]|^\.|[. ]$', "_", printable(name))
    encoded, half = name.encode(), _LONGEST_NAME // 2
    if len(encoded) > _LONGEST_NAME:
        name = (encoded[:half] + encoded[-half:]).decode(errors="ignore")
    return name or "_"
