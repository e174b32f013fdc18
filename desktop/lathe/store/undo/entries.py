"""The undo journal's write-ahead log: an entry for each change to a file, stored before the change is made."""

import json
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout

from lathe.core.messages import new_id
from lathe.store.database import Database
from lathe.store.undo.file_states import FileState, look, same
from lathe.system.atomic import remove_abandoned_temporaries

REPLACED_BY_UNDO = ""
"""The chat of the entries that keep what an undo overwrote."""


@dataclass(frozen=True, slots=True)
class Author:
    """Who made a change."""

    turn: str
    chat: str


@dataclass(frozen=True, slots=True)
class JournalEntry:
    """One change. Paths are as they were at that moment, so entries are undone from the last to the first."""

    path: Path
    before: FileState | None
    after: FileState | None
    source: Path | None = None
    """It was moved from here, with all that it holds."""
    trashed: Path | None = None
    """It was deleted, and is now here, with all that it holds."""
    trashed_bytes: int = 0
    unsure: bool = False
    """Worked out after a crash, so someone else may have made it."""
    undone: bool = False
    number: int = 0


@dataclass(frozen=True, slots=True)
class PastTurn:
    """A turn that changed files."""

    id: str
    at: float
    chat_title: str


class EntryLog:
    """The stored entries, and the operations that are adding or undoing some."""

    def __init__(self, database: Database, folder: Path) -> None:
        self.database = database
        self._query = database.query
        self._folder = folder / "operations"

    @contextmanager
    def operation(self) -> Iterator[str]:
        """Entries that name this id are checked against the disk if it fails, or if its process dies."""
        operation = new_id()
        try:
            with self.lock(operation):
                try:
                    yield operation
                except BaseException:
                    self._settle(operation)
                    raise
                self.confirm(operation)
        finally:
            with suppress(OSError):
                (self._folder / f"{operation}.lock").unlink()

    def confirm(self, operation: str) -> None:
        self._query("UPDATE changes SET operation = NULL WHERE operation = ?", (operation,))

    def lock(self, name: str) -> FileLock:
        """Held for as long as the work of that name goes on."""
        self._folder.mkdir(0o700, parents=True, exist_ok=True)
        return FileLock(self._folder / f"{name}.lock", poll_interval=0.005, thread_local=False)

    @contextmanager
    def if_ended(self, name: str) -> Iterator[bool]:
        """Whether that work has ended. If so, it cannot start again meanwhile."""
        lock = self.lock(name)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            yield False
            return
        try:
            yield True
        finally:
            lock.release()

    def busy_since(self) -> float:
        """When the oldest work that is still going on began."""
        now = oldest = time.time()
        for path in self._folder.glob("*.lock"):
            with suppress(OSError):
                began = path.stat().st_mtime
                with self.if_ended(path.stem) as ended:
                    if not ended:
                        oldest = min(oldest, began - 2)  # file times are coarse
                    elif began < now - 60:
                        path.unlink()
        return oldest

    def add(self, author: Author, entries: Iterable[JournalEntry], operation: str | None = None, at: float = 0) -> None:
        sql = "INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, NULL, ?, ?, ?, ?)"
        with self.database.transaction():
            for it in entries:
                change = (os.fsencode(it.path), json.dumps(it.before), json.dumps(it.after), it.unsure)
                whole = (_encoded(it.source), _encoded(it.trashed), it.trashed_bytes)
                self._query(sql, (author.turn, author.chat, at or time.time(), *change, *whole, operation))

    def set_after(self, operation: str, state: FileState | None) -> None:
        self._query("UPDATE changes SET after = ? WHERE operation = ?", (json.dumps(state), operation))

    def set_paths(self, entries: Iterable[JournalEntry]) -> None:
        sql = "UPDATE changes SET path = ?, source = ? WHERE number = ?"
        with self.database.transaction():
            for entry in entries:
                self._query(sql, (os.fsencode(entry.path), _encoded(entry.source), entry.number))

    def mark(
        self, entries: Iterable[JournalEntry], outcome: Literal["undone", "kept"], operation: str | None = None
    ) -> None:
        sql = "UPDATE changes SET outcome = ?, operation = ? WHERE number = ?"
        with self.database.transaction():
            for entry in entries:
                self._query(sql, (outcome, operation, entry.number))

    def entries(self, turn: str) -> list[JournalEntry]:
        return list(map(_entry, self._query("SELECT * FROM changes WHERE turn = ? ORDER BY number", (turn,))))

    def with_undone(self, turns: Iterable[str]) -> list[str]:
        sql = "SELECT DISTINCT turn FROM changes WHERE outcome = 'undone' AND turn IN (SELECT value FROM json_each(?))"
        return [row["turn"] for row in self._query(sql, (json.dumps(list(turns)),))]

    def last_number(self) -> int:
        return int(self._query("SELECT coalesce(max(number), 0) FROM changes")[0][0])

    def is_rescue(self, turn: str) -> bool:
        return bool(self._query("SELECT 1 FROM changes WHERE turn = ? AND chat = ? LIMIT 1", (turn, REPLACED_BY_UNDO)))

    def open_turns(self) -> list[PastTurn]:
        """Those with changes that the user has neither undone nor chosen to keep, the latest first."""
        rows = self._query(
            "SELECT turn, max(at) AS latest, title FROM changes LEFT JOIN chats ON chats.id = chat "
            "WHERE outcome IS NULL AND chat != ? GROUP BY turn ORDER BY latest DESC, max(number) DESC",
            (REPLACED_BY_UNDO,),
        )
        return [PastTurn(row["turn"], row["latest"], row["title"] or "") for row in rows]

    def under_way(self) -> list[tuple[str, str, Path]]:
        """Each unconfirmed operation, with its turn and one of its paths."""
        rows = self._query("SELECT operation, turn, path FROM changes WHERE operation IS NOT NULL GROUP BY operation")
        return [(row["operation"], row["turn"], Path(os.fsdecode(row["path"]))) for row in rows]

    def recover(self) -> None:
        """Settle the operations whose process was killed."""
        for operation, _, _ in self.under_way():
            with self.if_ended(operation) as ended:
                if ended:
                    self._settle(operation)

    def _settle(self, operation: str) -> None:
        entries = list(map(_entry, self._query("SELECT * FROM changes WHERE operation = ?", (operation,))))
        for folder in {path.parent for entry in entries for path in (entry.path, entry.source) if path}:
            remove_abandoned_temporaries(folder)
        failed = [entry for entry in entries if _is_in_effect(entry) == entry.undone]
        with self.database.transaction():
            for entry in failed:
                action = "UPDATE changes SET outcome = NULL" if entry.undone else "DELETE FROM changes"
                self._query(f"{action} WHERE number = ?", (entry.number,))
            self.confirm(operation)


def _is_in_effect(entry: JournalEntry) -> bool:
    if entry.source:
        return not os.path.lexists(entry.source) and os.path.lexists(entry.path)
    if entry.trashed:
        return os.path.lexists(entry.trashed)
    return not same(look(entry.path, entry.before), entry.before)


def _entry(row: Any) -> JournalEntry:
    before, after = (FileState(*data) if (data := json.loads(row[key])) else None for key in ("before", "after"))
    source, trashed = (Path(os.fsdecode(row[key])) if row[key] else None for key in ("source", "trashed"))
    flags = (bool(row["unsure"]), row["outcome"] == "undone")
    path = Path(os.fsdecode(row["path"]))
    return JournalEntry(path, before, after, source, trashed, row["trashed_bytes"], *flags, row["number"])


def _encoded(path: Path | None) -> bytes | None:
    return os.fsencode(path) if path else None
