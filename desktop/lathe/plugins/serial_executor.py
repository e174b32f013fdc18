"""One thread that does blocking work in order."""

import asyncio
import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, TypeVar

from lathe.system.threads import fulfil

T = TypeVar("T")


class SerialExecutor:
    """For objects that belong to the thread that made them. Unlike a pool's thread, it never holds up exit."""

    def __init__(self) -> None:
        self._queue: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()
        threading.Thread(target=self._work, daemon=True).start()

    async def run(self, work: Callable[[], T]) -> T:
        """Work that is cancelled while it waits its turn never starts."""
        future: Future[T] = Future()
        context = contextvars.copy_context()
        self._queue.put((future, lambda: context.run(work)))
        return await asyncio.wrap_future(future)

    def close(self) -> None:
        self._queue.put(None)

    def _work(self) -> None:
        for future, work in iter(self._queue.get, None):
            if future.set_running_or_notify_cancel():
                fulfil(future, work)
