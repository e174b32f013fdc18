"""The list of chats."""

import sqlite3
import time
from dataclasses import dataclass

from lathe.store.database import Database
from lathe.store.setup import Setup


@dataclass(frozen=True, slots=True)
class ChatRow:
    id: str
    title: str
    setup: Setup
    created: float
    updated: float


class ChatStore:
    """The ``chats`` table: titles and setups, search, and deletion that can be undone for a while."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, row: ChatRow) -> None:
        self._database.query(
            "INSERT INTO chats (id, title, setup, created, updated) VALUES (?, ?, ?, ?, ?) "
            "ON CONFLICT DO UPDATE SET title = excluded.title, setup = excluded.setup, updated = excluded.updated",
            (row.id, row.title, row.setup.to_json(), row.created, row.updated),
        )

    def get(self, chat_id: str) -> ChatRow | None:
        rows = self._database.query("SELECT * FROM chats WHERE id = ? AND deleted IS NULL", (chat_id,))
        return _chat(rows[0]) if rows else None

    def recent(self, limit: int = -1) -> list[ChatRow]:
        rows = self._database.query("SELECT * FROM chats WHERE deleted IS NULL ORDER BY updated DESC LIMIT ?", (limit,))
        return [_chat(row) for row in rows]

    def search(self, query: str) -> list[ChatRow]:
        """Chats whose title or messages hold each word of ``query``, in any case and as part of any word."""
        found = self.recent()
        for word in query.split():
            # The index is of three-character runs, so a shorter word needs a scan.
            test = "words MATCH '\"' || replace(?, '\"', '\"\"') || '\"'" if len(word) > 2 else "instr(lower(text), ?)"
            sql = f"SELECT DISTINCT chat FROM events WHERE id IN (SELECT rowid FROM words WHERE {test})"
            chats = {row["chat"] for row in self._database.query(sql, (word.lower(),))}
            found = [row for row in found if row.id in chats or word.casefold() in row.title.casefold()]
        return found

    def set_deleted(self, chat_id: str, deleted: bool) -> None:
        self._database.query("UPDATE chats SET deleted = ? WHERE id = ?", (time.time() if deleted else None, chat_id))

    def purge(self, before: float) -> None:
        """Erase for good the chats that were deleted before that time."""
        self._database.query("DELETE FROM chats WHERE deleted <= ?", (before,))


def _chat(row: sqlite3.Row) -> ChatRow:
    return ChatRow(row["id"], row["title"], Setup.from_json(row["setup"]), row["created"], row["updated"])
