"""What a sandboxed program may touch, whichever sandbox holds it."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

_TOOLCHAINS = (
    *(".pyenv", ".rbenv", ".rvm", ".nvm", ".rustup", ".volta", ".asdf", ".sdkman/candidates"),
    *(".local/share/uv/python", ".local/share/uv/tools", ".local/share/pipx/venvs", ".local/share/mise/installs"),
    *("miniconda3", "miniforge3", "anaconda3"),
)


@dataclass(frozen=True, slots=True)
class SandboxPolicy:
    """Beyond the system's own folders, nothing is there unless it is listed."""

    workspace: Path
    folder: Path
    scratch: Path
    """An empty folder that lasts for one run."""
    writes: bool = False
    network: bool = False
    readable: tuple[Path, ...] = ()
    locked: tuple[Path, ...] = ()
    """Parts of the workspace that stay read-only."""
    hidden: tuple[Path, ...] = ()

    @property
    def pinned(self) -> list[Path]:
        """Folders that may not be renamed, since that would carry something locked or hidden out of its rule."""
        ruled = (*self.locked, *self.hidden)
        parents = {parent for path in ruled if within(path, [self.workspace]) for parent in path.parents}
        return sorted(parent for parent in parents if self.workspace in parent.parents and not within(parent, ruled))


def within(path: Path, folders: Iterable[Path]) -> bool:
    """``is_relative_to`` for any of them. That is too slow for the thousand comparisons that one sandbox needs."""
    parts = path.parts
    return any(parts[: len(folder.parts)] == folder.parts for folder in folders)


def installed(search_path: list[Path]) -> list[Path]:
    """Where the user's programs are, so that they still start with the rest of home hidden."""
    home = Path.home()
    folders = [*search_path, *(home / name for name in _TOOLCHAINS)]
    real_home = home.resolve()
    return [folder for folder in folders if folder.exists() and not within(real_home, [folder.resolve()])]
