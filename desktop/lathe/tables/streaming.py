"""Querying a large CSV or Parquet file where it lies, with no loading.

A CSV file's layout and types are inferred from a sample. The SQL that reads it fails on any cell that the sample did
not foretell, and the file is then loaded whole, as a small one is.
"""

import codecs
import glob
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from itertools import product
from pathlib import Path
from typing import Any

import duckdb

from lathe.core.errors import ToolError
from lathe.tables import footer
from lathe.tables.columns import Cell, TypedColumn, type_columns
from lathe.tables.layout import FoundTable, find_tables
from lathe.tables.readers import delimited_grid, sniff_delimiter, split_rows
from lathe.tables.schema import ColumnType, literal, quoted

SMALLEST_STREAMED = 2 * 10**6
MISFIT = "A cell is unlike those in the sample"
_HEAD, _BLOCK, _BLOCKS = 32_000, 4_000, 12
_SWAPPED = "',.', '.,'"
_DAYS = ("%Y-%m-%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%Y/%m/%d", "%d-%m-%Y", "%m-%d-%Y", "%d.%m.%y", "%m/%d/%y")
_CLOCKS = ("", " %H:%M:%S", " %H:%M", "T%H:%M:%S", "T%H:%M:%SZ", " %H:%M:%S.%f", "T%H:%M:%S.%fZ", " %I:%M:%S %p")


@dataclass(frozen=True, slots=True)
class StreamedTable:
    table: FoundTable
    """Its columns hold no more than a sample of their values."""
    source: str
    expressions: list[str]
    """What gives each column from ``source``."""


def parquet_source(path: Path) -> str:
    return f"read_parquet({literal(glob.escape(str(path)))}, hive_partitioning = false)"


def streamed_parquet(path: Path, described: list[tuple[Any, ...]]) -> StreamedTable:
    """``described`` has each column's name and DuckDB type."""
    kinds: dict[str, ColumnType] = {
        r"U?[A-Z]*INT(EGER)?": "integer",
        r"DECIMAL\S*\)|DOUBLE|FLOAT": "number",
        "DATE": "date",
        r"TIMESTAMP[\w ]*": "timestamp",
        "BOOLEAN": "boolean",
    }
    columns, expressions = [], []
    for name, sql_type, *_ in described:
        kind: ColumnType = next((it for pattern, it in kinds.items() if re.fullmatch(pattern, sql_type)), "text")
        columns.append(TypedColumn(kind, []))
        read = {"text": "trim({}::varchar)", "timestamp": "{}::timestamp"}.get(kind, "{}")
        expressions.append(("{}::varchar::double" if sql_type == "FLOAT" else read).format(quoted(name)))
    return StreamedTable(
        FoundTable(path.stem, [it[0] for it in described], columns, []), parquet_source(path), expressions
    )


def streamed_csv(path: Path, fetch: Callable[[str], list[tuple[Any, ...]]]) -> StreamedTable | None:
    """``None`` if it is small, or its sample shows more than a header, rows that are all alike, and a footer.

    ``fetch`` runs SQL. It adds up the file, if a row at the end may be a total.
    """
    if path.stat().st_size < SMALLEST_STREAMED:
        return None
    with suppress(UnicodeDecodeError, ToolError, duckdb.Error):
        head, *blocks = _sample(path)
        grid, delimiter = delimited_grid(head, path.stem), sniff_delimiter(head)
        table, *others = find_tables(grid)
        body = grid.rows[-len(table.columns[0].values) :]
        width = len(body[0][1])
        if others or table.notes or width != len(table.columns) or body[-1][0] - body[0][0] >= len(body):
            return None
        later = [[cell.strip() or None for cell in row] for it in blocks for row in split_rows(it, delimiter) if row]
        if any(len(row) > width for row in later[-footer.MOST_ROWS :]):
            return None
        last: list[footer.TextRow] = [row + [None] * (width - len(row)) for row in later[-footer.MOST_ROWS :]]
        rows: list[Sequence[Cell]] = [cells for _, cells in body]
        rows += (row for row in later[: -footer.MOST_ROWS] if len(row) == width)
        columns = type_columns(list(zip(*rows, strict=True)), grid.mark)

        def without(left_out: list[footer.TextRow], notes: list[str]) -> StreamedTable:
            cells = list(zip(*rows, *(row for row in last if row not in left_out), strict=True))
            found = replace(table, columns=type_columns(cells, grid.mark), notes=notes)
            return _streamed(path, found, cells, delimiter, body[0][0] - 1, left_out)

        if not (odd := footer.odd_rows(last, columns)):
            return without([], [])
        rest = without(odd, [])
        needed = (it.is_number and any(row[at] for row in odd) for at, it in enumerate(rest.table.columns))
        parts = (f"sum({sql})" if wanted else "0" for sql, wanted in zip(rest.expressions, needed, strict=True))
        sums = [Decimal(it or 0) for it in fetch(f"select {', '.join(parts)} from {rest.source} limit 1")[0]]
        return without(*footer.footer_rows(odd, rest.table.columns, sums))
    return None


