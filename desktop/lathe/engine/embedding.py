"""Text embeddings from a GGUF model on llama.cpp. It runs on the CPU, and leaves the GPU to the chat model."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from lathe.core.errors import ContextError, ModelError
from lathe.engine.worker import on_new_thread

if TYPE_CHECKING:
    from lathe.engine.llama.embedding_context import EmbeddingContext


@dataclass(frozen=True, slots=True)
class Embeddings:
    """The embeddings of some texts."""

    vectors: NDArray[np.float32]
    """A row for each text, of length 1, so that a dot product is a cosine."""
    tokens: int


class Embedder:
    """An embedding model, which loads lazily on its own thread. Callers take turns, text by text."""

    memory: int | None = None

    def __init__(self, path: Path, name: str) -> None:
        self._path = path
        self._name = name
        self._worker = ThreadPoolExecutor(1, "lathe-embedder")
        self._context: EmbeddingContext | None = None
        self._closed = False

    @property
    def loaded(self) -> bool:
        return self._context is not None

    async def load(self) -> None:
        await asyncio.wrap_future(self._worker.submit(self._load))

    async def embed(self, texts: Sequence[str], *, truncate: bool = False) -> Embeddings:
        """Raises ``ContextError`` for a text that is too long for the model, unless told to ``truncate`` it."""
        found = [await asyncio.wrap_future(self._worker.submit(self._embed, text, truncate)) for text in texts]
        return Embeddings(np.array([vector for vector, _ in found], np.float32), sum(count for _, count in found))

    async def close(self) -> None:
        self._closed = True
        await asyncio.shield(asyncio.wrap_future(self._worker.submit(self._unload)))

    def _load(self) -> "EmbeddingContext":
        from lathe.engine.llama.embedding_context import EmbeddingContext

        if self._closed:
            raise ModelError(f"{self._name} was unloaded.")
        self._context = self._context or EmbeddingContext(self._path)
        return self._context

    def _embed(self, text: str, truncate: bool) -> tuple[NDArray[np.float32], int]:
        context = self._load()
        tokens = context.tokenize(text)
        if len(tokens) > context.size:
            if not truncate:
                raise ContextError(f"A text has {len(tokens):,} tokens, and {self._name} takes {context.size:,}.")
            tokens = [*tokens[: context.size - 1], tokens[-1]]  # the last may be the one that is pooled
        vector = on_new_thread(lambda: context.embed(tokens))
        return vector / (np.linalg.norm(vector) or 1), len(tokens)

    def _unload(self) -> None:
        context, self._context = self._context, None
        if context:
            context.close()
