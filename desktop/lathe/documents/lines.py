"""Reading by line: a range of a document or of a text file of any size, in bounded memory."""

import codecs
import io
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from lathe.core.errors import ToolError
from lathe.documents.kinds import HEAD
from lathe.documents.model import Extract
from lathe.documents.reader import extract, is_document
from lathe.documents.text import LARGEST_TEXT, TextFile, guess_text, open_file, readable

BLOCK = 1 << 20
MOST_SAMPLED = 100
"""How many blocks are looked through for a letter that tells the encoding."""


def read_lines(
    path: Path, start: int = 1, stop: int = -1, *, pages: str = "", cancelled: threading.Event | None = None
) -> str:
    """Lines count from 1, ``stop`` is included, and a negative number counts from the end.

    A web page or a notebook gives its source, since that is what an edit changes.
    """
    if is_document(path):
        return _of_document(extract(path, pages=pages, cancelled=cancelled), start, stop)
    if start < 0 and stop <= 0 and (tail := _tail(path, -start)):
        first, last = _bounds(start, stop, lambda: len(tail))
        if first < last:
            return "".join(tail[first:last])

    def count() -> int:
        return _count(text_blocks(path, cancelled))

    first, last = _bounds(start, stop, count)
    if text := _between(text_blocks(path, cancelled), first, last):
        return text
    raise _no_lines(start, stop, count())


def text_blocks(path: Path, cancelled: threading.Event | None = None) -> Iterator[str]:
    """A text file's text, a piece at a time, with every line ending in ``\\n``."""
    saved = _encoding_of(path)
    with open_file(path) as file:
        file.seek(len(saved.mark))
        decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(saved.encoding)("replace"), translate=True)
        while data := file.read(BLOCK):
            if cancelled and cancelled.is_set():
                raise ToolError(f"Reading {path.name} was stopped.")
            yield decoder.decode(data).replace("\0", "")
        yield decoder.decode(b"", final=True)


def _encoding_of(path: Path, end: bytes = b"") -> TextFile:
    """Told from the start of the file or, if that is ASCII, from its ``end`` or the first block that is not."""
    with open_file(path) as file:
        sample = file.read(BLOCK)
        if sample.isascii() and b"\0" not in sample[:HEAD]:
            blocks = [end] if end else (file.read(BLOCK) for _ in range(MOST_SAMPLED))
            sample = sample[:HEAD] + next((block for block in blocks if not block.isascii()), b"")
    return guess_text(sample, path.name)[0]


def _bounds(start: int, stop: int, count: Callable[[], int]) -> tuple[int, int]:
    """As for a slice. The lines are counted only if that is needed."""
    total = count() if start < 0 or stop < -1 else 2**62
    return max(start - 1 if start >= 0 else total + start, 0), stop if stop > 0 else total + min(stop + 1, 0)


def _count(blocks: Iterable[str]) -> int:
    count, end = 0, "\n"
    for block in blocks:
        count, end = count + block.count("\n"), block[-1:] or end
    return count + (end != "\n")


def _between(blocks: Iterable[str], first: int, last: int) -> str:
    parts, line, length = [], 0, 0
    for block in blocks:
        if line >= last:
            break
        if line + (ends := block.count("\n")) >= first:
            parts.append("".join(io.StringIO(block).readlines()[max(first - line, 0) : last - line]))
            if (length := length + len(parts[-1])) > LARGEST_TEXT:
                raise _too_long()
        line += ends
    return "".join(parts)


def _tail(path: Path, count: int) -> list[str]:
    """At least the last ``count`` lines, or all that there are, read from the end."""
    length = BLOCK // 16
    while True:
        with open_file(path) as file:
            offset = file.seek(max(path.stat().st_size - length, 0) // 4 * 4)  # whole UTF-16 and UTF-32 units
            data = file.read(length + 4)
        saved = _encoding_of(path, data[data.find(b"\n") + 1 :])  # the first line may start inside a character
        text = readable(data.removeprefix(saved.mark).decode(saved.encoding, "replace"))
        if len(lines := io.StringIO(text).readlines()) > count or not offset:
            return lines
        if length >= LARGEST_TEXT:
            raise _too_long()
        length = min(length * 8, LARGEST_TEXT)


def _of_document(found: Extract, start: int, stop: int) -> str:
    """Place markers are not lines, so a sheet's rows keep their numbers."""
    sections = [section.text.split("\n") for section in found.sections]
    total = sum(map(len, sections))
    first, last = _bounds(start, stop, lambda: total)
    chosen, line = [], 0
    for section, lines in zip(found.sections, sections, strict=True):
        if some := lines[max(first - line, 0) : max(last - line, 0)]:
            place = section.place if len(some) == len(lines) else section.place.partition(", rows ")[0]
            chosen.append(replace(section, text="\n".join(some), place=place))
        line += len(lines)
    if total and not chosen:
        raise _no_lines(start, stop, total)
    return replace(found, sections=tuple(chosen)).text


def _no_lines(start: int, stop: int, count: int) -> ToolError:
    return ToolError(f"No lines from {start} to {stop}. The file has lines 1 to {count}.")


def _too_long() -> ToolError:
    return ToolError(
        f"Those lines are too large to read at once. The limit is {LARGEST_TEXT // 10**6} MB. Ask for fewer."
    )
