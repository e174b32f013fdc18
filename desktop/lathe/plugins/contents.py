"""The tools and toolboxes that a module, a plugin or an MCP server offers."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from lathe.core.context import Context, Workspace
from lathe.core.errors import ToolError
from lathe.core.tools import Definition, Plan, Tool


@dataclass(frozen=True, slots=True)
class OpenToolbox:
    """A toolbox instance's tools, and the way to close it."""

    tools: list[Tool]
    close: Callable[[], Awaitable[None]]


@dataclass(frozen=True, slots=True)
class ToolboxType:
    """A toolbox that has yet to be given its settings, wherever its code runs."""

    definition: Definition
    """The class's name and docstring, and the schema of its settings."""
    methods: tuple[Definition, ...]
    open: Callable[[dict[str, Any], Workspace], Awaitable[OpenToolbox]]
    group: str = "custom"
    source: str = "built in"

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def required(self) -> list[str]:
        return list(self.definition.parameters.get("required", ()))

    @property
    def usage(self) -> str:
        """Such as ``SQLite("path")``."""
        settings = ", ".join(f'"{name}"' for name in self.required)
        return f"{self.name}({settings})"

    @property
    def unopened(self) -> list[Tool]:
        """Its tools, for a list."""

        async def refuse(arguments: dict[str, Any], context: Context) -> Plan:
            raise ToolError(f"Switch this tool on as {self.usage}.")

        return [Tool(method, refuse, self.group, self.source) for method in self.methods]


@dataclass(slots=True)
class Contents:
    """One source's tools and toolboxes, with notes on what could not be loaded."""

    tools: list[Tool] = field(default_factory=list)
    toolboxes: list[ToolboxType] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What was left out or changed, and why."""
    view_only: list[Tool] = field(default_factory=list)
    """Tools that an MCP server's own views may call, and the model never sees."""

    def add(self, other: "Contents") -> None:
        self.tools += other.tools
        self.toolboxes += other.toolboxes
        self.notes += other.notes

    @property
    def names(self) -> list[str]:
        """As they are typed to select them."""
        return [*(tool.name for tool in self.tools), *(toolbox.usage for toolbox in self.toolboxes)]
