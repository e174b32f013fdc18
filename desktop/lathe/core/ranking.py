"""BM25 keyword ranking, shared by passage search, tool retrieval and memory recall."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from lathe.core.words import has_word, search_terms, term_string, words

SATURATION = 1.2
LENGTH_PENALTY = 0.75
"""BM25's k1 and b, at their usual values."""
LONGEST_QUERY = 2000
"""In characters. Of a longer query, the start and the end are used."""

Fields = Sequence[str]
"""One record's texts, such as a title and a body, each as its ``term_string``."""


@dataclass(frozen=True, slots=True)
class KeywordMatch:
    """How well one record answers a query."""

    row: int
    score: float
    """BM25, scaled so that a record of the usual length that holds each term once scores 1."""
    coverage: float
    """The idf-weighted share of the query's terms that the record holds, from 0 to 1."""


def shortened(query: str) -> str:
    half = LONGEST_QUERY // 2
    return query if len(query) <= LONGEST_QUERY else f"{query[:half]}\n{query[-half:]}"


class Bm25:
    """A query, weighted for a collection of ``total`` records, of which ``frequency(term)`` hold each term."""

    def __init__(self, query: str, total: int, frequency: Callable[[str], int]) -> None:
        query = shortened(query)
        self.frequencies = {term: frequency(term) for term in dict.fromkeys(search_terms(query))}
        self._idf = {
            term: math.log(1 + (total - count + 0.5) / (count + 0.5)) for term, count in self.frequencies.items()
        }
        self._words = [search_terms(word) for word in set(words(query))]

    def rank(self, records: Iterable[tuple[int, Fields]], weights: Sequence[float]) -> list[KeywordMatch]:
        """Best first, with a weight for each field. A record that has none of the words, in any form, is left out."""
        sized = [(row, fields, sum(field.count(" ") for field in fields)) for row, fields in records]
        usual_size = sum(size for *_, size in sized) / max(len(sized), 1)
        whole = sum(self._idf.values())
        found = []
        for row, fields, size in sized:
            counts: dict[str, float] = {}
            for field, weight in zip(fields, weights, strict=True):
                for term in filter(self._idf.__contains__, field.split()):
                    counts[term] = counts.get(term, 0) + weight
            if any(has_word(terms, counts) for terms in self._words):
                damping = SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * size / usual_size)
                score = sum(self._idf[term] * n * (SATURATION + 1) / (n + damping) for term, n in counts.items())
                found.append(KeywordMatch(row, score / whole, min(sum(self._idf[term] for term in counts) / whole, 1)))
        return sorted(found, key=lambda match: -match.score)


class TextRanker:
    """Keyword search (BM25) of records in memory, in any language. Each record has one text for each weight."""

    def __init__(self, records: Iterable[Sequence[str]], weights: Sequence[float]) -> None:
        self._records = [[term_string(text) for text in record] for record in records]
        self._joined = ["".join(fields) for fields in self._records]
        self._weights = weights

    def rank(self, query: str) -> list[KeywordMatch]:
        """Best first, and only those that share a word with the query. ``row`` counts the records from 0."""
        return Bm25(query, len(self._records), self._frequency).rank(enumerate(self._records), self._weights)

    def _frequency(self, term: str) -> int:
        spaced = f" {term} "
        return sum(spaced in terms for terms in self._joined)
