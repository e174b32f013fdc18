"""The prompts and resources of the MCP servers, for the user to choose from."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from lathe.app.chats.chat import Chat
from lathe.app.tools.mcp_servers import McpServers
from lathe.core.errors import LatheError
from lathe.core.events import Prompt
from lathe.core.messages import Attachment
from lathe.plugins.mcp.content import as_prompt, attachment
from lathe.plugins.mcp.elicitation import form_fault
from lathe.plugins.mcp.listings import McpPrompt, McpResource
from lathe.plugins.mcp.source import ServerSource
from lathe.system.threads import in_thread

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class McpListing(Generic[T]):
    items: list[T] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """What is missing from it, and why."""


class McpLibrary:
    """Only the user lists and fetches these, never the model, so they do not pass the gate."""

    def __init__(self, servers: McpServers) -> None:
        self._servers = servers

    async def prompts(self, server: str | None = None) -> McpListing[McpPrompt]:
        """Of one server, or of all that are switched on. It starts them."""

        async def listed(source: ServerSource, found: McpListing[McpPrompt]) -> None:
            found.items.extend(McpPrompt.from_json(source.name, it) for it in await source.listed("prompts"))

        return await self._gather(server, listed)

    async def resources(self, server: str | None = None) -> McpListing[McpResource]:
        """Templates too, but not the pages of MCP Apps."""

        async def listed(source: ServerSource, found: McpListing[McpResource]) -> None:
            for data in [*await source.listed("resources"), *await source.listed("resource_templates")]:
                try:
                    resource = McpResource.from_json(source.name, data)
                except ValueError as error:
                    found.problems.append(f"{source.label}: {data['name']} was left out: {error}")
                    continue
                if not resource.uri.startswith("ui://"):
                    found.items.append(resource)

        return await self._gather(server, listed)

    async def prompt(self, prompt: McpPrompt, arguments: Mapping[str, str], chat: Chat) -> Prompt:
        """Its text and attachments, ready to send."""
        if unknown := arguments.keys() - (known := prompt.schema["properties"]):
            raise LatheError(f"{prompt.name} takes no {', '.join(unknown)}. It takes: {', '.join(known) or 'nothing'}.")
        if fault := form_fault(prompt.schema, dict(arguments)):
            raise LatheError(fault)
        messages = await self._servers.get(prompt.server).prompt(prompt.name, arguments, self._servers.caller(chat))
        return await in_thread(lambda: as_prompt(messages))

    async def resource(self, server: str, uri: str, chat: Chat) -> list[Attachment]:
        contents = await self._servers.get(server).read(uri, self._servers.caller(chat))
        if not contents:
            raise LatheError(f"{uri} is empty.")
        return await in_thread(lambda: list(map(attachment, contents)))

    async def _gather(
        self, server: str | None, listed: Callable[[ServerSource, McpListing[T]], Awaitable[None]]
    ) -> McpListing[T]:
        async def one(source: ServerSource) -> McpListing[T]:
            found: McpListing[T] = McpListing()
            try:
                await listed(source, found)
            except LatheError as error:
                if server:
                    raise
                found.problems.append(f"{source.name}: {error}")
            return found

        each = await asyncio.gather(*map(one, [self._servers.get(server)] if server else self._servers.enabled()))
        return McpListing([it for part in each for it in part.items], [it for part in each for it in part.problems])
