"""Type inference: the type of a column, from all of its cells, and their values in it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import islice
from typing import Any

from lathe.tables.dates import parse_date
from lathe.tables.numbers import WrittenNumber, parse_number
from lathe.tables.schema import ColumnType, listed, shortened

Cell = str | Decimal | date | None
"""A number or a date only where the file itself says that it is one. Text has no space around it."""
_HAS_DIGIT = re.compile(r"(?!#DIV/0!)\D*\d")
_CLOCK = re.compile(r"[0-9]{1,4}(:[0-5][0-9]){1,2}")
CLOCK_UNIT = "h:mm"
"""Marks a text column of times of day or durations."""
MOST_PLACES = 6
"""Numbers with more decimal places are measurements, not money, and are kept as floating point."""


@dataclass(slots=True)
class TypedColumn:
    type: ColumnType
    values: list[Any]
    sql_type: str = "VARCHAR"
    unit: str = ""
    notes: list[str] = field(default_factory=list)
    style: str = ""
    """The decimal mark (``.`` or ``,``) or the order of dates (``day`` or ``month``) that it was read with."""
    proven: bool = False
    """Whether some cell could be read in no other style."""

    @property
    def is_number(self) -> bool:
        return self.type in ("integer", "number")


def is_value(cell: Cell) -> bool:
    """Whether it is a number or a date, and so unlikely to be a heading."""
    return bool(parse_number(cell) or parse_date(cell)) if isinstance(cell, str) else cell is not None


def cell_text(cell: Cell) -> str:
    return "" if cell is None else f"{cell:f}" if isinstance(cell, Decimal) else str(cell)


def plain_text(text: str) -> str:
    """With accents composed (NFC) and no-break spaces as plain ones, so that what looks the same is the same."""
    return text if text.isascii() else unicodedata.normalize("NFC", text).replace("\u00a0", " ")


def type_columns(columns: Sequence[Sequence[Cell]], mark: str = ".") -> list[TypedColumn]:
    """What one column leaves ambiguous the others may settle. Failing that, ``mark`` is the decimal mark."""
    typed = [_type_column(cells, mark, set()) for cells in columns]
    proven = {column.style for column in typed if column.proven}
    return [
        _type_column(cells, mark, proven) if column.notes and column.style and not column.proven else column
        for cells, column in zip(columns, typed, strict=True)
    ]


def _type_column(cells: Sequence[Cell], mark: str, proven: set[str]) -> TypedColumn:
    counts = Counter(cell for cell in cells if cell is not None)
    # A cell with no digit, such as "n/a" or "-", stands for a missing value, if there are few kinds of them.
    candidates = [cell for cell in counts if not isinstance(cell, str) or _HAS_DIGIT.match(cell)]
    filled = sum(counts[cell] for cell in candidates)
    column = None
    if filled and (len(counts) - len(candidates) <= 2 or filled > 0.8 * counts.total()):
        column = _dates(cells, candidates, counts, proven) or _numbers(cells, candidates, counts, mark, proven)
    if column is None:
        if counts and {cell_text(cell).lower() for cell in counts} <= {"true", "false"}:
            return TypedColumn("boolean", [cell and cell_text(cell).lower() for cell in cells], "BOOLEAN")
        if counts and all(_CLOCK.fullmatch(cell_text(cell)) for cell in counts):
            return TypedColumn("text", list(cells), unit=CLOCK_UNIT)
        return TypedColumn(
            "text", [None if cell is None else cell_text(cell) for cell in cells], notes=_why_text(counts)
        )
    lost = [cell for cell, value in zip(cells, column.values, strict=True) if value is None and cell is not None]
    if lost:
        examples = listed(repr(shortened(cell_text(cell), 20)) for cell in dict.fromkeys(lost))
        kind = "number" if column.is_number else "date"
        column.notes.append(f"{len(lost):,} of its cells hold no {kind} and count as empty: {examples}")
    return column


def _why_text(counts: Counter[Any]) -> list[str]:
    """Numbers or dates in a column of text sort by their letters, so that MAX is wrong."""
    if not counts:
        return ["it is empty"]
    sample = list(islice(counts, 50))
    values = [cell for cell in sample if is_value(cell)]
    odd = [cell for cell in sample if cell not in values]
    if 2 * len(values) < len(sample) or (odd and all(cell.lstrip("+").isdigit() for cell in odd)):
        return []
    examples = listed(repr(shortened(cell_text(cell), 20)) for cell in (odd or values)[:3])
    return [f"it is text, and sorts as text, since it mixes kinds of values or units: {examples}"]


def _parsed(candidates: list[Any], counts: Counter[Any], parse: Any) -> dict[Any, Any]:
    """Each cell's reading, or nothing if more than one in five has none."""
    found, allowed = {}, sum(counts[cell] for cell in candidates) // 5
    for cell in candidates:
        if reading := parse(cell):
            found[cell] = reading
        elif (allowed := allowed - counts[cell]) < 0:
            return {}
    return found


