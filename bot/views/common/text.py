"""Turning plain text into text that Discord shows as typed."""

import re
from functools import lru_cache

# discord.py's own escaper leaves mentions, timestamps, lists and anything link-shaped alone.
_MARKUP = re.compile(r"[\\*_~|`\[\]<>@#]|:(?=\S)|^ *(?:[-+]|\d+[.)])(?= )|\.(?=gg/)|^-(?=#)", re.M)


@lru_cache(maxsize=4096)
def escape(text: str) -> str:
    return _MARKUP.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", text)


def width(text: str) -> int:
    """Length in UTF-16 units, the stricter of the two ways in which Discord might count."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


def clip(text: str, limit: int) -> str:
    if 2 * len(text) <= limit or width(text) <= limit:
        return text
    return text.encode("utf-16-le")[: (limit - 1) * 2].decode("utf-16-le", "ignore").rstrip("\\") + "…"


def unescape(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text)
