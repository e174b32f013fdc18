"""The folders that a login shell has on its ``PATH`` and a desktop lacks: nvm, Volta, Homebrew and the like."""

import os
import re
from pathlib import Path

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


def shell_folders() -> list[Path]:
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
