"""The table tools: SQL over a CSV file, a spreadsheet or a database, and charts and exports of its results."""

from dataclasses import replace
from typing import Annotated, Literal

import lathe
from lathe import Code, Context, File, Read, ResolvedPath, Result, ToolError, Write, tool

MOST_EXPORTED = 1_000_000


@tool(effects=lambda path: [Read(path)], preview=lambda sql: Code(sql, "sql"))
def query_table(context: Context, path: ResolvedPath, sql: str) -> Result:
    """Run a SQL SELECT on a CSV, spreadsheet or database file."""
    found = lathe.select_rows(path, sql, context.scope.cancelled)
    return Result(found.text, views=(found.table,) if found.table.rows else ())


@tool(effects=lambda path: [Read(path)], preview=lambda sql: Code(sql, "sql"))
def chart_table(
    context: Context,
    path: ResolvedPath,
    sql: Annotated[str, "SELECT a label, then the numbers"],
    kind: Literal["bar", "line", "scatter"] = "bar",
) -> Result:
    """Show the user a chart of a SQL SELECT on a CSV, spreadsheet or database file."""
    found = lathe.select_rows(path, sql, context.scope.cancelled)
    if not any(type(cell) in (int, float) for row in found.table.rows for cell in row):
        example = "SELECT label, SUM(amount) FROM t GROUP BY label"
        raise ToolError(f"There are no numbers to draw. Write a query like: {example}\n{found.text[:600]}")
    return Result(f"The {kind} chart is shown to the user.\n{found.text}", views=(replace(found.table, chart=kind),))


@tool(effects=lambda path, save_as: [Read(path), Write(save_as)], preview=lambda sql: Code(sql, "sql"))
def export_table(
    context: Context, path: ResolvedPath, sql: str, save_as: Annotated[ResolvedPath, "A new .csv or .xlsx file"]
) -> Result:
    """Save the result of a SQL SELECT on a CSV, spreadsheet or database file."""
    name = context.workspace.name(save_as)
    if save_as.exists():
        raise ToolError(f"{name} already exists. Give save_as a new name.")
    found = lathe.select_rows(path, sql, context.scope.cancelled, MOST_EXPORTED)
    if found.table.more_rows:
        raise ToolError(f"The result has over {MOST_EXPORTED:,} rows, so nothing was saved. Select fewer.")
    if not found.table.rows:
        raise ToolError(f"Nothing was saved. {found.text}")
    data = lathe.table_bytes(found.table, name)
    if context.cancelled:
        raise ToolError("Stopped. Nothing was saved.")
    context.files.write(save_as, data)
    told = f"Saved {name}. Rows: {len(found.table.rows):,}.\n{found.table.caption}"
    return Result(told.strip(), views=(File(str(save_as)),))
