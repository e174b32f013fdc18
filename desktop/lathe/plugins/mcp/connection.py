"""One connection to an MCP server, through the official SDK."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any, TextIO

import anyio
import httpx2
import mcp_types as types
from mcp import Client, InputRequiredRoundsExceededError
from mcp.client import advertise
from mcp.client.oauth import AuthorizationRequiredError, OAuthError
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.client.subscriptions import ListenNotSupportedError, SubscriptionLost
from mcp.shared.exceptions import ConnectionClosedError, MCPError, SessionNotFoundError
from pydantic import BaseModel, ValidationError

import lathe
from lathe.core.errors import LatheError, ToolError
from lathe.plugins.config import ServerEntry
from lathe.plugins.mcp.callers import Callers
from lathe.plugins.mcp.elicitation import Caller
from lathe.plugins.mcp.listings import APP_MEDIA_TYPE, ListKind, McpTool
from lathe.plugins.mcp.oauth import KeychainStore, authorizer
from lathe.plugins.mcp.programs import launch_parameters, names_its_folder
from lathe.plugins.outputs import first_cause
from lathe.system.network import http_client, remedy

logging.getLogger("mcp").addHandler(logging.NullHandler())  # or each stray line from a server prints a traceback
MOST_LISTED = 2000
MOST_PAGES = 200


class SessionDropped(Exception):
    """The server had forgotten the session, so nothing ran and the request can be made again."""


class McpConnection:
    """The MCP client session with one server."""

    def __init__(
        self,
        entry: ServerEntry,
        store: KeychainStore,
        offer: Callable[[list[McpTool]], None],
        lost: Callable[[], None],
    ) -> None:
        self._entry = entry
        self._store = store
        self._offer = offer
        self._tell_lost = lost
        self._client: Client | None = None
        self._callers = Callers(store.server)
        self._news = asyncio.Event()
        self._ended = ""
        self._refused = False
        self.needs_sign_in = False

    async def serve(self, log: TextIO) -> None:
        """Offer the server's tools, again whenever they change, and raise when the connection ends."""

        async def hear(message: object) -> None:
            if isinstance(message, types.ToolListChangedNotification):
                self._news.set()
            elif isinstance(message, Exception):
                print("[It wrote something that is not an MCP message.]", file=log, flush=True)

        client = Client(
            self._watched(log),
            message_handler=hear,
            client_info=types.Implementation(name="Lathe", version=lathe.__version__),
            cache=None,
            list_roots_callback=None if names_its_folder(self._entry) else self._callers.list_roots,
            elicitation_callback=self._callers.elicit,
            extensions=[advertise("io.modelcontextprotocol/ui", {"mimeTypes": [APP_MEDIA_TYPE]})],
            validate_tool_results=False,  # it would run the server's patterns with no time limit
        )
        try:
            async with (
                client as self._client,
                anyio.create_task_group() as tasks,
            ):
                tasks.start_soon(self._subscribe, self._client)
                try:
                    while not self._ended:
                        self._news.clear()
                        self._offer(list(map(McpTool.from_json, await _listed(client, "tools"))))
                        await self._news.wait()
                finally:
                    self._end("It closed the connection.")
                raise LatheError(self._ended)
        except Exception as error:
            raise self._explained(first_cause(error)) from error

    @property
    def instructions(self) -> str:
        return (self._client.instructions or "") if self._client and not self._ended else ""

    async def call(self, name: str, arguments: dict[str, Any], caller: Caller) -> dict[str, Any]:
        async def report(progress: float, total: float | None, message: str | None) -> None:
            amount = f"{progress:g} of {total:g}" if total else f"{progress:g}"
            caller.progress(f"{message} ({amount})\n" if message else f"{amount}\n")

        async with self._request(caller) as client:
            return _json(await client.call_tool(name, arguments, progress_callback=report))

    async def listed(self, kind: ListKind) -> list[dict[str, Any]]:
        async with self._request(Caller()) as client:
            return await _listed(client, kind)

    async def prompt(self, name: str, arguments: dict[str, str], caller: Caller) -> list[dict[str, Any]]:
        async with self._request(caller) as client:
            return list(map(_json, (await client.get_prompt(name, arguments)).messages))

    async def read(self, uri: str, caller: Caller) -> list[dict[str, Any]]:
        async with self._request(caller) as client:
            return list(map(_json, (await client.read_resource(uri)).contents))

    @asynccontextmanager
    async def _request(self, caller: Caller) -> AsyncIterator[Client]:
        """Raises ``SessionDropped`` or a ``ToolError`` for whatever the server does wrong."""
        assert self._client
        try:
            async with self._callers.calling(caller, self._client):
                try:
                    yield self._client
                except MCPError as error:
                    if error.code == types.URL_ELICITATION_REQUIRED:
                        await self._open_pages(error)
                    raise
        except SessionNotFoundError:
            self._end("It dropped the session.")
            raise SessionDropped from None
        except ConnectionClosedError:
            self._end("It closed the connection.")
            raise ToolError("The MCP server stopped during the call.") from None
        except (MCPError, OAuthError) as error:
            raise ToolError(str(self._explained(error))) from None
        except ValidationError:
            raise ToolError("The MCP server's answer does not follow the protocol.") from None
        except InputRequiredRoundsExceededError:
            raise ToolError("The MCP server keeps asking for more input.") from None

    async def _open_pages(self, error: MCPError) -> None:
        """The server will not go on until the user has done something in the browser."""
        for page in types.ElicitationRequiredErrorData.model_validate(error.data).elicitations:
            reply = await self._callers.elicit(None, page)
            if not isinstance(reply, types.ElicitResult) or reply.action != "accept":
                raise ToolError(f"The user did not open the page that the server needs: {page.message}")
        raise ToolError("The user has opened a page that the server needs. Try again once they say it is done.")

    def _end(self, reason: str) -> None:
        if not self._ended:
            self._ended = reason
            self._tell_lost()
            self._news.set()

    def _explained(self, error: BaseException) -> BaseException:
        if self._refused and self._has_token:
            return LatheError("It refused the token (HTTP 401).")
        if self._refused or isinstance(error, AuthorizationRequiredError):
            self.needs_sign_in = True
            self._end("Its sign-in has run out.")
            return LatheError(f"It needs you to sign in. Use Sign in, or: lathe mcp login {self._store.server}")
        if isinstance(error, ConnectionClosedError) and not self._entry.url:
            return LatheError("It exited.")
        if isinstance(error, httpx2.TransportError):
            return LatheError(
                f"It cannot be reached: {str(error) or type(error).__name__}. {remedy(error) or ''}".strip()
            )
        return LatheError(str(error)) if isinstance(error, MCPError | OAuthError) else error

    @property
    def _has_token(self) -> bool:
        return "authorization" in map(str.lower, self._entry.headers)

    async def _subscribe(self, client: Client) -> None:
        """From the protocol of July 2026 on, a server tells of changes only if asked to."""
        with suppress(ListenNotSupportedError, SubscriptionLost, MCPError):
            async with client.listen(tools_list_changed=True) as changes:
                async for _ in changes:
                    self._news.set()

    @asynccontextmanager
    async def _watched(self, log: TextIO) -> AsyncIterator[Any]:
        """The SDK's transport, which does not itself say when an idle server has gone."""
        async with AsyncExitStack() as stack:
            incoming, outgoing = await stack.enter_async_context(await self._transport(stack, log))
            send, receive = anyio.create_memory_object_stream[Any]()

            async def relay() -> None:
                with send, suppress(anyio.BrokenResourceError, anyio.ClosedResourceError):
                    async for message in incoming:
                        await send.send(message)
                self._end("It closed the connection." if self._entry.url else "It exited.")

            tasks = await stack.enter_async_context(anyio.create_task_group())
            stack.callback(tasks.cancel_scope.cancel)
            tasks.start_soon(relay)
            yield stack.enter_context(receive), outgoing

    async def _transport(self, stack: AsyncExitStack, log: TextIO) -> Any:
        entry = self._entry
        if not entry.url:
            return stdio_client(launch_parameters(entry), log)

        async def note(response: httpx2.Response) -> None:
            self._refused = response.status_code == 401

        def connect(**_: object) -> httpx2.AsyncClient:
            auth = authorizer(url, self._store) if self._store.in_use and not self._has_token else None
            timeout = httpx2.Timeout(30, read=None)  # a call's time limit is the gate's
            return http_client(
                httpx2.AsyncClient, headers=entry.headers, auth=auth, timeout=timeout, event_hooks={"response": [note]}
            )

        url = entry.url
        if entry.sse:
            return sse_client(url, httpx_client_factory=connect)  # type: ignore[arg-type]
        return streamable_http_client(url, http_client=await stack.enter_async_context(connect()))


async def _listed(client: Client, kind: ListKind) -> list[dict[str, Any]]:
    """Every page of a list. A server that lacks the capability has an empty one."""
    if getattr(client.server_capabilities, "resources" if kind == "resource_templates" else kind) is None:
        return []
    found: list[dict[str, Any]] = []
    cursor = None
    for _ in range(MOST_PAGES):
        try:
            page = await getattr(client, f"list_{kind}")(cursor=cursor)
        except MCPError as error:
            if kind == "tools" or error.code != types.METHOD_NOT_FOUND:  # many have resources but no templates
                raise
            return found
        found += map(_json, getattr(page, kind))
        if len(found) > MOST_LISTED:
            break
        if not (cursor := page.next_cursor):
            return found
    raise LatheError(f"It lists more than {MOST_LISTED:,} {kind.replace('_', ' ')} or {MOST_PAGES} pages of them.")


def _json(model: BaseModel) -> dict[str, Any]:
    return model.model_dump(mode="json", by_alias=True, exclude_none=True)
