"""The model pool: the models in memory, kept within a memory budget by leases and LRU eviction."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, TypeVar, cast

from lathe.core.errors import ModelError

LINGER_SECONDS = 0.25
"""A model is not evicted this soon after a lease, since a step takes several in a row: it counts, then streams."""
TIME_SLICE_SECONDS = 10.0
"""How long loaded models go on giving leases while another waits for room. Swapping for each lease would thrash."""


class Loadable(Protocol):
    """What the pool keeps in memory, such as a chat model or an embedder."""

    @property
    def loaded(self) -> bool: ...

    @property
    def memory(self) -> int | None:
        """The bytes that it takes, if loading has told it better than the estimate did."""

    async def load(self) -> None: ...

    async def close(self) -> None: ...


L = TypeVar("L", bound=Loadable, covariant=True)


class LoadSpec(Hashable, Protocol[L]):
    """How to load a model, and its key in the pool: equal specs share one copy."""

    @property
    def name(self) -> str: ...

    @property
    def path(self) -> Path: ...

    async def estimate(self) -> int:
        """The bytes that it will need."""

    def create(self) -> L:
        """The model, not loaded yet."""


class PoolBusy(ModelError):
    """A lease would have to wait for others to end. The message is a status to show meanwhile."""


@dataclass(eq=False, slots=True)
class _Resident:
    spec: LoadSpec[Loadable]
    model: Loadable
    estimate: int
    holders: list[asyncio.Task[Any] | None] = field(default_factory=list)
    first_released: float | None = None
    last_released: float = 0

    @property
    def memory(self) -> int:
        return self.model.memory or self.estimate


class ModelPool:
    """Keeps several models loaded within a memory budget, and evicts the least recently used idle one for room.

    A model that does not fit waits, first come first served, for leases to end. One that is larger than the budget
    loads alone. A task that already holds a lease never waits for another, which could deadlock: it goes over budget.
    """

    def __init__(self, budget: Callable[[int], Awaitable[int]], changed: Callable[[], None]) -> None:
        """``budget`` is given the bytes in use, and is asked only when models would have to share memory."""
        self._budget = budget
        self._changed = changed
        self._residents: dict[LoadSpec[Loadable], _Resident] = {}
        self._closing: set[asyncio.Task[None]] = set()
        self._queue = asyncio.Lock()
        self._waiting_since: float | None = None
        self._released = asyncio.Event()

    @property
    def loaded(self) -> list[LoadSpec[Loadable]]:
        return [spec for spec, resident in self._residents.items() if resident.model.loaded]

    @asynccontextmanager
    async def lease(self, spec: LoadSpec[L], *, wait: bool = True) -> AsyncIterator[L]:
        """Keeps a model's place for one piece of work, which may have to ``load`` it.

        Without ``wait``, raises ``PoolBusy`` rather than wait for other leases.
        """
        resident, task = await self._acquire(spec, wait), asyncio.current_task()
        resident.holders.append(task)
        was_loaded = resident.model.loaded
        try:
            yield cast("L", resident.model)
        finally:
            resident.holders.remove(task)
            resident.last_released = time.monotonic()
            resident.first_released = resident.first_released or resident.last_released
            self._released.set()
            if resident.model.loaded != was_loaded:
                self._changed()

    async def unload(self, which: Callable[[LoadSpec[Loadable]], bool] = lambda _: True) -> None:
        """Raises ``ModelError``, and unloads nothing, if one of them is leased."""
        chosen = [resident for spec, resident in self._residents.items() if which(spec)]
        if busy := next((resident for resident in chosen if resident.holders), None):
            raise ModelError(f"{busy.spec.name} is in use. Wait for its answer, or stop it.")
        await self._evict(*chosen)

    async def close(self) -> None:
        """Unload every model, leased or not."""
        await self._evict(*self._residents.values())

    async def _acquire(self, spec: LoadSpec[Loadable], wait: bool) -> _Resident:
        if any(asyncio.current_task() in each.holders for each in self._residents.values()):
            return await self._admit(spec, wait, nested=True)
        if (resident := self._residents.get(spec)) and self._within_time_slice(resident):
            return resident
        if not wait and self._queue.locked() and any(each.holders for each in self._residents.values()):
            raise self._busy()
        async with self._queue:
            self._waiting_since = time.monotonic()
            try:
                return await self._admit(spec, wait, nested=False)
            finally:
                self._waiting_since = None

    def _within_time_slice(self, resident: _Resident) -> bool:
        """The time that a model took to load is no part of its slice."""
        if self._waiting_since is None or resident.first_released is None:
            return True
        return time.monotonic() < max(self._waiting_since, resident.first_released) + TIME_SLICE_SECONDS

    async def _admit(self, spec: LoadSpec[Loadable], wait: bool, *, nested: bool) -> _Resident:
        needed = 0 if spec in self._residents else await spec.estimate()
        while spec not in self._residents:
            await self._evict()
            room = await self._budget(self._used()) - needed if self._residents else 0
            if self._closing or spec in self._residents:
                continue
            idle = [each for each in self._residents.values() if not each.holders]
            leased = [each.memory for each in self._residents.values() if each.holders]
            if not self._residents or self._used() <= room or (nested and not idle):
                self._residents[spec] = _Resident(spec, spec.create(), needed)
            elif leased and sum(leased) > room and not nested:
                if not wait:
                    raise self._busy()
                self._released.clear()
                await self._released.wait()
            else:
                oldest = min(idle, key=lambda each: (each.model.loaded, each.last_released))
                linger = oldest.last_released + LINGER_SECONDS - time.monotonic()
                await (asyncio.sleep(linger) if linger > 0 and not nested else self._evict(oldest))
        return self._residents[spec]

    def _used(self) -> int:
        return sum(each.memory for each in self._residents.values())

    def _busy(self) -> PoolBusy:
        names = dict.fromkeys(spec.name for spec, resident in self._residents.items() if resident.holders)
        return PoolBusy(f"Waiting for another chat to finish with {', '.join(names)}")

    async def _evict(self, *residents: _Resident) -> None:
        """Returns once all that was ever evicted is freed. Freeing goes on if the caller is cancelled."""
        for resident in residents:
            del self._residents[resident.spec]
            self._closing.add(asyncio.create_task(self._close(resident.model)))
        for task in list(self._closing):
            await asyncio.shield(task)

    async def _close(self, model: Loadable) -> None:
        try:
            await model.close()
        finally:
            self._closing.remove(cast("asyncio.Task[None]", asyncio.current_task()))
            self._changed()
