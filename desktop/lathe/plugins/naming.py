"""Resolving collisions between tool names."""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from lathe.core.tools import Definition, Tool
from lathe.plugins.config import unused_name
from lathe.plugins.contents import Contents, ToolboxType
from lathe.plugins.source import Source
from lathe.system.atomic import write_atomically

LONGEST_TOOL_NAME = 60
"""Providers allow 64 characters, and a clash may add a number."""
_VERSION = 1


class Names:
    """A built-in tool keeps its name, and any other name stays with whatever offered it first.

    The record is kept, so that a saved chat or rule goes on meaning the same tool, and so that choosing a tool
    starts only its own source. If it is lost it is made again.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._record: dict[str, dict[str, Any]] = {}
        with suppress(OSError, ValueError):
            match json.loads(path.read_bytes()):
                case {"version": 1, "sources": dict(sources)}:
                    self._record = sources

    def last_offered(self, source: Source) -> set[str]:
        """Its tools, toolboxes and groups when it last ran."""
        entry = self._record.get(source.name, {})
        return {*entry.get("names", {}).values(), *entry.get("groups", ())}

    def settle(self, source: Source, others: Collection[Source], reserved: set[str], own_groups: set[str]) -> Contents:
        """What a running source offers, under the names that it may use. Each change leaves a note."""
        earlier: dict[str, str] = self._record.get(source.name, {}).get("names", {})
        owners = dict.fromkeys(reserved, "Lathe")
        for other in others:
            owners |= dict.fromkeys(self._record.get(other.name, {}).get("names", {}).values(), f"the {other.label}")
        settled = Contents(notes=list(source.contents.notes))
        names: dict[str, str] = {}
        groups = own_groups | {other.name for other in others}

        def claim(definition: Definition, clean: str, qualified: str) -> Definition:
            wanted = definition.name
            name = earlier.get(wanted, clean)
            name = names[wanted] = unused_name(qualified, owners, "_") if name in owners else name
            if name != wanted:
                cause = f", because {owners[clean]} has that name" if clean in owners else ""
                settled.notes.append(f"{wanted} is offered as {name}{cause}.")
            owners[name] = f"the {source.label}"
            return replace(definition, name=name)

        def grouped(it: Tool | ToolboxType) -> str:
            if it.group not in groups:
                return it.group
            settled.notes.append(f"Its group {it.group} is offered as {source.name}, because that name is taken.")
            return source.name

        shown = [(tool, settled.tools) for tool in source.contents.tools]
        for tool, kept in [*shown, *((tool, settled.view_only) for tool in source.contents.view_only)]:
            if fault := _fault(tool.definition):
                settled.notes.append(f"{tool.name} was left out: {fault}")
                continue
            definition = claim(
                tool.definition, _clean(tool.name), _clean(f"{source.name.replace('-', '_')}_{tool.name}")
            )
            kept.append(replace(tool, definition=definition, group=grouped(tool)))
        for toolbox in source.contents.toolboxes:
            definition = claim(toolbox.definition, toolbox.name, f"{source.name}/{toolbox.name}")
            settled.toolboxes.append(replace(toolbox, definition=definition, group=grouped(toolbox)))
        settled.notes = list(dict.fromkeys(settled.notes))
        offered = sorted({it.group for it in settled.tools} | {it.group for it in settled.toolboxes})
        self._remember(source.name, {"names": names, "groups": offered})
        return settled

    def forget(self, name: str) -> None:
        if self._record.pop(name, None):
            self._save()

    def _remember(self, name: str, entry: dict[str, Any]) -> None:
        if self._record.get(name) != entry:
            self._record[name] = entry
            self._save()

    def _save(self) -> None:
        write_atomically(self._path, json.dumps({"version": _VERSION, "sources": self._record}).encode())


def _clean(name: str) -> str:
    return re.sub("[^A-Za-z0-9_-]", "_", name)[:LONGEST_TOOL_NAME] or "_"


def _fault(definition: Definition) -> str | None:
    from lathe.system.json_schema import schema_fault

    fault = schema_fault(definition.parameters)
    return fault and f"its schema is not valid ({fault[:200]})."
