"""Retrieval: the best passages of an index for a query, by keywords alone or with embeddings too (hybrid search)."""

from __future__ import annotations

from collections.abc import Callable
from itertools import accumulate
from typing import TYPE_CHECKING

from lathe.core.passages import Passage
from lathe.core.ranking import Bm25
from lathe.search.index import WEIGHTS, PassageIndex, StoredPassage

if TYPE_CHECKING:
    from lathe.search.vectors import Vector

SHORTLIST = 40
MOST_POSTINGS = 12_000
"""FTS5 scores every row that holds any term, so it is given only the rarest terms, up to so many rows."""


def retrieve(
    index: PassageIndex,
    query: str,
    limit: int,
    usable: Callable[[StoredPassage], bool],
    vector: Vector | None = None,
) -> list[Passage]:
    """FTS5 shortlists by the query's rarer terms, and the query's ``vector`` by meaning. Then both are ranked as one.

    Each kind of score runs from 0 to about 1 whatever else was found, and they are added. So weak matches of words,
    as with a question in another language, do not push aside a strong match of meaning, as they would by rank.
    """
    count = max(SHORTLIST, 2 * limit)
    with index.transaction():
        size = index.size()
        bm25 = Bm25(query, size, lambda term: index.frequency(term, size))
        ids = index.shortlist(_rarest(bm25.frequencies), count)
        similarities, usual = ({}, 0.0) if vector is None else _nearest(index, vector, count, ids)
        stored = index.passages({*ids, *similarities})
    matches = {match.row: match for match in bm25.rank(((row, it.fields) for row, it in stored.items()), WEIGHTS)}
    scores = {row: match.score for row, match in matches.items()}
    if similarities:
        meaning = {row: (cosine - usual) / max(1 - usual, 1e-6) for row, cosine in similarities.items()}
        scores = {row: scores.get(row, 0) + meaning.get(row, scores.get(row, 0)) for row in {*scores, *meaning}}
    found: list[Passage] = []
    for row in sorted(scores, key=lambda row: (-scores[row], stored[row].path, row)):
        it, coverage = stored[row], matches[row].coverage if row in matches else 0.0
        if len(found) == limit or (found and not coverage and scores[row] <= 0):
            break
        if not (it.is_table and any(it.path == other.path for other in found)) and usable(it):
            found.append(Passage(it.path, it.page, it.place, it.text, scores[row], coverage, similarities.get(row)))
    return found


def _rarest(frequencies: dict[str, int]) -> list[str]:
    terms = sorted(filter(frequencies.__getitem__, frequencies), key=frequencies.__getitem__)
    within = sum(postings <= MOST_POSTINGS for postings in accumulate(map(frequencies.__getitem__, terms)))
    return terms[: max(within, 1)]


def _nearest(index: PassageIndex, vector: Vector, count: int, also: list[int]) -> tuple[dict[int, float], float]:
    """The cosines of the nearest passages and of some others, and the mean one, which is what no match looks like."""
    import numpy as np

    from lathe.search.vectors import cosines

    ids, found = cosines(index.vectors(), vector)
    if not len(ids):
        return {}, 0.0
    chosen = np.isin(ids, also)
    chosen[np.argpartition(found, -min(count, len(ids)))[-count:]] = True
    return dict(zip(ids[chosen].tolist(), found[chosen].tolist(), strict=True)), float(found.mean())
