"""What is at a path, and the content-addressed copies that undo puts files back with."""

import hashlib
import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from lathe.core.errors import LatheError
from lathe.system.atomic import replace_file
from lathe.system.listings import is_link

LARGEST_FILE = 200 * 10**6
"""The most that is ever copied of one file. Moves and deletions have no limit."""
LARGEST_DIFFED = 10**6
"""What a turn wrote is copied only to show it, so only up to this size."""


class FileState(NamedTuple):
    """A file, folder or link at one moment."""

    kind: Literal["file", "folder", "link", "other"]
    """``other`` is a device, a pipe or a socket."""
    content: str = ""
    """A link's target, or a file's SHA-256 if it was read."""
    mode: int = 0
    size: int = 0
    mtime_ns: int = 0
    """0 if neither it nor the size is known."""
    inode: int = 0


def state_of(path: str | Path, info: os.stat_result) -> FileState:
    """Reads no file."""
    details = (stat.S_IMODE(info.st_mode), info.st_size, info.st_mtime_ns, info.st_ino)
    if is_link(info):
        return FileState("link", os.readlink(path), *details)  # noqa: PTH115 (a Path would tidy the target)
    kind = stat.S_IFMT(info.st_mode)
    return FileState("file" if kind == stat.S_IFREG else "folder" if kind == stat.S_IFDIR else "other", "", *details)


def look(path: str | Path, *like: FileState | None) -> FileState | None:
    """What is at ``path`` itself. A file is read only if that is how to tell it from one of ``like``."""
    try:
        state = state_of(path, os.lstat(path))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except PermissionError:
        return FileState("other")
    read = [it for it in like if it and it.kind == "file" and it.content]
    if state.kind == "file" and any(it.size == state.size or not it.mtime_ns for it in read):
        with suppress(OSError), Path(path).open("rb") as file:
            return state._replace(content=hashlib.file_digest(file, "sha256").hexdigest())
    return state


def same(one: FileState | None, other: FileState | None) -> bool:
    """Whether they hold the same. Files that were not both read are compared by size and date."""
    if one is None or other is None or one.kind != other.kind:
        return one is other
    if one.kind == "file" and not (one.content and other.content):
        return (one.size, one.mtime_ns) == (other.size, other.mtime_ns)
    return one.kind in ("folder", "other") or one.content == other.content


def unchanged(one: FileState | None, other: FileState | None) -> bool:
    """The same, and with the same mode."""
    return same(one, other) and (one and one.mode) == (other and other.mode)


class Copies:
    """Each distinct content is kept once, named by its digest."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.added = 0
        """Bytes that this process has stored."""

    def keep(self, data: bytes, *, durable: bool = False) -> str:
        digest = digest_of(data)
        if not self._renew(digest, len(data)):
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            replace_file(self._folder / digest, data, 0o600, durable=durable)
            self.added += len(data)
        return digest

    def read(self, digest: str) -> bytes:
        with suppress(FileNotFoundError):
            if digest and digest_of(data := (self._folder / digest).read_bytes()) == digest:
                return data
        raise LatheError("The journal's copy is missing or damaged.")

    def size(self, digest: str) -> int | None:
        path = self._folder / digest
        return path.stat().st_size if path.is_file() else None

    def all(self) -> Iterator[tuple[str, os.stat_result]]:
        with suppress(FileNotFoundError), os.scandir(self._folder) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    yield entry.name, entry.stat()

    def remove(self, digest: str, unused_since: float) -> bool:
        path = self._folder / digest
        with suppress(FileNotFoundError):
            if path.stat().st_mtime >= unused_since:
                return False
            path.unlink()
        return True

    def _renew(self, digest: str, size: int) -> bool:
        """Whether the copy exists. It is marked as in use, so that no other process sweeps it away."""
        path = self._folder / digest
        try:
            os.utime(path)
            return path.stat().st_size == size
        except FileNotFoundError:
            return False


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
