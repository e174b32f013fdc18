"""Retrieval: the best passages of an index for a query."""

from collections.abc import Callable
from itertools import accumulate

from lathe.core.passages import Passage
from lathe.core.ranking import Bm25
from lathe.search.index import WEIGHTS, PassageIndex, StoredPassage

SHORTLIST = 40
MOST_POSTINGS = 12_000
"""FTS5 scores every row that holds any term, so it is given only the rarest terms, up to so many rows."""


def retrieve(index: PassageIndex, query: str, limit: int, usable: Callable[[StoredPassage], bool]) -> list[Passage]:
    """FTS5 shortlists by the query's rarer terms, and the shortlist is ranked by all of them."""
    with index.transaction():
        bm25 = Bm25(query, index.size(), index.frequency)
        stored = index.passages(index.shortlist(_rarest(bm25.frequencies), max(SHORTLIST, 2 * limit)))
    found: list[Passage] = []
    for match in bm25.rank(((row, it.fields) for row, it in stored.items()), WEIGHTS):
        it = stored[match.row]
        if not (it.is_table and any(it.path == other.path for other in found)) and usable(it):
            found.append(Passage(it.path, it.page, it.place, it.text, match.score, match.coverage))
        if len(found) == limit:
            break
    return found


def _rarest(frequencies: dict[str, int]) -> list[str]:
    terms = sorted(filter(frequencies.__getitem__, frequencies), key=frequencies.__getitem__)
    within = sum(postings <= MOST_POSTINGS for postings in accumulate(map(frequencies.__getitem__, terms)))
    return terms[: max(within, 1)]
