"""Every tool that a chat can switch on, in groups."""

import pkgutil
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from typing import Any

import lathe_tools
from lathe.app import App
from lathe.app.chat import Chat
from lathe.core.errors import LatheError
from lathe.core.tools import Tool
from lathe.plugins.choice import parse_choice
from lathe.plugins.functions import as_tool
from lathe.plugins.modules import Contents, code_contents, module_contents
from lathe.plugins.toolbox import Toolbox, instance_tools


class Tools:
    def __init__(self, app: App) -> None:
        self._app = app

    async def all(self) -> list[Tool]:
        return [tool for contents in self._built_in for tool in contents.tools]

    async def select(self, names: Iterable[str], chat: Chat) -> list[Tool]:
        """Each name is a tool, a group or ``Toolbox("arg")``. What the settings disable is left out."""
        disabled = set(self._app.settings.load().tools.disabled)
        chosen: dict[str, Tool] = {}
        for name in names:
            matches = [tool for tool in await self.all() if name in (tool.name, tool.group)]
            choice = parse_choice(name)
            for toolbox in (it for contents in self._built_in for it in contents.toolboxes if it.name == choice.name):
                if name not in chat.state:
                    chat.state[name] = await toolbox.open(choice.settings(toolbox), chat.workspace)
                matches += chat.state[name].tools
            if not matches and name not in ("core", "display"):
                raise LatheError(f"There is no tool or group named {name!r}. See `lathe tools list`.")
            chosen |= {tool.name: tool for tool in matches if not disabled & {tool.name, tool.group}}
        return list(chosen.values())

    def own(self, given: Iterable[Any]) -> list[Tool]:
        """The caller's own functions, toolboxes or tools, which run without asking."""
        tools: list[Tool] = []
        for it in given:
            if isinstance(it, Toolbox):
                tools += instance_tools(it, group="custom", source="Python")
            else:
                tools.append(it if isinstance(it, Tool) else as_tool(it, source="Python"))
        return [replace(tool, trusted=True) for tool in tools]

    def own_code(self, code_or_file: str) -> list[Tool]:
        return self.own(code_contents(code_or_file).tools)

    @cached_property
    def _built_in(self) -> list[Contents]:
        groups = [found.name for found in pkgutil.iter_modules(lathe_tools.__path__) if not found.name.startswith("_")]
        return [module_contents(import_module(f"lathe_tools.{it}"), group=it, source="built in") for it in groups]
