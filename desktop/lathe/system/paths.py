"""Where Lathe keeps things."""

import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs


@dataclass(frozen=True, slots=True)
class Paths:
    """Folders are made by whatever first writes to them."""

    config: Path
    data: Path
    cache: Path
    workspace: Path
    """Where a chat in the window works until the user picks a folder."""

    @classmethod
    def under(cls, home: Path) -> "Paths":
        home = home.expanduser().resolve()
        return cls(home, home, home / "cache", home / "workspace")

    @classmethod
    def find(cls) -> "Paths":
        """Everything under ``LATHE_HOME`` if that is set, or else the platform's usual folders."""
        if home := os.environ.get("LATHE_HOME"):
            return cls.under(Path(home))
        dirs = platformdirs.PlatformDirs("lathe", appauthor=False)
        folders = (dirs.user_config_path, dirs.user_data_path, dirs.user_cache_path, dirs.user_documents_path / "Lathe")
        return cls(*(folder.resolve() for folder in folders))

    @property
    def settings(self) -> Path:
        return self.config / "settings.toml"

    @property
    def database(self) -> Path:
        return self.data / "lathe.db"

    @property
    def models(self) -> Path:
        return self.data / "models"

    @property
    def plugins(self) -> Path:
        return self.data / "plugins"

    @property
    def locks(self) -> Path:
        return self.data / "locks"
