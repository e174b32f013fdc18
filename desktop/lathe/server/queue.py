"""The limit on API requests in progress."""

from collections.abc import Iterator
from contextlib import contextmanager

from lathe.server.errors import ApiError

MOST_REQUESTS = 16
"""Running and waiting together."""


class RequestQueue:
    """Counts the API's requests, and refuses one too many. The engine's scheduler, or a provider, orders them."""

    def __init__(self) -> None:
        self.length = 0

    @contextmanager
    def place(self) -> Iterator[None]:
        if self.length >= MOST_REQUESTS:
            raise ApiError(429, f"{MOST_REQUESTS} requests are already waiting. Try again shortly.", "queue_full")
        self.length += 1
        try:
            yield
        finally:
            self.length -= 1
