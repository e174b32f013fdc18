"""Copying and moving files and folders whole or not at all, with their dates, and never over another."""

import errno
import os
import shutil
import stat
from collections.abc import Callable
from pathlib import Path

from lathe.system.atomic import copy_attributes, erase, replacement_for, temporary_beside
from lathe.system.listings import is_link

Tick = Callable[[], None]
"""Called now and then during long work, which it may end by raising."""

CHUNK = 8 << 20
TRASH_NAME = f".lathe-trash-{getattr(os, 'getuid', lambda: 0)()}"
"""The folder in which the undo journal keeps what was deleted on a disk other than its own."""


def is_taken(target: Path, source: Path) -> bool:
    """Whether something is at ``target``. On a disk that ignores case, the source under a new spelling is not."""
    if not os.path.lexists(target):
        return False
    respelt = source.parent == target.parent and os.path.samestat(source.lstat(), target.lstat())
    return not respelt or any(path.name == target.name for path in target.parent.iterdir())


def move(source: Path, target: Path, tick: Tick = lambda: None) -> None:
    """Between disks it is a copy, and the source goes only once that is complete."""
    _must_be_free(target, source)
    try:
        source.rename(target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        with replacement_for(target) as temporary:
            copy_tree(source, temporary, tick)
            _must_be_free(target, source)
        try:
            leaving = source.rename(temporary_beside(source))
        except OSError:
            erase(target)
            raise
        erase(leaving)


def copy_tree(source: Path, target: Path, tick: Tick) -> None:
    """Links are copied as links. The copy is on the disk when this returns."""
    tick()
    info = source.lstat()
    if is_link(info):
        target.symlink_to(os.readlink(source), source.is_dir())  # noqa: PTH115 (a Path would tidy the target)
        return
    if stat.S_ISDIR(info.st_mode):
        target.mkdir(0o700)
        for child in source.iterdir():
            copy_tree(child, target / child.name, tick)
    elif stat.S_ISREG(info.st_mode):
        with source.open("rb") as old, open(target, "xb", opener=lambda name, how: os.open(name, how, 0o600)) as new:
            while chunk := old.read(CHUNK):
                new.write(chunk)
                tick()
            new.flush()
            os.fsync(new.fileno())
    else:
        raise OSError(errno.EINVAL, f"{source} is a device, pipe or socket")
    copy_attributes(source, target)
    shutil.copystat(source, target)


def _must_be_free(target: Path, source: Path) -> None:
    if is_taken(target, source):
        raise FileExistsError(errno.EEXIST, f"{target} already exists")
