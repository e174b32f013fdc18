"""A tool call's timeout."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

from lathe.core.errors import ToolError
from lathe.system.settings import Limits

GRACE_SECONDS = 2
"""So that a tool's own timeout, which can still return its output, comes first."""


class CallTimeout:
    """A deadline that can be paused and extended."""

    def __init__(self, limits: Limits) -> None:
        self._allowed = limits.timeout_seconds
        self._longest = max(limits.longest_timeout_seconds, limits.timeout_seconds)
        self._loop = asyncio.get_running_loop()
        self._timeout: asyncio.Timeout | None = None
        self._since = 0.0
        self.seconds = 0.0
        """Time spent running, less any wait for a person or a lock."""

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self._since = self._loop.time()
        try:
            async with asyncio.timeout(self._allowed) as timeout:
                self._timeout = timeout
                yield
        except TimeoutError:
            if not timeout.expired():
                raise
            raise ToolError(f"The call timed out after {round(self._allowed, 2):g} seconds.") from None
        finally:
            self._timeout = None
            self._count()

    @contextmanager
    def paused(self) -> Iterator[None]:
        timeout, self._timeout = self._timeout, None
        if timeout is None or timeout.expired():
            yield
            return
        self._count()
        timeout.reschedule(None)
        try:
            yield
        finally:
            self._since, self._timeout = self._loop.time(), timeout
            self._reschedule()

    def extend(self, seconds: float) -> None:
        """Allow this long from now, up to the longest limit. Safe from any thread."""
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._extend, seconds)

    def _extend(self, seconds: float) -> None:
        if self._timeout:
            self._count()
        self._allowed = max(self._allowed, min(self.seconds + seconds, self._longest) + GRACE_SECONDS)
        self._reschedule()

    def _count(self) -> None:
        now = self._loop.time()
        self.seconds += now - self._since
        self._since = now

    def _reschedule(self) -> None:
        if self._timeout and not self._timeout.expired():
            self._timeout.reschedule(self._since + self._allowed - self.seconds)
