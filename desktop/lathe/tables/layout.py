"""Table detection in a grid of cells: the title, the header row, the data and any notes below it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from lathe.tables.columns import Cell, TypedColumn, cell_text, is_value, type_columns
from lathe.tables.schema import listed, shortened
from lathe.tables.totals import find_totals

Row = tuple[int, Sequence[Cell]]
"""Its number in the file, and its cells."""
LOWEST_HEADER = 40


@dataclass(slots=True)
class Grid:
    """A sheet's rows that are not empty, all of one length."""

    title: str
    rows: list[Row]
    mark: str = "."
    """The likelier decimal mark."""
    header: list[str] | None = None
    """Where the format names its columns. Then every row is data."""
    notes: list[str] = field(default_factory=list)


@dataclass(slots=True)
class FoundTable:
    title: str
    header: list[str]
    columns: list[TypedColumn]
    notes: list[str]
    heading: str = ""


def find_tables(grid: Grid) -> Iterator[FoundTable]:
    """One table, or several where they stand one below another with an empty row between."""
    if grid.header is not None:
        yield FoundTable(grid.title, grid.header, _typed(grid.rows, len(grid.header), grid.mark), grid.notes)
        return
    rows = grid.rows
    while rows:
        width, valued = _shape(rows)
        at = _header_place(rows, width, valued)
        start = next(place for place, row in enumerate(rows) if _filled(row) > 0.6 * width) if at is None else at + 1
        above = rows[: start if at is None else at]
        header = [""] * len(rows[0][1]) if at is None else _header(rows[at], above[-1] if above else None)
        end = len(rows) if at is None else _next_table(rows, start, rows[at], valued)
        body = [row for row in rows[start:end] if at is None or row[1] != rows[at][1]]
        table = _table(grid, header, body)
        table.heading = shortened("; ".join(map(_text, above)), 160)
        if at is None:
            table.notes.insert(0, "No header row was found, so the columns are numbered")
        yield table
        rows = rows[end:]


def _table(grid: Grid, header: list[str], body: list[Row]) -> FoundTable:
    notes = list(grid.notes)
    columns = _typed(body, len(header), grid.mark)
    totals, doubts = find_totals([cells for _, cells in body], columns)
    remarks = _remarks(body, columns, totals) | _units_row(body, columns)
    for places, note in (
        (totals, "Left out, as a total of other rows"),
        (remarks, "Left out, as not data"),
        (doubts, "Counted as data, but may be a total"),
    ):
        if places:
            notes.append(f"{note}: {listed(f'row {body[at][0]} ({_text(body[at])})' for at in sorted(places))}")
    if dropped := totals | remarks:
        columns = _typed([row for at, row in enumerate(body) if at not in dropped], len(header), grid.mark)
    if first := next((column for column in columns if any(it is not None for it in column.values)), None):
        _fill_down(first)
    kept = [at for at, column in enumerate(columns) if header[at] or any(it is not None for it in column.values)]
    return FoundTable(grid.title, [header[at] for at in kept], [columns[at] for at in kept], notes)


def _fill_down(first: TypedColumn) -> None:
    """A report names each group once, in the first column of its first row."""
    named = [value for value in first.values if value is not None]
    is_sparse = 1 < len(named) == len(set(named)) <= 0.6 * len(first.values)
    if is_sparse and first.values[0] is not None and not first.is_number and not first.notes:
        first.values = list(accumulate(first.values, lambda above, value: above if value is None else value))
        first.notes.append("its empty cells were taken to repeat the value above them")


def _typed(rows: list[Row], width: int, mark: str) -> list[TypedColumn]:
    return type_columns([[cells[at] for _, cells in rows] for at in range(width)], mark)


def _shape(rows: list[Row]) -> tuple[int, set[int]]:
    """How many cells a row usually fills, and the columns that mostly hold numbers or dates."""
    sample = rows[:100]
    counts = Counter(map(_filled, sample))
    width = max(counts, key=lambda count: (counts[count] * count, count))
    wide = [cells for number, cells in sample if _filled((number, cells)) > 0.6 * width]
    columns = ([cell for cell in column if cell is not None] for column in zip(*wide[-30:], strict=True))
    return width, {at for at, cells in enumerate(columns) if cells and 2 * sum(map(is_value, cells)) >= len(cells)}


