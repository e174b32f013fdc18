"""The host's side of MCP Apps: a tool's ``ui://`` page, and the calls that it makes, each through the gate."""

import base64
from dataclasses import replace
from typing import Any

from lathe.app import App
from lathe.app.chats.chat import Chat
from lathe.core.approval import Approver, Decision, Question
from lathe.core.errors import Denied, LatheError
from lathe.core.tools import Tool
from lathe.plugins.mcp.content import LARGEST_RESOURCE
from lathe.plugins.mcp.listings import AppCall
from lathe.plugins.mcp.source import ServerSource

MOST_DENIALS = 3
"""After this many, a view asks no more, so that it cannot keep the user answering dialogs."""


class AppSession:
    """One view of one call. It reaches only its own server, and only while the chat has its tool switched on."""

    def __init__(self, app: App, chat: Chat, call: AppCall, approver: Approver) -> None:
        self.call = call
        self._app, self._chat, self._approver = app, chat, approver
        self._denials = 0

    async def page(self) -> str:
        source, _ = await self._reachable()
        if not (uri := source.tools[self.call.tool].view):
            raise LatheError(f"{self.call.tool} no longer has a view.")
        for content in await source.read(uri, self._app.tools.servers.caller(self._chat)):
            payload = content.get("text") or content.get("blob", "")
            if content.get("mimeType", "text/html").startswith("text/html") and len(payload) <= LARGEST_RESOURCE:
                try:
                    return str(payload) if "text" in content else base64.b64decode(payload).decode("utf-8-sig")
                except ValueError:
                    break
        raise LatheError(f"{uri} is not an HTML page of at most {LARGEST_RESOURCE // 10**6} MB.")

    async def call_tool(self, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
        source, tools = await self._reachable()
        if name not in tools or not source.tools[name].for_view:
            raise Denied(f"The view may not call {name[:80]!r}.")
        return await self._run(source.for_view(name, tools[name]), arguments)

    async def read_resource(self, uri: str) -> dict[str, Any]:
        source, _ = await self._reachable()
        return await self._run(source.resource_reader(), {"uri": uri})

    async def _reachable(self) -> tuple[ServerSource, dict[str, Tool]]:
        """The server's tools that are on, or are for views alone, as Lathe names them, by the server's names."""
        source = self._app.tools.servers.get(self.call.server)
        chosen = await self._chat.tools()
        tools = source.own_names([*chosen, *self._app.tools.offered(source).view_only])
        if self.call.tool not in tools or not source.own_names(chosen):
            raise LatheError(source.problem or f"To see this view, switch on {self.call.tool} of {source.name}.")
        return source, tools

    async def _run(self, tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
        result = await self._chat.run_tool(tool.name, arguments, self._ask, [tool])
        for answered in filter(None, map(AppCall.from_view, result.views)):
            return answered.result
        raise LatheError(result.error)

    async def _ask(self, question: Question) -> Decision:
        if self._denials >= MOST_DENIALS:
            return Decision("deny", by="the user's earlier denials")
        warning = f"The view of {self.call.tool} makes this call, not the model."
        decision = await self._approver(replace(question, warnings=(warning, *question.warnings)))
        self._denials += decision.choice == "deny"
        return decision
