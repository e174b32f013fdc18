"""The one place in memory for a local model, which models take turns in."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from lathe.core.errors import ModelError
from lathe.core.events import ModelEvent, Status
from lathe.core.model import Request
from lathe.system.settings import ModelSettings

if TYPE_CHECKING:
    from lathe.engine.local import LocalModel


@dataclass(frozen=True, slots=True)
class SlotModel:
    """A local model that takes the slot whenever it is used, so it stays valid however long it is kept."""

    slot: Slot = field(repr=False)
    name: str
    path: Path
    settings: ModelSettings
    """Only those that bear on loading."""

    async def stream(self, request: Request) -> AsyncGenerator[ModelEvent, None]:
        if waiting := self.slot.waiting(self):
            yield waiting
        async with self.slot.hold(self) as model, aclosing(model.stream(request)) as events:
            async for event in events:
                yield event

    async def context_size(self) -> int | None:
        async with self.slot.hold(self) as model:
            return await model.context_size()

    async def count(self, content: Request | str) -> int:
        async with self.slot.hold(self) as model:
            return await model.count(content)

    async def warm(self, request: Request) -> None:
        if not self.slot.waiting(self):
            async with self.slot.hold(self) as model:
                await model.warm(request)

    async def load(self) -> None:
        async with self.slot.hold(self) as model:
            await model.load()

    async def close(self) -> None:
        """Free its memory, unless something else is using it."""
        if self.slot.occupant == self and not self.slot.busy:
            await self.slot.unload()


class Slot:
    def __init__(self, cache: Path, changed: Callable[[], None]) -> None:
        self._cache = cache
        self._changed = changed
        self._model: LocalModel | None = None
        self._closing: asyncio.Task[None] | None = None
        self._holders = 0
        self._free = asyncio.Event()
        self.occupant: SlotModel | None = None

    @property
    def busy(self) -> bool:
        return self._holders > 0

    @property
    def loaded(self) -> SlotModel | None:
        return self.occupant if self._model and self._model.loaded else None

    def waiting(self, wanted: SlotModel) -> Status | None:
        """What to show if ``wanted`` would have to wait."""
        if self.busy and self.occupant and self.occupant != wanted:
            return Status(f"Waiting for another chat to finish with {self.occupant.name}")
        return None

    @asynccontextmanager
    async def hold(self, wanted: SlotModel) -> AsyncIterator[LocalModel]:
        """Keeps ``wanted`` in the slot. Any other model is closed first, once nothing holds it. May be nested."""
        from lathe.engine.local import LocalModel

        while self.occupant not in (None, wanted) or self._closing:
            if self.busy:
                await self._free.wait()
            else:
                await self.close()
        if self._model is None:
            self._model = LocalModel(wanted.path, wanted.name, wanted.settings, self._cache)
            self.occupant = wanted
        model, was_loaded = self._model, self._model.loaded
        self._holders += 1
        self._free.clear()
        try:
            yield model
        finally:
            self._holders -= 1
            if not self.busy:
                self._free.set()
            if model.loaded != was_loaded:
                self._changed()

    async def unload(self) -> None:
        if self.busy and self.occupant:
            raise ModelError(f"{self.occupant.name} is in use. Wait for its answer, or stop it.")
        await self.close()

    async def close(self) -> None:
        """The old model's memory is freed in full before the next may load, even if the caller is cancelled."""
        if model := self._model:
            self._model = self.occupant = None
            self._closing = asyncio.create_task(self._close(model))
        if self._closing:
            await asyncio.shield(self._closing)

    async def _close(self, model: LocalModel) -> None:
        try:
            await model.close()
        finally:
            self._closing = None
            self._changed()
