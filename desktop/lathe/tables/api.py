"""The public functions over a file of tables. Each blocks, and raises ``ToolError`` if the file cannot be read."""

import threading
from pathlib import Path

from lathe.tables.database import open_database
from lathe.tables.profile import describe, profile
from lathe.tables.query import run_query
from lathe.tables.results import QueryResult
from lathe.tables.schema import TableSchema


def describe_table(path: Path | str, cancelled: threading.Event | None = None) -> str:
    """For a model: each table's SQL name, row count, columns and first rows, and what was left out or in doubt."""
    return describe(open_database(Path(path).resolve()))


def table_schema(path: Path | str, cancelled: threading.Event | None = None) -> list[TableSchema]:
    """One for each sheet or table in the file."""
    return profile(open_database(Path(path).resolve()))


def select_rows(
    path: Path | str, sql: str, cancelled: threading.Event | None = None, most_rows: int = 1000
) -> QueryResult:
    """The result of one SELECT, which can read nothing but this file."""
    return run_query(open_database(Path(path).resolve()), sql, most_rows)
