"""Secure deletion: clearing the copies of deleted rows that SQLite and Lathe's backups keep."""

import sqlite3
from contextlib import closing
from pathlib import Path

from lathe.store.database import Database, StoreError

_MERGE_INDEX = "INSERT INTO words (words) VALUES ('optimize')"
"""Until its segments are merged, a full-text index only marks a row as deleted."""


def finish_erasing(database: Database) -> None:
    """Clear what ``erasures`` lists. Whatever is interrupted stays listed, for the next time."""
    pending = database.query("SELECT * FROM erasures ORDER BY number")
    if not pending:
        return
    chats = [(row["chat"],) for row in pending if row["call_at"] is None]
    calls = [(row["chat"], row["call_at"]) for row in pending if row["call_at"] is not None]
    if chats:
        database.query(_MERGE_INDEX)
    (busy, *_), *_ = database.query("PRAGMA wal_checkpoint(TRUNCATE)")
    for backup in database.path.parent.glob(f"{database.path.stem}.v*.backup"):
        try:
            _erase_from(backup, chats, calls)
        except sqlite3.Error as error:
            raise StoreError(f"It is erased, except from the backup {backup}: {error}. Delete that file.") from error
    if not busy:
        database.query("DELETE FROM erasures WHERE number <= ?", (pending[-1]["number"],))


def _erase_from(backup: Path, chats: list[tuple[str]], calls: list[tuple[str, float]]) -> None:
    with closing(sqlite3.connect(backup)) as connection:
        connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")
        with connection:
            connection.executemany("DELETE FROM calls WHERE chat = ? AND at = ?", calls)
            connection.executemany("DELETE FROM calls WHERE chat = ?", chats)
            if connection.executemany("DELETE FROM chats WHERE id = ?", chats).rowcount > 0:
                connection.execute(_MERGE_INDEX)
