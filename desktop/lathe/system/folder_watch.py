"""Knowing which folders have not changed, without reading them: inotify, on Linux's local file systems."""

import ctypes
import os
import struct
import sys
import weakref
from contextlib import suppress

MOST_WATCHED = 4000
"""Watches are rationed for each user, and editors need them too."""

_EVENTS = 0xFCE  # modify, attrib, close_write, moved_from, moved_to, create, delete, delete_self, move_self
_ONLY_A_FOLDER = 0x03000000  # IN_ONLYDIR, IN_DONT_FOLLOW
_EVENT = struct.Struct("iIII")
_LOCAL = {0xEF53, 0x9123683E, 0x58465342, 0xF2F52010, 0x2FC12FC1, 0x01021994, 0x794C7630}
"""ext, Btrfs, XFS, F2FS, ZFS, tmpfs and overlayfs. A share can change with no event."""


class FolderWatch:
    """Where it cannot watch, it vouches for nothing."""

    _libc: ctypes.CDLL

    def __init__(self) -> None:
        self._descriptor = -1
        self._watches: dict[str, int] = {}
        self._quiet: dict[int, str] = {}
        if sys.platform == "linux":
            self._libc = ctypes.CDLL(None)
            self._descriptor = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
            if self._descriptor >= 0:
                weakref.finalize(self, os.close, self._descriptor)

    def watch(self, folder: str) -> None:
        """Call just before reading it."""
        self._watches.pop(folder, None)
        if self._descriptor < 0 or len(self._watches) >= MOST_WATCHED:
            return
        name, about = os.fsencode(folder), (ctypes.c_ulong * 32)()
        if self._libc.statfs(name, about) == 0 and about[0] & 0xFFFFFFFF in _LOCAL:
            watch = self._libc.inotify_add_watch(self._descriptor, name, _EVENTS | _ONLY_A_FOLDER)
            if watch >= 0:
                self._watches[folder], self._quiet[watch] = watch, folder

    def catch_up(self) -> bool:
        """Returns whether anything has happened since the last call."""
        events = b""
        with suppress(BlockingIOError):
            while self._descriptor >= 0:
                events, at = os.read(self._descriptor, 1 << 16), 0
                while at < len(events):
                    watch, _, _, length = _EVENT.unpack_from(events, at)
                    at += _EVENT.size + length
                    if watch < 0:  # the queue overflowed
                        self.doubt_all()
                    self._watches.pop(self._quiet.pop(watch, ""), None)
        return bool(events)

    def is_quiet(self, folder: str) -> bool:
        """Nothing directly in it changed between ``watch`` and the last ``catch_up``."""
        return self._quiet.get(self._watches.get(folder, -1)) == folder

    def doubt_all(self) -> None:
        self._watches.clear()
        self._quiet.clear()
