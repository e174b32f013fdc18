"""A class as a set of tools that share settings and state."""

import asyncio
import inspect
import logging
from collections.abc import Callable
from functools import partial
from types import MethodType
from typing import Any

from lathe.core.context import Workspace
from lathe.core.tools import Definition, Tool
from lathe.plugins.contents import OpenToolbox, ToolboxType
from lathe.plugins.functions import RunBlocking, as_tool
from lathe.plugins.serial_executor import SerialExecutor
from lathe.plugins.signature import Signature
from lathe.system.threads import in_thread

logger = logging.getLogger(__name__)
CLOSE_SECONDS = 2


class Toolbox:
    """Subclass it: ``__init__`` takes the settings, and each public method is a tool named ``classname_method``.

    Each chat gets an instance of its own. ``__init__``, the plain methods and an optional ``close`` run one at a
    time on one thread, so they may keep a database connection. ``async`` methods run concurrently.
    """


def toolbox_type(cls: type, *, group: str = "custom", source: str = "built in") -> ToolboxType:
    definition, signature = read_settings(cls)
    unopened = [as_tool(MethodType(getattr(cls, name), cls), prefix=_prefix(cls)) for name in _method_names(cls)]

    async def open_(settings: dict[str, Any], workspace: Workspace) -> OpenToolbox:
        instance, executor = await make_on_executor(partial(cls, **signature.convert(settings, workspace)))
        tools = instance_tools(instance, group=group, source=source, run_blocking=executor.run)
        return OpenToolbox(tools, partial(close_on_executor, instance, executor))

    return ToolboxType(definition, tuple(tool.definition for tool in unopened), open_, group, source)


def read_settings(cls: type[Any]) -> tuple[Definition, Signature]:
    takes_settings = inspect.isfunction(inspect.unwrap(cls.__init__))
    signature = Signature(MethodType(cls.__init__, cls) if takes_settings else lambda: None, cls.__name__, {})
    return Definition(cls.__name__, inspect.cleandoc(cls.__doc__ or ""), signature.schema), signature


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


async def make_on_executor(make: Callable[[], Any]) -> tuple[Any, SerialExecutor]:
    executor = SerialExecutor()
    try:
        return await executor.run(make), executor
    except BaseException:
        executor.close()
        raise


async def close_on_executor(instance: object, executor: SerialExecutor) -> None:
    try:
        async with asyncio.timeout(CLOSE_SECONDS):
            closing = await executor.run(getattr(instance, "close", lambda: None))
            if inspect.isawaitable(closing):
                await closing
    except Exception:  # someone else's code must not keep a chat from closing
        logger.warning("%s did not close cleanly", type(instance).__name__, exc_info=True)
    finally:
        executor.close()
