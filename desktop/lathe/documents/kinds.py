"""File type detection: which parser a file needs, by its first bytes and then by its name."""

import re
from dataclasses import dataclass
from pathlib import PurePath

HEAD = 1024
"""How many bytes tell the type."""


@dataclass(frozen=True, slots=True)
class Format:
    """A file format that needs a parser."""

    parser: str
    """A module of ``lathe.documents.formats``."""
    called: str
    suffixes: str
    start: bytes = b""
    """A pattern for its first bytes. A format without one is text, which is told by its name."""


_ZIP = rb"PK\x03\x04"
PDF = Format("pdf", "a PDF", ".pdf", rb"(\xef\xbb\xbf)?[\s\0]*%PDF-")
FORMATS = (
    PDF,
    Format("word", "a Word document", ".docx .docm .dotx", _ZIP),
    Format("mail", "a mail", ".eml"),
)

_BY_SUFFIX = {suffix: kind for kind in FORMATS for suffix in kind.suffixes.split()}


def format_of(head: bytes, name: str) -> Format | None:
    """``None`` for plain text, and for what no parser reads."""
    named = _BY_SUFFIX.get(PurePath(name).suffix.lower())
    if re.match(PDF.start, head) or (named is PDF and b"%PDF-" in head[:HEAD]):
        return PDF
    return named if named and re.match(named.start, head) else None
