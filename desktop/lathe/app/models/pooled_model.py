"""A local chat model as the agent loop sees it: each call leases it from the model pool."""

from __future__ import annotations

from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import AsyncExitStack, aclosing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from lathe.app.models.pool import ModelPool, PoolBusy
from lathe.core.errors import ModelError
from lathe.core.events import ModelEvent, Status
from lathe.core.model import BlindModelError, Request
from lathe.library.gguf_header import read_facts
from lathe.library.names import projector_beside
from lathe.system.memory_estimate import USUAL_CONTEXT, memory_needed
from lathe.system.settings import ModelSettings
from lathe.system.threads import in_thread

if TYPE_CHECKING:
    from lathe.engine.local import LocalModel


@dataclass(frozen=True, slots=True)
class ChatModelSpec:
    """The ``LoadSpec`` of a chat model: its files, and the settings that bear on loading it."""

    path: Path
    settings: ModelSettings
    name: str = field(compare=False)
    cache: Path = field(compare=False)
    projector: Path | None = None

    async def estimate(self) -> int:
        try:
            facts = await in_thread(lambda: read_facts(self.path))
        except ModelError:  # loading will say what is wrong with it
            return 0
        context = self.settings.context_size or min(USUAL_CONTEXT, facts.trained_context or USUAL_CONTEXT)
        return memory_needed(facts.size, facts.cache_per_token * context)

    def create(self) -> LocalModel:
        from lathe.engine.local import LocalModel

        return LocalModel(self.path, self.name, self.settings, self.cache, self.projector)


class PooledModel:
    """A handle on a local model. It holds a lease only during a call, so it stays valid however long it is kept."""

    def __init__(self, pool: ModelPool, path: Path, name: str, settings: ModelSettings, cache: Path) -> None:
        self.path, self.name, self.settings = path, name, settings
        self._pool = pool
        self._spec = ChatModelSpec(path, settings.for_loading(), name, cache, projector_beside(path))

    async def stream(self, request: Request) -> AsyncGenerator[ModelEvent, None]:
        async with AsyncExitStack() as stack:
            model = await self._lease_now(stack)
            if isinstance(model, Status):
                yield model
                model = await stack.enter_async_context(self._pool.lease(self._spec))
            async with aclosing(model.stream(request, name=self.name, settings=self.settings)) as events:
                try:
                    async for event in events:
                        yield event
                except BlindModelError as error:
                    raise BlindModelError(f"{error} {_offer_of_sight()}") from None

    async def context_size(self) -> int | None:
        async with self._pool.lease(self._spec) as model:
            return await model.context_size()

    async def count(self, content: Request | str) -> int:
        async with self._pool.lease(self._spec) as model:
            return await model.count(content)

    async def score(self, request: Request, choices: Sequence[str]) -> list[float]:
        async with self._pool.lease(self._spec) as model:
            return await model.score(request, choices)

    def cache_file(self, kind: str, key: object) -> Path:
        """Where to keep something that is worked out with this file, on this build and machine."""
        from lathe.engine.cache.prompt_cache import digest
        from lathe.engine.loading.profile import identity

        return self._spec.cache / "engine" / kind / f"{digest((identity(self.path), key))}.json"

    async def warm(self, request: Request) -> None:
        with suppress(PoolBusy):
            async with self._pool.lease(self._spec, wait=False) as model:
                await model.warm(request)

    async def load(self, show: Callable[[Status], object] = lambda _: None, *, grammars: bool = True) -> None:
        async with AsyncExitStack() as stack:
            model = await self._lease_now(stack)
            if isinstance(model, Status):
                show(model)
                model = await stack.enter_async_context(self._pool.lease(self._spec))
            if not model.loaded:
                show(Status(f"Loading {self.name}"))
                await model.load(grammars=grammars)

    async def close(self) -> None:
        """Free its memory, unless something else is using it."""
        with suppress(ModelError):
            await self._pool.unload(lambda spec: spec == self._spec)

    async def _lease_now(self, stack: AsyncExitStack) -> LocalModel | Status:
        """The model, or else what it would have to wait for."""
        try:
            return await stack.enter_async_context(self._pool.lease(self._spec, wait=False))
        except PoolBusy as busy:
            return Status(str(busy))


def _offer_of_sight() -> str:
    from lathe.library.catalogue import catalogue

    listing = next(each for each in catalogue() if each.role == "first")
    return f"{listing.title} can see pictures: get it in Models, or with `lathe models pull {listing.reference}`."
