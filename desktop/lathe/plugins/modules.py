"""The tools in a module, a file or a piece of code."""

import inspect
import sys
import textwrap
from pathlib import Path
from types import ModuleType

from lathe.core.errors import LatheError
from lathe.core.messages import new_id
from lathe.documents.reader import read_document
from lathe.plugins.contents import Contents
from lathe.plugins.functions import as_tool
from lathe.plugins.outputs import describe
from lathe.plugins.toolbox import Toolbox, toolbox_type


def module_contents(module: ModuleType, *, group: str, source: str) -> Contents:
    """Each public function and toolbox that the module itself defines. One that cannot be a tool leaves a note."""
    contents = Contents()
    gathered = getattr(module, "__all__", ()) if source == "built in" else ()  # a group that is a package
    for name, value in vars(module).items():
        if name.startswith("_") or (name not in gathered and getattr(value, "__module__", None) != module.__name__):
            continue
        try:
            if inspect.isclass(value):
                if issubclass(value, Toolbox):
                    contents.toolboxes.append(toolbox_type(value, group=group, source=source))
            elif inspect.isfunction(inspect.unwrap(value)):
                contents.tools.append(as_tool(value, group=group, source=source))
        except LatheError as error:
            contents.notes.append(str(error))
    return contents


def run_file(module: ModuleType, path: Path) -> None:
    """Unlike an import, it keeps no bytecode, which would hide a second save within one second."""
    module.__file__ = str(path)
    _run(module, read_document(path), str(path))


def code_contents(code_or_file: str) -> Contents:
    is_file = "\n" not in code_or_file and code_or_file.lower().endswith(".py")
    source = code_or_file if is_file else "--functions"
    module = ModuleType(f"lathe_functions_{new_id()}")
    try:
        if is_file:
            run_file(module, Path(code_or_file).expanduser().absolute())
        else:
            _run(module, textwrap.dedent(code_or_file), source)
    except (Exception, SystemExit) as error:
        raise LatheError(f"Cannot load {source}: {describe(error)}") from error
    contents = module_contents(module, group="custom", source=source)
    if contents.notes:
        raise LatheError(contents.notes[0])
    if not contents.tools and not contents.toolboxes:
        raise LatheError(f"{source} defines no public function or toolbox.")
    return contents


def _run(module: ModuleType, code: str, file_name: str) -> None:
    sys.modules[module.__name__] = module  # dataclasses and pydantic look their module up
    exec(compile(code, file_name, "exec"), vars(module))
