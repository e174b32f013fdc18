"""Text files in any common encoding: decoding them, and encoding an edit in the same way."""

import codecs
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from lathe.core.errors import ToolError
from lathe.documents.kinds import HEAD, MAIL, format_of, looks_like_picture
from lathe.documents.model import Extract, Section
from lathe.system import file_errors

LARGEST_TEXT = 10_000_000
"""In bytes. A larger file is read by range."""

_DECLARED_ONLY = ("iso8859-15", "shift_jis_2004")
"""Web pages name these, but a guess would take them for their near twins."""
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874", "koi8-r"),
    *("iso8859-2", "gb18030", "big5hkscs", "cp932", "euc_jis_2004", "cp949", *_DECLARED_ONLY),
)
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_NOT_TEXT = re.compile("[\x01-\x06\x0e-\x19\ufffd]|\0+")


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


class TextTooLarge(ToolError):
    """A text file that can be read only by range."""


def read_text_file(path: Path) -> TextFile:
    """Text to edit: what would not be written back byte for byte is refused."""
    data = read_bytes(path)
    file = decode_text(data, path.name)
    for encoding in ("gbk", "gb18030") if file.encoding == "gb18030" else (file.encoding,):  # GBK must stay GBK
        with suppress(ToolError):
            if (file := replace(file, encoding=encoding)).encode(file.text) == data:
                return file
    raise ToolError(f"{path.name} has bytes that are not valid {file.encoding}, and a change would lose them.")


def decode_text(data: bytes, name: str) -> TextFile:
    if (kind := format_of(data[:HEAD], name)) and not kind.is_source and kind is not MAIL:
        raise ToolError(f"{name} is {kind.called}, which cannot be changed as text.")
    return guess_text(data, name)[0]


def extract_text(data: bytes, name: str) -> Extract:
    """Text to read, with every line ending in ``\\n``."""
    file, clear = guess_text(data, name)
    text = readable(file.text)
    doubt = f"The encoding is unclear. It was read as {file.encoding}, so some letters may be wrong."
    return Extract((Section(text),) if text else (), () if clear else (doubt,))


def readable(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")


def guess_text(data: bytes, name: str) -> tuple[TextFile, bool]:
    """The text, with U+FFFD for each stray byte, and whether its encoding is clear."""
    import chardet

    if looks_like_picture(data):
        raise ToolError(f"{name} is binary: a picture, not text.")
    mark = next(filter(data.startswith, _MARKS), b"")
    found = chardet.detect_all(
        data, ignore_threshold=True, max_bytes=LARGEST_TEXT, include_encodings=_ENCODINGS, compat_names=False
    )
    # A few accents score alike in several code pages, and most such files are in Windows-1252.
    weights = {"cp1252": 1.5 if len(data.translate(None, bytes(range(128)))) > 2 else 10} | dict.fromkeys(
        _DECLARED_ONLY, 0.1
    )
    # It names no encoding for a log with colour codes, or for text that starts like a binary format.
    ranked = sorted((-it["confidence"] * weights.get(it["encoding"] or "", 1), it["encoding"] or "") for it in found)
    score, best = ranked[0]
    encoding = _MARKS.get(mark) or ("utf-8" if best in ("", "ascii") or _is_damaged_utf8(data, best) else best)
    text = data.removeprefix(mark).decode(encoding, "replace")
    if not mark and (not best or best.startswith(("utf-16", "utf-32"))) and _is_binary(text):
        raise ToolError(f"{name} is binary, not text.")
    rivals = (other for rank, other in ranked[1:] if rank < score * 0.8)
    clear = encoding.startswith(("utf", "cp1252")) or all(data.decode(other, "replace") == text for other in rivals)
    return TextFile(text, encoding, mark), clear


def _is_damaged_utf8(data: bytes, detected: str) -> bool:
    """chardet rules UTF-8 out for one stray byte, however many characters prove it."""
    if detected.startswith("utf"):
        return False
    text = data.decode(errors="replace")
    return len(text) - len(text.encode("ascii", "ignore")) >= 3 * text.count("\ufffd")


def _is_binary(text: str) -> bool:
    """A log may have a run of NULs where a crash cut it, but not in line after line."""
    sample = text[:100_000]
    return len(_NOT_TEXT.findall(sample)) > (sample.count("\n") + 1) // 2


@contextmanager
def open_file(path: Path) -> Iterator[BinaryIO]:
    """An ordinary file only: reading a device or a pipe might never end."""
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            raise ToolError(f"{path.name} is a folder, not a file.")
        if not stat.S_ISREG(mode):
            raise ToolError(f"{path.name} is a device, pipe or socket, not a file.")
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise ToolError(f"Cannot read {path.name}: {file_errors.reason(error)}.") from None


def read_head(path: Path) -> bytes:
    return read_bytes(path, first=HEAD)


def read_bytes(path: Path, limit: int = LARGEST_TEXT, first: int | None = None) -> bytes:
    """All of a file that is within ``limit``, or the ``first`` bytes of any."""
    with open_file(path) as file:
        check_size(first or path.stat().st_size, limit, path.name)
        return file.read(first or limit)


def check_size(size: int, limit: int, name: str) -> None:
    if size > limit:
        error = TextTooLarge if limit == LARGEST_TEXT else ToolError
        raise error(f"{name} is too large: {size / 1e6:,.1f} MB. The limit is {limit // 10**6} MB.")
