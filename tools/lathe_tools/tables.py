"""The table tools: SQL over a CSV file, a spreadsheet or a database."""

import lathe
from lathe import Code, Context, Read, ResolvedPath, Result, tool


@tool(effects=lambda path: [Read(path)], preview=lambda sql: Code(sql, "sql"))
def query_table(context: Context, path: ResolvedPath, sql: str) -> Result:
    """Run a SQL SELECT on a CSV, spreadsheet or database file."""
    found = lathe.select_rows(path, sql, context.scope.cancelled)
    return Result(found.text, views=(found.table,) if found.table.rows else ())
