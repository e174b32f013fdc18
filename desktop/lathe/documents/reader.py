"""Text extraction: the one way in which tools, search, attachments and pipes read a file."""

import mimetypes
import threading
from pathlib import Path

from lathe.core.errors import ToolError
from lathe.documents.kinds import HEAD, format_of
from lathe.documents.model import Extract, Section
from lathe.documents.text import LARGEST_TEXT, decode_text, read_bytes

__all__ = ["Extract", "Section", "can_extract", "extract", "pdf_text", "read_document"]

LARGEST_DOCUMENT = 200_000_000
"""In bytes."""


def extract(source: Path | bytes, name: str = "", *, cancelled: threading.Event | None = None) -> Extract:
    """The text that a person sees in a file, with its places. Blocks, and raises ``ToolError`` with the cause.

    ``name`` is used in errors, and its suffix tells the formats that are made of text, such as HTML and mail.
    """
    name = name or (source.name if isinstance(source, Path) else "The file")
    head = read_bytes(source, first=HEAD) if isinstance(source, Path) else source[:HEAD]
    kind = format_of(head, name)
    data = read_bytes(source, LARGEST_DOCUMENT if kind else LARGEST_TEXT) if isinstance(source, Path) else source
    if not kind:
        text = decode_text(data, name).text.replace("\r\n", "\n").replace("\r", "\n")
        return Extract((Section(text),) if text else ())
    from lathe.documents.worker import call_parser

    found = call_parser("extract", data, name, cancelled)
    return Extract(tuple(Section(**it) for it in found["sections"]), tuple(found["omissions"]), tuple(found["scanned"]))


def can_extract(path: Path) -> bool:
    """A guess, by the name alone, at whether a file has text to extract."""
    media_type = mimetypes.guess_type(path.name)[0] or ""
    return not media_type.startswith(("image/", "audio/", "video/", "font/"))


def read_document(path: Path) -> str:
    """The text of a text file or a document, with every line ending in ``\\n``."""
    return _text(extract(path), path.name)


def pdf_text(data: bytes, name: str) -> str:
    return _text(extract(data, name), name)


def _text(found: Extract, name: str) -> str:
    if found.scanned and not found.sections:
        raise ToolError(f"{name} holds no text. It may be a scan.")
    return found.text
