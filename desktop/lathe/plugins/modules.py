"""The tools in a module, a file or a piece of code."""

import inspect
import sys
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType

from lathe.core.errors import LatheError
from lathe.core.messages import new_id
from lathe.core.tools import Tool
from lathe.plugins.functions import as_tool
from lathe.plugins.toolbox import Toolbox, ToolboxType, toolbox_type


@dataclass(slots=True)
class Contents:
    """What one module, plugin or server offers."""

    tools: list[Tool] = field(default_factory=list)
    toolboxes: list[ToolboxType] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What was left out or changed, and why."""


def module_contents(module: ModuleType, *, group: str, source: str) -> Contents:
    """Each public function and toolbox that the module itself defines."""
    contents = Contents()
    for name, value in vars(module).items():
        if name.startswith("_") or getattr(value, "__module__", None) != module.__name__:
            continue
        if inspect.isclass(value):
            if issubclass(value, Toolbox):
                contents.toolboxes.append(toolbox_type(value, group=group, source=source))
        elif inspect.isfunction(inspect.unwrap(value)):
            contents.tools.append(as_tool(value, group=group, source=source))
    return contents


def code_contents(code_or_file: str) -> Contents:
    is_file = "\n" not in code_or_file and code_or_file.endswith(".py")
    source = code_or_file if is_file else "--functions"
    module = ModuleType(f"lathe_functions_{new_id()}")
    sys.modules[module.__name__] = module  # dataclasses and pydantic look their module up
    try:
        code = Path(code_or_file).expanduser().read_bytes() if is_file else code_or_file
        exec(compile(code, source, "exec"), vars(module))
    except Exception as error:
        raise LatheError(f"Cannot load {source}: {type(error).__name__}: {error}") from error
    contents = module_contents(module, group="custom", source=source)
    if not contents.tools and not contents.toolboxes:
        raise LatheError(f"{source} defines no public function or toolbox.")
    return contents
