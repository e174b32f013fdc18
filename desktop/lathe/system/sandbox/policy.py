"""What a sandboxed program may touch, whichever sandbox holds it."""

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
        parents = {parent for path in (*self.locked, *self.hidden) for parent in path.parents}
        return sorted(
            parent
            for parent in parents
            if self.workspace in parent.parents and not any(map(parent.is_relative_to, (*self.locked, *self.hidden)))
        )


def installed(search_path: list[Path]) -> list[Path]:
    """Where the user's programs are, so that they still start with the rest of home hidden."""
    home = Path.home()
    folders = [*search_path, *(home / name for name in _TOOLCHAINS)]
    return [folder for folder in folders if not home.resolve().is_relative_to(folder.resolve())]
