"""Data profiling: each table's row count, common values and range of dates, and a short description of it all."""

from dataclasses import replace

from lathe.tables.database import TableDatabase
from lathe.tables.results import shown
from lathe.tables.schema import ColumnSchema, TableSchema, listed, literal, name_key, quoted, shortened

MOST_VALUES = 12
LONGEST_VALUE = 40
MOST_TABLES = 8
MOST_COLUMNS = 40


def profile(database: TableDatabase) -> list[TableSchema]:
    return [_profiled(database, table) for table in database.tables]


def describe(database: TableDatabase) -> str:
    tables = database.tables
    parts = [_described(database, _profiled(database, table)) for table in tables[:MOST_TABLES]]
    if rest := tables[MOST_TABLES:]:
        parts.append(f"More tables: {listed((table.name for table in rest), 50)}")
    return "\n\n".join(parts)


def _profiled(database: TableDatabase, table: TableSchema) -> TableSchema:
    """One pass finds the columns that have few values, and a second reads those."""
    name = quoted(table.name)
    parts = (
        f"approx_count_distinct({it}), max(length({it}))" if column.type == "text" else f"min({it}), max({it})"
        for column in table.columns
        for it in [quoted(column.name)]
    )
    count, *facts = database.fetch(f"select count(*), {', '.join(parts)} from {name}")[0]
    columns = []
    for column, first, second in zip(table.columns, facts[::2], facts[1::2], strict=True):
        years = column.type == "integer" and first and 1900 <= first < second < 2100
        if years or (column.type in ("date", "timestamp") and first):
            column = replace(column, span=(shown(first), shown(second)))
        elif column.type == "text" and 0 < first <= 4 * MOST_VALUES and second <= LONGEST_VALUE:
            it = quoted(column.name)
            rows = database.fetch(
                f"select {it} from {name} where {it} is not null group by 1 order by count(*) desc, 1"
            )
            column = replace(column, values=tuple(value for (value,) in rows) if len(rows) <= MOST_VALUES else ())
        columns.append(column)
    return replace(table, columns=tuple(columns), row_count=count)


def _described(database: TableDatabase, table: TableSchema) -> str:
    columns = table.columns[:MOST_COLUMNS]
    lines = [f"Table {table.name}, {table.row_count:,} row{'s' * (table.row_count != 1)}. Columns:"]
    lines += map(_column_line, columns)
    if rest := table.columns[MOST_COLUMNS:]:
        lines.append(f"More columns: {listed((column.name for column in rest), 60)}")
    names = ", ".join(quoted(column.name) for column in columns)
    if rows := database.fetch(f"select {names} from {quoted(table.name)} limit 3"):
        lines.append("First rows:" if table.row_count > len(rows) else "Rows:")
        lines += (" | ".join(shortened(shown(value), LONGEST_VALUE) for value in row) for row in rows)
    if table.heading:
        lines.append(f"Above the header: {table.heading}")
    notes = [*table.notes, *(f"{column.name}: {note}" for column in columns for note in column.notes)]
    return "\n".join([*lines, *(f"Note: {note}." for note in notes)])


def _column_line(column: ColumnSchema) -> str:
    """The heading is repeated only where the SQL name has lost a sign, such as € or %."""
    signs = set(column.title) - set(column.name) - set(" _-.,:/()?'")
    differs = any(not sign.isalnum() for sign in signs) or name_key(column.title) not in name_key(column.name)
    kind = ", ".join(filter(None, [column.type, column.unit, quoted(shortened(column.title)) * differs]))
    detail = " to ".join(column.span) or ", ".join(map(literal, column.values))
    return f"- {column.name} ({kind})" + (f": {detail}" if detail else "")
