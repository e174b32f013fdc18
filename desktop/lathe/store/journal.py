"""The undo journal: every change that a turn makes to files, written down before it is made."""

import json
import os
import stat
import time
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout

from lathe.core.errors import ToolError
from lathe.core.messages import new_id
from lathe.store.database import Database
from lathe.store.file_states import LARGEST_FILE, Copies, FileState, digest_of
from lathe.store.tree import Tree
from lathe.system.atomic import remove_abandoned_temporaries, replace_file

DAY = 24 * 3600
KEPT_DAYS = 30
LARGEST_DIFFED = 10**6
"""What a turn wrote is copied only to show it, so only up to this size."""
REPLACED_BY_UNDO = ""
"""The chat of the entries that keep what an undo overwrote."""

Picture = dict[str, FileState | None]


@dataclass(frozen=True, slots=True)
class Author:
    turn: str
    chat: str


@dataclass(frozen=True, slots=True)
class JournalEntry:
    """One change to one path."""

    before: FileState | None
    after: FileState | None
    unsure: bool = False
    undone: bool = False


@dataclass(frozen=True, slots=True)
class PastTurn:
    id: str
    at: float
    chat_title: str


class Journal:
    """The write-ahead log of file changes. Its methods block, and are safe from any thread or process."""

    def __init__(self, database: Database, folder: Path) -> None:
        self._database = database
        self._query = database.query
        self.folder = folder
        self.copies = Copies(folder / "copies")

    def write(self, author: Author, path: Path, data: bytes) -> None:
        if len(data) > LARGEST_FILE:
            raise ToolError(f"A file may hold at most {LARGEST_FILE // 10**6} MB.")
        before = self.copies.look(path, durable=True)
        if before and before.kind != "file":
            what = (
                "a folder" if before.kind == "folder" else f"not a readable file of at most {LARGEST_FILE // 10**6} MB"
            )
            raise ToolError(f"{path} is {what}, so it was not replaced.")
        if before and not (before.mode & 0o222 and os.access(path, os.W_OK)):
            raise ToolError(f"{path} is read-only.")
        self.make_dir(author, path.parent)
        digest = self.copies.keep(data) if len(data) <= LARGEST_DIFFED else digest_of(data)
        after = FileState("file", digest, before.mode if before else 0)
        remove_abandoned_temporaries(path.parent)
        number = self.note(author, path, JournalEntry(before, after))
        try:
            replace_file(path, data, before.mode if before else None)
        except OSError:
            self._query("DELETE FROM changes WHERE number = ?", (number,))
            raise
        if before is None:  # only now is its mode known
            after = after._replace(mode=stat.S_IMODE(path.stat().st_mode))
            self._query("UPDATE changes SET after = ? WHERE number = ?", (json.dumps(after), number))

    def make_dir(self, author: Author, path: Path) -> None:
        for folder in reversed((path, *path.parents)):
            if not folder.is_dir():
                if os.path.lexists(folder):
                    raise ToolError(f"{folder} is not a folder.")
                number = self.note(author, folder, JournalEntry(None, FileState("folder")))
                try:
                    folder.mkdir(exist_ok=True)
                except OSError:
                    self._query("DELETE FROM changes WHERE number = ?", (number,))
                    raise

    def note(self, author: Author, path: str | Path, step: JournalEntry, at: float | None = None) -> int:
        sql = "INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, NULL) RETURNING number"
        states = (json.dumps(step.before), json.dumps(step.after), step.unsure)
        return int(self._query(sql, (author.turn, author.chat, at or time.time(), os.fsencode(path), *states))[0][0])

    def picture(self, tree: Tree, keep_up_to: int = LARGEST_FILE) -> Picture:
        return {path: self.copies.look(path, keep_up_to=keep_up_to) for path, _ in tree.walk()}

    def open_snapshot(self, author: Author, tree: Tree, before: Picture) -> FileLock:
        """Call just before a program starts. The lock tells others that it is still running."""
        snapshot = new_id()
        lock = self._lock(snapshot)
        lock.acquire()
        data = zlib.compress(json.dumps([str(tree.root), tree.excluded, before]).encode(), 1)
        self._query(
            "INSERT INTO snapshots VALUES (?, ?, ?, ?, ?)", (snapshot, author.turn, author.chat, time.time(), data)
        )
        return lock

    def close_snapshot(self, lock: FileLock, *, unsure: bool = False) -> None:
        """Journal how the workspace differs now."""
        lock_file = Path(lock.lock_file)
        try:
            for row in self._query("SELECT * FROM snapshots WHERE id = ?", (lock_file.stem,)):
                root, excluded, before = json.loads(zlib.decompress(row["data"]))
                after = self.picture(Tree(Path(root), tuple(excluded)), LARGEST_DIFFED)
                with self._database.transaction():
                    for path in sorted({*before, *after}):
                        step = JournalEntry(_state(before.get(path)), after.get(path), unsure)
                        if step.before != step.after and not (step.before and step.before.kind == "other"):
                            self.note(Author(row["turn"], row["chat"]), path, step, row["at"])
                    self._query("DELETE FROM snapshots WHERE id = ?", (row["id"],))
        finally:
            lock.release()
        lock_file.unlink(missing_ok=True)

    def recover(self) -> set[str]:
        """Close the snapshots that a crash left open. Returns the turns whose programs are still running."""
        running = set()
        for row in self._query("SELECT id, turn FROM snapshots"):
            lock = self._lock(row["id"])
            try:
                lock.acquire()
            except Timeout:
                running.add(row["turn"])
            else:
                self.close_snapshot(lock, unsure=True)
        return running

    def steps(self, turn: str) -> dict[Path, list[JournalEntry]]:
        """For each path that ended up different, in order."""
        found: dict[Path, list[JournalEntry]] = {}
        for row in self._query("SELECT * FROM changes WHERE turn = ? ORDER BY number", (turn,)):
            before, after = _state(json.loads(row["before"])), _state(json.loads(row["after"]))
            step = JournalEntry(before, after, bool(row["unsure"]), row["outcome"] == "undone")
            found.setdefault(Path(os.fsdecode(row["path"])), []).append(step)
        for path, steps in found.items():  # a turn that was undone midway may have gone on
            found[path] = [step for step in steps if not step.undone] or steps
        return {path: steps for path, steps in sorted(found.items()) if steps[0].before != steps[-1].after}

    def mark(self, turn: str, paths: Iterable[Path], outcome: Literal["undone", "kept"]) -> None:
        wanted = set(map(os.fsencode, paths))
        with self._database.transaction():
            for row in self._query("SELECT number, path FROM changes WHERE turn = ?", (turn,)):
                if row["path"] in wanted:
                    self._query("UPDATE changes SET outcome = ? WHERE number = ?", (outcome, row["number"]))

    def open_turns(self) -> list[PastTurn]:
        """Those with changes that the user has neither undone nor chosen to keep, the latest first."""
        rows = self._query(
            "SELECT turn, max(at) AS latest, title FROM changes LEFT JOIN chats ON chats.id = chat "
            "WHERE outcome IS NULL AND chat != ? GROUP BY turn ORDER BY latest DESC, max(number) DESC",
            (REPLACED_BY_UNDO,),
        )
        return [PastTurn(row["turn"], row["latest"], row["title"] or "") for row in rows]

    def prune(self) -> None:
        """Forget old turns, at most once a day."""
        now, marker = time.time(), self.folder / "pruned"
        if marker.exists() and marker.stat().st_mtime > now - DAY:
            return
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        marker.touch()
        self.recover()
        old = "SELECT turn FROM changes GROUP BY turn HAVING max(at) < ?"
        self._query(f"DELETE FROM changes WHERE turn IN ({old})", (now - KEPT_DAYS * DAY,))
        rows = self._query("SELECT json_extract(before, '$[1]'), json_extract(after, '$[1]') FROM changes")
        self.copies.sweep({content for row in rows for content in row}, now - DAY)

    def _lock(self, snapshot: str) -> FileLock:
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        return FileLock(self.folder / f"{snapshot}.lock", blocking=False, thread_local=False)


def _state(data: Any) -> FileState | None:
    return FileState(*data) if data else None
