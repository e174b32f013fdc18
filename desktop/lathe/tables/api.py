"""The public functions over a file of tables.

Each blocks while the query process works, ends when ``cancelled`` is set, and raises ``ToolError`` if the file cannot
be read.
"""

import threading
from pathlib import Path
from typing import Any

from lathe.core.results import Table
from lathe.documents.worker import WorkerPool
from lathe.tables.results import QueryResult
from lathe.tables.schema import ColumnSchema, TableSchema

QUERY_PROCESSES = WorkerPool("lathe.tables.tasks", idle_seconds=300)
"""They keep loaded tables between calls."""


def describe_table(path: Path | str, cancelled: threading.Event | None = None) -> str:
    """For a model: each table's SQL name, row count, columns and first rows, and what was left out or in doubt."""
    return str(_run("describe", path, cancelled))


def table_schema(path: Path | str, cancelled: threading.Event | None = None) -> list[TableSchema]:
    """One for each sheet or table in the file."""
    return [
        TableSchema(**table | {"columns": tuple(map(_column, table["columns"])), "notes": tuple(table["notes"])})
        for table in _run("schema", path, cancelled)
    ]


def select_rows(
    path: Path | str, sql: str, cancelled: threading.Event | None = None, most_rows: int = 1000
) -> QueryResult:
    """The result of one SELECT, which can read nothing but this file."""
    found = _run("select", path, cancelled, sql=sql, most_rows=most_rows)
    caption = "\n".join(f"Note: {note}." for note in found["notes"])
    return QueryResult(Table(**found["table"], caption=caption), tuple(found["notes"]), found["summary"])


def _run(task: str, path: Path | str, cancelled: threading.Event | None, **options: Any) -> Any:
    path = Path(path).resolve()
    return QUERY_PROCESSES.call(task, b"", path.name, cancelled, path=str(path), **options)


def _column(fields: dict[str, Any]) -> ColumnSchema:
    tuples: dict[str, Any] = {key: tuple(fields[key]) for key in ("notes", "values", "span")}
    return ColumnSchema(**fields | tuples)
