"""Snapshots of a workspace around a program, whose differences become journal entries.

The smallest files are copied, up to a budget. The rest are pinned with a hard link while the program runs, which
copies nothing and survives their deletion. A workspace's last picture is stored as its index, for recovery after a
kill, and so that the next process need not read every file again.
"""

import errno
import json
import os
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from lathe.core.messages import new_id
from lathe.store.undo.entries import Author, EntryLog, JournalEntry
from lathe.store.undo.file_history import TurnHistory
from lathe.store.undo.file_states import LARGEST_DIFFED, Copies, FileState, digest_of, look, same
from lathe.store.undo.trash import Trash
from lathe.store.undo.tree import FolderPicture, Picture, Tree, TreeScanner, join, with_copies
from lathe.store.undo.tree_diff import entries_between
from lathe.system.atomic import erase, replace_file
from lathe.system.file_transfer import Tick
from lathe.system.folder_watch import FolderWatch
from lathe.system.sandbox.bubblewrap import wait_for_orphans

MOST_REMEMBERED = 3


@dataclass(slots=True)
class _KnownTree:
    """What this process knows of one workspace."""

    scanner: TreeScanner
    picture: Picture = field(default_factory=dict)
    stored: Picture = field(default_factory=dict)
    """The one in the index, which is as good as it has copies."""
    index_stamp: tuple[int, ...] = ()
    budget: int = -1


@dataclass(slots=True)
class Snapshot:
    """A workspace before one program. Whether or not opening it succeeds, it must be closed."""

    author: Author
    tree: Tree
    budget: int
    """How many bytes of files to copy."""
    at: float = field(default_factory=time.time)
    id: str = ""
    pins: Path | None = None
    known: _KnownTree | None = None
    held: ExitStack = field(default_factory=ExitStack)


class Snapshots:
    """Opens and closes snapshots. The caller holds the workspace's write lock from one to the other."""

    def __init__(self, log: EntryLog, copies: Copies, trash: Trash, folder: Path) -> None:
        self._log, self._copies, self._trash = log, copies, trash
        self._query = log.database.query
        self._folder = folder
        self._known: dict[Tree, _KnownTree] = {}
        self._remembering = threading.Lock()

    def open(self, snapshot: Snapshot, most_files: int, *, pin: bool = True, tick: Tick = lambda: None) -> None:
        """Call just before the program starts. Raises ``TooManyFiles``."""
        snapshot.id = digest_of(os.fsencode(snapshot.tree.root))[:32]
        lock = self._log.lock(snapshot.id)  # tells others that it is still running
        snapshot.held.enter_context(lock)
        os.utime(lock.lock_file)
        known = self._recall(snapshot)
        known.picture = known.scanner.scan(known.picture, most_files, tick)
        if known.picture != known.stored or known.budget != snapshot.budget:
            known.picture = with_copies(known.picture, self._copies, snapshot.budget, lambda *file: True, tick)
            known.budget = snapshot.budget
        self._store(known, self._index(snapshot.id))
        row = (snapshot.id, snapshot.author.turn, snapshot.author.chat, snapshot.at, _data(snapshot))
        self._query("INSERT INTO snapshots VALUES (?, ?, ?, ?, ?)", row)
        snapshot.known = known
        if pin:
            self._pin(snapshot, known.picture)

    def close(self, snapshot: Snapshot) -> list[Path]:
        """Journal how the workspace differs now. Returns the files whose old content is lost."""
        with snapshot.held:
            return self._close(snapshot, snapshot.known, unsure=False) if snapshot.known else []

    def open_turns(self) -> dict[str, Path]:
        return {row["turn"]: _snapshot(row)[0].tree.root for row in self._query("SELECT * FROM snapshots")}

    def recover(self) -> set[str]:
        """Close those that a crash left open. Returns the turns whose programs are still running."""
        running = set()
        for name, turn in self._query("SELECT id, turn FROM snapshots"):
            with self._log.if_ended(name) as ended:
                if not ended:
                    running.add(turn)
                for row in self._query("SELECT * FROM snapshots WHERE id = ?", (name,)) if ended else ():
                    snapshot, before = _snapshot(row)
                    wait_for_orphans(snapshot.tree.root)
                    before = before or _read_index(self._index(name))
                    self._close(snapshot, _KnownTree(TreeScanner(snapshot.tree), before), unsure=True)
        return running

    def indexes(self) -> list[tuple[float, Path]]:
        """Each with the time at which it was last written."""
        return [(path.stat().st_mtime, path) for path in self._folder.glob("*.json")]

    def digests(self, index: Path) -> Iterator[str]:
        return (state.content for folder in _read_index(index).values() for state in folder.leaves.values())

    def drop_index(self, index: Path) -> bool:
        """False if it is in use."""
        with self._log.if_ended(index.stem) as ended:
            if not ended or self._query("SELECT 1 FROM snapshots WHERE id = ?", (index.stem,)):
                return False
            index.unlink(missing_ok=True)
            return True

    def _index(self, name: str) -> Path:
        return self._folder / f"{name}.json"

    def _recall(self, snapshot: Snapshot) -> _KnownTree:
        """Another process may have replaced or dropped the index, and with it the copies that it kept alive."""
        index = self._index(snapshot.id)
        with self._remembering:
            known = self._known.pop(snapshot.tree, None)
        if known is None or known.index_stamp != _stamp(index):
            stored = _read_index(index)
            known = _KnownTree(TreeScanner(snapshot.tree, FolderWatch()), stored, stored, _stamp(index))
        with self._remembering:
            self._known = dict([*self._known.items(), (snapshot.tree, known)][-MOST_REMEMBERED:])
        return known

    def _store(self, known: _KnownTree, index: Path) -> None:
        if known.picture != known.stored:
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            text = ",".join(f"{json.dumps(path)}:{folder.json}" for path, folder in known.picture.items())
            replace_file(index, f"{{{text}}}".encode(), 0o600, durable=False)
            known.stored, known.index_stamp = known.picture, _stamp(index)

    def _pin(self, snapshot: Snapshot, picture: Picture) -> None:
        files = {of.leaves[name].inode: join(path, name) for path, of in picture.items() for name in of.uncopied}
        for folder in self._trash.folders_for(snapshot.tree.root) if files else ():
            snapshot.pins = folder / f"pins-{new_id()}"
            self._query("UPDATE snapshots SET data = ? WHERE id = ?", (_data(snapshot), snapshot.id))
            snapshot.pins.mkdir(0o700)
            failures = [_link(path, snapshot.pins / str(inode)) for inode, path in files.items()]
            if set(failures) != {errno.EXDEV}:
                return
            snapshot.pins.rmdir()

    def _close(self, snapshot: Snapshot, known: _KnownTree, *, unsure: bool) -> list[Path]:
        before, root, pins = known.picture, snapshot.tree.root, snapshot.pins

        def wanted(path: str, name: str, state: FileState) -> bool:
            """To show it, or to tell whether it has changed."""
            old = before[path].leaves.get(name) if path in before else None
            return state.size <= LARGEST_DIFFED or bool(old and old.content and old.size == state.size)

        after = known.scanner.scan(before) if root.is_dir() else {}
        known.index_stamp, stamp = (), known.index_stamp  # a failure from here on must not leave it half right
        if after != before:
            after = with_copies(after, self._copies, snapshot.budget, wanted, lambda: None)
        pinned = {int(path.name) for path in pins.glob("*")} if pins else set()
        entries = [_kept(replace(it, unsure=unsure), pins) for it in entries_between(str(root), before, after, pinned)]
        with self._log.database.transaction():
            self._log.add(snapshot.author, entries, at=snapshot.at)
            self._query("DELETE FROM snapshots WHERE id = ?", (snapshot.id,))
        if pins:
            erase(pins)
            self._trash.tidy(pins.parent)
        known.picture, known.index_stamp = after, stamp
        if not unsure and after != before:
            self._store(known, self._index(snapshot.id))
            known.budget = -1  # so that the next opening copies what this left out
        return [step.entries[0].path for step in TurnHistory(entries).steps if step.is_lost]


