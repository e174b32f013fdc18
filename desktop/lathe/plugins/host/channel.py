"""The RPC transport: requests in both directions over a pair of pipes, one line of JSON each."""

import asyncio
import json
import logging
import os
import threading
import traceback
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from itertools import count
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any

import lathe
from lathe.core.errors import Denied, LatheError, ToolError
from lathe.plugins.outputs import describe

logger = logging.getLogger(__name__)
LONGEST_MESSAGE = 32_000_000
"""In bytes."""


class Closed(ToolError):
    """The other process has gone."""


class Channel:
    """Handlers run on the event loop. Threads do the reading and writing, so any thread may wait for a reply."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes], handlers: Mapping[str, Callable[..., Awaitable[Any]]]):
        self.closed: Future[None] = Future()
        self.closed.set_running_or_notify_cancel()
        self._handlers = handlers
        self._loop = asyncio.get_running_loop()
        self._numbers = count()
        self._lock = threading.Lock()
        self._waiting: dict[int, Future[Any]] | None = {}
        self._outbox: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=self._read, args=(incoming,), daemon=True).start()
        threading.Thread(target=self._write, args=(outgoing,), daemon=True).start()

    def send(self, method: str, /, **arguments: Any) -> Future[Any]:
        number = next(self._numbers)
        line = _encode({"id": number, "method": method, "arguments": arguments})
        reply: Future[Any] = Future()
        reply.set_running_or_notify_cancel()
        with self._lock:
            if self._waiting is None:
                reply.set_exception(Closed("The connection is closed."))
            else:
                self._waiting[number] = reply
                self._outbox.put(line)
        return reply

    async def ask(self, method: str, /, **arguments: Any) -> Any:
        return await asyncio.wrap_future(self.send(method, **arguments))

    def close(self) -> None:
        self._outbox.put(b"")

    def _write(self, outgoing: IO[bytes]) -> None:
        with suppress(OSError), outgoing:
            for line in iter(self._outbox.get, b""):
                outgoing.write(line)
                outgoing.flush()

    def _read(self, incoming: IO[bytes]) -> None:
        with incoming, suppress(OSError, RuntimeError):  # RuntimeError: the event loop has closed
            for line in iter(lambda: incoming.readline(LONGEST_MESSAGE), b""):
                try:
                    self._receive(json.loads(line))
                except (ValueError, LookupError, TypeError):  # printed by a start-up script, before the pipe was ours
                    logger.debug("Skipped a line that is not a message")
        with self._lock:
            waiting, self._waiting = self._waiting or {}, None
        self.closed.set_result(None)
        for reply in waiting.values():
            reply.set_exception(Closed("The connection is closed."))

    def _receive(self, message: dict[str, Any]) -> None:
        if "method" in message:
            asyncio.run_coroutine_threadsafe(self._answer(message), self._loop)
            return
        with self._lock:
            reply = (self._waiting or {}).pop(message["id"])
        if "error" in message:
            reply.set_exception((Denied if message["denied"] else ToolError)(message["error"]))
        else:
            reply.set_result(message["value"])

    async def _answer(self, request: dict[str, Any]) -> None:
        try:
            value = await self._handlers[request["method"]](**request["arguments"])
            line = _encode({"id": request["id"], "value": value})
        except Exception as error:
            if not isinstance(error, LatheError):
                logger.error("%s", _their_traceback(error))
            line = _encode({"id": request["id"], "error": describe(error), "denied": isinstance(error, Denied)})
        self._outbox.put(line)


def _their_traceback(error: Exception) -> str:
    """Without Lathe's own frames, which tell a plugin's author nothing."""
    report = traceback.TracebackException.from_exception(error)
    home = str(Path(lathe.__file__).parent)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(home + os.sep)]
    return "".join(report.format()).rstrip()


def _encode(message: dict[str, Any]) -> bytes:
    line = json.dumps(message).encode() + b"\n"
    if len(line) > LONGEST_MESSAGE:
        raise ToolError(f"A plugin can take or give at most {LONGEST_MESSAGE // 10**6} MB at once.")
    return line
