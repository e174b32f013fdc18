"""The log of every call."""

import json
import time

from lathe.core.events import Approval, Event, ToolResult
from lathe.core.messages import Call
from lathe.store.database import Database


class CallLog:
    def __init__(self, database: Database) -> None:
        self._database = database

    def note(self, chat_id: str, event: Event) -> None:
        """Given every event of every chat, saved or not."""
        query = self._database.query
        if isinstance(event, Call):
            values = (event.id, chat_id, time.time(), event.name, json.dumps(event.arguments))
            query("INSERT INTO calls (id, chat, at, tool, arguments) VALUES (?, ?, ?, ?, ?)", values)
        elif isinstance(event, Approval):
            sql = "UPDATE calls SET decision = ?, decided_by = ? WHERE chat = ? AND id = ?"
            query(sql, (event.decision, event.by, chat_id, event.id))
        elif isinstance(event, ToolResult):
            sql = "UPDATE calls SET result = ?, seconds = ? WHERE chat = ? AND id = ?"
            query(sql, (json.dumps(event.result.to_json()), event.seconds, chat_id, event.id))
