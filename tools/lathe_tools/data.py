"""The database toolboxes, for read-only SQL queries."""

import json
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

import lathe
from lathe import Code, Context, Read, ResolvedPath, Result, Table, Toolbox, ToolError, tool

MOST_ROWS = 200
LONGEST_CELL = 2000
LARGEST_VALUE = 10_000_000
SECONDS = 10

_SCHEMA = "select sql from sqlite_master where type in ('table', 'view') and name not like 'sqlite!_%' escape '!'"
_READING = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_RECURSIVE, sqlite3.SQLITE_FUNCTION}
_PRAGMAS = {"table_info", "table_xinfo", "table_list", "index_list", "index_info", "foreign_key_list", "data_version"}


class SQLite(Toolbox):
    """Read a SQLite file."""

    def __init__(self, path: ResolvedPath) -> None:
        self.path = path

    @tool(effects=lambda self: [Read(self.path)])
    def schema(self, context: Context) -> str:
        """List the database's tables and columns."""
        try:
            return _schema(_select(self.path, _SCHEMA, context, limit=1000))
        except sqlite3.Error as error:
            raise ToolError(f"Cannot read {self.path.name}: {error}.") from None

    @tool(effects=lambda self: [Read(self.path)], preview=lambda sql: Code(sql, "sql"))
    def query(self, context: Context, sql: str) -> Result:
        """Run a SQLite SELECT query on the database."""
        try:
            return _rows(_select(self.path, sql, context, limit=MOST_ROWS + 1))
        except sqlite3.Error as error:
            match getattr(error, "sqlite_errorname", ""):
                case "SQLITE_INTERRUPT":
                    raise ToolError(f"The query timed out after {SECONDS:g} seconds. Make it simpler.") from None
                case "SQLITE_AUTH" | "SQLITE_READONLY":
                    raise ToolError("The database is read-only. Use SELECT.") from None
            raise _with_schema(str(error), self.schema(context)) from None


class Datasette(Toolbox):
    """Read a database that Datasette serves. The URL ends in the database's name."""

    def __init__(self, url: str) -> None:
        self.url = lathe.reach(url).url.partition("?")[0].rstrip("/").removesuffix(".json")
        if not urlsplit(self.url).path:
            raise ToolError(f"Give the address of one database, such as {self.url}/NAME.")

    @tool(effects=lambda self: [lathe.reach(self._address(_SCHEMA))])
    async def schema(self, context: Context) -> str:
        """List the database's tables and columns."""
        return _schema(_table(await self._ask(_SCHEMA, context)))

    @tool(effects=lambda self, sql: [lathe.reach(self._address(sql))], preview=lambda sql: Code(sql, "sql"))
    async def query(self, context: Context, sql: str) -> Result:
        """Run a SQLite SELECT query on the database."""
        answer = await self._ask(sql, context)
        if answer.get("error"):
            raise _with_schema(str(answer["error"]), await self.schema(context))
        return _rows(_table(answer), cut=bool(answer.get("truncated")))

    def _address(self, sql: str) -> str:
        return f"{self.url}.json?{urlencode({'sql': sql, '_shape': 'objects'})}"

    async def _ask(self, sql: str, context: Context) -> dict[str, Any]:
        response = await context.http.request(self._address(sql))
        if response.truncated:
            raise ToolError("The answer is too large. Select fewer rows or columns.")
        try:
            answer = json.loads(response.content)
        except ValueError:
            answer = None
        if isinstance(answer, dict) and response.status in (200, 400) and ("rows" in answer or "error" in answer):
            return answer
        raise ToolError(f"{self.url} is not a Datasette database that answers queries (HTTP {response.status}).")


def _select(path: Path, sql: str, context: Context, limit: int) -> Table:
    if not path.is_file():
        raise ToolError(f"There is no database file at {path}.")
    deadline = time.monotonic() + SECONDS
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, isolation_level=None)) as connection:
        connection.text_factory = lambda data: data.decode(errors="replace")
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LARGEST_VALUE)
        connection.set_authorizer(_authorize)
        connection.set_progress_handler(lambda: context.cancelled or time.monotonic() > deadline, 1000)
        cursor = connection.execute(sql)
        rows = [[_cell(value) for value in row] for _, row in zip(range(limit), cursor, strict=False)]
        return Table([column[0] for column in cursor.description or ()], rows)


def _authorize(action: int, first: str | None, *_: str | None) -> int:
    is_pragma = action == sqlite3.SQLITE_PRAGMA and (first or "").lower() in _PRAGMAS
    # Opening a virtual table, such as json_each, asks for this. The file is still open only for reading.
    declares = action == sqlite3.SQLITE_UPDATE and first == "sqlite_master"
    return sqlite3.SQLITE_OK if action in _READING or is_pragma or declares else sqlite3.SQLITE_DENY


def _cell(value: Any) -> Any:
    if isinstance(value, bytes):
        return f"<{len(value)} bytes>"
    return f"{value[:LONGEST_CELL]}…" if isinstance(value, str) and len(value) > LONGEST_CELL else value


def _table(answer: dict[str, Any]) -> Table:
    if answer.get("error"):
        raise ToolError(str(answer["error"]))
    rows = answer["rows"]
    return Table(list(rows[0]) if rows else [], [[_cell(value) for value in row.values()] for row in rows])


def _schema(table: Table) -> str:
    return "\n".join(str(row[0]) for row in table.rows) or "The database has no tables."


def _rows(table: Table, cut: bool = False) -> Result:
    names = [f"{name}:{n}" if (n := table.columns[:at].count(name)) else name for at, name in enumerate(table.columns)]
    shown = Table(names, table.rows[:MOST_ROWS])
    rows = [dict(zip(names, row, strict=True)) for row in shown.rows]
    if cut or len(table.rows) > MOST_ROWS:
        return Result({"note": f"Only the first {len(rows)} rows.", "rows": rows}, views=(shown,))
    return Result(rows, views=(shown,) if rows else ())


def _with_schema(problem: str, schema: str) -> ToolError:
    """The schema comes with the error, which saves the model a step."""
    more = "\n[Call the schema tool for the rest.]" * (len(schema) > LONGEST_CELL)
    return ToolError(f"{problem.rstrip('.')}. Fix the query to fit this schema:\n{schema[:LONGEST_CELL]}{more}")
