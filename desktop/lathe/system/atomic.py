"""Atomic file writes: a crash leaves the old bytes or the new ones, never a mix."""

import os
import re
import secrets
import shutil
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lathe.system.listings import is_link

_TEMPORARY = re.compile(r"\.lathe-([0-9]{1,9})-[0-9a-f]{12}\.tmp")


def write_atomically(path: Path, data: bytes) -> None:
    """Makes missing parents, keeps an existing file's mode, and writes through a link."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    replace_file(path, data, stat.S_IMODE(path.stat().st_mode) if path.exists() else None)


def replace_file(path: Path, data: bytes, mode: int | None, *, durable: bool = True, mtime_ns: int = 0) -> None:
    """Replaces whatever has this name, even a link, and keeps its owner and extended attributes.

    ``durable`` waits for the disk.
    """
    private = 0o666 if mode is None else 0o600
    with replacement_for(path) as temporary:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, private)) as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if sys.platform != "win32":
            with suppress(FileNotFoundError, PermissionError):  # a new file, or an owner that we may not give
                old = path.lstat()
                copy_attributes(path, temporary)
                os.chown(temporary, old.st_uid, old.st_gid)
        set_details(temporary, mode, mtime_ns)


def rewrite_in_place(path: Path, data: bytes) -> None:
    """Not atomic, but the only way for a file's hard links to stay one file. Room is claimed before any is lost."""
    with path.open("r+b") as file:
        length = file.seek(0, os.SEEK_END)
        try:
            file.write(data[length:])
            file.flush()
        except OSError:
            os.truncate(path, length)
            raise
        file.seek(0)
        file.write(data[:length])
        file.truncate(len(data))
        os.fsync(file.fileno())


def set_details(path: Path, mode: int | None, mtime_ns: int) -> None:
    if mtime_ns:
        os.utime(path, ns=(time.time_ns(), mtime_ns))
    if mode is not None:
        path.chmod(mode)


def copy_attributes(source: Path, target: Path) -> None:
    """Extended attributes, such as tags, and access control lists, as far as the disk takes them."""
    if sys.platform == "linux":
        with suppress(OSError):
            for name in os.listxattr(source, follow_symlinks=False):
                with suppress(OSError):
                    os.setxattr(target, name, os.getxattr(source, name, follow_symlinks=False))
    elif sys.platform == "darwin":
        import ctypes

        acl, xattr, nofollow_source = 1 << 0, 1 << 2, 1 << 18
        ctypes.CDLL(None).copyfile(os.fsencode(source), os.fsencode(target), None, acl | xattr | nofollow_source)


def temporary_beside(path: Path) -> Path:
    return path.with_name(f".lathe-{os.getpid()}-{secrets.token_hex(6)}.tmp")


@contextmanager
def replacement_for(path: Path) -> Iterator[Path]:
    """A name beside ``path``. What is made there replaces ``path`` in one step."""
    temporary = temporary_beside(path)
    try:
        yield temporary
        for _ in range(20 if sys.platform == "win32" else 0):  # which refuses while anything has the file open
            with suppress(PermissionError):
                temporary.replace(path)
                return
            time.sleep(0.05)
        temporary.replace(path)
    finally:
        erase(temporary)


def erase(path: Path) -> None:
    """Remove a file, a link, or a folder with all that it holds, if it is there."""
    with suppress(FileNotFoundError, NotADirectoryError):
        info = path.lstat()
        if stat.S_ISDIR(info.st_mode) and not is_link(info):
            for folder, inner, _ in os.walk(path):  # read-only folders refuse to be emptied
                for each in (Path(folder), *(Path(folder, name) for name in inner)):
                    if not (each.is_symlink() or os.access(each, os.R_OK | os.W_OK | os.X_OK)):
                        each.chmod(0o700)
            shutil.rmtree(path)
        else:
            path.unlink()


def remove_abandoned_temporaries(folder: Path) -> None:
    """Those of a Lathe that was killed while it wrote."""
    for path in folder.glob(".lathe-*.tmp"):
        import psutil

        if (temporary := _TEMPORARY.fullmatch(path.name)) and not psutil.pid_exists(int(temporary[1])):
            erase(path)
