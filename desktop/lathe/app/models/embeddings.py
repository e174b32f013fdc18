"""Embedding models: adding, downloading and removing them, and leasing one from the model pool."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from lathe.app import App
from lathe.app.models.downloads import TICK_SECONDS, Download, Downloads, _on_its_own_loop
from lathe.app.models.pool import ModelPool
from lathe.core.errors import ModelError
from lathe.library import names
from lathe.library.catalogue import embedding_listing
from lathe.library.gguf_header import read_facts
from lathe.library.index import Index, LibraryEntry
from lathe.system.memory_estimate import memory_needed
from lathe.system.threads import in_thread

if TYPE_CHECKING:
    from lathe.engine.embedding import Embedder, Embeddings


def embedding_models(app: App) -> EmbeddingModels:
    return app.contexts.shared(EmbeddingModels)


@dataclass(frozen=True, slots=True)
class EmbedderSpec:
    """The ``LoadSpec`` of an embedding model."""

    path: Path
    name: str = field(compare=False)

    async def estimate(self) -> int:
        return memory_needed((await in_thread(lambda: read_facts(self.path))).size, 0)

    def create(self) -> Embedder:
        from lathe.engine.embedding import Embedder

        return Embedder(self.path, self.name)


class PooledEmbedder:
    """A handle on an embedding model. It holds a lease only during a call."""

    def __init__(self, pool: ModelPool, path: Path, name: str) -> None:
        self.name = name
        self.path = path
        self._pool = pool

    async def embed(self, texts: Sequence[str], *, truncate: bool = False, wait: bool = True) -> Embeddings:
        """Raises ``ContextError`` for a text that is too long, unless told to ``truncate`` it.

        Without ``wait``, raises ``PoolBusy`` rather than wait for memory.
        """
        async with self._pool.lease(EmbedderSpec(self.path, self.name), wait=wait) as model:
            return await model.embed(texts, truncate=truncate)


class EmbeddingModels:
    """The embedding models, in a library of their own so that no chat is offered one. See ``embedding_models``."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._index = Index(app.paths.models / "embedding")
        self.downloads = _EmbeddingDownloads(app, self._index)

    def entries(self) -> list[LibraryEntry]:
        """In the order that they came. The last is the default, which search uses."""
        return self._index.models()

    def get(self, name: str | None = None) -> PooledEmbedder:
        """By its name in ``entries``, or the default. It loads on first use. Raises ``ModelError``."""
        entry = self._find(name)
        if not entry.path.is_file():
            raise ModelError(f"The file of {entry.name} is missing: {entry.path}. Put it back, or add another.")
        return PooledEmbedder(self._app.models.pool, entry.path, entry.name)

    async def pull(self) -> Download:
        """Start to download the one in the catalogue, or go on with it."""
        return await self.downloads.pull(embedding_listing().reference)

    async def add(self, path: Path) -> LibraryEntry:
        """Use a GGUF where it is, once it has been seen to work."""
        path = names.first_part(path.expanduser())
        if (await in_thread(lambda: read_facts(path))).chats:
            raise ModelError(f"{path} is a chat model, not an embedding model.")
        await PooledEmbedder(self._app.models.pool, path, names.stem(path.name)).embed(["test"])
        entry = self._index.add_file(path, names.stem(path.name))
        self._app.models.changed.emit(None)
        return entry

    async def remove(self, name: str | None = None) -> LibraryEntry:
        """Forget one. Its file is deleted only if Lathe downloaded it."""
        entry = self._find(name)
        await self._app.models.pool.unload(lambda spec: spec.path == entry.path)
        if entry.plan:
            entry.plan.delete(self._index.folder)
        self._index.remove(entry.name)
        self._app.models.changed.emit(None)
        return entry

    async def close(self) -> None:
        await self.downloads.close()

    def _find(self, name: str | None) -> LibraryEntry:
        if not (entries := self.entries()):
            raise ModelError("There is no embedding model. Add one in Models, or with `lathe search --add-embedder`.")
        for entry in reversed(entries):
            if name is None or entry.name.casefold() == name.casefold():
                return entry
        raise ModelError(f"There is no embedding model {name!r}. There is: {', '.join(it.name for it in entries)}.")


class _EmbeddingDownloads(Downloads):
    """The download queue, for another library, and without the check that a model can chat."""

    def __init__(self, app: App, index: Index) -> None:
        super().__init__(app)
        self._index = index

    async def _fetch(self, download: Download) -> None:
        from lathe.library.transfer import Transfer

        transfer = Transfer(download.plan, self._index.folder, await self._token())
        async with _on_its_own_loop(transfer.run()) as ended:
            while not (await asyncio.wait([ended], timeout=TICK_SECONDS))[0]:
                self._tick(download, transfer.note)
        ended.result()
