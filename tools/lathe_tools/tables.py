"""The table tools: SQL over a CSV file, a spreadsheet or a database, and charts and exports of its results."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import lathe
from lathe import Code, Context, File, QueryResult, Read, ResolvedPath, Result, ToolError, Write, tool

MOST_EXPORTED = 1_000_000


@tool(effects=lambda path: [Read(_meant(path))], preview=lambda sql: Code(sql, "sql"))
def query_table(context: Context, path: ResolvedPath, sql: str) -> Result:
    """Run a SQL SELECT on a CSV, spreadsheet or database file."""
    found = _select(context, path, sql)
    return Result(found.text, views=(found.table,) if found.table.rows else ())


@tool(effects=lambda path: [Read(_meant(path))], preview=lambda sql: Code(sql, "sql"))
def chart_table(
    context: Context,
    path: ResolvedPath,
    sql: Annotated[str, "SELECT a label, then the numbers"],
    kind: Literal["bar", "line", "scatter"] = "bar",
) -> Result:
    """Show the user a chart of a SQL SELECT on a CSV, spreadsheet or database file."""
    found = _select(context, path, sql)
    if not any(type(cell) in (int, float) for row in found.table.rows for cell in row):
        example = "SELECT label, SUM(amount) FROM t GROUP BY label"
        raise ToolError(f"There are no numbers to draw. Write a query like: {example}\n{found.text[:600]}")
    return Result(f"The {kind} chart is shown to the user.\n{found.text}", views=(replace(found.table, chart=kind),))


@tool(effects=lambda path, save_as: [Read(_meant(path)), Write(save_as)], preview=lambda sql: Code(sql, "sql"))
def export_table(
    context: Context, path: ResolvedPath, sql: str, save_as: Annotated[ResolvedPath, "A new .csv or .xlsx file"]
) -> Result:
    """Save the result of a SQL SELECT on a CSV, spreadsheet or database file."""
    name = context.workspace.name(save_as)
    if save_as.exists():
        raise ToolError(f"{name} already exists. Give save_as a new name.")
    found = _select(context, path, sql, MOST_EXPORTED)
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


def _select(context: Context, path: Path, sql: str, most_rows: int = 1000) -> QueryResult:
    if not context.scope.allowed(Read(file := _meant(path))):
        raise ToolError(f"{path.name} was moved while the call waited. Try again.")
    return lathe.select_rows(file, sql, context.scope.cancelled, most_rows)


def _meant(path: Path) -> Path:
    """A small model names the file after its SQL table: ``club_fees.csv`` for ``Club fees.xlsx``."""

    def key(file: Path) -> str:
        return "".join(filter(str.isalnum, file.stem.casefold().removeprefix("table_")))

    with suppress(OSError):
        if not path.exists():
            alike = [it for it in path.parent.iterdir() if lathe.is_table(it) and key(it) == key(path)]
            alike = [it for it in alike if it.suffix.lower() == path.suffix.lower()] or alike
            if len(alike) == 1:
                return alike[0].resolve()
    return path
