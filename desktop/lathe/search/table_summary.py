"""What is indexed of a table: its header and its distinct text values, not its rows."""

from collections.abc import Iterator
from pathlib import Path

from lathe.documents.model import Extract, Section
from lathe.tables.layout import LOWEST_HEADER, Grid
from lathe.tables.readers import read_grids

LARGEST_READ = 5 * 10**6
"""In bytes. A larger table is indexed by its description."""
MOST_VALUES = 2000
"""For each column."""


def table_summary(path: Path) -> Extract:
    """A section for each sheet: a line for the header, and one for each column that holds text."""
    if path.suffix.lower() == ".parquet" or path.stat().st_size > LARGEST_READ:
        from lathe.tables.api import describe_table

        return Extract((Section(describe_table(path)),), ("Only its columns and commonest values are searched.",))
    sections, cut = [], False
    for grid in read_grids(path):
        first_rows = (cells for _, cells in grid.rows[:LOWEST_HEADER])
        top = grid.header or max(first_rows, key=lambda cells: sum(map(bool, cells)), default=())
        header = [str(cell or "") for cell in top]
        lines = [f"Columns: {', '.join(filter(None, header))}"]
        for name, values in zip(header, _text_values(grid), strict=False):
            cut |= len(values) > MOST_VALUES
            if kept := [value for value in values[:MOST_VALUES] if value != name]:
                lines.append(f"{name}: {', '.join(kept)}")
        if header:
            sections.append(Section("\n".join(lines), place="" if grid.title == path.stem else grid.title))
    return Extract(tuple(sections), (f"Only the first {MOST_VALUES:,} values of a column are searched.",) * cut)


def _text_values(grid: Grid) -> Iterator[list[str]]:
    for column in zip(*(cells for _, cells in grid.rows), strict=True):
        yield [cell for cell in dict.fromkeys(column) if isinstance(cell, str) and any(map(str.isalpha, cell))]
