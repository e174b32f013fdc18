"""The trash: where a deleted file waits to be undone. It is on the file's own disk, so deleting copies nothing."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from lathe.system.file_transfer import TRASH_NAME
from lathe.system.listings import walk


class Trash:
    """One folder in the journal, and a hidden one at the top of any other disk while that holds something."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def folders_for(self, parent: Path) -> Iterator[Path]:
        """Those that may be on the same disk as this folder, best first. Two mounts of one disk look alike."""
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        disk = parent.stat().st_dev
        if self.folder.stat().st_dev == disk:
            yield self.folder
        for above in reversed((parent, *parent.parents)):
            if above.stat().st_dev == disk and _make_private(above / TRASH_NAME):
                yield above / TRASH_NAME
                self.tidy(above / TRASH_NAME)

    def tidy(self, folder: Path) -> None:
        """Leave no empty one on another disk."""
        if folder != self.folder:
            with suppress(OSError):
                folder.rmdir()


def bytes_in(path: Path) -> int:
    total = path.lstat().st_size
    for listing, _ in walk(path):
        for name in listing.files:
            with suppress(OSError):
                total += Path(listing.path, name).lstat().st_size
    return total


def _make_private(folder: Path) -> bool:
    try:
        folder.mkdir(0o700, exist_ok=True)
        info = folder.lstat()
    except OSError:
        return False
    return stat.S_ISDIR(info.st_mode) and (sys.platform == "win32" or info.st_uid == os.getuid())
