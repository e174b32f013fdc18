"""Chunking: cutting a document into passages at headings, paragraphs, sentences or lines, in any script."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lathe.documents.model import Section

USUAL_BYTES = 600
MOST_BYTES = 800
"""Of UTF-8, in which a token is about four bytes in most scripts."""
LONGEST_PLACE = 120

_HEADING = re.compile(r"^#{1,6} +(\S.*)", re.MULTILINE)
_BREAKS = tuple(
    map(
        re.compile,
        (
            r"\n(?=#{1,6} )",
            r"\n\s*\n",
            r"[.!?…][\"'”’»“)\]]*\s|[。！？｡؟۔।॥።։။។།][”」』）]*",
            r"\n",
            r"[,;:]\s|[，；、،؛]",
            r"[\s\u200b]",
        ),
    )
)
"""Where a passage may end, the best kind first."""


@dataclass(frozen=True, slots=True)
class Chunk:
    """The text of one passage, and where it is in its document."""

    text: str
    page: int | None = None
    place: str = ""
    heading: str = ""
    """What it stands under. These words count as its own."""


def chunks_of(sections: Sequence[Section]) -> Iterator[Chunk]:
    """No passage crosses a page. A short document is one passage."""
    if len({it.page for it in sections}) == 1 and sum(len(it.text.encode()) for it in sections) <= MOST_BYTES:
        place = sections[0].place if sections[0].page or len(sections) == 1 else ""
        sections = [Section("\n\n".join(it.text for it in sections), sections[0].page, place)]
    for section in sections:
        heading = "" if section.page else section.place[:LONGEST_PLACE]
        for text in split_text(section.text):
            headings = [found[:LONGEST_PLACE] for found in _HEADING.findall(text)] if "# " in text else []
            if headings and text.startswith("#"):
                heading = headings[0]
            yield Chunk(text, section.page, section.place[:LONGEST_PLACE] or heading, heading)
            heading = headings[-1] if headings else heading


def split_text(text: str) -> Iterator[str]:
    """Pieces of about equal size, which together hold all but the white space between them."""
    start = 0
    while start < len(text):
        ahead = text[start : start + 4 * USUAL_BYTES]
        end = _first_cut(ahead)
        if piece := ahead[:end].strip():
            yield piece
        start += end


def _first_cut(text: str) -> int:
    size = len(text.encode())
    if size <= MOST_BYTES:
        return len(text)
    most = len(text.encode()[:MOST_BYTES].decode(errors="ignore"))
    aim = most * size // math.ceil(size / USUAL_BYTES) // MOST_BYTES
    for pattern in _BREAKS:
        if ends := [found.end() for found in pattern.finditer(text, aim // 2, min(most, aim * 3 // 2))]:
            return min(ends, key=lambda end: abs(end - aim))
    return next((end for end in range(aim, most) if unicodedata.category(text[end])[0] != "M"), aim)
