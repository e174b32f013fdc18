"""Finding a local MCP server's program, which may be where only a login shell would look."""

import os
import shutil
from pathlib import Path

from mcp import StdioServerParameters

from lathe.core.errors import LatheError
from lathe.plugins.config import ServerEntry
from lathe.plugins.environment import plugin_environment
from lathe.system.processes import launchable
from lathe.system.shell_path import shell_folders


def launch_parameters(entry: ServerEntry) -> StdioServerParameters:
    environment = plugin_environment(**entry.env)
    folder = Path(entry.folder or "~").expanduser()
    name, *arguments = entry.command
    path = Path(name).expanduser()
    searched = environment.get("PATH", os.defpath)
    program = shutil.which(name if path.name == name else folder / path, path=searched)
    if program and path.name == name and not Path(program).is_absolute():  # Windows looks there first
        raise LatheError(f"{program} in the current folder hides the real {name}. Start Lathe elsewhere.")
    if program is None and name in ("uv", "uvx"):  # Lathe brings its own
        from uv import find_uv_bin

        program, arguments = find_uv_bin(), ["tool", "run", *arguments] if name == "uvx" else arguments
    if program is None and path.name == name:
        program = shutil.which(name, path=os.pathsep.join(map(str, shell_folders())))
    if program is None:
        hint = " It comes with Node.js." if name in ("npx", "node") else ""
        raise LatheError(f"Its program, {name}, was not found.{hint}")
    beside = str(Path(program).parent)
    if beside not in searched.split(os.pathsep) and shutil.which("node", path=beside):  # npx runs `env node`
        environment["PATH"] = os.pathsep.join([beside, searched])
    try:
        (program, *arguments), environment = launchable([str(program), *arguments], environment)
    except ValueError as error:
        raise LatheError(f"Its program, {name}, cannot be started: {error}.") from None
    return StdioServerParameters(command=program, args=arguments, env=environment, cwd=folder)


def names_its_folder(entry: ServerEntry) -> bool:
    """Whether the command ends with a folder. Servers such as the filesystem one would drop it for any root."""
    last = os.path.expanduser(entry.command[-1]) if len(entry.command) > 1 else ""  # noqa: PTH111
    return Path(last).is_absolute() and os.path.isdir(last)  # noqa: PTH112
