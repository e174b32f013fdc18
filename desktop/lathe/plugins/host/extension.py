"""The ``ctx`` that an extension's ``install`` is given, compatible with that of the ``llms-py`` package."""

import inspect
import json
import mimetypes
import traceback
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from lathe.core.errors import LatheError
from lathe.core.results import Result
from lathe.core.tools import Definition
from lathe.plugins.blocks import from_blocks
from lathe.plugins.contents import Contents
from lathe.plugins.functions import as_tool
from lathe.plugins.host.context import current_workspace
from lathe.plugins.outputs import to_result
from lathe.plugins.toolbox import toolbox_type

_NOT_WANTED = ("add_", "register_", "set_auth_provider", "notify_")
"""Web routes, page parts, providers and chat filters. They are accepted, so that the extension's tools still load."""


class ExtensionContext:
    """The API through which an extension registers its tools."""

    debug = verbose = MOCK = False

    def __init__(self, name: str, folder: Path, data: Path) -> None:
        self.name = name
        self.path = str(folder)
        self.ext_prefix = f"/ext/{name}"
        self.config: dict[str, Any] = {}
        self.disabled = False
        self._data = data
        self._contents = Contents()
        self._ignored: set[str] = set()
        self._at_start: list[Callable[[], Awaitable[None]]] = []

    def register_tool(
        self,
        func: Callable[..., Any],
        definition: Definition | Mapping[str, Any] | None = None,
        group: str | None = "custom",
        *,
        tool_def: Mapping[str, Any] | None = None,
    ) -> None:
        """Offer a function or a toolbox class. ``tool_def`` is the name that llms-py gives ``definition``."""
        group = group or "custom"
        try:
            if inspect.isclass(func):
                self._contents.toolboxes.append(toolbox_type(func, group=group))
            else:
                self._contents.tools.append(
                    as_tool(func, group=group, definition=definition or tool_def, convert=_result)
                )
        except LatheError as error:
            self._contents.notes.append(str(error))

    def register_startup_handler(self, handler: Callable[[], Awaitable[None]]) -> None:
        self._at_start.append(handler)

    async def finish(self) -> Contents:
        if self.disabled:
            return Contents(notes=["It switched itself off."])
        for handler in self._at_start:
            await handler()
        if self._ignored:
            self._contents.notes.append(f"Lathe ignores its use of ctx.{', ctx.'.join(sorted(self._ignored))}.")
        return self._contents

    def get_tool_definition(self, name: str) -> dict[str, Any] | None:
        found = (tool.definition for tool in self._contents.tools if tool.name == name)
        return next(({"type": "function", "function": asdict(definition)} for definition in found), None)

    def log(self, message: Any) -> Any:
        print(message)
        return message

    def log_json(self, value: Any) -> Any:
        print(json.dumps(value, indent=2, default=str))
        return value

    def dbg(self, message: Any) -> None:
        if self.debug:
            print(message)

    def err(self, message: str, error: Exception) -> None:
        print(message)
        traceback.print_exception(error)

    def error_message(self, error: Exception) -> str:
        return str(error)

    def get_config(self) -> dict[str, Any]:
        return self.config

    def is_auth_enabled(self) -> bool:
        return False

    def get_home_path(self, name: str = "") -> str:
        self._data.mkdir(parents=True, exist_ok=True)
        return str(self._data / name)

    def get_cache_path(self, path: str = "") -> str:
        return self.get_home_path(f"cache/{path}")

    def get_user_path(self, user: str | None = None) -> str:
        return self.get_home_path("user")

    def get_allowed_directories(self, user: str | None = None) -> list[str]:
        """The workspace of the chat that is calling."""
        workspace = current_workspace.get(None)
        return [str(workspace.root)] if workspace else []

    resolve_allowed_directories = get_allowed_directories

    def get_file_mime_type(self, filename: str) -> str:
        return mimetypes.guess_type(filename)[0] or "application/octet-stream"

    def text_from_file(self, path: str) -> str | None:
        return Path(path).read_text(encoding="utf-8") if Path(path).exists() else None

    def json_from_file(self, path: str) -> Any:
        return json.loads(self.text_from_file(path) or "null")

    def __getattr__(self, name: str) -> Callable[..., None]:
        if not name.startswith(_NOT_WANTED):
            raise AttributeError(f"Lathe has no ctx.{name}")
        return lambda *arguments, **named: self._ignored.add(name)


def _result(value: Any) -> Result:
    """An extension may answer with typed parts, such as ``{"type": "text", "text": …}``."""
    parts = value if isinstance(value, list) else [value]
    if parts and all(map(_is_part, parts)):
        return to_result(from_blocks(parts))
    return to_result(value)


def _is_part(part: Any) -> bool:
    match part:
        case {"type": "text", "text": str()} | {"type": "image" | "audio" | "file", "data": str()}:
            return True
    return False
