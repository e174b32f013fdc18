"""Text files in any common encoding: decoding them, and encoding an edit in the same way."""

import codecs
import locale
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from lathe.core.errors import ToolError
from lathe.documents.kinds import HEAD, HTML, MAIL, format_named, format_of, looks_like_picture
from lathe.documents.model import Extract, Section

LARGEST_TEXT = 10_000_000
"""In bytes. A larger file is read by range."""

RIVAL_SHARE = 0.55
"""An encoding with this share of the likeliest one's confidence leaves it unclear."""

_REGIONAL = ("cp1253", "cp1255", "iso8859-2", "iso8859-15", "shift_jis_2004")
"""A guess mistakes commoner text for these, so they count only in web pages, and on a system that uses them."""
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1250", "cp1251", "cp1252", "cp1254", "cp1256", "cp1257", "cp874", "koi8-r"),
    *("gb18030", "big5hkscs", "cp932", "euc_jis_2004", "cp949", *{locale.getencoding()}.intersection(_REGIONAL)),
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
    file, rivals = guess_text(data, name)
    text = readable(file.text)
    return Extract((Section(text),) if text else (), _doubts(data, file, rivals))


def readable(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")


def guess_text(data: bytes, name: str) -> tuple[TextFile, list[str]]:
    """The text in the encoding that chardet names, and the others that it finds nearly as likely."""
    import chardet

    if looks_like_picture(data):
        raise ToolError(f"{name} is binary: a picture, not text.")
    ranking = chardet.detect_all(
        data,
        ignore_threshold=True,
        max_bytes=LARGEST_TEXT,
        include_encodings=_ENCODINGS + _REGIONAL if format_named(name) is HTML else _ENCODINGS,
        compat_names=False,
    )
    best, *others = sorted(ranking, key=lambda it: (-it["confidence"], it["encoding"] != "cp1252"))  # for a tie
    # It names no encoding for a log with colour codes, or for text that starts like a binary format.
    found, mark = (best["encoding"] or "ascii").replace("ascii", "utf-8"), next(filter(data.startswith, _MARKS), b"")
    encoding = _MARKS.get(mark, found)
    text = data.removeprefix(mark).decode(encoding, "replace")
    if not mark and (not best["encoding"] or found.startswith(("utf-16", "utf-32"))) and _is_binary(text):
        raise ToolError(f"{name} is binary, not text.")
    least = RIVAL_SHARE * best["confidence"]
    rivals = [it["encoding"] for it in others if it["encoding"] and it["confidence"] >= least]
    return TextFile(text, encoding, mark), rivals


def _doubts(data: bytes, file: TextFile, rivals: list[str]) -> tuple[str, ...]:
    """A note with the first letter that another likely encoding would read differently."""
    for rival in rivals:
        if (other := data.decode(rival, "replace")) != file.text:
            ours, theirs = next((it for it in zip(file.text, other, strict=False) if it[0] != it[1]), ("", ""))
            return (f"The encoding is unclear. It was read as {file.encoding}; in {rival}, {ours!r} is {theirs!r}.",)
    return ()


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
        raise ToolError(f"Cannot read {path.name}: {error.strerror}.") from None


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
