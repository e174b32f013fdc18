"""Finding a local MCP server's program, which may be where only a login shell would look."""

import os
import re
import shutil
from pathlib import Path

from mcp import StdioServerParameters

from lathe.core.errors import LatheError
from lathe.plugins.config import ServerEntry
from lathe.plugins.environment import plugin_environment

_IN_HOME = (
    ".volta/bin",
    ".local/share/fnm/aliases/default/bin",
    "Library/Application Support/fnm/aliases/default/bin",
    ".local/share/mise/shims",
    ".asdf/shims",
    ".bun/bin",
    ".deno/bin",
    ".local/bin",
)
_SHARED = ("/opt/homebrew/bin", "/usr/local/bin")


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
        program = shutil.which(name, path=os.pathsep.join(map(str, _shell_folders())))
    if program is None:
        hint = " It comes with Node.js." if name in ("npx", "node") else ""
        raise LatheError(f"Its program, {name}, was not found.{hint}")
    beside = str(Path(program).parent)
    if beside not in searched.split(os.pathsep) and shutil.which("node", path=beside):  # npx runs `env node`
        environment["PATH"] = os.pathsep.join([beside, searched])
    return StdioServerParameters(command=str(program), args=arguments, env=environment, cwd=folder)


def names_its_folder(entry: ServerEntry) -> bool:
    """Whether the command ends with a folder. Servers such as the filesystem one would drop it for any root."""
    last = os.path.expanduser(entry.command[-1]) if len(entry.command) > 1 else ""  # noqa: PTH111
    return Path(last).is_absolute() and os.path.isdir(last)  # noqa: PTH112


def _shell_folders() -> list[Path]:
    """What version managers add to ``PATH`` in a shell's start-up files, which a desktop does not read."""
    home = Path.home()
    volta = [Path(folder, "bin") for folder in [os.environ.get("VOLTA_HOME")] if folder]
    nvm = [Path(os.environ.get("NVM_DIR") or home / ".nvm"), home / ".config" / "nvm"]
    return [
        *volta,
        *(it for root in nvm for it in _nvm_folders(root)),
        *(home / it for it in _IN_HOME),
        *map(Path, _SHARED),
    ]


def _nvm_folders(root: Path) -> list[Path]:
    """The default version first, and then the newest."""
    default = "default"
    for _ in range(5):  # default may name lts/*, which names lts/jod, which names a version
        if default and (alias := root / "alias" / default).is_file():
            default = alias.read_text(encoding="utf-8", errors="replace").strip()

    def rank(folder: Path) -> tuple[bool, list[int]]:
        version = folder.parent.name
        return f"{version}.".startswith(f"v{default.removeprefix('v')}."), list(map(int, re.findall(r"\d+", version)))

    return sorted(root.glob("versions/node/v*/bin"), key=rank, reverse=True)
