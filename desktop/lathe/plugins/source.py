"""A plugin, a tools file or an MCP server: something outside Lathe's process that offers tools."""

import asyncio
import logging
import os
import threading
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal, TextIO

from lathe.core.errors import ToolError
from lathe.core.signal import Signal
from lathe.core.tools import Definition
from lathe.plugins.contents import Contents
from lathe.plugins.outputs import describe
from lathe.system.threads import in_thread

logger = logging.getLogger(__name__)
State = Literal["disabled", "stopped", "starting", "running", "failed"]
Kind = Literal["plugin", "file", "MCP server"]

RETRY_AFTER = 10
"""One that failed to start is left alone this many times as long as that took, so that it cannot hold up every turn."""
MOST_RESTARTS = 3
STEADY_SECONDS = 60
"""After running this long, earlier deaths are forgotten."""
LOG_LINES = 500
LONGEST_LOG_LINE = 2000


class Source(ABC):
    """Starts on first use, and is started again if it dies. A failure never raises: it becomes ``problem``."""

    start_seconds: float

    def __init__(self, name: str, kind: Kind, origin: str, redact: Callable[[str], str]) -> None:
        self.name = name
        self.kind = kind
        self.origin = origin
        """Where it came from, or the command or address that reaches it."""
        self.state: State = "stopped"
        self.problem = ""
        """Why it failed, or why it was last restarted."""
        self.contents = Contents()
        self.changed: Signal[Source] = Signal()
        self._redact = redact
        self._lines: deque[str] = deque(maxlen=LOG_LINES)
        self._log_reader: threading.Thread | None = None
        self._task: asyncio.Task[None] | None = None
        self._deadline: asyncio.Timeout | None = None
        self._settled = asyncio.Event()
        self._retry_at = 0.0

    @property
    def label(self) -> str:
        return f"{self.kind} {self.name}"

    @property
    def instructions(self) -> str:
        """What it tells the model of its tools as a whole."""
        return ""

    @property
    def log(self) -> str:
        """The end of what it has printed."""
        return self._redact("".join(self._lines.copy()))

    async def start(self) -> None:
        """Returns once it is running, or has failed."""
        if self.state == "stopped" or (self.state == "failed" and time.monotonic() >= self._retry_at):
            self._become("starting", "")
            self._task = asyncio.create_task(self._supervise())
        if self.state == "starting":
            await self._settled.wait()

    async def stop(self, then: State = "stopped") -> None:
        task, self._task = self._task, None
        self.contents = Contents()
        self._become(then, "")
        if task:
            task.cancel()
            await asyncio.wait([task])

    async def restart(self) -> None:
        if self.state != "disabled":
            await self.stop()
            await self.start()

    @abstractmethod
    async def _serve(self) -> None:
        """Connect, call ``_offer``, and raise when the connection is lost. Cancelling must leave nothing running."""

    def _offer(self, contents: Contents) -> None:
        assert self._deadline
        self._deadline.reschedule(None)
        self.contents = contents
        self._become("running", self.problem)

    def _lost(self) -> None:
        """Make new calls wait for the restart, rather than fail on a connection that is closing."""
        if self.state == "running":
            self._become("starting", self.problem)

    async def _ready_for(self, definition: Definition | None = None) -> None:
        """Raises unless it is running, and the tool is still the one that was judged."""
        await self.start()
        if self.state != "running":
            raise ToolError(f"The {self.label} is not running. {self.problem}".strip())
        if definition and all(
            tool.definition != definition for tool in (*self.contents.tools, *self.contents.view_only)
        ):
            raise ToolError(f"The {self.label} has just changed or removed this tool. It is offered anew next turn.")

    @contextmanager
    def _log_pipe(self) -> Iterator[TextIO]:
        """A file for a child's standard error."""

        def read(descriptor: int) -> None:
            with os.fdopen(descriptor, encoding="utf-8", errors="replace") as pipe:
                self._lines.extend(iter(lambda: pipe.readline(LONGEST_LOG_LINE), ""))

        reading, writing = os.pipe()
        self._log_reader = threading.Thread(target=read, args=(reading,), daemon=True)
        self._log_reader.start()
        with os.fdopen(writing, "w", encoding="utf-8") as pipe:
            yield pipe

    async def _supervise(self) -> None:
        deaths = 0
        while True:
            began, before = time.monotonic(), self.contents
            problem = await self._one_life()
            if self._task is not asyncio.current_task():  # stopped, and the cancellation was lost in the clean-up
                return
            never_ran, lived = self.contents is before, time.monotonic() - began
            deaths = deaths + 1 if lived < STEADY_SECONDS else 1
            if never_ran or deaths > MOST_RESTARTS:
                self._retry_at = time.monotonic() + (RETRY_AFTER * lived if never_ran else 0)
                self.contents = Contents()
                self._become("failed", problem)
                return
            self._become("starting", f"{problem} It was restarted.")

    async def _one_life(self) -> str:
        """Why it ended."""
        problem = "It stopped."
        try:
            async with asyncio.timeout(self.start_seconds) as self._deadline:
                await self._serve()
        except Exception as error:  # whatever someone else's code does, it must stay on its own row
            logger.debug("The %s ended", self.label, exc_info=True)
            late = self._deadline and self._deadline.expired()
            problem = f"It did not start within {self.start_seconds:g} seconds." if late else describe(error)
        if reader := self._log_reader:
            await in_thread(lambda: reader.join(1))  # for its last words
        return self._redact(problem)

    def _become(self, state: State, problem: str) -> None:
        self.state, self.problem = state, problem
        if state == "starting":
            self._settled.clear()
        else:
            self._settled.set()
        self.changed.emit(self)
