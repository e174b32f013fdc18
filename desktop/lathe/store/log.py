"""The audit log of every tool call, and its retention."""

import csv
import datetime
import io
import json
import re
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

from lathe.core.escaping import printable
from lathe.core.events import Approval, Event, ToolResult
from lathe.core.messages import Call
from lathe.core.results import Result
from lathe.store.database import Database, StoreError
from lathe.store.erasure import finish_erasing
from lathe.system.masking import masked

Outcome = Literal["ok", "failed", "denied", "unfinished"]
LONGEST_RESULT = 100_000
"""In characters. The chat keeps the whole."""
UNSAVED_DAYS = 90
"""How long the calls of an unsaved chat are kept. Those of a saved chat are erased with it."""
PAGE = 200
LOGGED = Call | Approval | ToolResult

_OUTCOME = (
    "CASE WHEN decision = 'deny' THEN 'denied' WHEN ok IS NULL THEN 'unfinished' WHEN ok THEN 'ok' ELSE 'failed' END"
)
_SEARCHED = ("tool", "arguments", "changed_arguments", "decided_by", "result", "title")
_CSV_COLUMNS = ("time", "chat", "chat_title", "tool", "arguments", "outcome", "result", "seconds", "decision", "by")


@dataclass(frozen=True, slots=True)
class Filter:
    search: str = ""
    """Words that must each occur somewhere in the entry."""
    tool: str | None = None
    chat: str | None = None
    outcome: Outcome | None = None
    since: datetime.datetime | None = None


@dataclass(frozen=True, slots=True)
class LogEntry:
    id: str
    time: datetime.datetime
    chat: str
    chat_title: str
    tool: str
    fingerprint: str | None
    arguments: dict[str, Any]
    """What ran, or would have."""
    model_arguments: dict[str, Any] | None
    """What the model wrote, if a person changed it."""
    decision: str | None
    by: str | None
    outcome: Outcome
    result: Result | None
    seconds: float | None

    def to_json(self) -> dict[str, Any]:
        data = {name: getattr(self, name) for name in self.__slots__}
        return data | {"time": self.time.isoformat(timespec="seconds"), "result": self.result and self.result.to_json()}


