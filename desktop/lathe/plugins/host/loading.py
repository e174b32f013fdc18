"""Finding the tools in a plugin's code and packages."""

import inspect
import re
import sys
from importlib import metadata
from pathlib import Path
from types import ModuleType

from lathe.core.errors import LatheError
from lathe.plugins.contents import Contents
from lathe.plugins.host.extension import ExtensionContext
from lathe.plugins.host.llm import llm_contents
from lathe.plugins.layout import entry_files
from lathe.plugins.modules import module_contents, run_file


async def load_plugin(name: str, code: Path | None, packages: Path | None, data: Path) -> Contents:
    contents = Contents()
    if code:
        sys.path.append(str(code if code.is_dir() else code.parent))
        for path in entry_files(code):
            contents.add(await _contents(_load_file(path), name, data))
    for distribution in metadata.distributions(path=[str(packages)] if packages else []):
        for entry in distribution.entry_points:
            if entry.group == "llm":
                contents.add(llm_contents(entry.load(), name))
            elif entry.group == "lathe":
                contents.add(await _contents(entry.load(), name, data))
    contents.tools = list({tool.name: tool for tool in contents.tools}.values())
    if not contents.tools and not contents.toolboxes:
        raise LatheError(" ".join(["It offers no tools.", *contents.notes]))
    return contents


def _load_file(path: Path) -> ModuleType:
    is_package = path.name == "__init__.py"
    # Under a name of its own, so that a file called json.py or email.py does not displace Python's.
    module = ModuleType("lathe_plugin_" + re.sub(r"\W", "_", path.parent.name if is_package else path.stem))
    if is_package:
        module.__path__, module.__package__ = [str(path.parent)], module.__name__
    run_file(module, path)
    return module


async def _contents(module: ModuleType, name: str, data: Path) -> Contents:
    if hasattr(getattr(module, "register_tools", None), "llm_impl"):
        return llm_contents(module, name)
    install = getattr(module, "__install__", None) or getattr(module, "install", None)
    takes_ctx = callable(install) and list(inspect.signature(install).parameters) in (["ctx"], ["context"])
    if not (install and (takes_ctx or hasattr(module, "__install__"))):
        return module_contents(module, group=name, source=name)
    context = ExtensionContext(name, Path(module.__file__ or "").parent, data)
    for step in (install, getattr(module, "__load__", None)):
        if step and inspect.isawaitable(pending := step(context)):
            await pending
    return await context.finish()
