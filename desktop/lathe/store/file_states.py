"""What is at a path, and copies of file contents to put it back with."""

import hashlib
import os
import stat
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from lathe.core.errors import LatheError
from lathe.system.atomic import replace_file

LARGEST_FILE = 200 * 10**6
SETTLED_NS = 2 * 10**9
"""A file that changed more recently could change again without its times moving."""
MOST_REMEMBERED = 100_000


class FileState(NamedTuple):
    kind: Literal["file", "folder", "link", "other"]
    """``other`` cannot be put back: a device, a pipe, or a file that is unreadable or too large."""
    content: str = ""
    """A file's SHA-256, or a link's target."""
    mode: int = 0


class Copies:
    """Each distinct content is kept once, named by its digest."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._digests: dict[tuple[int, ...], str] = {}

    def look(self, path: str | Path, *, keep_up_to: int = LARGEST_FILE, durable: bool = False) -> FileState | None:
        """What is at ``path`` itself, keeping a copy of a file of at most that size."""
        try:
            info = os.lstat(path)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except PermissionError:
            return FileState("other")
        mode = stat.S_IMODE(info.st_mode)
        if is_link(info):
            return FileState("link", os.readlink(path))  # noqa: PTH115 (a Path would tidy the target)
        if stat.S_ISDIR(info.st_mode):
            return FileState("folder", mode=mode)
        if not stat.S_ISREG(info.st_mode) or info.st_size > LARGEST_FILE or not os.access(path, os.R_OK):
            return FileState("other", f"{info.st_size} {info.st_mtime_ns}")
        keep = info.st_size <= keep_up_to
        identity = (info.st_dev, info.st_ino, info.st_size, info.st_mtime_ns, info.st_ctime_ns)
        digest = self._digests.get(identity)
        if digest is None or (keep and not self._renew(digest, info.st_size)):
            try:
                data = Path(path).read_bytes()
            except FileNotFoundError:  # someone else's temporary file
                return None
            digest = self.keep(data, durable=durable) if keep else digest_of(data)
            if len(self._digests) >= MOST_REMEMBERED:
                self._digests.clear()
            if time.time_ns() - max(info.st_mtime_ns, info.st_ctime_ns) > SETTLED_NS:
                self._digests[identity] = digest
        return FileState("file", digest, mode)

    def keep(self, data: bytes, *, durable: bool = False) -> str:
        digest = digest_of(data)
        if not self._renew(digest, len(data)):
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            replace_file(self._folder / digest, data, 0o600, durable=durable)
        return digest

    def read(self, digest: str) -> bytes:
        with suppress(FileNotFoundError):
            if digest_of(data := (self._folder / digest).read_bytes()) == digest:
                return data
        raise LatheError("The journal's copy is missing or damaged.")

    def size(self, digest: str) -> int | None:
        path = self._folder / digest
        return path.stat().st_size if path.exists() else None

    def sweep(self, needed: Collection[str], unused_since: float) -> None:
        for path in self._folder.glob("*"):
            with suppress(FileNotFoundError):
                if path.name not in needed and path.stat().st_mtime < unused_since:
                    path.unlink()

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


def is_link(info: os.stat_result) -> bool:
    """A Windows junction counts."""
    junction = 0xA0000003
    return stat.S_ISLNK(info.st_mode) or getattr(info, "st_reparse_tag", 0) == junction
