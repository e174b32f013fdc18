"""A class as a set of tools that share settings and state."""

import asyncio
import inspect
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from types import MethodType
from typing import Any

from lathe.core.context import Workspace
from lathe.core.tools import Definition, Tool
from lathe.plugins.functions import RunBlocking, as_tool
from lathe.plugins.lane import Lane
from lathe.plugins.signature import Signature
from lathe.system.threads import in_thread

logger = logging.getLogger(__name__)
CLOSE_SECONDS = 2


class Toolbox:
    """Subclass it: ``__init__`` takes the settings, and each public method is a tool named ``classname_method``.

    Each chat gets an instance of its own. ``__init__``, the plain methods and an optional ``close`` run one at a
    time on one thread, so they may keep a database connection. ``async`` methods run concurrently.
    """


@dataclass(frozen=True, slots=True)
class OpenToolbox:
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


def toolbox_type(cls: type, *, group: str = "custom", source: str = "built in") -> ToolboxType:
    initializer = MethodType(cls.__init__, cls) if inspect.isfunction(cls.__init__) else lambda: None  # type: ignore[misc]
    signature = Signature(initializer, inject=False)
    unopened = [as_tool(MethodType(getattr(cls, name), cls), prefix=_prefix(cls)) for name in _method_names(cls)]

    async def open_(settings: dict[str, Any], workspace: Workspace) -> OpenToolbox:
        lane = Lane()
        try:
            instance = await lane.run(partial(cls, **signature.convert(settings, workspace)))
        except BaseException:
            lane.close()
            raise
        tools = instance_tools(instance, group=group, source=source, run_blocking=lane.run)
        return OpenToolbox(tools, partial(_close, instance, lane))

    definition = Definition(cls.__name__, inspect.cleandoc(cls.__doc__ or ""), signature.schema())
    return ToolboxType(definition, tuple(tool.definition for tool in unopened), open_, group, source)


def instance_tools(instance: object, *, group: str, source: str, run_blocking: RunBlocking = in_thread) -> list[Tool]:
    cls = type(instance)
    return [
        as_tool(getattr(instance, name), group=group, source=source, prefix=_prefix(cls), run_blocking=run_blocking)
        for name in _method_names(cls)
    ]


def _prefix(cls: type) -> str:
    return f"{cls.__name__.lower()}_"


def _method_names(cls: type) -> list[str]:
    names = dict.fromkeys(name for base in reversed(cls.__mro__) for name in vars(base))
    return [
        name
        for name in names
        if not name.startswith("_") and name != "close" and inspect.isfunction(inspect.getattr_static(cls, name))
    ]


async def _close(instance: object, lane: Lane) -> None:
    try:
        async with asyncio.timeout(CLOSE_SECONDS):
            closing = await lane.run(getattr(instance, "close", lambda: None))
            if inspect.isawaitable(closing):
                await closing
    except Exception:  # someone else's code must not keep a chat from closing
        logger.warning("%s did not close cleanly", type(instance).__name__, exc_info=True)
    finally:
        lane.close()
