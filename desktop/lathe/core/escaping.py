"""Showing text that nobody has vetted."""

import re

_CONTROLS = "\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff"
_INVISIBLE = "\u00ad\u061c\u180e\u200b-\u200f\u2028-\u202e\u2060-\u206f\ufeff\U000e0000-\U000e007f"


def printable(text: str) -> str:
    """With the characters that could drive a terminal written as escapes. Line ends and tabs stay."""
    return re.sub(f"[{_CONTROLS}]", _escape, text.replace("\r\n", "\n"))


def revealed(text: str) -> str:
    """With control, invisible and direction-changing characters written as escapes, for someone who must approve it."""
    return re.sub(f"[{_CONTROLS}{_INVISIBLE}]", _escape, text)


def _escape(match: re.Match[str]) -> str:
    return match[0].encode("unicode_escape").decode()
