"""Putting one file, link or folder back as it was, and never through a link that has replaced a folder."""

import os
from pathlib import Path

from lathe.core.errors import LatheError
from lathe.store.undo.file_states import FileState, look, same
from lathe.system.atomic import replace_file, replacement_for, rewrite_in_place, set_details


def is_direct(folder: Path) -> bool:
    """False if a link has replaced a folder on the way, and would lead a write elsewhere."""
    return os.path.realpath(folder) == str(folder)


def look_directly(path: Path, *like: FileState | None) -> FileState | None:
    """Like ``look``, but what lies beyond a link counts as missing."""
    return look(path, *like) if is_direct(path.parent) else None


def make_parent(path: Path) -> None:
    if not is_direct(path.parent):
        raise LatheError("A folder on the way to it is now a link.")
    path.parent.mkdir(parents=True, exist_ok=True)


def restore(path: Path, state: FileState, data: bytes | None, now: FileState | None) -> None:
    if state.kind == "folder":
        path.mkdir(exist_ok=True)
        path.chmod(state.mode | 0o700)  # until its files are back
    elif state.kind == "link":
        with replacement_for(path) as temporary:
            temporary.symlink_to(state.content)
    elif data is None or same(now, state):
        if not same(now, state):
            raise LatheError("Undo had no copy of it, since it is too large.")
        set_details(path, state.mode, state.mtime_ns)
    elif now and now.kind == "file" and now.inode == state.inode and path.lstat().st_nlink > 1:
        rewrite_in_place(path, data)
        set_details(path, state.mode, state.mtime_ns)
    else:
        replace_file(path, data, state.mode, mtime_ns=state.mtime_ns)
