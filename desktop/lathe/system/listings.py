"""Walking a folder tree by name, with each listing cached until its folder changes."""

import os
import stat
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

SETTLED_NS = 2 * 10**9
"""What changed more recently could change again without its times moving."""
MOST_CACHED = 50_000
MOST_NOTES = 8
MOST_SEARCHES = 32


@dataclass(frozen=True, slots=True)
class Listing:
    """The names in one folder."""

    path: str
    folders: list[str]
    links: list[str]
    files: list[str]
    """All else."""
    _notes: dict[Hashable, Any] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return [*self.folders, *self.links, *self.files]

    def noted(self, key: Hashable, work_out: Callable[["Listing"], T]) -> T:
        """A conclusion from the names alone, which is worked out once."""
        note: T | None = self._notes.get(key)
        if note is None:
            if len(self._notes) >= MOST_NOTES:
                self._notes.clear()
            note = self._notes[key] = work_out(self)
        return note


Stamp = tuple[int, int, int, int]
Walk = Iterator[tuple[Listing, list[str]]]

_stamp: Callable[[os.stat_result], Stamp] = attrgetter("st_dev", "st_ino", "st_mtime_ns", "st_ctime_ns")
_cache: dict[str, tuple[Stamp, Listing]] = {}
_searches: dict[Hashable, tuple[list[str], list[Stamp | None], frozenset[Path]]] = {}


def search(root: Path, key: Hashable, find: Callable[[Walk], Iterable[Path]]) -> frozenset[Path]:
    """What ``find`` gives from the names in a walk, memoised under ``key`` until a folder that it entered changes."""
    if known := _searches.get((root, key)):
        with suppress(OSError):
            if list(map(_stamp, map(os.lstat, known[0]))) == known[1]:
                return known[2]
    entered: dict[str, Stamp | None] = {}
    found = frozenset(find(walk(root, entered)))
    if len(_searches) >= MOST_SEARCHES:
        _searches.clear()
    _searches[root, key] = list(entered), list(entered.values()), found
    return found


def walk(root: Path, entered: dict[str, Stamp | None] | None = None) -> Walk:
    """Breadth first, following no link. Remove a name from the list to stay out of that folder.

    ``entered`` is given each folder's stamp, or ``None`` if its listing cannot be relied on later.
    """
    waiting = deque([str(root)])
    while waiting:
        stamp, listing = _listing(path := waiting.popleft())
        if entered is not None:
            entered[path] = stamp
        if listing:
            inner = list(listing.folders)
            yield listing, inner
            if inner:
                prefix = listing.path.rstrip(os.sep) + os.sep
                waiting += [prefix + name for name in inner]


def is_link(info: os.stat_result) -> bool:
    """A Windows junction counts."""
    junction = 0xA0000003
    return stat.S_ISLNK(info.st_mode) or getattr(info, "st_reparse_tag", 0) == junction


def is_settled(info: os.stat_result) -> bool:
    return time.time_ns() - max(info.st_ctime_ns, info.st_mtime_ns * (os.name == "nt")) > SETTLED_NS


def _listing(path: str) -> tuple[Stamp | None, Listing | None]:
    try:
        stamp = _stamp(info := os.lstat(path))
        if (cached := _cache.get(path)) and cached[0] == stamp:
            return cached
        if is_link(info):
            return None, None
        settled, listing = is_settled(info), Listing(path, [], [], [])
        with os.scandir(path) as entries:
            for entry in entries:
                names = listing.links if entry.is_symlink() else listing.folders if entry.is_dir() else listing.files
                names.append(entry.name)
    except OSError:
        return None, None
    if not settled:
        return None, listing
    if len(_cache) >= MOST_CACHED:
        _cache.clear()
    _cache[path] = stamp, listing
    return stamp, listing
