"""The tools in a module, a file or a piece of code."""

import inspect
import sys
from pathlib import Path
from types import ModuleType

from lathe.core.errors import LatheError
from lathe.core.messages import new_id
from lathe.core.tools import Tool
from lathe.plugins.functions import as_tool


def module_tools(module: ModuleType, *, group: str, source: str) -> list[Tool]:
    """Each public function that the module itself defines."""
    return [
        as_tool(value, group=group, source=source)
        for name, value in vars(module).items()
        if not name.startswith("_")
        and inspect.isfunction(inspect.unwrap(value))
        and value.__module__ == module.__name__
    ]


def code_tools(code_or_file: str) -> list[Tool]:
    is_file = "\n" not in code_or_file and code_or_file.endswith(".py")
    source = code_or_file if is_file else "--functions"
    module = ModuleType(f"lathe_functions_{new_id()}")
    sys.modules[module.__name__] = module  # dataclasses and pydantic look their module up
    try:
        code = Path(code_or_file).expanduser().read_bytes() if is_file else code_or_file
        exec(compile(code, source, "exec"), vars(module))
    except Exception as error:
        raise LatheError(f"Cannot load {source}: {type(error).__name__}: {error}") from error
    tools = module_tools(module, group="custom", source=source)
    if not tools:
        raise LatheError(f"{source} defines no public function.")
    return tools
