"""Atomic file writes: a crash leaves the old bytes or the new ones, never a mix."""

import os
import re
import secrets
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_TEMPORARY = re.compile(r"\.lathe-([0-9]{1,9})-[0-9a-f]{12}\.tmp")


def write_atomically(path: Path, data: bytes) -> None:
    """Makes missing parents, keeps an existing file's mode, and writes through a link."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    replace_file(path, data, stat.S_IMODE(path.stat().st_mode) if path.exists() else None)


def replace_file(path: Path, data: bytes, mode: int | None, *, durable: bool = True) -> None:
    """Takes the place of whatever has this name, even a link. ``durable`` waits for the disk."""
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
                os.chown(temporary, old.st_uid, old.st_gid)
        if mode is not None:
            temporary.chmod(mode)


@contextmanager
def replacement_for(path: Path) -> Iterator[Path]:
    """A name beside ``path``. What is made there takes the place of ``path`` in one step."""
    temporary = path.with_name(f".lathe-{os.getpid()}-{secrets.token_hex(6)}.tmp")
    try:
        yield temporary
        for _ in range(20 if sys.platform == "win32" else 0):  # which refuses while anything has the file open
            with suppress(PermissionError):
                temporary.replace(path)
                return
            time.sleep(0.05)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def remove_abandoned_temporaries(folder: Path) -> None:
    """Those of a Lathe that was killed while it wrote."""
    for path in folder.glob(".lathe-*.tmp"):
        import psutil

        if (temporary := _TEMPORARY.fullmatch(path.name)) and not psutil.pid_exists(int(temporary[1])):
            path.unlink(missing_ok=True)
