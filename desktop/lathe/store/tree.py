"""The part of a workspace that undo covers."""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from lathe.store.file_states import LARGEST_FILE, is_link

UNWATCHED = (".git", ".venv", "node_modules")
"""Large, and kept by their own tools."""


@dataclass(frozen=True, slots=True)
class Tree:
    root: Path
    excluded: tuple[str, ...] = ()
    """Paths that must not be copied, such as credentials."""

    def walk(self) -> Iterator[tuple[str, os.stat_result]]:
        """Follows no link."""
        folders = [str(self.root)]
        while folders:
            with suppress(PermissionError, FileNotFoundError), os.scandir(folders.pop()) as entries:
                for entry in entries:
                    if entry.name not in UNWATCHED and entry.path not in self.excluded:
                        with suppress(FileNotFoundError):
                            info = entry.stat(follow_symlinks=False)
                            if stat.S_ISDIR(info.st_mode) and not is_link(info):
                                folders.append(entry.path)
                            yield entry.path, info

    def excess(self, most_megabytes: int, most_files: int) -> str:
        """Such as ``more than 200 MB``, or nothing if it is within the limits. Stops as soon as it knows."""
        size = 0
        for count, (_, info) in enumerate(self.walk(), 1):
            size += info.st_size if stat.S_ISREG(info.st_mode) else 0
            if count > most_files:
                return f"more than {most_files:,} files and folders"
            if size > most_megabytes * 10**6:
                return f"more than {most_megabytes:,} MB"
            if info.st_size > LARGEST_FILE:
                return f"a file of more than {LARGEST_FILE // 10**6} MB"
        return ""
