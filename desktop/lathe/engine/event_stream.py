"""Carrying a reply's events from the worker thread to the event loop that reads them."""

import asyncio
import time
from collections import deque

from lathe.core.events import ModelEvent, Status
from lathe.engine.cancellation import Stop

PACE_SECONDS = 0.05
"""Waking the reader takes a processor from the model, so quick passes share a wake-up."""


class EventStream:
    """A queue whose reader is woken between passes, and at once for a status. A reader that is gone sets ``stop``."""

    def __init__(self, stop: Stop) -> None:
        self.events: deque[ModelEvent] = deque()
        self.ready = asyncio.Event()
        self._stop, self._loop = stop, asyncio.get_running_loop()
        self._due = 0.0

    def emit(self, event: ModelEvent) -> None:
        self.events.append(event)
        if isinstance(event, Status):
            self._wake()

    def after_pass(self) -> None:
        if self.events and (now := time.monotonic()) >= self._due:
            self._due = now + PACE_SECONDS
            self._wake()

    def _wake(self) -> None:
        try:
            self._loop.call_soon_threadsafe(self.ready.set)
        except RuntimeError:  # the reader's loop has closed
            self._stop.set()
