"""The text of a file."""

import codecs
import stat
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from lathe.core.errors import ToolError

LARGEST_TEXT = 10_000_000
"""In bytes."""

_PDF = b"%PDF-"
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


@dataclass(frozen=True, slots=True)
class TextFile:
    """A file's text, line ends untouched, and what it takes to write text back the same way."""

    text: str = ""
    encoding: str = "utf-8"
    mark: bytes = b""

    def encode(self, text: str) -> bytes:
        try:
            return self.mark + text.encode(self.encoding)
        except UnicodeEncodeError as error:
            raise ToolError(
                f"The file is in {self.encoding}, which cannot hold {text[error.start]!a}. Leave that character out."
            ) from None


def read_text_file(path: Path) -> TextFile:
    return decode_text(read_bytes(path, LARGEST_TEXT), path.name)


def decode_text(data: bytes, name: str) -> TextFile:
    import chardet

    if data.startswith(_PDF):
        raise ToolError(f"{name} is a PDF, which cannot be changed as text.")
    # It names no encoding for a log with colour codes, or for text that starts like a binary format.
    found = chardet.detect(data, max_bytes=LARGEST_TEXT, include_encodings=_ENCODINGS)["encoding"] or "utf-8"
    mark = next(filter(data.startswith, _MARKS), b"")
    encoding = _MARKS.get(mark, found.replace("ascii", "utf-8"))
    with suppress(UnicodeDecodeError):
        if "\0" not in (text := data.removeprefix(mark).decode(encoding)):
            return TextFile(text, encoding, mark)
    raise ToolError(f"{name} is binary ({len(data):,} bytes), or not in UTF-8, UTF-16 or Windows-1252.")


def read_bytes(path: Path, limit: int = LARGEST_TEXT, first: int | None = None) -> bytes:
    try:
        facts = path.stat()
        if stat.S_ISDIR(facts.st_mode):
            raise ToolError(f"{path.name} is a folder, not a file.")
        if not stat.S_ISREG(facts.st_mode):
            raise ToolError(f"{path.name} is a device, pipe or socket, not a file.")
        if facts.st_size > limit and not first:
            raise ToolError(
                f"{path.name} is too large: {facts.st_size / 1e6:,.1f} MB. The limit is {limit // 10**6} MB."
            )
        with path.open("rb") as file:
            return file.read(first or limit)
    except OSError as error:
        raise ToolError(f"Cannot read {path.name}: {error.strerror}.") from None
