"""Running one read-only query, and turning its failure into an error that says how to fix it."""

import difflib
import re

import duckdb

from lathe.core.errors import ToolError
from lathe.core.results import Table
from lathe.tables.columns import plain_text
from lathe.tables.database import MEMORY_LIMIT, TableDatabase
from lathe.tables.dialects import PREFIX
from lathe.tables.misses import explain_misses
from lathe.tables.results import QueryResult, json_value, shown
from lathe.tables.rewriting import RewrittenQuery
from lathe.tables.schema import TableSchema, listed, literal, quoted, shortened
from lathe.tables.syntax import to_sql


def run_query(database: TableDatabase, sql: str, most_rows: int) -> QueryResult:
    try:
        query = RewrittenQuery(database, plain_text(sql))
    except ToolError as error:
        raise ToolError(f"{error}\n{_outline(database.tables)}") from None
    try:
        sql = to_sql(database, query.tree)
        names, rows = database.fetch_named(sql, most_rows + 1)
        count = len(rows) if len(rows) <= most_rows else database.fetch(f"select count(*) from ({sql})")[0][0]
        notes = explain_misses(database, query)
        summary = _summary(database, query, sql) if count > 1 else ""
    except duckdb.OutOfMemoryException:
        raise ToolError(f"The query needs more than {MEMORY_LIMIT} of memory. Make it simpler.") from None
    except duckdb.Error as error:
        raise ToolError(
            f"{_advice(str(error), database, query)}\n{_outline(query.tables or database.tables)}"
        ) from None
    notes += query.notes
    notes += [note for table in query.tables for note in table.notes]
    notes += [f"{column.name}: {note}" for column in query.columns.values() for note in column.notes]
    kept = [list(map(json_value, row)) for row in rows[:most_rows]]
    return QueryResult(Table(names, kept, more_rows=count - len(kept)), tuple(notes), summary)


def _summary(database: TableDatabase, query: RewrittenQuery, sql: str) -> str:
    """A small model often lists the amounts when it was asked for their sum, and then adds them up wrongly."""
    listed = [query.column_of(node) for node in query.tree.get("select_list", ())]
    places = [at for at, column in enumerate(listed) if column and column.type in ("integer", "number")]
    is_plain = all(listed) and all(it["type"] == "ORDER_MODIFIER" for it in query.tree["modifiers"])
    if len(places) != 1 or not is_plain or query.tree["group_expressions"] or not (column := listed[places[0]]):
        return ""
    count, total = database.fetch(f"select count(*), sum(#{places[0] + 1}) from ({sql})")[0]
    return f"{count:,} rows. Sum of {column.name}: {shown(total)}"


def _advice(error: str, database: TableDatabase, query: RewrittenQuery) -> str:
    problem = re.sub(r"^[\w ]+ Error: ", "", error.partition("\n")[0]).replace(PREFIX, "").rstrip(".!")
    if missing := re.search(r'(?:Referenced column|column named) "(.+?)"', problem):
        name = missing[1]
        for table in database.tables:
            if table not in query.tables and name.lower() in (column.name for column in table.columns):
                return f"The column {name} is in the table {table.name}. Use FROM {table.name}."
        near = difflib.get_close_matches(name.lower(), [it.name for table in query.tables for it in table.columns], 1)
        return f"There is no column {name}. " + (f"Use {near[0]}." if near else "Put text in 'single quotes'.")
    if "aggregate" in problem and "WHERE" in problem:
        return "WHERE cannot hold SUM, MAX or COUNT. For the largest row, use ORDER BY column DESC LIMIT 1."
    if "cannot be nested" in problem:
        return "For the largest total, use SELECT label, SUM(n) AS total … GROUP BY label ORDER BY total DESC LIMIT 1."
    if ungrouped := re.search(r'column "?(.+?)"? must appear in the GROUP BY', problem):
        return f"Add GROUP BY {ungrouped[1]}, or take {ungrouped[1]} out of the query."
    if re.search(r"'(sum|avg|[-+*/])\(.*VARCHAR", problem):
        for table in query.tables:
            for name in (it.name for it in table.columns if it.type == "text" and it.name in query.columns):
                words = (
                    f"select distinct {quoted(name)} from {quoted(table.name)} where try_cast({quoted(name)} as double)"
                )
                found = database.fetch(f"{words} is null and {quoted(name)} is not null order by 1 limit 3")
                if re.search(rf"(?i)(sum|avg)\(\W*{name}|{name}\W?\s*[-+*/]|[-+*/]\s*\W?{name}", error):
                    examples = listed(literal(shortened(text)) for (text,) in found)
                    return f"{name} is text, such as {examples}, and cannot be added up. To count rows, use COUNT(*)."
    if re.search("date field|timestamp field", problem):
        return f"{shortened(problem, 120)}. Write a date as '2024-03-31', or a month as '2024-03'."
    return f"{shortened(problem, 300)}."


def _outline(tables: list[TableSchema]) -> str:
    lines = (f"{it.name}({', '.join(f'{column.name} {column.type}' for column in it.columns)})" for it in tables)
    return shortened(f"Tables: {'; '.join(lines)}", 1500)
