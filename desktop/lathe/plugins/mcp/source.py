"""An MCP server as a source of tools, prompts and resources."""

from __future__ import annotations

import asyncio
import shlex
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from lathe.core.context import Context
from lathe.core.effects import Foreign
from lathe.core.errors import LatheError, ToolError
from lathe.core.results import Result
from lathe.core.tools import Definition, Plan, Tool
from lathe.plugins.config import ServerEntry
from lathe.plugins.contents import Contents
from lathe.plugins.mcp.content import tool_result
from lathe.plugins.mcp.elicitation import Caller, Elicitation, ElicitationReply
from lathe.plugins.mcp.importing import read_servers
from lathe.plugins.mcp.listings import AppCall, ListKind, McpTool
from lathe.plugins.mcp.secrets import filled, key_names, take_secrets
from lathe.plugins.outputs import to_result
from lathe.plugins.source import Source
from lathe.system.keychain import Keychain
from lathe.system.threads import in_thread

if TYPE_CHECKING:
    from lathe.plugins.mcp.connection import McpConnection

T = TypeVar("T")
LONGEST_INSTRUCTIONS = 4000
"""In characters. They are in every prompt of a chat that uses the server."""


def describe_server(entry: ServerEntry) -> str:
    return entry.url or shlex.join(entry.command)


