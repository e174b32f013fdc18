"""Readers that turn CSV, workbooks, JSON lines and SQLite into grids of cells."""

import csv
import io
import json
import math
import re
import sqlite3
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from datetime import date, timedelta
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

from lathe.core.errors import ToolError
from lathe.documents.text import extract_text, read_bytes
from lathe.tables.columns import Cell, cell_text, plain_text
from lathe.tables.layout import Grid, Row
from lathe.tables.numbers import parse_number
from lathe.tables.schema import DATABASES, JSON_LINES, WORKBOOKS, clock_text, listed, quoted

LARGEST_FILE = 100 * 10**6
LARGEST_UNZIPPED = 500 * 10**6
MOST_CELLS = 3_000_000
MOST_COLUMNS = 2000
_NO_VALUE = re.compile(rb' t="e"|(?<! t="str")><f[ >][^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>')
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_grids(path: Path) -> list[Grid]:
    """By what the file holds, since many an export named .xls is text."""
    suffix, start = path.suffix.lower(), read_bytes(path, first=16)
    if start.startswith(b"SQLite format 3"):
        return _sqlite(path)
    if suffix in DATABASES:
        raise ToolError(f"{path.name} is not a SQLite database.")
    data = read_bytes(path, LARGEST_FILE)
    if start.startswith(_WORKBOOK_MARKS):
        return _workbook(data, path.name)
    extract = extract_text(data, path.name)
    text = "".join(section.text for section in extract.sections)
    if suffix in WORKBOOKS and text.lstrip().startswith("<"):
        raise ToolError(f"{path.name} is a web page or XML, not a workbook. Save it as .xlsx or CSV.")
    grid = _json_lines(text, path) if suffix in (*JSON_LINES, ".json") else delimited_grid(text, path.stem)
    grid.notes += [note.rstrip(".") for note in extract.omissions]
    return [grid]


def delimited_grid(text: str, title: str) -> Grid:
    delimiter = sniff_delimiter(text)
    if text.count(delimiter) + text.count("\n") > MOST_CELLS:
        fix = "A larger CSV file must be in UTF-8, with no subtotal, empty row or odd cell among its rows"
        raise ToolError(f"{title} is too large to load: the limit is {MOST_CELLS:,} cells. {fix}.")
    rows = list(split_rows(text, delimiter))
    grid = Grid(title, _rows(rows, title), "," if delimiter == ";" else ".")
    widths = Counter(len(row) for row in rows if any(row))
    usual = max(widths, key=lambda width: widths[width] * width, default=0)
    first = next((len(row) for row in rows if len(row) > max(0.7 * usual, usual > 1)), usual)
    if long := [at for at, row in enumerate(rows, 1) if len(row) > first and any(map(str.strip, row[first:]))]:
        fix = f"A value that holds {delimiter!r} needs quotes"
        grid.notes.append(f"Values may be in the wrong column: too many cells in row {listed(long)}. {fix}")
    if text.count('"') % 2 and rows and rows[-1] and "\n" in rows[-1][-1].strip():
        raise ToolError(f"{title} has a quote in row {len(rows)} that is never closed. Remove it or close it.")
    return grid


def split_rows(text: str, delimiter: str) -> Iterator[list[str]]:
    csv.field_size_limit(LARGEST_FILE)
    text = re.sub(r'\A"?sep=."?.*', "", text.rstrip("\x1a"))
    return csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)


def sniff_delimiter(text: str) -> str:
    """The one that cuts the most rows, the header among them, into the same number of cells."""
    if declared := re.match(r'"?sep=(.)', text):
        return declared[1]
    start = text[:100_000]

    def score(delimiter: str) -> float:
        rows = [row for row in islice(split_rows(start, delimiter), 200) if any(row)]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths:
            return 0
        width, count = max(widths.items(), key=lambda it: (it[1], it[0]))
        if delimiter == "," and len(rows[0]) == 1 and all(parse_number(",".join(row)) for row in rows[1:]):
            return 0  # one column, with decimal commas
        return 0 if len(rows) > 4 * widths.total() else count + width / 1000 * (delimiter != ",")

    best = max(",;\t|", key=score)
    return best if score(best) else "\t"


