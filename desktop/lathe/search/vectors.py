"""Semantic (dense vector) search: embedding an index's passages in the background, and scoring them by cosine."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lathe.search.background_job import BackgroundJob
from lathe.search.index import PassageIndex

BLOCK = 32
"""Passages whose vectors are stored together. A row for each would take several times as long to read."""
WAIT_SECONDS = 1.0

Vector = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class TextEncoder:
    """An embedding model, as search uses it."""

    model: str
    """Differs whenever the vectors would."""
    encode: Callable[[str], Vector]
    """Gives a vector of length 1. Blocks, and raises ``LatheError``."""


class VectorIndexer(BackgroundJob):
    """Embeds the passages that have no vector yet."""

    patience = WAIT_SECONDS

    def __init__(self, directory: Path, encoder: TextEncoder, remaining: int) -> None:
        self._directory = directory
        self._encoder = encoder
        self._remaining = remaining
        super().__init__(expired=bool)

    @property
    def status(self) -> str:
        return f"Passages that can be found only by their exact words so far: {self._remaining:,}."

    def _work(self) -> None:
        with PassageIndex.open(self._directory) as index:
            while texts := index.without_vectors(BLOCK):
                vectors = [self._encoder.encode(text) for text in texts.values() if self._carry_on()]
                if len(vectors) < len(texts):
                    return
                if not index.put_vectors(self._encoder.model, list(texts), _packed(list(texts), vectors)):
                    return
                self._remaining = max(self._remaining - len(texts), 0)


def cosines(blocks: Iterable[bytes], query: Vector) -> tuple[NDArray[np.int64], Vector]:
    """Each embedded passage's id, and its cosine with the query. Exact search, a few blocks in memory at a time."""
    ids, found, rest = [np.empty(0, np.int64)], [np.empty(0, np.float32)], iter(blocks)
    while data := b"".join(islice(rest, 32)):
        rows = np.frombuffer(data, _layout(len(query)))
        ids.append(rows["id"].copy())
        found.append(np.einsum("ij,j->i", rows["vector"].astype(np.float32), query) * rows["scale"])
    return np.concatenate(ids), np.concatenate(found)


def _packed(ids: list[int], vectors: Sequence[Vector]) -> bytes:
    """Quantised to a byte for each dimension."""
    matrix = np.nan_to_num(np.array(vectors))
    rows = np.empty(len(ids), _layout(matrix.shape[1]))
    rows["id"], rows["scale"] = ids, np.abs(matrix).max(axis=1, initial=1e-9) / 127
    rows["vector"] = np.rint(matrix / rows["scale"][:, None])
    return rows.tobytes()


def _layout(width: int) -> np.dtype[np.void]:
    return np.dtype([("id", "<i8"), ("scale", "<f4"), ("vector", "i1", (width,))])
