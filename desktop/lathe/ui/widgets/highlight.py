"""Syntax colours, worked out a slice at a time so that the window stays responsive."""

import asyncio
import time
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from PySide6.QtGui import QTextBlock, QTextCharFormat, QTextLayout

from lathe.system.threads import in_thread
from lathe.ui.theme import Tone, colors

MOST_CHARACTERS = 200_000
SLICE_SECONDS = 0.002
_TONES: dict[str, Tone] = {
    "Comment": "muted",
    "Keyword": "accent",
    "Operator.Word": "accent",
    "Name.Tag": "accent",
    "Name.Function": "danger",
    "Name.Class": "danger",
    "Name.Attribute": "warning",
    "Name.Builtin": "warning",
    "Name.Decorator": "warning",
    "Literal.String": "success",
    "Literal.Number": "warning",
    "Generic.Inserted": "success",
    "Generic.Deleted": "danger",
    "Generic.Heading": "muted",
    "Generic.Subheading": "accent",
}


async def find_lexer(language: str) -> Any:
    """By name or file extension, or ``None``. A lexer's first use compiles its patterns, which is slow."""
    return await in_thread(lambda: _lexer(language.lower()))


def colour(lexer: Any, block: QTextBlock) -> Iterator[None]:
    """Colour from ``block`` to the end of its document, yielding after each line."""
    lines, last = [], block
    while last.isValid():
        lines.append(last.text())
        last = last.next()
    ranges: list[QTextLayout.FormatRange] = []
    column = 0
    for _, kind, text in lexer.get_tokens_unprocessed("\n".join(lines) + "\n"):
        for index, piece in enumerate(text.split("\n")):
            if index and block.isValid():
                block.layout().setFormats(ranges)
                block.document().markContentsDirty(block.position(), block.length())
                block, ranges, column = block.next(), [], 0
                yield
            length = len(piece.encode("utf-16-le")) // 2
            if length and (tone := _tone(str(kind))):
                ranges.append(_range(column, length, tone))
            column += length


async def in_slices(work: Iterator[None]) -> None:
    deadline = time.perf_counter() + SLICE_SECONDS
    for _ in work:
        if time.perf_counter() > deadline:
            await asyncio.sleep(0.001)
            deadline = time.perf_counter() + SLICE_SECONDS


@lru_cache(64)
def _lexer(language: str) -> Any:
    from pygments.lexers import get_all_lexers, get_lexer_by_name

    known = [(names, patterns) for _, names, patterns, _ in get_all_lexers(plugins=False) if names]
    found = [names for names, _ in known if language in names] or [
        names for names, patterns in known if f"*.{language}" in patterns
    ]
    return get_lexer_by_name(found[0][0]) if found else None


@cache
def _tone(kind: str) -> Tone | None:
    return next((tone for prefix, tone in _TONES.items() if kind.startswith(f"Token.{prefix}")), None)


def _range(start: int, length: int, tone: Tone) -> QTextLayout.FormatRange:
    style = QTextCharFormat()
    style.setForeground(colors().of(tone))
    span = QTextLayout.FormatRange()
    span.start, span.length, span.format = start, length, style
    return span
