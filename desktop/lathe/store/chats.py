"""The list of chats."""

import json
import re
import sqlite3
import time
from dataclasses import dataclass
from typing import cast

from lathe.core.events import Prompt, from_json, to_json
from lathe.store.database import Database
from lathe.store.setup import Setup

EXCERPT = 60
"""Characters on each side of a match."""


@dataclass(frozen=True, slots=True)
class ChatRow:
    """A chat as the list holds it."""

    id: str
    title: str
    setup: Setup
    created: float
    updated: float


class ChatStore:
    """The ``chats`` table: titles and setups, search, pins, drafts, and deletion that can be undone for a while."""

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
            sql = f"SELECT DISTINCT chat FROM events WHERE id IN (SELECT rowid FROM words WHERE {_holds(word)})"
            chats = {row["chat"] for row in self._database.query(sql, (word.lower(),))}
            found = [row for row in found if row.id in chats or word.casefold() in row.title.casefold()]
        return found

    def excerpts(self, word: str) -> dict[str, tuple[str, str, str]]:
        """By chat, the text before, in and after the word's first match."""
        sql = (
            "SELECT chat, text, min(events.id) FROM words JOIN events ON events.id = words.rowid "
            f"WHERE {_holds(word)} GROUP BY chat"
        )
        pattern, found = re.compile(re.escape(word), re.IGNORECASE), {}
        for row in self._database.query(sql, (word.lower(),)):
            if match := pattern.search(text := row["text"]):
                start, end = match.span()
                found[row["chat"]] = (text[max(start - EXCERPT, 0) : start], match[0], text[end : end + EXCERPT])
        return found

    def pinned(self) -> list[ChatRow]:
        sql = "SELECT * FROM chats WHERE deleted IS NULL AND id IN (SELECT chat FROM pins) ORDER BY updated DESC"
        return [_chat(row) for row in self._database.query(sql)]

    def set_pinned(self, chat_id: str, pinned: bool) -> None:
        sql = "REPLACE INTO pins SELECT id FROM chats WHERE id = ?" if pinned else "DELETE FROM pins WHERE chat = ?"
        self._database.query(sql, (chat_id,))

    def draft(self, chat_id: str) -> Prompt | None:
        rows = self._database.query("SELECT prompt FROM drafts WHERE chat = ?", (chat_id,))
        return cast(Prompt, from_json(json.loads(rows[0]["prompt"]))) if rows else None

    def save_draft(self, chat_id: str, draft: Prompt | None) -> None:
        if draft:
            self._database.query("REPLACE INTO drafts VALUES (?, ?)", (chat_id, json.dumps(to_json(draft))))
        else:
            self._database.query("DELETE FROM drafts WHERE chat = ?", (chat_id,))

    def set_deleted(self, chat_id: str, deleted: bool) -> None:
        self._database.query("UPDATE chats SET deleted = ? WHERE id = ?", (time.time() if deleted else None, chat_id))

    def purge(self, before: float) -> None:
        """Erase for good the chats that were deleted before that time."""
        self._database.query("DELETE FROM chats WHERE deleted <= ?", (before,))


def _holds(word: str) -> str:
    """The index is of three-character runs, so a shorter word needs a scan."""
    return "words MATCH '\"' || replace(?, '\"', '\"\"') || '\"'" if len(word) > 2 else "instr(lower(text), ?)"


def _chat(row: sqlite3.Row) -> ChatRow:
    return ChatRow(row["id"], row["title"], Setup.from_json(row["setup"]), row["created"], row["updated"])
