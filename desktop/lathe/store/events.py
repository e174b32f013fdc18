"""Each chat's events, saved as they happen."""

import json
import sqlite3
import time
import zlib

from lathe.core.events import Event, Prompt, Trace, from_json, to_json
from lathe.core.messages import Text, Thinking
from lathe.store.database import Database

KEPT_TRACES = 200
"""For each chat. A trace holds the whole prompt, so keeping all would grow as the square of the chat."""


class EventStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def append(self, chat_id: str, event: Event) -> None:
        """Streamed text extends the row before it, so that a reply is one row."""
        if isinstance(event, Trace):
            self._keep_trace(chat_id, event)
            return
        query = self._database.query
        with self._database.transaction():
            rows = query("SELECT id, type FROM events WHERE chat = ? ORDER BY id DESC LIMIT 1", (chat_id,))
            last_id, last_type = rows[0] if rows else (None, None)
            if isinstance(event, Text | Thinking) and last_type == event.type:
                # The row ends with its text's closing quote and brace, and JSON strings join end to end.
                tail = json.dumps(event.text)[1:] + "}"
                query("UPDATE events SET data = substr(data, 1, length(data) - 2) || ? WHERE id = ?", (tail, last_id))
                return
            if last_type == Text.type:
                self._index(last_id)
            values = (chat_id, time.time(), event.type, json.dumps(to_json(event)))
            (row,) = query("INSERT INTO events (chat, at, type, data) VALUES (?, ?, ?, ?) RETURNING id", values)
            if isinstance(event, Prompt):
                self._index(row["id"])

    def all(self, chat_id: str) -> list[Event]:
        return _events(self._database.query("SELECT data FROM events WHERE chat = ? ORDER BY id", (chat_id,)))

    def turn_count(self, chat_id: str) -> int:
        count: int = self._database.query("SELECT count(*) FROM events WHERE chat = ? AND type = 'prompt'", (chat_id,))[
            0
        ][0]
        return count

    def turns(self, chat_id: str, start: int, stop: int) -> list[Event]:
        """The events of turns ``start`` up to ``stop``, counted from 0, without reading the rest."""
        first, end = self._turn_start(chat_id, start), self._turn_start(chat_id, stop)
        sql = "SELECT data FROM events WHERE chat = ? AND id >= ? AND id < ? ORDER BY id"
        return _events(self._database.query(sql, (chat_id, first, end)))

    def truncate(self, chat_id: str, turns: int) -> None:
        """Keep only the first ``turns`` turns."""
        first = self._turn_start(chat_id, turns)
        self._database.query("DELETE FROM events WHERE chat = ? AND id >= ?", (chat_id, first))

    def trace(self, step_id: str) -> Trace | None:
        rows = self._database.query("SELECT data FROM traces WHERE step = ?", (step_id,))
        trace = from_json(json.loads(zlib.decompress(rows[0]["data"]))) if rows else None
        return trace if isinstance(trace, Trace) else None

    def _turn_start(self, chat_id: str, turn: int) -> int:
        sql = "SELECT id FROM events WHERE chat = ? AND type = 'prompt' ORDER BY id LIMIT 1 OFFSET ?"
        rows = self._database.query(sql, (chat_id, turn))
        return int(rows[0]["id"]) if rows else 2**63 - 1

    def _index(self, event_id: int | None) -> None:
        sql = "REPLACE INTO words (rowid, text) SELECT id, json_extract(data, '$.text') FROM events WHERE id = ?"
        self._database.query(sql, (event_id,))

    def _keep_trace(self, chat_id: str, trace: Trace) -> None:
        data = zlib.compress(json.dumps(to_json(trace)).encode(), 1)
        with self._database.transaction():
            self._database.query("REPLACE INTO traces VALUES (?, ?, ?)", (trace.id, chat_id, data))
            self._database.query(
                "DELETE FROM traces WHERE rowid IN "
                "(SELECT rowid FROM traces WHERE chat = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
                (chat_id, KEPT_TRACES),
            )


def _events(rows: list[sqlite3.Row]) -> list[Event]:
    return [from_json(json.loads(row["data"])) for row in rows]
