"""The toolboxes that one chat has open."""

import asyncio
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lathe.core.context import Workspace
from lathe.core.errors import LatheError
from lathe.core.tools import Tool
from lathe.plugins.contents import OpenToolbox, ToolboxType
from lathe.plugins.outputs import describe

OPEN_SECONDS = 45


@dataclass(frozen=True, slots=True)
class _Opened:
    opener: object
    root: Path
    toolbox: OpenToolbox


class OpenToolboxes:
    """Lives in the chat's state. An instance lasts until its code is reloaded or the chat moves to another folder."""

    def __init__(self) -> None:
        self._opened: dict[str, _Opened] = {}
        self._lock = asyncio.Lock()

    async def tools(self, toolbox: ToolboxType, settings: dict[str, Any], workspace: Workspace) -> list[Tool]:
        key = json.dumps([toolbox.source, toolbox.name, settings], sort_keys=True)
        async with self._lock:
            old = self._opened.get(key)
            if old and (old.opener, old.root) != (toolbox.open, workspace.root):
                await self._opened.pop(key).toolbox.close()
            if key not in self._opened:
                try:
                    opened = await asyncio.wait_for(toolbox.open(settings, workspace), OPEN_SECONDS)
                except Exception as error:
                    raise LatheError(f"{toolbox.name} cannot be opened: {describe(error)}") from error
                self._opened[key] = _Opened(toolbox.open, workspace.root, opened)
            return self._opened[key].toolbox.tools

    async def close(self) -> None:
        while self._opened:
            await self._opened.popitem()[1].toolbox.close()