def _workbook(data: bytes, name: str) -> list[Grid]:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    from lathe.documents.formats.percentages import percent_areas, with_percentages

    unread = 0
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > LARGEST_UNZIPPED:
            raise ToolError(f"{name} is too large: over {LARGEST_UNZIPPED // 10**6} MB when unpacked.")
        sheets = (part for part in archive.namelist() if re.fullmatch(r"xl/worksheets/[^/]+\.xml", part))
        unread = sum(len(_NO_VALUE.findall(archive.read(part))) for part in sheets)
    lost = [f"Formulas in the workbook with an error or no saved result count as empty: {unread:,}"] * bool(unread)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        grids, percentages = [], percent_areas(data)
        for sheet in book.sheets_metadata:
            if sheet.typ == SheetTypeEnum.WorkSheet:
                page = book.get_sheet_by_name(sheet.name)
                cells = with_percentages(page.to_python(skip_empty_area=False), percentages.get(sheet.name, []))
                rows = _rows(cells, name)
                merged = page.merged_cell_ranges or ()
                notes = [] if sheet.visible == SheetVisibleEnum.Visible else ["This sheet is hidden in the workbook"]
                grids.append(Grid(sheet.name, _unmerged(rows, merged), notes=notes + lost))
        return grids
    except PasswordError:
        raise ToolError(f"{name} is locked with a password.") from None
    except CalamineError as error:
        raise ToolError(f"{name} cannot be read as a workbook: {error}") from None


def _unmerged(rows: list[Row], ranges: Iterable[tuple[tuple[int, int], tuple[int, int]]]) -> list[Row]:
    """A label that is merged down several rows belongs to each. A number is counted once."""
    cells = {number - 1: list(row) for number, row in rows}
    for (top, left), (bottom, _) in ranges:
        if top in cells and left < len(cells[top]) and not parse_number(cell_text(cells[top][left])):
            for below in filter(cells.__contains__, range(top + 1, bottom + 1)):
                cells[below][left] = cells[top][left]
    return [(at + 1, row) for at, row in cells.items()]


def _json_lines(text: str, path: Path) -> Grid:
    """Also one JSON array of objects. The keys of a nested object become columns."""
    records, decoder, space = [], json.JSONDecoder(strict=False), re.compile(r"[\s,]*")
    at = 0
    while (gap := space.match(text, at)) and gap.end() < len(text):
        try:
            value, at = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            raise ToolError(f"Line {error.lineno} of {path.name} is not JSON: {error.msg}.") from None
        records += [dict(_flat(it, "")) for it in (value if isinstance(value, list) else [value])]
    header = list({key: None for record in records for key in record})
    return _records(path.stem, header, ([record.get(key) for key in header] for record in records))


def _flat(value: Any, key: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _flat(inner, f"{key}.{name}".lstrip("."))
    else:
        yield key or "value", value


def _sqlite(path: Path) -> list[Grid]:
    names = "select name from pragma_table_list where type in ('table', 'view') and schema = 'main' order by name"
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as connection:
            connection.text_factory = lambda data: data.decode(errors="replace")
            grids = []
            for (name,) in connection.execute(names).fetchall():
                if not name.startswith("sqlite_"):
                    cursor = connection.execute(f"select * from {quoted(name)}")
                    grids.append(_records(name, [column[0] for column in cursor.description], cursor))
            return grids
    except sqlite3.Error as error:
        raise ToolError(f"{path.name} cannot be read as a SQLite database: {error}.") from None


def _records(title: str, header: list[str], rows: Iterable[Sequence[Any]]) -> Grid:
    return Grid(title, _rows(rows, title, keep_empty=True), header=header)


def _rows(rows: Iterable[Sequence[Any]], name: str, keep_empty: bool = False) -> list[Row]:
    kept: list[tuple[int, list[Cell]]] = []
    width = 0
    for number, row in enumerate(rows, 1):
        cells = [(plain_text(it).strip() or None) if type(it) is str else _cell(it) for it in row]
        while cells and cells[-1] is None and not keep_empty:
            cells.pop()
        if cells:
            kept.append((number, cells))
            width = max(width, len(cells))
        if width > MOST_COLUMNS or width * len(kept) > MOST_CELLS:
            limit = f"{MOST_CELLS:,} cells and {MOST_COLUMNS:,} columns"
            raise ToolError(f"{name} is too large. The limit is {limit}, except for Parquet and plain CSV.")
    for _, cells in kept:
        cells += [None] * (width - len(cells))
    return list(kept)


def _cell(value: Any) -> Cell:
    match value:
        case None | date():
            return value
        case bool() | list():
            return json.dumps(value, ensure_ascii=False)
        case int():
            return Decimal(value)
        case float():  # a spreadsheet shows 15 digits, and what lies beyond them is noise
            return Decimal(f"{value:.15g}") if math.isfinite(value) else None
        case bytes():
            return f"<{len(value)} bytes>"
        case timedelta():
            return clock_text(value)
    return str(value)
