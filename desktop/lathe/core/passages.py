"""Passage search (retrieval) as a service for tools: what is asked, and what comes back."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from lathe.core.services import service


@dataclass(frozen=True, slots=True)
class Passage:
    """A paragraph or so of a file, with its source."""

    path: Path
    page: int | None
    """From 1."""
    place: str
    """Where a person would look, such as "page 3" or a heading. May be empty."""
    text: str
    score: float
    """Greater is better. Comparable only within one search."""
    coverage: float
    """The share of the query's terms that it holds, from 0 to 1, with rare terms counting for more (idf-weighted)."""
    similarity: float | None = None
    """Its cosine with the query, if there is an embedding model. A match of meaning may have no coverage at all."""


@dataclass(frozen=True, slots=True)
class SearchResults:
    """The answer to one search."""

    passages: tuple[Passage, ...] = ()
    """Best first."""
    notes: tuple[str, ...] = ()
    """Sentences on what was skipped, or is not yet indexed."""
    needs_consent: bool = False
    """Nothing was searched, because the folder is home or huge and the user has not agreed to index it."""


@service
class Passages(Protocol):
    """Search of the text in documents. The tool declares the ``Read`` effect itself."""

    async def search(self, query: str, folder: Path, limit: int = 5) -> SearchResults:
        """The best passages in a folder, or in one file, among the files that this call may read."""