class CallLog:
    """``redact`` masks keys, both as entries are written and as they are read."""

    def __init__(self, database: Database, redact: Callable[[str], str] = str) -> None:
        self._database = database
        self._query = database.query
        self._redact = redact
        with suppress(StoreError):  # it is tried again at the next start
            self.expire()

    def note(self, chat_id: str, event: Event) -> None:
        """Given every event of every chat, saved or not."""
        if isinstance(event, Call):
            name = printable(self._redact(event.name[:200]))
            values = (event.id, chat_id, time.time(), name, self._dump(event.arguments))
            self._query("INSERT INTO calls (id, chat, at, tool, arguments) VALUES (?, ?, ?, ?, ?)", values)
        elif isinstance(event, Approval):
            changed = {} if event.arguments is None else {"changed_arguments": self._dump(event.arguments)}
            self._update(chat_id, event.id, decision=event.decision, decided_by=printable(event.by), **changed)
        elif isinstance(event, ToolResult):
            result = replace(event.result, views=())
            if len(text := result.error or result.text) > LONGEST_RESULT:
                text = f"{text[:LONGEST_RESULT]}\n[{len(text) - LONGEST_RESULT} more characters]"
                result = Result(text) if result.ok else Result(error=text)
            self._update(chat_id, event.id, ok=result.ok, result=self._dump(result.to_json()), seconds=event.seconds)

    def note_fingerprint(self, chat_id: str, call_id: str, fingerprint: str) -> None:
        self._update(chat_id, call_id, fingerprint=fingerprint)

    def entries(self, wanted: Filter | None = None) -> Iterator[LogEntry]:
        """The newest first, read as they are needed."""
        where, values = _selection(wanted or Filter())
        sql = f"SELECT calls.*, title, {_OUTCOME} AS outcome {where} AND number < ? ORDER BY number DESC LIMIT {PAGE}"
        before = 2**63 - 1
        while rows := self._query(sql, [*values, before]):
            yield from map(self._entry, rows)
            before = rows[-1]["number"]

    def count(self, wanted: Filter) -> int:
        where, values = _selection(wanted)
        return int(self._query(f"SELECT count(*) {where}", values)[0][0])

    def erase(self, wanted: Filter) -> int:
        """Erase those entries for good, and return how many. A saved chat keeps its own copy of its calls."""
        where, values = _selection(wanted)
        erased = self._query(f"DELETE FROM calls WHERE number IN (SELECT number {where}) RETURNING 1", values)
        finish_erasing(self._database)
        return len(erased)

    def expire(self) -> None:
        """Apply the retention period, and finish erasing the chats that have been purged."""
        old, cutoff = (
            "FROM calls WHERE at < ? AND chat NOT IN (SELECT id FROM chats)",
            time.time() - UNSAVED_DAYS * 86400,
        )
        if self._query(f"SELECT 1 {old} LIMIT 1", (cutoff,)):  # so that most starts wait for no other writer
            self._query(f"DELETE {old}", (cutoff,))
        finish_erasing(self._database)

    def tool_names(self) -> list[str]:
        return [row["tool"] for row in self._query("SELECT DISTINCT tool FROM calls ORDER BY tool")]

    def chat_titles(self) -> dict[str, str]:
        """Of the saved chats that made calls, by id."""
        sql = (
            "SELECT id, title FROM chats WHERE id IN (SELECT chat FROM calls) AND deleted IS NULL ORDER BY updated DESC"
        )
        return {row["id"]: row["title"] for row in self._query(sql)}

    def _update(self, chat_id: str, call_id: str, **values: Any) -> None:
        """The latest with that id, since another branch of the chat may use one again."""
        changes = ", ".join(f"{column} = ?" for column in values)
        sql = f"UPDATE calls SET {changes} WHERE number = (SELECT max(number) FROM calls WHERE chat = ? AND id = ?)"
        self._query(sql, (*values.values(), chat_id, call_id))

    def _dump(self, value: Any) -> str:
        """Not ASCII, so that it can be searched. Half of a surrogate pair becomes its JSON escape."""
        text = json.dumps(masked(value, self._redact), ensure_ascii=False, default=str)
        return text.encode(errors="backslashreplace").decode()

    def _load(self, text: str | None) -> Any:
        return None if text is None else masked(json.loads(text), self._redact)

    def _entry(self, row: sqlite3.Row) -> LogEntry:
        written, changed, result = (self._load(row[name]) for name in ("arguments", "changed_arguments", "result"))
        return LogEntry(
            id=row["id"],
            time=datetime.datetime.fromtimestamp(row["at"]).astimezone(),
            chat=row["chat"],
            chat_title=self._redact(row["title"] or ""),
            tool=row["tool"],
            fingerprint=row["fingerprint"],
            arguments=written if changed is None else changed,
            model_arguments=None if changed is None else written,
            decision=row["decision"],
            by=row["decided_by"],
            outcome=row["outcome"],
            result=result and Result.from_json(result),
            seconds=row["seconds"],
        )


def _selection(wanted: Filter) -> tuple[str, list[Any]]:
    """The FROM and WHERE clauses, and their parameters."""
    optional = {"tool = ?": wanted.tool, "chat = ?": wanted.chat, f"{_OUTCOME} = ?": wanted.outcome}
    tests: list[tuple[str, Any]] = [(test, value) for test, value in optional.items() if value is not None]
    if wanted.since:
        tests.append(("at >= ?", wanted.since.timestamp()))
    anywhere = " || ' ' || ".join(f"coalesce({column}, '')" for column in _SEARCHED)
    for word in printable(wanted.search).split():
        as_stored = json.dumps(word, ensure_ascii=False)[1:-1]
        tests.append((f"instr(lower({anywhere}), lower(?))", as_stored))
    where = " AND ".join(test for test, _ in tests) or "TRUE"
    return f"FROM calls LEFT JOIN chats ON chats.id = chat WHERE {where}", [value for _, value in tests]


def to_json_list(entries: Iterable[LogEntry]) -> str:
    """With an entry on each line."""
    return "[" + ",".join(f"\n{json.dumps(entry.to_json())}" for entry in entries) + "\n]\n"


def to_csv(entries: Iterable[LogEntry]) -> str:
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerow(_CSV_COLUMNS)
    for entry in entries:
        cells = entry.to_json() | {
            "arguments": json.dumps(entry.arguments, ensure_ascii=False),
            "result": entry.result and entry.result.text,
        }
        writer.writerow(_cell(cells[column]) for column in _CSV_COLUMNS)
    return out.getvalue()


def _cell(value: object) -> str:
    """Never a formula, and short enough for a spreadsheet's cell."""
    text = printable("" if value is None else str(value))[:32_000]
    return f"'{text}" if re.match(r"[\t\n]|\s*[-=+@＝＋－＠]", text) else text