def _numbers(
    cells: Sequence[Cell], candidates: list[Any], counts: Counter[Any], mark: str, proven: set[str]
) -> TypedColumn | None:
    def parse(cell: Cell) -> WrittenNumber | None:
        if isinstance(cell, Decimal):
            return WrittenNumber(dict.fromkeys(".,", cell))
        return parse_number(cell) if isinstance(cell, str) else None

    found: dict[Any, WrittenNumber] = _parsed(candidates, counts, parse)
    units = {number.unit for number in found.values()} - {""}
    has_codes = any(isinstance(cell, str) and cell.isdigit() and cell not in found for cell in candidates)
    if not found or len(units) > 1 or has_codes:
        return None
    unit = "".join(units)
    is_whole = all(cell == int(cell) if isinstance(cell, Decimal) else cell.isdigit() for cell in found)
    if is_whole and 20 * sum(counts[cell] for cell in candidates if cell not in found) > counts.total():
        return None  # 101, 102, B7
    if len(unit) == 1 and unit.isascii() and unit.isalpha() and not all(it.unit for it in found.values()):
        return None  # 12, 12A, 14
    votes = Counter(next(iter(it.readings)) for it in found.values() if len(it.readings) == 1)
    known = set(votes) or proven & set(".,")
    mark = votes.most_common(1)[0][0] if votes else next(iter(known)) if len(known) == 1 else mark
    values = {cell: number.value(mark) for cell, number in found.items()}
    notes = []
    if len(known) != 1 and (doubt := next((cell for cell, it in found.items() if it.ambiguous), None)):
        other = found[doubt].value("," if mark == "." else ".")
        fix = "multiply" if abs(other) > abs(values[doubt]) else "divide"
        notes.append(f"{doubt} is ambiguous and was read as {values[doubt]:f}; for {other:f}, {fix} it by 1000")
    places = max(-int(value.as_tuple().exponent) for value in values.values())
    largest = max(map(abs, values.values()))
    exact = places <= MOST_PLACES and largest < 10**18
    kind: ColumnType = "integer" if exact and places <= 0 else "number"
    sql_type = "BIGINT" if kind == "integer" else f"DECIMAL(38,{places})" if exact else "DOUBLE"
    return TypedColumn(kind, [values.get(cell) for cell in cells], sql_type, unit, notes, mark, len(votes) == 1)


def _dates(cells: Sequence[Cell], candidates: list[Any], counts: Counter[Any], proven: set[str]) -> TypedColumn | None:
    def parse(cell: Cell) -> dict[str, date]:
        if isinstance(cell, Decimal) and has_dates and 20_000 < cell < 60_000:  # a sheet's date that lost its format
            cell = datetime(1899, 12, 30) + timedelta(seconds=round(cell * 86_400))
        if isinstance(cell, date):
            return {"day": cell, "month": cell}
        return parse_date(cell) if isinstance(cell, str) else {}

    has_dates = 2 * sum(isinstance(cell, date) for cell in candidates) > len(candidates)
    found: dict[Any, dict[str, date]] = _parsed(candidates, counts, parse)
    if not found:
        return None
    votes = Counter(next(iter(it)) for it in found.values() if len(it) == 1)
    known = set(votes) or proven & {"day", "month"}
    doubt = next((cell for cell, it in found.items() if len(set(it.values())) > 1), None)
    if votes or len(known) == 1:
        order = votes.most_common(1)[0][0] if votes else next(iter(known))
    else:
        order = "day" if not doubt or "." in doubt[:3] else _likelier_order(list(found.values()))
    values = {cell: it.get(order) or next(iter(it.values())) for cell, it in found.items()}
    notes = []
    if doubt and len(known) != 1:
        read = f"{values[doubt]:%Y-%m-%d}, {order} first"
        notes.append(f"{doubt} is ambiguous and was read as {read}; swap_day_month(column) gives the other order")
    timed = any(isinstance(value, datetime) and value.time() != time() for value in values.values())
    kind: ColumnType = "timestamp" if timed else "date"
    return TypedColumn(kind, [values.get(cell) for cell in cells], kind.upper(), "", notes, order, len(votes) == 1)


def _likelier_order(readings: list[dict[str, date]]) -> str:
    """The one that makes every date the first of a month, or keeps them in sequence, or keeps them closest."""

    def score(order: str) -> tuple[bool, bool, int]:
        days = [it[order].toordinal() for it in readings]
        in_sequence = days in (sorted(days), sorted(days, reverse=True))
        return all(it[order].day == 1 for it in readings), in_sequence, min(days) - max(days)

    return max(("day", "month"), key=score)
