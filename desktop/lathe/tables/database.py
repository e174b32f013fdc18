"""A file's tables in an in-memory DuckDB database that can reach nothing else, and the cache of those."""

import json
import threading
from collections import OrderedDict
from dataclasses import replace
from pathlib import Path
from typing import Any

import duckdb

from lathe.core.errors import ToolError
from lathe.documents.text import read_bytes
from lathe.tables.columns import cell_text
from lathe.tables.dialects import MACROS
from lathe.tables.layout import FoundTable, find_tables
from lathe.tables.readers import read_grids
from lathe.tables.schema import ColumnSchema, TableSchema, quoted, sql_names

MOST_CACHED = 4
MEMORY_LIMIT = "1GB"

_cache: OrderedDict[Path, tuple[object, "TableDatabase"]] = OrderedDict()
_lock = threading.Lock()


def open_database(path: Path) -> "TableDatabase":
    """Loaded once for each size and time of change."""
    read_bytes(path, first=1)  # names the cause if it is missing, or not a file
    files = [it.stat() for it in (path, path.with_name(f"{path.name}-wal")) if it.exists()]
    stamp = [(it.st_size, it.st_mtime_ns, it.st_ino) for it in files if it.st_size]
    with _lock:
        found = _cache.pop(path, None)
    database = found[1] if found and found[0] == stamp else TableDatabase(path)
    with _lock:
        _cache[path] = stamp, database
        while len(_cache) > MOST_CACHED:
            _cache.popitem(last=False)
    return database


class TableDatabase:
    """The tables of one file. Text compares without regard to case."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.tables: list[TableSchema] = []
        self._connection = duckdb.connect(
            config={
                "memory_limit": MEMORY_LIMIT,
                "temp_directory": "",
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "python_enable_replacements": False,
                "default_collation": "nocase",
            }
        )
        self._connection.execute(MACROS)
        reserved = "select keyword_name from duckdb_keywords() where keyword_category in ('reserved', 'type_function')"
        self.keywords = {word for (word,) in self.fetch(reserved)}
        self._connection.execute("set enable_external_access = false; set lock_configuration = true")
        found = [table for grid in read_grids(path) for table in find_tables(grid) if table.columns]
        if not found:
            raise ToolError(f"{path.name} is empty: it has no table.")
        for name, table in zip(sql_names((it.title for it in found), "table", self.keywords), found, strict=True):
            self._load(name, table)

    def cursor(self) -> duckdb.DuckDBPyConnection:
        return self._connection.cursor()

    def fetch(self, sql: str, *parameters: Any) -> list[tuple[Any, ...]]:
        with self.cursor() as cursor:
            return cursor.execute(sql, parameters).fetchall()

    def _load(self, name: str, table: FoundTable) -> None:
        names = sql_names(table.header, "column", self.keywords)
        # JSON is the quick way in: DuckDB converts a Python list one value at a time.
        parts = ", ".join(
            f"""unnest(from_json(?, '["VARCHAR"]'))::{column.sql_type} as {quoted(it)}"""
            for it, column in zip(names, table.columns, strict=True)
        )
        values = (json.dumps(column.values, default=cell_text, ensure_ascii=False) for column in table.columns)
        self.fetch(f"create table {quoted(name)} as select {parts}", *values)
        columns = tuple(
            ColumnSchema(it, title, column.type, column.unit, tuple(column.notes))
            for it, title, column in zip(names, table.header, table.columns, strict=True)
        )
        schema = TableSchema(name, table.title, columns, tuple(table.notes), table.heading)
        self.tables.append(replace(schema, row_count=len(table.columns[0].values)))
