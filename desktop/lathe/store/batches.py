"""Stored batches of "For each file": what was asked, and the row that each item gave."""

import hashlib
import json
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from lathe.store.database import Database


@dataclass(frozen=True, slots=True)
class BatchSpec:
    """One request for many items. The same spec is the same batch, so giving it again resumes it."""

    request: str
    folder: str
    sources: tuple[str, ...]
    """Files, folders and glob patterns, from ``folder``."""
    model: str
    schema: dict[str, Any] | None = None
    """The JSON Schema of a row. With none, a row is the model's answer as text."""
    by_row: bool = False
    """The sources are tables, and each of their rows is an item."""
    system: str = ""
    options: dict[str, Any] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return " ".join(self.request[:200].split()) or ", ".join((self.schema or {}).get("properties", ()))

    @property
    def id(self) -> str:
        return hashlib.sha256(json.dumps(asdict(self)).encode()).hexdigest()[:16]


@dataclass(frozen=True, slots=True)
class BatchRow:
    """One item, and what came of it. With no ``values`` and no ``problem`` it is still to be done."""

    name: str
    path: str
    cells: dict[str, Any] | None = None
    """The item itself, if it is a row of a table."""
    digest: str = ""
    """Of what the model read to give ``values``."""
    values: dict[str, Any] | None = None
    problem: str = ""
    note: str = ""
    """What the model did not get to read."""


class BatchStore:
    """The ``batches`` and ``batch_rows`` tables."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def specs(self) -> list[BatchSpec]:
        """The latest first."""
        found = (
            json.loads(it["spec"]) for it in self._database.query("SELECT spec FROM batches ORDER BY updated DESC")
        )
        return [BatchSpec(**it | {"sources": tuple(it["sources"])}) for it in found]

    def rows(self, batch: str) -> list[BatchRow]:
        found = self._database.query("SELECT data FROM batch_rows WHERE batch = ? ORDER BY position", (batch,))
        return [BatchRow(**json.loads(it["data"])) for it in found]

    def save(self, spec: BatchSpec, rows: Sequence[BatchRow]) -> None:
        batch = spec.id
        with self._database.transaction():
            self.delete(batch)
            self._database.query("INSERT INTO batches VALUES (?, ?, ?)", (batch, json.dumps(asdict(spec)), time.time()))
            for position, row in enumerate(rows):
                self.save_row(batch, position, row)

    def save_row(self, batch: str, position: int, row: BatchRow) -> None:
        self._database.query("REPLACE INTO batch_rows VALUES (?, ?, ?)", (batch, position, json.dumps(asdict(row))))

    def delete(self, batch: str) -> None:
        self._database.query("DELETE FROM batches WHERE id = ?", (batch,))
