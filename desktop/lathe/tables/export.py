"""Exporting rows as CSV or as an .xlsx workbook, in which text never becomes a formula."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from pathlib import PurePath
from typing import Any

from lathe.core.errors import ToolError
from lathe.core.results import Table
from lathe.tables.columns import type_columns
from lathe.tables.numbers import LONGEST_INTEGER, parse_number
from lathe.tables.readers import sniff_delimiter, split_rows

MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384
LONGEST_CELL = 32_767
"""These three are Excel's limits."""
_ISO_DATE = re.compile(r"[12]\d{3}-\d\d-\d\d( \d\d:\d\d:\d\d)?")
_RULE = re.compile(r"(?m)^(?=.*\|)(?=.*-)[ \t|:-]+\r?$")


@dataclass(frozen=True, slots=True)
class _Amount:
    """A number that keeps the look that it was written with."""

    value: Decimal
    unit: str


@dataclass(slots=True)
class _Sheet:
    name: str = ""
    rows: list[Sequence[Any]] = field(default_factory=list)
    headers: set[int] = field(default_factory=set)


def table_bytes(table: Table, name: str) -> bytes:
    """The contents of a file of this name, which ends in .csv or .xlsx."""
    match PurePath(name).suffix.lower():
        case ".csv":
            text = csv_text([table.columns, *table.rows])
            return text.encode("utf-8-sig", "replace")  # without the mark, Excel garbles all but ASCII
        case ".xlsx":
            return _workbook([_Sheet("", [table.columns, *([_dated(it) for it in row] for row in table.rows)], {0})])
    raise ToolError(f"A table is saved as .csv or .xlsx, and {PurePath(name).name} is neither.")


def csv_text(rows: Iterable[Sequence[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_csv_cell, row) for row in rows)
    return text.getvalue()


def xlsx_bytes(text: str) -> bytes:
    """A workbook made of CSV or of Markdown tables, with numbers as numbers. A Markdown heading starts a sheet."""
    text = re.sub(r"\A\s*```\w*\n|\n```\s*\Z", "", text.removeprefix("\ufeff"))
    if not _RULE.search(text) and not text.lstrip().startswith("|"):
        delimiter = sniff_delimiter(text)
        rows = list(split_rows(text, delimiter))
        return _workbook([_Sheet("", _typed(rows, "," if delimiter == ";" else "."), {0})])
    sheets = [_Sheet()]
    for block in re.findall(r"(?:^.*\|.*\n?)+|^.*\S.*$", text, re.M):
        if "|" in block:
            lines = (line.strip() for line in block.splitlines() if not _RULE.fullmatch(line))
            cells = [list(map(_unmarked, re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", it)))) for it in lines]
            sheets[-1].rows += [[]] * bool(sheets[-1].rows)
            sheets[-1].headers.add(len(sheets[-1].rows))
            sheets[-1].rows += _typed(cells, ".")
        elif (heading := re.match(r"#+ (.+)", block)) and (sheets[-1].rows or not sheets[-1].name):
            sheets += [_Sheet()] * bool(sheets[-1].rows)
            sheets[-1].name = _unmarked(heading[1])
        else:
            sheets[-1].rows.append([_unmarked(block.lstrip("# "))])
    return _workbook(sheets)


def _unmarked(text: str) -> str:
    return re.sub(r"^(\*\*|__|`)(.+)\1$", r"\2", text.strip()).replace("\\|", "|")


def _typed(rows: list[list[str]], mark: str) -> list[Sequence[Any]]:
    """A cell that does not fit its column stays as it was written, and so does a date that is ambiguous."""
    width = max(map(len, rows), default=0)
    written = [[(row[at].strip() or None) if at < len(row) else None for row in rows[1:]] for at in range(width)]
    columns: list[list[Any]] = []
    for cells, column in zip(written, type_columns(written, mark), strict=True):
        has_codes = any(cell and cell.isdigit() and not parse_number(cell) for cell in cells)
        columns.append([])
        for cell, value in zip(cells, column.values, strict=True):
            number = parse_number(cell) if cell and not has_codes else None
            if number and (column.is_number or re.fullmatch(r"-?[\d.]+", cell or "") or len(number.unit) == 1):
                is_code = not column.is_number and number.unit.isalpha()
                value = cell if is_code else _Amount(number.value(column.style or mark), number.unit)
            elif not isinstance(value, date) or (column.notes and not column.proven):
                value = _dated(cell)
            columns[-1].append(value)
    return [*rows[:1], *zip(*columns, strict=True)]


def _dated(value: Any) -> Any:
    if isinstance(value, str) and _ISO_DATE.fullmatch(value):
        with suppress(ValueError):
            return (datetime if " " in value else date).fromisoformat(value)
    return value


def _csv_cell(value: Any) -> Any:
    """An apostrophe goes before text that a spreadsheet would run."""
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return f"'{value}" if isinstance(value, str) and re.match(r"\s*[-=+@＝＋－＠]|[\t\r]", value) else value


def _workbook(sheets: Iterable[_Sheet]) -> bytes:
    import xlsxwriter  # type: ignore[import-untyped]

    output = io.BytesIO()
    book = xlsxwriter.Workbook(output, {"in_memory": True, "nan_inf_to_errors": True})
    bold = book.add_format({"bold": True})
    formats: dict[str, Any] = {}

    def number_format(code: str) -> Any:
        return formats.get(code) or formats.setdefault(code, book.add_format({"num_format": code}))

    for sheet in sheets:
        if len(sheet.rows) > MOST_ROWS or max(map(len, sheet.rows), default=0) > MOST_COLUMNS:
            raise ToolError(f"A sheet holds {MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns at most. Use .csv.")
        name = re.sub(r"[\[\]:*?/\\]", " ", sheet.name)[:31].strip("' ")
        taken = {it.name.lower() for it in book.worksheets()}
        page = book.add_worksheet(name if name and name.lower() not in taken else f"Sheet {len(taken) + 1}")
        for down, row in enumerate(sheet.rows):
            for across, value in enumerate(row):
                if isinstance(value, _Amount):
                    number = value.value / 100 if value.unit == "%" else value.value
                    page.write_number(down, across, number, number_format(_format_code(value)))
                elif isinstance(value, date) and value.year >= 1900:
                    code = "yyyy-mm-dd hh:mm:ss" if isinstance(value, datetime) else "yyyy-mm-dd"
                    page.write_datetime(down, across, value, number_format(code))
                elif isinstance(value, float) or (isinstance(value, int) and abs(value) < 10**LONGEST_INTEGER):
                    page.write(down, across, value)
                elif value is not None and value != "":
                    text = json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else str(value)
                    if len(text) > LONGEST_CELL:
                        raise ToolError(f"A cell in row {down + 1} has over {LONGEST_CELL:,} characters. Use .csv.")
                    page.write_string(down, across, text, bold if down in sheet.headers else None)
        if sheet.headers == {0}:
            page.freeze_panes(1, 0)
        page.autofit(400)
    book.close()
    return output.getvalue()


def _format_code(amount: _Amount) -> str:
    places = min(max(-int(amount.value.as_tuple().exponent), 0), 15)
    digits = "0" + f".{'0' * places}" * bool(places)
    if amount.unit in ("", "%"):
        return digits + amount.unit
    return f'"{amount.unit}"#,##{digits}' if amount.unit[-1] in "$£¥₹" else f'#,##{digits} "{amount.unit}"'
