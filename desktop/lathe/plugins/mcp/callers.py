"""Answering a server's own requests, for roots and elicitation, on behalf of the chat that is calling it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import mcp_types as types
from mcp import Client
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from lathe.plugins.mcp.elicitation import Caller, Elicitation, is_web_address
from lathe.system.json_schema import schema_fault

ROOTS_SECONDS = 2
"""How long a call waits for a server that keeps a list of roots to fetch the new one."""
SETTLE_SECONDS = 0.1
"""The protocol has no way for the server to say that it has applied them."""
MOST_FIELDS = 100

_Call = tuple[Caller, asyncio.Future[None]]
"""With a future that is done when the call ends."""
_current: ContextVar[_Call | None] = ContextVar("call", default=None)


class Callers:
    """The chats that are calling one server.

    From the protocol of July 2026 on, a server's request arrives inside the call that needs it. Before that it names no
    call, and the roots are the whole session's.
    """

    def __init__(self, server: str) -> None:
        self._server = server
        self._active: list[_Call] = []
        self._roots: list[Path] = []
        self._fetched = asyncio.Event()
        self._announcing = asyncio.Lock()

    @asynccontextmanager
    async def calling(self, caller: Caller, client: Client) -> AsyncIterator[None]:
        call: _Call = (caller, asyncio.get_running_loop().create_future())
        modern = client.protocol_version in MODERN_PROTOCOL_VERSIONS
        token = _current.set(call if modern else None)
        self._active.append(call)
        try:
            if caller.workspace and not modern:
                await self._announce_roots(client)
            yield
        finally:
            call[1].set_result(None)
            self._active.remove(call)
            _current.reset(token)

    async def list_roots(self, context: object) -> types.ListRootsResult:
        call = _current.get()
        folders = filter(None, [call[0].workspace]) if call else self._roots
        self._fetched.set()
        roots = [types.Root.model_validate({"uri": it.as_uri(), "name": it.name}) for it in folders]
        return types.ListRootsResult(roots=roots)

    async def elicit(self, context: object, params: types.ElicitRequestParams) -> types.ElicitResult | types.ErrorData:
        if isinstance(params, types.ElicitRequestURLParams):
            request = Elicitation(self._server, params.message, url=params.url)
            fault = None if is_web_address(params.url) else "only http and https addresses are opened"
        else:
            request = Elicitation(self._server, params.message, params.requested_schema)
            fault = schema_fault(request.schema)
            if not fault and len(request.schema.get("properties", ())) > MOST_FIELDS:
                fault = f"a form may have {MOST_FIELDS} fields"
        if fault:
            return types.ErrorData(code=types.INVALID_PARAMS, message=f"It cannot be shown: {fault}.")
        calls = [call] if (call := _current.get()) else [it for it in self._active if it[0].chat]
        if len({caller.chat for caller, _ in calls}) != 1:  # one chat's answer must never reach another
            return types.ElicitResult(action="cancel")
        caller, ended = calls[-1]
        asking: asyncio.Future[Any] = asyncio.ensure_future(caller.elicit(request))
        try:
            await asyncio.wait([asking, ended], return_when=asyncio.FIRST_COMPLETED)
        finally:
            unanswered = asking.cancel() or asking.cancelled()
        if unanswered:
            return types.ElicitResult(action="cancel")
        return types.ElicitResult(action=asking.result().action, content=asking.result().content)

    async def _announce_roots(self, client: Client) -> None:
        async with self._announcing:
            roots = list(dict.fromkeys(caller.workspace for caller, _ in self._active if caller.workspace))
            if roots == self._roots:
                return
            self._roots = roots
            if not self._fetched.is_set():  # it has never asked, so it holds no list to correct
                return
            self._fetched.clear()
            try:
                await client.session.send_notification(types.RootsListChangedNotification())
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._fetched.wait(), ROOTS_SECONDS)
                    await asyncio.sleep(SETTLE_SECONDS)
            finally:
                self._fetched.set()
