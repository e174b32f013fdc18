"""Each chat's events and its tree of turns, in SQLite."""

import json
import time
import zlib
from collections.abc import Iterable, Sequence

from lathe.core.events import Event, Prompt, Trace, from_json, joined, to_json
from lathe.core.messages import Text, Thinking
from lathe.store.blobs import BlobStore
from lathe.store.database import Database
from lathe.store.turn_tree import TurnNode, TurnTree

KEPT_TRACES = 200
"""For each chat. A trace holds the whole prompt, so keeping all would grow as the square of the chat."""


class EventStore:
    """Append-only: nothing but erasing a whole chat deletes a turn."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._query = database.query
        self._blobs = BlobStore(database)

    def tree(self, chat_id: str) -> TurnTree:
        sql = "SELECT number, turns.id, parent, head FROM turns JOIN chats ON chats.id = chat WHERE chat = ? ORDER BY 1"
        rows = self._query(sql, (chat_id,))
        return TurnTree({row[0]: TurnNode(*row[:3]) for row in rows}, rows[0]["head"] if rows else None)

    def open_turn(self, chat_id: str, prompt: Prompt, parent: int | None) -> int:
        """Add a turn after ``parent`` and make it the head. Returns its number."""
        with self._database.transaction():
            number = self._insert(chat_id, None, prompt)
            self._query("UPDATE events SET turn = id WHERE id = ?", (number,))
            self._query("INSERT INTO turns VALUES (?, ?, ?, ?)", (number, chat_id, prompt.id, parent))
            self._index(number)
            self.set_head(chat_id, number)
        return number

    def set_head(self, chat_id: str, turn: int) -> None:
        self._query("UPDATE chats SET head = ? WHERE id = ?", (turn, chat_id))

    def append(self, chat_id: str, turn: int, events: Iterable[Event]) -> None:
        """A streaming reply gets a row for each batch, so that a write costs the same however long it grows."""
        with self._database.transaction():
            for event in joined(events):
                if isinstance(event, Trace):
                    self._keep_trace(chat_id, event)
                    continue
                if not isinstance(event, Text | Thinking):
                    self._compact(chat_id, turn)
                self._insert(chat_id, turn, event)

    def read(self, turns: Sequence[int]) -> list[Event]:
        """The events of these turns, the oldest first."""
        sql = "SELECT data FROM events WHERE turn IN (SELECT value FROM json_each(?)) ORDER BY turn, id"
        rows = self._query(sql, (json.dumps(turns),))
        return joined(from_json(self._blobs.attach(json.loads(row["data"]))) for row in rows)

    def is_finished(self, turn: int) -> bool:
        return bool(
            self._query("SELECT type = 'done' FROM events WHERE turn = ? ORDER BY id DESC LIMIT 1", (turn,))[0][0]
        )

    def trace(self, step_id: str) -> Trace | None:
        rows = self._database.query("SELECT data FROM traces WHERE step = ?", (step_id,))
        trace = from_json(json.loads(zlib.decompress(rows[0]["data"]))) if rows else None
        return trace if isinstance(trace, Trace) else None

    def _insert(self, chat_id: str, turn: int | None, event: Event) -> int:
        data = to_json(event)
        digests = self._blobs.detach(data)
        sql = "INSERT INTO events (chat, turn, at, type, data) VALUES (?, ?, ?, ?, ?) RETURNING id"
        number = int(self._query(sql, (chat_id, turn, time.time(), event.type, json.dumps(data)))[0][0])
        self._blobs.refer(number, digests)
        return number

    def _compact(self, chat_id: str, turn: int) -> None:
        """Join the rows of the text that the turn now ends with, and index it for search."""
        last_other = (
            "SELECT id FROM events WHERE turn = :turn AND type NOT IN ('text', 'thinking') ORDER BY id DESC LIMIT 1"
        )
        rows = self._query(
            f"DELETE FROM events WHERE turn = :turn AND id > ({last_other}) RETURNING id, data", {"turn": turn}
        )
        for event in joined(from_json(json.loads(data)) for _, data in sorted(map(tuple, rows))):
            number = self._insert(chat_id, turn, event)
            if isinstance(event, Text):
                self._index(number)

    def _index(self, event_id: int) -> None:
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
