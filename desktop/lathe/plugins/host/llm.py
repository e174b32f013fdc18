"""Plugins of Simon Willison's ``llm`` tool. The plugin's own copy of ``llm`` is used: Lathe does not depend on it."""

import inspect
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from lathe.core.context import Workspace
from lathe.core.errors import LatheError
from lathe.core.results import Image, Result
from lathe.core.tools import Definition, Tool
from lathe.plugins.contents import Contents, OpenToolbox, ToolboxType
from lathe.plugins.functions import RunBlocking, as_tool
from lathe.plugins.outputs import to_result
from lathe.plugins.toolbox import close_on_executor, make_on_executor, read_settings
from lathe.system.threads import in_thread


def llm_contents(plugin: object, group: str) -> Contents:
    llm = import_module("llm")
    contents = Contents()

    def register(thing: Any, name: str | None = None) -> None:
        try:
            if inspect.isclass(thing):
                contents.toolboxes.append(_toolbox(thing, name, group))
            else:
                contents.tools.append(
                    _tool(thing if isinstance(thing, llm.Tool) else llm.Tool.function(thing), group, name)
                )
        except LatheError as error:
            contents.notes.append(str(error))

    hook: Callable[..., object] | None = getattr(plugin, "register_tools", None)
    if hook:
        hook(register)
    return contents


def _tool(tool: Any, group: str, name: str | None = None, run_blocking: RunBlocking = in_thread) -> Tool:
    def tool_call(_: object, arguments: dict[str, Any]) -> Any:
        return import_module("llm").ToolCall(tool.name, arguments)

    return as_tool(
        tool.implementation,
        group=group,
        definition=_definition(tool, name),
        injected={"llm_tool_call": tool_call},
        types="ignored",
        convert=_result,
        run_blocking=run_blocking,
    )


def _definition(tool: Any, name: str | None = None) -> Definition:
    schema = {key: value for key, value in tool.input_schema.items() if key != "title"}
    return Definition(name or tool.name, inspect.cleandoc(tool.description or ""), schema)


def _toolbox(cls: Any, name: str | None, group: str) -> ToolboxType:
    definition, signature = read_settings(cls)

    def make(settings: dict[str, Any]) -> Any:
        instance = cls(**settings)
        instance.prepare()
        return instance

    async def open_(settings: dict[str, Any], workspace: Workspace) -> OpenToolbox:
        instance, executor = await make_on_executor(partial(make, signature.convert(settings, workspace)))
        await instance.prepare_async()
        tools = [
            _tool(tool, group, run_blocking=executor.run) for tool in await executor.run(lambda: list(instance.tools()))
        ]
        return OpenToolbox(tools, partial(close_on_executor, None, executor))  # to llm, a close method is one more tool

    named = Definition(name or definition.name, definition.description, definition.parameters)
    return ToolboxType(named, tuple(map(_definition, cls.method_tools())), open_, group)


def _result(value: Any) -> Result:
    if not isinstance(value, import_module("llm").ToolOutput):
        return to_result(value)
    typed = [(attachment, attachment.resolve_type() or "") for attachment in value.attachments]
    images = [Image.from_bytes(it.content_bytes(), kind) for it, kind in typed if kind.startswith("image/")]
    return to_result(Result(value.output, views=tuple(images)))
