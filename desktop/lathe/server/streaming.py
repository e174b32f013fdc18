"""Sending a reply as server-sent events."""

import asyncio
from collections.abc import AsyncIterator, Iterable

from starlette.types import Send

from lathe.core.errors import LatheError
from lathe.server.encoding import server_event
from lathe.server.errors import ApiError
from lathe.server.reply import Json, Output, ReplyWriter

KEEP_ALIVE_SECONDS = 15
"""Reading a long prompt can take minutes, and clients give up on a silent connection."""
_HEADERS = [(b"content-type", b"text/event-stream"), (b"cache-control", b"no-cache")]


class EventStream:
    """It starts with the first output or keep-alive, so that an earlier failure still gets its HTTP status."""

    def __init__(self, writer: ReplyWriter, send: Send) -> None:
        self._writer = writer
        self._send = send
        self._started = False

    async def relay(self, pieces: AsyncIterator[Output]) -> None:
        beating = asyncio.create_task(self._keep_alive())
        try:
            async for piece in pieces:
                await self._write(self._writer.delta(piece))
            last: Iterable[Json] = self._writer.closing()
        except (LatheError, ApiError) as error:
            if not self._started:
                raise
            last = [self._writer.failure(ApiError.of(error))]
        finally:
            beating.cancel()
        await self._write(last, self._writer.last_line, more=False)

    async def _keep_alive(self) -> None:
        while True:
            await asyncio.sleep(KEEP_ALIVE_SECONDS)
            await self._write((), ": keep-alive\n\n")

    async def _write(self, events: Iterable[Json], tail: str = "", *, more: bool = True) -> None:
        if not self._started:
            self._started = True
            await self._send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
            events = [*self._writer.opening(), *events]
        body = "".join(map(server_event, events)) + tail
        await self._send({"type": "http.response.body", "body": body.encode(), "more_body": more})