def _streamed(
    path: Path, table: FoundTable, cells: list[Any], delimiter: str, skip: int, left_out: list[footer.TextRow]
) -> StreamedTable:
    mark = "," if any(column.style == "," for column in table.columns) and delimiter != "," else "."
    reads = [_read(f"c{at}", *pair, mark) for at, pair in enumerate(zip(table.columns, cells, strict=True))]
    if not all(sql for _, sql in reads):
        raise ToolError("A column cannot be read in SQL alone.")
    types = ", ".join(f"c{at}: '{'VARCHAR' if left_out else kind}'" for at, (kind, _) in enumerate(reads))
    options = f"delim = {literal(delimiter)}, quote = '\"', escape = '\"', decimal_separator = '{mark}'"
    options += f", skip = {skip}, header = false, auto_detect = false, hive_partitioning = false"
    options += ", null_padding = true" * any(row[-1] is None for row in left_out)
    source = f"read_csv({literal(glob.escape(str(path)))}, columns = {{{types}}}, {options})"
    if left_out:  # a query's own filter may run before this one, so the footer's cells are blanked as well
        is_footer, parts = footer.matching(left_out), []
        for at, (kind, _) in enumerate(reads):
            number = f"try_cast({f'c{at}' if mark == '.' else f'translate(c{at}, {_SWAPPED})'} as double)"
            value = _checked(f"c{at}", f"{number} is not null", number) if kind == "DOUBLE" else f"c{at}"
            parts.append(f"case when not is_footer then {value} end as c{at}")
        source = (
            f"(select {', '.join(parts)} from (select *, {is_footer} as is_footer from {source}) where not is_footer)"
        )
    return StreamedTable(table, source, [sql for _, sql in reads])


def _sample(path: Path) -> list[str]:
    """Whole lines from the start, from places spread through the file, and from the very end."""
    size = path.stat().st_size
    with path.open("rb") as file:
        parts = [file.read(_HEAD).rpartition(b"\n")[0].removeprefix(codecs.BOM_UTF8)]
        for at in range(1, _BLOCKS + 1):
            file.seek(size * at // _BLOCKS - _BLOCK)
            lines = file.read(_BLOCK).partition(b"\n")[2]
            parts.append(lines if at == _BLOCKS else lines.rpartition(b"\n")[0])
    if b"\0" in parts[0] or parts[0].count(b"\n") < 10 or not parts[-1].strip():
        raise ToolError("It is not UTF-8, or its lines are too long to sample.")
    return [part.decode() for part in parts]


def _read(name: str, column: TypedColumn, cells: Sequence[Any], mark: str) -> tuple[str, str]:
    """The type that DuckDB's reader gives the column, and the SQL that makes its value of that, if there is any."""
    text = f"nullif(trim({name}, ' \t\u00a0\u3000'), '')"
    if column.type in ("text", "boolean"):
        if not any(cells):
            column.notes = []
        if not all(cell.isascii() for cell in cells if cell):
            text = f"replace(nfc_normalize({text}), '\u00a0', ' ')"
        return "VARCHAR", text if column.type == "text" else _checked(
            text, f"{text} in ('true', 'false')", f"{text}::boolean"
        )
    if not column.proven and any("ambiguous" in note for note in column.notes):
        return "", ""
    pairs = {cell: value for cell, value in zip(cells, column.values, strict=True) if cell is not None}
    missing = sorted(cell for cell, value in pairs.items() if value is None)
    column.notes = [f"cells that hold {', '.join(map(repr, missing))} count as empty"] if missing else []
    for cell in missing:
        text = f"nullif({text}, {literal(cell)})"
        del pairs[cell]
    if not column.is_number:
        shape = next((day + clock for day, clock in product(_DAYS, _CLOCKS) if _fits(day + clock, pairs)), None)
        if shape == "%Y-%m-%d" and not missing:
            return "VARCHAR", _checked(
                text, f"strlen({name}) = 10 and try_cast({name} as date) is not null", f"{name}::date"
            )
        parsed = f"try_strptime({text}, '{shape}')"
        return "VARCHAR", _checked(text, f"{parsed} is not null", f"{parsed}::{column.sql_type}") if shape else ""
    places = re.findall(r"(\d+)\)", column.sql_type) or ["0"]
    narrow = "DOUBLE" if column.sql_type == "DOUBLE" else f"DECIMAL(18, {places[0]})"
    if not missing and all(re.fullmatch(rf"-?\d+(\{mark}\d+)?([eE][-+]?\d+)?", cell) for cell in pairs):
        if column.sql_type == "DOUBLE":
            return "DOUBLE", name
        exact = f"abs({name}) < 1e{15 - int(places[0])} and round({name} * 1e{places[0]}) / 1e{places[0]} = {name}"
        return "DOUBLE", _checked(name, exact, f"{name}::{narrow}::{column.sql_type}")
    group, unit = "[, ']" if column.style == "." else "[. ']", "".join(f"[{it}]" for it in column.unit)
    decimals = f"([{column.style}]\\d{{0,{places[0]}}})?" if narrow != "DOUBLE" else f"([{column.style}]\\d*)?"
    pattern = rf"-?({unit} ?)?-?(\d+|\d{{1,3}}({group}\d{{3}})+){decimals}( ?{unit})?"
    if not all(re.fullmatch(pattern, cell) for cell in pairs):
        return "", ""
    digits = f"replace(regexp_replace({text}, '[^0-9{column.style}-]', '', 'g'), ',', '.')"
    return "VARCHAR", _checked(
        text, f"regexp_full_match({text}, {literal(pattern)})", f"{digits}::{narrow}::{column.sql_type}"
    )


def _checked(cell: str, test: str, value: str) -> str:
    return f"case when {test} then {value} when {cell} is not null then error('{MISFIT}') end"


def _fits(shape: str, dates: dict[str, Any]) -> bool:
    with suppress(ValueError):
        found = ((datetime.strptime(cell, shape), value) for cell, value in dates.items())
        return all(value in (moment, moment.date()) for moment, value in found)
    return False
