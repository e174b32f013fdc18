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
from lathe.plugins.functions import as_tool
from lathe.plugins.modules import code_tools, module_tools


class Tools:
    def __init__(self, app: App) -> None:
        self._app = app

    async def all(self) -> list[Tool]:
        return self._built_in

    async def select(self, names: Iterable[str], chat: Chat) -> list[Tool]:
        """Each name is a tool, a group or ``Toolbox("arg")``. What the settings disable is left out."""
        disabled = set(self._app.settings.load().tools.disabled)
        chosen: dict[str, Tool] = {}
        for name in names:
            matches = [tool for tool in await self.all() if name in (tool.name, tool.group)]
            if not matches and name not in ("core", "display"):
                raise LatheError(f"There is no tool or group named {name!r}. See `lathe tools list`.")
            chosen |= {tool.name: tool for tool in matches if not disabled & {tool.name, tool.group}}
        return list(chosen.values())

    def own(self, given: Iterable[Any]) -> list[Tool]:
        """The caller's own functions, toolboxes or tools, which run without asking."""
        return [replace(it if isinstance(it, Tool) else as_tool(it, source="Python"), trusted=True) for it in given]

    def own_code(self, code_or_file: str) -> list[Tool]:
        return self.own(code_tools(code_or_file))

    @cached_property
    def _built_in(self) -> list[Tool]:
        groups = [found.name for found in pkgutil.iter_modules(lathe_tools.__path__) if not found.name.startswith("_")]
        modules = {group: import_module(f"lathe_tools.{group}") for group in groups}
        return [
            tool for group, module in modules.items() for tool in module_tools(module, group=group, source="built in")
        ]
