"""Sharing the model between API clients and the window."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing, contextmanager

from lathe.core.events import ModelEvent
from lathe.core.model import LanguageModel, Request
from lathe.server.errors import ApiError

MOST_REQUESTS = 16
"""Running and waiting together."""


class RequestQueue:
    """The API server's request queue.

    Lets one API request at a time wait on the model, so that a chat in the window is never behind more than one.
    """

    def __init__(self) -> None:
        self.length = 0
        self.front = asyncio.Lock()

    @contextmanager
    def place(self) -> Iterator[None]:
        if self.length >= MOST_REQUESTS:
            raise ApiError(429, f"{MOST_REQUESTS} requests are already waiting. Try again shortly.", "queue_full")
        self.length += 1
        try:
            yield
        finally:
            self.length -= 1


class QueuedModel:
    """A ``LanguageModel`` behind the request queue.

    Queues each step on its own, so that a request that waits for a tool or an approval holds nobody up.
    """

    def __init__(self, model: LanguageModel, queue: RequestQueue) -> None:
        self._model = model
        self._queue = queue
        self.name = model.name

    async def stream(self, request: Request) -> AsyncGenerator[ModelEvent, None]:
        async with self._queue.front, aclosing(self._model.stream(request)) as events:
            async for event in events:
                yield event

    async def context_size(self) -> int | None:
        return await self._model.context_size()

    async def count(self, content: Request | str) -> int:
        return await self._model.count(content)

    async def warm(self, request: Request) -> None:
        await self._model.warm(request)

    async def close(self) -> None:
        """The model is the app's to close."""
