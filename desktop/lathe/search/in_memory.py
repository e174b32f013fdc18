"""Passage search of one text in memory, such as an attachment that is too long for the context."""

import re
from dataclasses import dataclass
from functools import lru_cache

from lathe.core.ranking import TextRanker
from lathe.documents.model import Section
from lathe.search.chunking import Chunk, chunks_of

_MARKER = re.compile(r"^\[([^\[\]\n]{1,120})\]$\n?", re.MULTILINE)
_PAGE = re.compile(r"(?:Page|Slide) (\d{1,9})\b")


@dataclass(frozen=True, slots=True)
class TextPassage:
    """A ``Passage`` of a text that has no path."""

    position: int
    """Sorting by this gives the order in the text."""
    page: int | None
    place: str
    text: str
    score: float
    coverage: float


def best_passages(text: str, query: str, limit: int) -> list[TextPassage]:
    """Best first, and only those that share a word with the query. Markers such as ``[Page 3]`` give the places."""
    chunks, ranker = _prepared(text)
    found = [(match, chunks[match.row]) for match in ranker.rank(query)[:limit]]
    return [TextPassage(match.row, it.page, it.place, it.text, match.score, match.coverage) for match, it in found]


@lru_cache(maxsize=2)  # a chat asks again at each turn
def _prepared(text: str) -> tuple[list[Chunk], TextRanker]:
    first, *rest = _MARKER.split(text.encode(errors="replace").decode())
    sections = [Section(first)] if first.strip() else []
    for place, body in zip(rest[::2], rest[1::2], strict=True):
        if page := _PAGE.match(place):
            sections.append(Section(body, int(page[1]), place.lower()))
        else:  # it may be the document's own line, so it is kept, and the page goes on
            last = sections[-1] if sections else Section("")
            sections.append(Section(f"[{place}]\n{body}", last.page, last.place if last.page else place))
    chunks = list(chunks_of(sections))
    return chunks, TextRanker(((chunk.heading, chunk.text) for chunk in chunks), (1, 1))
