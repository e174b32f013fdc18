"""Background work at a low priority, on a thread that rests unless somebody is waiting for it."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable

from lathe.core.errors import ToolError

WORK_SECONDS = 0.05
REST_SHARE = 2
LONGEST_REST = 2.0
_TICK = 0.02

Progress = Callable[[str], None]
"""Told what is still to do."""


class BackgroundJob(ABC):
    """Rests twice as long as it works, and longer while the rest of Lathe, such as a model, is using a processor.

    A low OS priority would not do: the thread could be set aside while it holds the GIL.
    """

    def __init__(self, expired: Callable[[], bool]) -> None:
        self._expired = expired
        self._stop = threading.Event()
        self._working_since = self.started = time.monotonic()
        self._wanted_until = self.started + 0.2
        self.ended = threading.Event()
        self.error: Exception | None = None
        threading.Thread(target=self._run, name="lathe-indexer", daemon=True).start()

    @property
    @abstractmethod
    def status(self) -> str:
        """A sentence on what is still to do."""

    @property
    @abstractmethod
    def patience(self) -> float:
        """For how many seconds from its start it is worth waiting for."""

    def wait(self, cancelled: threading.Event, progress: Progress | None) -> bool:
        """Whether it has ended. With ``progress``, patience never runs out."""
        while not self.ended.is_set() and (progress or time.monotonic() < self.started + self.patience):
            if cancelled.is_set():
                raise ToolError("The search was stopped.")
            self._wanted_until = time.monotonic() + 0.2
            if not self.ended.wait(_TICK) and progress:
                progress(self.status)
        return self.ended.is_set()

    def stop(self) -> None:
        self._stop.set()
        self.ended.wait(5)

    @abstractmethod
    def _work(self) -> None: ...

    def _run(self) -> None:
        try:
            self._work()
        except Exception as error:  # for the next search to raise or tell
            self.error = error
        finally:
            self.ended.set()

    def _carry_on(self) -> bool:
        """Rests if it is time to. False once it is stopped or has expired."""
        paused = time.monotonic()
        if (worked := paused - self._working_since) > WORK_SECONDS:
            while self._wanted_until < time.monotonic() < paused + LONGEST_REST:
                used = time.process_time()
                if self._stop.wait(_TICK):
                    break
                if time.process_time() - used < _TICK / 2 and time.monotonic() > paused + worked * REST_SHARE:
                    break
            if self._expired():
                self._stop.set()
            self._working_since = time.monotonic()
        return not self._stop.is_set()
