"""What a plugin's process does for Lathe.

Each request carries all that it needs, so one that reaches a restarted process still works.
"""

import asyncio
import os
import threading
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import psutil

from lathe.core.context import Workspace
from lathe.core.errors import ToolError
from lathe.core.results import Result
from lathe.core.tools import Plan
from lathe.plugins.contents import Contents, OpenToolbox
from lathe.plugins.functions import while_blocking
from lathe.plugins.host import wire
from lathe.plugins.host.channel import Channel
from lathe.plugins.host.context import callback, current_workspace, remote_context
from lathe.plugins.host.loading import load_plugin
from lathe.system.processes import kill_tree
from lathe.system.threads import in_thread


@dataclass
class _Running:
    task: "asyncio.Task[Any]"
    cancelled: threading.Event = field(default_factory=threading.Event)
    thread: threading.Lock = field(default_factory=threading.Lock)


class PluginService:
    """The RPC server in a plugin's process, which loads its code and plans, runs and cancels calls."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._contents = Contents()
        self._toolboxes: dict[str, asyncio.Future[OpenToolbox]] = {}
        self._states: defaultdict[str, dict[str, Any]] = defaultdict(dict)
        self._running: dict[str, _Running] = {}
        handlers: list[Callable[..., Awaitable[Any]]]
        handlers = [self.load, self.open, self.release, self.plan, self.run, self.cancel, callback]
        self.channel = Channel(incoming, outgoing, {handler.__name__: handler for handler in handlers})

    async def load(self, name: str, code: str | None, packages: str | None, data: str) -> dict[str, Any]:
        try:
            self._contents = await load_plugin(name, _path(code), _path(packages), Path(data))
        except SystemExit as error:
            raise ToolError(f"It called exit({error.code!r}) while loading.") from None
        return wire.contents_to_json(self._contents)

    async def open(self, toolbox: dict[str, Any]) -> list[dict[str, Any]]:
        return list(map(wire.tool_to_json, (await self._opened(**toolbox)).tools))

    async def release(self, key: str) -> None:
        """Close a toolbox, or what a chat kept in its state."""
        if opening := self._toolboxes.pop(key, None):
            await (await opening).close()
        for value in self._states.pop(key, {}).values():
            if asyncio.iscoroutine(closing := getattr(value, "close", lambda: None)()):
                await closing

    async def plan(self, call: dict[str, Any]) -> dict[str, Any]:
        plan = await self._plan(threading.Event(), **call)
        preview = await in_thread(plan.preview)
        shown = Result(views=(preview,) if preview else ()).to_json()
        return {"effects": list(map(wire.effect_to_json, plan.effects)), "preview": shown}

    async def run(self, call: dict[str, Any], effects: list[dict[str, Any]]) -> dict[str, Any]:
        task = asyncio.current_task()
        assert task
        running = self._running[call["key"]] = _Running(task)
        while_blocking.set(running.thread)
        try:
            plan = await self._plan(running.cancelled, **call)
            if list(map(wire.effect_to_json, plan.effects)) != effects:
                raise ToolError("What this call would do has changed since it was allowed. Call it again.")
            return (await plan.run()).to_json()
        except asyncio.CancelledError:
            await in_thread(running.thread.acquire)
            raise ToolError("The call was cancelled.") from None
        finally:
            del self._running[call["key"]]

    async def cancel(self, key: str) -> None:
        """Returns when the call has really ended."""
        if running := self._running.get(key):
            running.cancelled.set()
            running.task.cancel()
            await asyncio.wait([running.task])

    async def _plan(
        self,
        cancelled: threading.Event,
        key: str,
        name: str,
        arguments: dict[str, Any],
        toolbox: dict[str, Any] | None,
        workspace: list[str],
        chat: str,
        user: str,
    ) -> Plan:
        tools = (await self._opened(**toolbox)).tools if toolbox else self._contents.tools
        tool = next((tool for tool in tools if tool.name == name), None)
        if tool is None:
            raise ToolError(f"The plugin no longer has a tool named {name}.")
        context = remote_context(self.channel, key, _enter(workspace), self._states[chat], user, cancelled)
        return await tool.plan(arguments, context)

    async def _opened(self, key: str, name: str, settings: dict[str, Any], workspace: list[str]) -> OpenToolbox:
        if key not in self._toolboxes:
            toolbox = next((it for it in self._contents.toolboxes if it.name == name), None)
            if toolbox is None:
                raise ToolError(f"The plugin no longer has a toolbox named {name}.")
            self._toolboxes[key] = asyncio.ensure_future(toolbox.open(settings, _enter(workspace)))
        return await asyncio.shield(self._toolboxes[key])


def _path(text: str | None) -> Path | None:
    return Path(text) if text else None


def _enter(folders: list[str]) -> Workspace:
    """Plugins written for other hosts expect a relative path to start from the user's folder."""
    workspace = wire.workspace_from_json(folders)
    current_workspace.set(workspace)
    with suppress(OSError):
        os.chdir(workspace.current)
    return workspace


async def serve(incoming: IO[bytes], outgoing: IO[bytes]) -> None:
    def end(_: object) -> None:
        for child in psutil.Process().children():
            kill_tree(child.pid)
        os._exit(0)

    # From the reading thread, so that it ends with Lathe even if the plugin has blocked the event loop.
    PluginService(incoming, outgoing).channel.closed.add_done_callback(end)
    await asyncio.Event().wait()
