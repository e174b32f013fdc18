"""The footer of a large CSV file: totals and remarks below its rows, told apart without loading the file."""

from collections.abc import Sequence
from decimal import Decimal

from lathe.tables.columns import TypedColumn, is_value
from lathe.tables.numbers import parse_number
from lathe.tables.schema import listed, literal, shortened

MOST_ROWS = 8

TextRow = Sequence[str | None]


def odd_rows(last: list[TextRow], columns: list[TypedColumn]) -> list[TextRow]:
    """Those that lack what the sampled ``columns`` always have, or hold a word or a far larger number than they do."""

    def is_odd(cell: str | None, column: TypedColumn) -> bool:
        if cell is None or (column.type not in ("text", "boolean") and not is_value(cell)):
            return None not in column.values
        value = _number(cell, column)
        return value is not None and abs(value) > 5 * max(abs(it or 0) for it in column.values)

    return [row for row in last if not any(row) or any(map(is_odd, row, columns))]


def footer_rows(odd: list[TextRow], columns: list[TypedColumn], sums: list[Decimal]) -> tuple[list[TextRow], list[str]]:
    """The odd rows that are not data, and notes. ``sums`` has each column's sum over all other rows of the file."""
    totals, remarks, doubts = list[TextRow](), list[TextRow](), list[TextRow]()
    for row in odd:
        values = list(map(_number, row, columns))
        gaps = [abs(value - total) / abs(value) for value, total in zip(values, sums, strict=True) if value]
        if any(value and _adds_up(value, total) for value, total in zip(values, sums, strict=True)):
            totals.append(row)
        elif totals or (sum(map(bool, row)) <= 1 and not any(map(is_value, row))):
            (totals if gaps else remarks).append(row)  # what follows a total is worked out from it
        else:
            doubts += [row] * any(gap < 0.5 for gap in gaps)
            sums = [total + (value or 0) for value, total in zip(values, sums, strict=True)]
    notes = [
        f"{note}: {listed(f'a row at the end ({text})' for text in texts)}"
        for rows, note in (
            (totals, "Left out, as a total of other rows"),
            (remarks, "Left out, as not data"),
            (doubts, "Counted as data, but may be a total"),
        )
        if (texts := [shortened(" ".join(filter(None, row)), 60) for row in rows if any(row)])
    ]
    return totals + remarks, notes


def matching(rows: list[TextRow]) -> str:
    """SQL that is true of these rows, whose cells are c0, c1 and so on. It reads as few columns as will tell."""
    tests = []
    for row in rows:
        filled = [f"trim(c{at}) is not distinct from {literal(cell)}" for at, cell in enumerate(row) if cell]
        empty = [f"coalesce(trim(c{at}), '') = ''" for at, cell in enumerate(row) if not cell]
        tests.append(" and ".join(empty[: 1 if filled else None] + filled))
    return f"({' or '.join(tests)})"


def _number(cell: str | None, column: TypedColumn) -> Decimal | None:
    return number.value(column.style) if cell and column.is_number and (number := parse_number(cell)) else None


def _adds_up(value: Decimal, total: Decimal) -> bool:
    """Give or take the rounding of many rows."""
    return abs(value - total) <= abs(value) / 10**6
