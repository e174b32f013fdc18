"""An MCP server as a source of tools."""

from __future__ import annotations

import shlex
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lathe.core.context import Context
from lathe.core.effects import Foreign
from lathe.core.errors import LatheError, ToolError
from lathe.core.results import Result
from lathe.core.tools import Definition, Plan, Tool
from lathe.plugins.config import ServerEntry
from lathe.plugins.contents import Contents
from lathe.plugins.mcp.importing import read_servers
from lathe.plugins.mcp.secrets import filled, key_names, take_secrets
from lathe.plugins.source import Source
from lathe.system.keychain import Keychain
from lathe.system.threads import in_thread

if TYPE_CHECKING:
    from lathe.plugins.mcp.connection import McpConnection


def describe_server(entry: ServerEntry) -> str:
    return entry.url or shlex.join(entry.command)


class ServerSource(Source):
    """Connects to an MCP server, and offers its tools as Lathe's."""

    start_seconds: float = 90
    """Long, because the first start of an npx or uvx server downloads it."""

    def __init__(self, name: str, entry: ServerEntry, keychain: Keychain, locks: Path) -> None:
        super().__init__(name, "MCP server", describe_server(entry), keychain.redact)
        self.entry = entry
        self._keychain = keychain
        self._lock = locks / "oauth.lock"
        self._connection: McpConnection | None = None

    @property
    def missing_keys(self) -> list[str]:
        return [name for name in key_names(self.entry) if not self._keychain.source(name) and not self.entry.keys_from]

    @property
    def needs_sign_in(self) -> bool:
        return bool(self._connection and self._connection.needs_sign_in)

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

        def offer(definitions: list[Definition]) -> None:
            self._offer(Contents([self._tool(definition) for definition in definitions]))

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

    def _tool(self, definition: Definition) -> Tool:
        """The server's hints, such as ``readOnlyHint``, are dropped: they are its own claims."""

        async def plan(arguments: dict[str, Any], context: Context) -> Plan:
            return Plan(partial(self._call, definition, arguments, context), (Foreign(self.label),))

        return Tool(definition, plan, self.name, self.label)

    async def _call(self, definition: Definition, arguments: dict[str, Any], context: Context) -> Result:
        for _ in range(2):
            await self._ready_for(definition)
            assert self._connection
            if result := await self._connection.call(definition.name, arguments, context.progress):
                return result
        raise ToolError(f"The {self.label} keeps forgetting its session.")
