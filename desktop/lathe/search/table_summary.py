"""What is indexed of a table: its header and its distinct text values, not its rows."""

import csv
import io
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from lathe.documents.model import Extract, Section

MOST_ROWS = 100_000
MOST_VALUES = 2000
"""For each column."""


def is_table(path: Path) -> bool:
    return path.suffix.lower() in (".csv", ".tsv")


def table_summary(found: Extract) -> Extract:
    """One line for the header, and one for each column that holds text."""
    text = found.text
    delimiter = max(",;\t|", key=text[:2000].count)
    rows: Iterator[list[str]] = csv.reader(io.StringIO(text), delimiter=delimiter)
    header = next(filter(any, rows), [])
    columns: list[dict[str, None]] = [{} for _ in header]
    for row in islice(rows, MOST_ROWS):
        for values, cell in zip(columns, row, strict=False):
            if len(values) < MOST_VALUES and any(map(str.isalpha, cell)):
                values[cell.strip()] = None
    lines = [f"{name}: {', '.join(values)}" for name, values in zip(header, columns, strict=True) if values]
    return Extract((Section("\n".join([f"Columns: {', '.join(header)}", *lines])),))
