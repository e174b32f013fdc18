"""Serialising effects, workspaces and tool definitions as JSON, for a plugin's process."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, get_args

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from lathe.core.context import Workspace
from lathe.core.effects import Effect, Read, Write
from lathe.core.tools import Tool
from lathe.plugins.contents import Contents

_EFFECTS = {kind.__name__: kind for kind in get_args(Effect)}


def effect_to_json(effect: Effect) -> dict[str, Any]:
    return {"kind": type(effect).__name__, "fields": to_jsonable_python(asdict(effect))}


def effect_from_json(data: dict[str, Any], workspace: Workspace) -> Effect:
    effect: Effect = TypeAdapter(_EFFECTS[data["kind"]]).validate_python(data["fields"])
    if isinstance(effect, Write) and not effect.follow:
        return replace(effect, path=workspace.locate(effect.path))
    return replace(effect, path=workspace.resolve(effect.path)) if isinstance(effect, Read | Write) else effect


def workspace_to_json(workspace: Workspace) -> list[str]:
    return [str(workspace.root), str(workspace.current)]


def workspace_from_json(data: list[str]) -> Workspace:
    return Workspace(*map(Path, data))


def tool_to_json(tool: Tool) -> dict[str, Any]:
    return {"definition": to_jsonable_python(tool.definition, fallback=str), "group": tool.group}


def contents_to_json(contents: Contents) -> dict[str, Any]:
    toolboxes = [
        to_jsonable_python({"definition": it.definition, "methods": it.methods, "group": it.group}, fallback=str)
        for it in contents.toolboxes
    ]
    return {"tools": list(map(tool_to_json, contents.tools)), "toolboxes": toolboxes, "notes": contents.notes}
