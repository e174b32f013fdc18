"""One connection to an MCP server, through the official SDK."""

import asyncio
import logging
import shutil
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TextIO

import anyio
import httpx2
import mcp_types as types
from mcp import Client, StdioServerParameters
from mcp.client.oauth import AuthorizationRequiredError, OAuthError
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.client.subscriptions import ListenNotSupportedError, SubscriptionLost
from mcp.shared.exceptions import ConnectionClosedError, MCPError, SessionNotFoundError

import lathe
from lathe.core.errors import LatheError, ToolError
from lathe.core.results import Result
from lathe.core.tools import Definition
from lathe.plugins.blocks import from_blocks
from lathe.plugins.config import ServerEntry
from lathe.plugins.environment import plugin_environment
from lathe.plugins.mcp.oauth import KeychainStore, authorizer
from lathe.plugins.outputs import first_cause, to_result

logging.getLogger("mcp").addHandler(logging.NullHandler())  # or each stray line from a server prints a traceback
MOST_TOOLS = 2000
MOST_PAGES = 200


class McpConnection:
    """The MCP client session with one server."""

    def __init__(
        self,
        entry: ServerEntry,
        store: KeychainStore,
        offer: Callable[[list[Definition]], None],
        lost: Callable[[], None],
    ) -> None:
        self._entry = entry
        self._store = store
        self._offer = offer
        self._tell_lost = lost
        self._client: Client | None = None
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

        about = types.Implementation(name="Lathe", version=lathe.__version__)
        try:
            async with (
                Client(self._watched(log), message_handler=hear, client_info=about, cache=None) as self._client,
                anyio.create_task_group() as tasks,
            ):
                tasks.start_soon(self._subscribe, self._client)
                try:
                    while not self._ended:
                        self._news.clear()
                        self._offer(await _list_tools(self._client))
                        await self._news.wait()
                finally:
                    self._end("It closed the connection.")
                raise LatheError(self._ended)
        except Exception as error:
            raise self._explained(first_cause(error)) from error

    async def call(self, name: str, arguments: dict[str, Any], show: Callable[[str], None]) -> Result | None:
        """``None`` if the server had dropped the session, so that nothing ran and the call can be made again."""

        async def report(progress: float, total: float | None, message: str | None) -> None:
            amount = f"{progress:g} of {total:g}" if total else f"{progress:g}"
            show(f"{message} ({amount})\n" if message else f"{amount}\n")

        assert self._client
        try:
            return _result(await self._client.call_tool(name, arguments, progress_callback=report))
        except SessionNotFoundError:
            self._end("It dropped the session.")
            return None
        except ConnectionClosedError:
            self._end("It closed the connection.")
            raise ToolError("The MCP server stopped during the call.") from None
        except (MCPError, OAuthError) as error:
            raise ToolError(str(self._explained(error))) from None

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
            return LatheError(f"It cannot be reached: {str(error) or type(error).__name__}.")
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
            return stdio_client(_program(entry), log)

        async def note(response: httpx2.Response) -> None:
            self._refused = response.status_code == 401

        def http_client(**_: object) -> httpx2.AsyncClient:
            auth = authorizer(url, self._store) if self._store.in_use and not self._has_token else None
            timeout = httpx2.Timeout(30, read=None)  # a call's time limit is the gate's
            return httpx2.AsyncClient(
                headers=entry.headers, auth=auth, timeout=timeout, event_hooks={"response": [note]}
            )

        url = entry.url
        if entry.sse:
            return sse_client(url, httpx_client_factory=http_client)  # type: ignore[arg-type]
        return streamable_http_client(url, http_client=await stack.enter_async_context(http_client()))


def _program(entry: ServerEntry) -> StdioServerParameters:
    environment = plugin_environment(**entry.env)
    folder = Path(entry.folder or "~").expanduser()
    name, *arguments = entry.command
    path = Path(name).expanduser()
    program = shutil.which(name if path.name == name else folder / path, path=environment.get("PATH"))
    if program and path.name == name and not Path(program).is_absolute():  # Windows looks there first
        raise LatheError(f"{program} in the current folder hides the real {name}. Start Lathe elsewhere.")
    if program is None and name in ("uv", "uvx"):  # Lathe brings its own
        from uv import find_uv_bin

        program, arguments = find_uv_bin(), ["tool", "run", *arguments] if name == "uvx" else arguments
    if program is None:
        hint = " It comes with Node.js." if name in ("npx", "node") else ""
        raise LatheError(f"Its program, {name}, was not found.{hint}")
    return StdioServerParameters(command=str(program), args=arguments, env=environment, cwd=folder)


async def _list_tools(client: Client) -> list[Definition]:
    if client.server_capabilities.tools is None:
        return []
    found: dict[str, Definition] = {}
    cursor = None
    for _ in range(MOST_PAGES):
        page = await client.list_tools(cursor=cursor)
        found |= {it.name: Definition(it.name, it.description or it.title or "", it.input_schema) for it in page.tools}
        if len(found) > MOST_TOOLS:
            break
        if not (cursor := page.next_cursor):
            return list(found.values())
    raise LatheError(f"It lists more than {MOST_TOOLS:,} tools or {MOST_PAGES} pages of them.")


def _result(answer: types.CallToolResult) -> Result:
    result = from_blocks(block.model_dump(mode="json", by_alias=True, exclude_none=True) for block in answer.content)
    structured = answer.structured_content
    if answer.is_error:
        return Result(error=result.text or "The server reported an error, and gave no reason.")
    if structured is None:
        return to_result(result)
    # The Python SDK wraps whatever is not an object like this.
    wrapped = isinstance(structured, dict) and list(structured) == ["result"]
    return to_result(replace(result, output=structured["result"] if wrapped else structured))