def _kept(entry: JournalEntry, pins: Path | None) -> JournalEntry:
    """A deleted file that has no copy goes to the trash, by its pin."""
    before = entry.before
    if pins and before and before.kind == "file" and not before.content and entry.after is None:
        pin, trashed = pins / str(before.inode), pins.with_name(new_id())
        if same(look(pin), before) and not _link(str(pin), trashed):
            return replace(entry, trashed=trashed, trashed_bytes=before.size)
    return entry


def _link(path: str, link: Path) -> int | None:
    """The error number, if it fails."""
    try:
        os.link(path, link)
    except OSError as error:
        return error.errno
    return None


def _stamp(index: Path) -> tuple[int, ...]:
    state = look(index)
    return (state.size, state.mtime_ns, state.inode) if state else (0,)


def _read_index(index: Path) -> Picture:
    with suppress(FileNotFoundError, ValueError):  # it is not written durably, so a power cut can spoil it
        return {path: FolderPicture.from_json(data) for path, data in json.loads(index.read_bytes()).items()}
    return {}


def _data(snapshot: Snapshot) -> bytes:
    about = {"budget": snapshot.budget, "pins": snapshot.pins and str(snapshot.pins)}
    return zlib.compress(json.dumps([str(snapshot.tree.root), snapshot.tree.excluded, {}, about]).encode())


def _snapshot(row: Any) -> tuple[Snapshot, Picture]:
    """Format 1 kept its picture here, as the state of each path."""
    root, excluded, states, *rest = json.loads(zlib.decompress(row["data"]))
    about: Any = rest[0] if rest else {"budget": 200 * 10**6, "pins": None}
    pins = Path(about["pins"]) if about["pins"] else None
    tree, author = Tree(Path(root), tuple(excluded)), Author(row["turn"], row["chat"])
    picture = {} if rest else {root: FolderPicture(FileState("folder"), {}, {}, {})}
    for path, state in sorted((Path(path), FileState(*state)) for path, state in states.items() if state):
        if state.kind == "folder":
            picture[str(path)] = FolderPicture(state, {}, {}, {})
            picture[str(path.parent)].folders[path.name] = 0
        else:
            picture[str(path.parent)].leaves[path.name] = state
    return Snapshot(author, tree, about["budget"], row["at"], row["id"], pins), picture
