"""A file's tables in an in-memory DuckDB database that can reach nothing else, and the cache of those."""

import glob
import json
from collections import OrderedDict
from pathlib import Path
from typing import Any

import duckdb

from lathe.core.errors import ToolError
from lathe.documents.text import read_bytes
from lathe.tables.columns import cell_text
from lathe.tables.dialects import MACROS
from lathe.tables.layout import FoundTable, find_tables
from lathe.tables.readers import read_grids
from lathe.tables.schema import DELIMITED, ColumnSchema, TableSchema, literal, quoted, sql_names
from lathe.tables.streaming import MISFIT, StreamedTable, parquet_source, streamed_csv, streamed_parquet

MOST_CACHED = 4
MEMORY_LIMIT = "1GB"

_cache: OrderedDict[Path, tuple[object, "TableDatabase"]] = OrderedDict()


class SampleMisled(Exception):
    """A large CSV file holds something that its sample did not, and must be loaded whole."""


def open_database(path: Path, may_stream: bool = True) -> "TableDatabase":
    """Loaded once for each size and time of change."""
    read_bytes(path, first=1)  # names the cause if it is missing, or not a file
    files = [it.stat() for it in (path, path.with_name(f"{path.name}-wal")) if it.exists()]
    stamp = [(it.st_size, it.st_mtime_ns, it.st_ctime_ns) for it in files if it.st_size]
    found = _cache.pop(path, None)
    _cache[path] = found if found and found[0] == stamp and may_stream else (stamp, TableDatabase(path, may_stream))
    while len(_cache) > MOST_CACHED:
        _cache.popitem(last=False)
    return _cache[path][1]


class TableDatabase:
    """The tables of one file. Text compares without regard to case."""

    def __init__(self, path: Path, may_stream: bool = True) -> None:
        self.path = path
        self.tables: list[TableSchema] = []
        self._is_sampled = False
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
        self._connection.execute(f"set enable_progress_bar = false; {MACROS}")
        reserved = "select keyword_name from duckdb_keywords() where keyword_category in ('reserved', 'type_function')"
        self.keywords = {word for (word,) in self.fetch(reserved)}
        if read_bytes(path, first=4) == b"PAR1":
            self._attach(streamed_parquet(path, self.fetch(f"describe from {parquet_source(path)}")))
        elif may_stream and path.suffix.lower() in DELIMITED and (streamed := streamed_csv(path, self.fetch)):
            self._is_sampled = True
            self._attach(streamed)
        elif path.suffix.lower() == ".parquet":
            raise ToolError(f"{path.name} is not a Parquet file.")
        else:
            self._load([table for grid in read_grids(path) for table in find_tables(grid) if table.columns])
        self._connection.execute("set enable_external_access = false; set lock_configuration = true")

    def fetch(self, sql: str, *parameters: Any) -> list[tuple[Any, ...]]:
        return self.fetch_named(sql, 2**31, *parameters)[1]

    def fetch_named(self, sql: str, most: int, *parameters: Any) -> tuple[list[str], list[tuple[Any, ...]]]:
        """The names of the result's columns, and its first rows."""
        try:
            cursor = self._connection.execute(sql, parameters)
            return [column[0] for column in cursor.description], cursor.fetchmany(most)
        except duckdb.Error as error:
            if self._is_sampled and (MISFIT in str(error) or "CSV" in str(error)):
                raise SampleMisled from None
            raise

    def _attach(self, streamed: StreamedTable) -> None:
        """A path with a wildcard sign in it cannot be allowed by itself, so such a file is read at once."""
        kind = "view" if glob.escape(str(self.path)) == str(self.path) else "table"
        if kind == "view":
            self.fetch(f"set allowed_paths = [{literal(str(self.path))}]")
        table = self._declare(sql_names([self.path.stem], "table", self.keywords)[0], streamed.table)
        self.fetch(f"create {kind} {_definition(table, streamed.expressions)} from {streamed.source}")

    def _load(self, found: list[FoundTable]) -> None:
        if not found:
            raise ToolError(f"{self.path.name} is empty: it has no table.")
        for name, table in zip(sql_names((it.title for it in found), "table", self.keywords), found, strict=True):
            # JSON is the quick way in: DuckDB converts a Python list one value at a time.
            parts = [f"""unnest(from_json(?, '["VARCHAR"]'))::{column.sql_type}""" for column in table.columns]
            values = (json.dumps(column.values, default=cell_text, ensure_ascii=False) for column in table.columns)
            self.fetch(f"create table {_definition(self._declare(name, table), parts)}", *values)

    def _declare(self, name: str, table: FoundTable) -> TableSchema:
        names = sql_names(table.header, "column", self.keywords)
        columns = tuple(
            ColumnSchema(it, title, column.type, column.unit, tuple(column.notes))
            for it, title, column in zip(names, table.header, table.columns, strict=True)
        )
        self.tables.append(TableSchema(name, table.title, columns, tuple(table.notes), table.heading))
        return self.tables[-1]


def _definition(table: TableSchema, expressions: list[str]) -> str:
    parts = (f"{sql} as {quoted(column.name)}" for sql, column in zip(expressions, table.columns, strict=True))
    return f"{quoted(table.name)} as select {', '.join(parts)}"