def _header_place(rows: list[Row], width: int, valued: set[int]) -> int | None:
    """The fullest row of words before the data. Pairs such as ``Exported, 2024-01-31`` may come before it."""
    best, after_data = None, False
    for at, row in enumerate(rows[:LOWEST_HEADER]):
        if _filled(row) <= 0.6 * width and not (width == 2 and row[1][0] is None):
            continue
        if not _is_heading(row, valued):
            if best is not None:
                break
            after_data = True
        elif best is None:
            best = at if not after_data or (_follows_gap(rows, at) and at + 1 < len(rows)) else None
        elif _filled(row) > _filled(rows[best]) and (valued or _filled(rows[best]) < width - 1):
            best = at
    if best is None and len(rows) > 1:  # some headings are numbers, as in "Name, 10, 20, Notes"
        at = next(at for at, row in enumerate(rows) if _filled(row) > 0.6 * width)
        words = [cell for place in valued if (cell := rows[at][1][place]) and not is_value(cell)]
        return at if any(len(cell_text(word)) > 3 for word in words) else None
    return best


def _is_heading(row: Row, valued: set[int]) -> bool:
    """Words over the columns of numbers, or a run of years or dates, as in a cross table."""
    cells = [cell for at in sorted(valued) if (cell := row[1][at]) is not None]
    values = [cell_text(cell) for cell in cells if is_value(cell)]
    if len(values) > 1 and all(len(text) == 4 and "1900" <= text <= "2100" and text.isdigit() for text in values):
        return all(0 < abs(int(one) - int(other)) <= 10 for one, other in pairwise(values))
    if len(values) > 2 and all(column.type == "date" for column in type_columns([[text] for text in values])):
        return len(set(values)) == len(values)
    return not values and bool(cells or not valued)


def _header(row: Row, above: Row | None) -> list[str]:
    """In a header of two rows, the upper one names the columns that the lower leaves blank or names alike."""
    names = [" ".join(cell_text(cell).split()) for cell in row[1]]
    if above is None or above[0] != row[0] - 1 or _filled(above) < 2:
        return names
    group, joined = "", []
    for name, upper in zip(names, above[1], strict=True):
        group = cell_text(upper) or group
        joined.append(f"{group} {name}".strip() if name and names.count(name) > 1 else name or cell_text(upper))
    return joined


def _next_table(rows: list[Row], start: int, header: Row, valued: set[int]) -> int:
    """Where another table starts: after an empty row, with a header of its own and numbers below that."""
    for gap in range(start + 1, len(rows) - 1):
        if valued and _follows_gap(rows, gap):
            at = gap + (_filled(rows[gap]) == 1)
            cells = rows[at][1]
            if at + 1 < len(rows) and cells != header[1] and _filled(rows[at]) > 1 and not any(map(is_value, cells)):
                below = [place for place, cell in enumerate(rows[at + 1][1]) if is_value(cell)]
                if below and all(len(cell_text(cells[place]).strip("-–")) > 0 for place in below):
                    return gap
    return len(rows)


def _remarks(body: list[Row], columns: list[TypedColumn], totals: set[int]) -> set[int]:
    """Rows of one cell with no number or date: notes below a table, or the titles of its sections."""
    valued = [column for column in columns if column.type != "text"]
    lone = [
        at
        for at, row in enumerate(body)
        if _filled(row) == 1 and valued and all(column.values[at] is None for column in valued)
    ]
    last = max(set(range(len(body))) - set(lone) - totals, default=0) if lone else 0
    footer = [at for at in lone if at > last]
    apart = footer and (_follows_gap(body, footer[0]) or totals or _filled(body[last]) > 2)
    return {at for at in lone if (apart if at > last else _filled(body[last]) > 2 and _follows_gap(body, at))}


def _units_row(body: list[Row], columns: list[TypedColumn]) -> set[int]:
    """A first row that has units, such as kg or $, where the others have numbers, and names nothing."""
    if len(body) < 3 or any(map(is_value, body[0][1])):
        return set()
    pairs = list(zip(body[0][1], columns, strict=True))
    units = [cell for cell, column in pairs if column.is_number and cell and cell_text(cell).strip("-–")]
    return {0} if units and not any(cell_text(cell).strip("-–") for cell, it in pairs if not it.is_number) else set()


def _follows_gap(rows: list[Row], at: int) -> bool:
    return at > 0 and rows[at][0] > rows[at - 1][0] + 1


def _filled(row: Row) -> int:
    return sum(cell is not None for cell in row[1])


def _text(row: Row) -> str:
    return shortened(" ".join(cell_text(cell) for cell in row[1] if cell is not None), 60)
