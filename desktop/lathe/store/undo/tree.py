"""Pictures of a workspace: the state of every file that undo covers, read again only where it may have changed."""

import json
import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from lathe.store.undo.file_states import LARGEST_FILE, Copies, FileState, state_of
from lathe.system.file_transfer import TRASH_NAME, Tick
from lathe.system.folder_watch import FolderWatch
from lathe.system.listings import is_settled

UNWATCHED = (".git", ".venv", "node_modules")
"""Folders that are large, and kept by their own tools. Undo sees only that they move."""
TRUSTED_SECONDS = 30
"""How long the watch is believed, since a write through a memory map or an outside hard link sends no event."""


class TooManyFiles(Exception):
    """A workspace is past the limit for a picture."""


@dataclass(frozen=True, eq=False)
class FolderPicture:
    """What is directly in one folder. While that stays the same, so does this object."""

    state: FileState
    leaves: dict[str, FileState]
    """Files, links and unwatched folders. A file has its content if that has been copied."""
    ctimes: dict[str, int]
    """For each leaf that had settled when it was seen."""
    folders: dict[str, int]
    """With their inodes."""
    linked: frozenset[int] = frozenset()
    """The inodes of files that have other names, through which they can change."""

    @cached_property
    def uncopied(self) -> list[str]:
        return [name for name, state in self.leaves.items() if state.kind == "file" and not state.content]

    @cached_property
    def json(self) -> str:
        return json.dumps([self.state, self.leaves, self.ctimes, self.folders])

    @classmethod
    def from_json(cls, data: Any) -> "FolderPicture":
        state, leaves, ctimes, folders = data
        return cls(FileState(*state), {name: FileState(*leaf) for name, leaf in leaves.items()}, ctimes, folders)


Picture = dict[str, FolderPicture]
"""By each folder's path."""


@dataclass(frozen=True, slots=True)
class Tree:
    """The part of a workspace that undo covers."""

    root: Path
    excluded: tuple[str, ...] = ()
    """Paths that must not be copied, such as credentials."""


class TreeScanner:
    """Takes one picture of a tree after another."""

    def __init__(self, tree: Tree, watch: FolderWatch | None = None) -> None:
        self.tree = tree
        self._watch = watch
        self._doubted = 0.0
        self._calm: tuple[Picture, int, int] | None = None
        """A picture for which no folder had to be read, with its root's inode and its count of files."""

    def scan(self, earlier: Picture, most_files: float = float("inf"), tick: Tick = lambda: None) -> Picture:
        """``earlier`` is empty, from another scanner, or what this one last gave."""
        if self._watch:
            stirred = self._watch.catch_up()
            if time.monotonic() > self._doubted + TRUSTED_SECONDS:
                self._doubted = time.monotonic()
                self._watch.doubt_all()
            elif self._calm and not stirred:
                picture, inode, count = self._calm
                if picture is earlier and inode == self.tree.root.stat().st_ino and count <= most_files:
                    return earlier
        try:
            picture = self._scan(earlier, most_files, tick)
            if self._watch and _linked(picture) - _linked(earlier):  # its other name may be in a quiet folder
                self._watch.doubt_all()
                picture = self._scan(picture, most_files, tick)
        except BaseException:
            self._doubted = float("-inf")
            raise
        return picture

    def _scan(self, earlier: Picture, most_files: float, tick: Tick) -> Picture:
        picture: Picture = {}
        self._calm, calm, root = None, True, self.tree.root.stat().st_ino
        count, waiting = 0, [(str(self.tree.root), root)]
        while waiting:
            path, inode = waiting.pop()
            folder = earlier.get(path)
            quiet = self._watch and self._watch.is_quiet(path)
            if not (folder and quiet and folder.state.inode == inode and not folder.linked):
                tick()
                folder, calm = self._read(path, folder), False
            if folder:
                picture[path] = folder
                count += len(folder.leaves) + len(folder.folders)
                if count > most_files:
                    raise TooManyFiles
                waiting += [(join(path, name), inode) for name, inode in folder.folders.items()]
        self._calm = (picture, root, count) if calm else None
        return picture

    def _read(self, path: str, old: FolderPicture | None) -> FolderPicture | None:
        if self._watch:
            self._watch.watch(path)
        try:
            own = state_of(path, os.lstat(path))
        except OSError:
            return None
        old = old or FolderPicture(own, {}, {}, {})
        leaves, ctimes, folders, linked = {}, {}, {}, set()
        try:
            for entry, info in self._entries(path):
                name = entry.name
                state = old.leaves.get(name)
                stamp = (info.st_size, info.st_mtime_ns, info.st_ino)
                if not (state and old.ctimes.get(name) == info.st_ctime_ns and state[3:] == stamp):
                    state = state_of(entry.path, info)
                if state.kind == "folder" and name not in UNWATCHED:
                    folders[name] = state.inode
                    continue
                leaves[name] = state
                if is_settled(info):
                    ctimes[name] = info.st_ctime_ns
                if info.st_nlink > 1 and state.kind == "file":
                    linked.add(state.inode)
        except OSError:  # it cannot be listed, so what it held is taken to be there still
            return replace(old, state=own)
        now = (own, leaves, ctimes, folders, frozenset(linked))
        return old if now == (old.state, old.leaves, old.ctimes, old.folders, old.linked) else FolderPicture(*now)

    def _entries(self, path: str) -> Iterator[tuple[os.DirEntry[str], os.stat_result]]:
        with os.scandir(path) as entries:
            for entry in entries:
                if entry.name != TRASH_NAME and entry.path not in self.tree.excluded:
                    with suppress(FileNotFoundError):  # Windows's listings have no inodes
                        yield entry, os.lstat(entry.path) if os.name == "nt" else entry.stat(follow_symlinks=False)


def join(folder: str, name: str) -> str:
    return f"{folder.rstrip(os.sep)}{os.sep}{name}"


def over_budget(picture: Picture, budget: int) -> set[tuple[str, str]]:
    """The folder and name of each file that is left when the smallest have filled the budget."""
    files = [
        (it.size, path, name) for path, of in picture.items() for name, it in of.leaves.items() if it.kind == "file"
    ]
    left = set()
    for size, path, name in sorted(files):
        budget -= size
        if budget < 0 or size > LARGEST_FILE:
            left.add((path, name))
    return left


def with_copies(
    picture: Picture, copies: Copies, budget: int, wanted: Callable[[str, str, FileState], bool], tick: Tick
) -> Picture:
    """Copy the ``wanted`` files that have no copy yet, as far as the budget goes."""
    if not any(folder.uncopied for folder in picture.values()):
        return picture
    left, changed = over_budget(picture, budget), dict[str, dict[str, FileState]]()
    for path, name in left:
        if (state := picture[path].leaves[name]).content:
            changed.setdefault(path, {})[name] = state._replace(content="")
    for path, folder in picture.items():
        for name in folder.uncopied:
            if (path, name) not in left and wanted(path, name, state := folder.leaves[name]):
                tick()
                try:
                    data = Path(path, name).read_bytes()
                except OSError:  # unreadable, or someone else's temporary file
                    continue
                changed.setdefault(path, {})[name] = state._replace(content=copies.keep(data))
    return picture | {path: replace(picture[path], leaves=picture[path].leaves | new) for path, new in changed.items()}


def _linked(picture: Picture) -> set[int]:
    return {inode for folder in picture.values() for inode in folder.linked}