class ServerSource(Source):
    """Connects to an MCP server, and offers its tools as Lathe's."""

    start_seconds: float = 90
    """Long, because the first start of an npx or uvx server downloads it."""
    fetch_seconds: float = 30

    def __init__(self, name: str, entry: ServerEntry, keychain: Keychain, locks: Path) -> None:
        super().__init__(name, "MCP server", describe_server(entry), keychain.redact)
        self.entry = entry
        self.tools: dict[str, McpTool] = {}
        """As it last listed them, by its own names."""
        self._keychain = keychain
        self._lock = locks / "oauth.lock"
        self._connection: McpConnection | None = None

    @property
    def missing_keys(self) -> list[str]:
        return [name for name in key_names(self.entry) if not self._keychain.source(name) and not self.entry.keys_from]

    @property
    def needs_sign_in(self) -> bool:
        return bool(self._connection and self._connection.needs_sign_in)

    @property
    def instructions(self) -> str:
        text = self._redact(self._connection.instructions.strip()) if self._connection else ""
        text = text.encode(errors="replace").decode()
        return text if len(text) <= LONGEST_INSTRUCTIONS else f"{text[:LONGEST_INSTRUCTIONS]}\n[The rest is left out.]"

    async def listed(self, kind: ListKind) -> list[dict[str, Any]]:
        return await self._fetch(lambda it, _: it.listed(kind), Caller())

    async def prompt(self, name: str, arguments: Mapping[str, str], caller: Caller) -> list[dict[str, Any]]:
        return await self._fetch(lambda it, timed: it.prompt(name, dict(arguments), timed), caller)

    async def read(self, uri: str, caller: Caller) -> list[dict[str, Any]]:
        return await self._fetch(lambda it, timed: it.read(uri, timed), caller)

    def own_names(self, tools: Iterable[Tool]) -> dict[str, Tool]:
        """Those of the tools that are this server's, which Lathe may have renamed, by the server's names."""
        names = {tool.plan: tool.name for tool in (*self.contents.tools, *self.contents.view_only)}
        return {names[tool.plan]: tool for tool in tools if tool.plan in names}

    def for_view(self, name: str, tool: Tool) -> Tool:
        """The same tool to the rules, whose result also records the answer as the server sent it."""
        return replace(tool, plan=self._tool(self.tools[name], recorded=True).plan)

    def resource_reader(self) -> Tool:
        """A view's ``resources/read``, as a tool for the gate to judge."""
        schema = {"type": "object", "properties": {"uri": {"type": "string"}}, "required": ["uri"]}

        async def read(arguments: dict[str, Any], caller: Caller) -> Result:
            contents = await self._request(lambda it: it.read(arguments["uri"], caller))
            record = AppCall(self.name, "", arguments, {"contents": contents})
            return to_result(Result(f"Read {arguments['uri']}", views=(record.to_view(),)))

        return self._gated(
            Definition(f"{self.name}.read_resource", "Read one of the server's resources.", schema), read
        )

    async def sign_in(self, open_url: Callable[[str], Awaitable[object]] | None = None) -> None:
        """Authorize Lathe in the user's browser, and connect."""
        entry = await self._prepared()
        if not entry.url:
            raise LatheError(f"{self.name} runs on this machine, so there is nothing to sign in to.")
        from lathe.plugins.mcp.oauth import KeychainStore, sign_in

        await sign_in(entry.url, KeychainStore(self._keychain, self.name, self._lock), open_url)
        await self.restart()

    async def _serve(self) -> None:
        entry = await self._prepared()
        from lathe.plugins.mcp.connection import McpConnection
        from lathe.plugins.mcp.oauth import KeychainStore

        def offer(listed: list[McpTool]) -> None:
            self.tools = {it.definition.name: it for it in listed}
            contents = Contents()
            for it in self.tools.values():
                (contents.tools if it.for_model else contents.view_only).append(self._tool(it, recorded=bool(it.view)))
            self._offer(contents)

        store = KeychainStore(self._keychain, self.name, self._lock)
        self._connection = McpConnection(entry, store, offer, self._lost)
        with self._log_pipe() as log:
            await self._connection.serve(log)

    async def _prepared(self) -> ServerEntry:
        entry = await in_thread(lambda: filled(self.entry, self._key))
        await in_thread(lambda: import_module("lathe.plugins.mcp.connection"))  # a second that the window cannot spare
        return entry

    def _key(self, name: str) -> str | None:
        key = self._keychain.read(name)
        if key is None and self.entry.keys_from:
            file, its_name = self.entry.keys_from
            with suppress(StopIteration):
                entry = next(it.entry for it in read_servers(Path(file)) if it.name == its_name and it.entry)
                hidden, secrets = take_secrets(self.name, entry)
                # A secret goes only to the address or program that the user agreed to.
                if (hidden.url, hidden.command) == (self.entry.url, self.entry.command) and (key := secrets.get(name)):
                    self._keychain.set(name, key)
        return key

    def _tool(self, listed: McpTool, *, recorded: bool) -> Tool:
        """The server's hints, such as ``readOnlyHint``, are dropped: they are its own claims."""
        definition = listed.definition

        async def call(arguments: dict[str, Any], caller: Caller) -> Result:
            answer = await self._request(lambda it: it.call(definition.name, arguments, caller), definition)
            result = await in_thread(lambda: tool_result(answer))
            record = AppCall(self.name, definition.name, arguments, answer)
            return to_result(replace(result, views=(*result.views, record.to_view()))) if recorded else result

        return self._gated(definition, call)

    def _gated(self, definition: Definition, call: Callable[[dict[str, Any], Caller], Awaitable[Result]]) -> Tool:
        async def plan(arguments: dict[str, Any], context: Context) -> Plan:
            return Plan(partial(call, arguments, context.get(Caller)), (Foreign(self.label),))

        return Tool(definition, plan, self.name, self.label)

    async def _fetch(self, send: Callable[[McpConnection, Caller], Awaitable[T]], caller: Caller) -> T:
        """A request that no gate times. The clock stops while the user answers a question."""
        await self._ready_for()

        async def elicit(request: Elicitation) -> ElicitationReply:
            clock.reschedule(None)
            reply = await caller.elicit(request)
            clock.reschedule(asyncio.get_running_loop().time() + self.fetch_seconds)
            return reply

        try:
            async with asyncio.timeout(self.fetch_seconds) as clock:
                return await self._request(lambda it: send(it, replace(caller, elicit=elicit)))
        except TimeoutError:
            raise ToolError(f"The {self.label} did not answer within {self.fetch_seconds:g} seconds.") from None
        except ToolError as error:
            raise ToolError(self._redact(str(error))) from None

    async def _request(self, send: Callable[[McpConnection], Awaitable[T]], tool: Definition | None = None) -> T:
        for _ in range(2):
            await self._ready_for(tool)
            from lathe.plugins.mcp.connection import SessionDropped

            assert self._connection
            with suppress(SessionDropped):
                return await send(self._connection)
        raise ToolError(f"The {self.label} keeps forgetting its session.")
