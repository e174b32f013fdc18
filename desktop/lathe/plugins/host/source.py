"""The plugin host: starting a plugin's subprocess, and calling its tools over RPC."""

import asyncio
import subprocess
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from lathe.core.context import Context, Workspace
from lathe.core.effects import Foreign
from lathe.core.errors import LatheError, ToolError
from lathe.core.messages import new_id
from lathe.core.results import Result
from lathe.core.tools import Definition, Plan, Tool
from lathe.plugins.contents import Contents, OpenToolbox, ToolboxType
from lathe.plugins.environment import plugin_environment
from lathe.plugins.host import wire
from lathe.plugins.host.channel import Channel, Closed
from lathe.plugins.host.context_rpc import ContextServer
from lathe.plugins.source import Kind, Source
from lathe.system.processes import kill_tree, start_tree
from lathe.system.relaunch import module_command
from lathe.system.threads import in_thread

CLOSE_SECONDS = 3


@dataclass(frozen=True, slots=True)
class Layout:
    """The folders of a plugin's code, packages and data."""

    code: Path | None
    """A file or a folder. A plugin that is only a package has none."""
    packages: Path | None
    data: Path
    """For what the plugin keeps."""


@dataclass(frozen=True, slots=True)
class _Share:
    """Stands for something that the process holds for one chat."""

    release: Callable[[str], Any]
    key: str = field(default_factory=new_id)

    async def close(self) -> None:
        await self.release(self.key)


class HostedSource(Source):
    """A plugin or tools file that runs in a subprocess, which is killed if it hangs."""

    start_seconds: float = 30
    """Also how long it may take to open a toolbox, or to say what a call will do."""
    cancel_seconds: float = 5

    def __init__(self, name: str, kind: Kind, origin: str, redact: Callable[[str], str], layout: Layout) -> None:
        super().__init__(name, kind, origin, redact)
        self.layout = layout
        self._context_server = ContextServer()
        self._channel: Channel | None = None
        self._kill: Callable[[str], None] = lambda reason: None

    async def _serve(self) -> None:
        command = [*module_command("lathe.plugins.host.child"), str(self.layout.packages or "")]
        pipe = subprocess.PIPE
        with self._log_pipe() as log:
            environment = plugin_environment(PYTHONUTF8="1")  # as in an installer's Python, and as most plugins assume
            process = start_tree(command, stdin=pipe, stdout=pipe, stderr=log, env=environment)
        assert process.stdin and process.stdout
        channel = self._channel = Channel(process.stdout, process.stdin, self._context_server.handlers)
        reasons: list[str] = []

        def kill(reason: str) -> None:
            reasons.append(reason)
            self._lost()
            kill_tree(process.pid)

        self._kill = kill
        try:
            folders = {part: getattr(self.layout, part) for part in ("code", "packages", "data")}
            with suppress(Closed):
                loaded = await channel.ask("load", name=self.name, **{k: v and str(v) for k, v in folders.items()})
                self._offer(self._contents(**loaded))
            code = await in_thread(process.wait)
            raise LatheError(reasons[0] if reasons else f"It crashed, with exit code {code}.")
        finally:
            self._lost()
            kill_tree(process.pid)
            channel.close()
            await in_thread(process.wait)

    def _contents(self, tools: list[Any], toolboxes: list[Any], notes: list[str]) -> Contents:
        return Contents([self._tool(None, **it) for it in tools], [self._toolbox(**it) for it in toolboxes], notes)

    def _toolbox(self, definition: dict[str, Any], methods: list[dict[str, Any]], group: str) -> ToolboxType:
        async def open_(settings: dict[str, Any], workspace: Workspace) -> OpenToolbox:
            share, folders = _Share(self._release), wire.workspace_to_json(workspace)
            toolbox = {"key": share.key, "name": definition["name"], "settings": settings, "workspace": folders}
            await self._ready_for()
            tools = await self._ask_briefly("open", toolbox=toolbox)
            return OpenToolbox([self._tool(toolbox, **tool) for tool in tools], share.close)

        return ToolboxType(
            Definition(**definition), tuple(Definition(**it) for it in methods), open_, group, self.label
        )

    def _tool(self, toolbox: dict[str, Any] | None, definition: dict[str, Any], group: str) -> Tool:
        defined = Definition(**definition)

        async def plan(arguments: dict[str, Any], context: Context) -> Plan:
            call = {
                "key": new_id(),
                "name": defined.name,
                "arguments": arguments,
                "toolbox": toolbox,
                "workspace": wire.workspace_to_json(context.workspace),
                "chat": context.state.setdefault(self.label, _Share(self._release)).key,
                "user": context.user,
            }
            await self._ready_for()
            planned = await self._ask_briefly("plan", call=call)
            effects = [wire.effect_from_json(effect, context.workspace) for effect in planned["effects"]]
            run = partial(self._run, None if toolbox else defined, call, planned["effects"], context)
            preview = next(iter(Result.from_json(planned["preview"]).views), None)
            return Plan(run, (Foreign(self.label), *effects), lambda: preview)

        return Tool(defined, plan, group, self.label)

    async def _run(self, definition: Definition | None, call: dict[str, Any], effects: Any, context: Context) -> Result:
        await self._ready_for(definition)
        assert self._channel
        with self._context_server.serving(call["key"], context, self._channel):
            try:
                return Result.from_json(await self._ask("run", call=call, effects=effects))
            except asyncio.CancelledError:
                self._cancel(call["key"], call["name"])
                raise

    def _cancel(self, key: str, name: str) -> None:
        """A thread cannot be stopped, so a call that will not end takes the process with it."""
        assert self._channel
        ended, kill = self._channel.send("cancel", key=key), self._kill

        def check() -> None:
            if not ended.done():
                kill(f"It hung in {name}.")

        asyncio.get_running_loop().call_later(self.cancel_seconds, check)

    async def _ask(self, method: str, **arguments: Any) -> Any:
        channel = self._channel
        assert channel
        try:
            return await channel.ask(method, **arguments)
        except Closed:
            if channel is self._channel:
                self._lost()
            raise ToolError(f"The {self.label} crashed or was stopped during the call.") from None

    async def _ask_briefly(self, method: str, **arguments: Any) -> Any:
        kill = self._kill
        try:
            return await asyncio.wait_for(self._ask(method, **arguments), self.start_seconds)
        except TimeoutError:
            kill("It hung.")
            raise ToolError(f"The {self.label} did not answer in {self.start_seconds:g} seconds.") from None

    async def _release(self, key: str) -> None:
        if self.state == "running":
            with suppress(ToolError, TimeoutError):
                await asyncio.wait_for(self._ask("release", key=key), CLOSE_SECONDS)
