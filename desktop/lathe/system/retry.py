"""Retrying a network request after a transient failure, with exponential backoff and jitter."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar

from lathe.core.errors import ModelError

T = TypeVar("T")

FIRST_WAIT_SECONDS = 0.5


class RetryableError(ModelError):
    """A transient failure, such as a rate limit or a dropped connection: the same request may succeed later."""

    def __init__(self, message: str, wait: float = 0) -> None:
        super().__init__(message)
        self.wait = wait
        """The seconds that the server asked for, as with ``Retry-After``."""


@dataclass(slots=True)
class Backoff:
    """The retry policy for one request. A stream, which ``retry`` cannot wrap, uses it directly."""

    tries: int
    longest_wait: float
    failures: int = 0

    def after(self, error: RetryableError, *, progressed: bool = False) -> float | None:
        """Counts a failure. Returns the seconds to wait before the next try, or ``None`` to give up."""
        self.failures = 0 if progressed else self.failures + 1
        if self.failures >= self.tries or error.wait > self.longest_wait:
            return None
        return max(error.wait, FIRST_WAIT_SECONDS * 2.0 ** max(0, self.failures - 1) * random.uniform(1, 1.25))


async def retry(
    attempt: Callable[[], Awaitable[T]],
    tries: int,
    *,
    longest_wait: float,
    progress: Callable[[], int] = lambda: 0,
    waiting: Callable[[RetryableError], object] = lambda _: None,
) -> T:
    """Gives up after ``tries`` failures in a row. An attempt that takes ``progress`` further starts the count anew."""
    backoff, furthest = Backoff(tries, longest_wait), progress()
    while True:
        try:
            return await attempt()
        except RetryableError as error:
            wait = backoff.after(error, progressed=progress() > furthest)
            furthest = max(furthest, progress())
            if wait is None:
                raise
            waiting(error)
            await asyncio.sleep(wait)
