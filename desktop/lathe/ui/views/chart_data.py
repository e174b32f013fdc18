"""Choosing a chart's axis and series from a table's columns, and the ticks of an axis."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from lathe.core.escaping import printable
from lathe.core.results import ChartKind, Table

MOST_SERIES = 6
MOST_BARS = 60


@dataclass(slots=True)
class ChartData:
    """Series of numbers against one axis."""

    axis: str
    labels: list[str]
    series: dict[str, list[float | None]]
    places: list[float] | None = None
    """Where each label lies on the axis, if the labels are numbers or dates."""
    is_dated: bool = False
    notes: list[str] = field(default_factory=list)
    """What is not drawn."""


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def chart_data(table: Table, kind: ChartKind) -> ChartData | None:
    """``None`` if no column holds numbers."""
    names = [" ".join(printable(str(name)).split()) for name in table.columns]
    names = [f"{name} ({at + 1})" if name in names[:at] else name for at, name in enumerate(names)]
    columns = {name: [row[at] if at < len(row) else None for row in table.rows] for at, name in enumerate(names)}
    numeric = [name for name, cells in columns.items() if _are_numbers(cells)]
    others = [name for name in columns if name not in numeric]
    if not numeric:
        return None
    if not others and len(table.rows) == 1 and kind == "bar":
        return ChartData("", numeric, {"": [columns[name][0] for name in numeric]})
    if len(numeric) > 1 and (kind == "scatter" or (names[0] in numeric and not others)):
        axis = numeric.pop(0)
    else:
        axis = others.pop(0) if others else ""
    cells: list[Any] = columns[axis] if axis else list(range(1, len(table.rows) + 1))
    series = {name: columns[name] for name in numeric}
    groups = list(map(_label, columns[others[0]])) if len(others) == len(numeric) == 1 and kind != "scatter" else []
    keys = list(map(_label, cells))
    if groups and len(set(keys)) < len(keys) == len(set(zip(keys, groups, strict=True))):  # month, region, total
        found = dict(zip(zip(keys, groups, strict=True), series[numeric[0]], strict=True))
        cells = list(dict(zip(keys, cells, strict=True)).values())
        series = {group: [found.get((key, group)) for key in dict.fromkeys(keys)] for group in dict.fromkeys(groups)}
    data = ChartData(axis, list(map(_label, cells)), dict(list(series.items())[:MOST_SERIES]))
    if len(series) > MOST_SERIES:
        data.notes.append(f"The first {MOST_SERIES} of {len(series)} series.")
    if all(map(is_number, cells)):
        data.places = cells if _are_numbers(cells) else None
    elif all(isinstance(cell, str) and re.match(r"\d{4}-\d\d", cell) for cell in cells):
        with suppress(ValueError, TypeError):
            moments = (datetime.fromisoformat(cell + "-01" * (len(cell) == 7)) for cell in cells)
            data.places, data.is_dated = [(it - datetime.min).total_seconds() for it in moments], True
    if kind == "bar" and len(cells) > MOST_BARS:
        data.notes.append(f"The first {MOST_BARS} of {len(cells):,}. A line chart shows more.")
        data.labels = data.labels[:MOST_BARS]
        data.series = {name: values[:MOST_BARS] for name, values in data.series.items()}
    return data


def ticks(low: float, high: float, most: int) -> list[float]:
    """Round numbers, evenly spaced, from at or below ``low`` to at or above ``high``."""
    if high - low <= max(abs(high) * 1e-12, 1e-100):
        low, high = min(low, 0), max(high, 0) or (0 if low < -1e-100 else 1)
    rough = max(high - low, 1e-100) / max(most, 1)
    step = next(size for factor in (1, 2, 5, 10) if (size := factor * 10 ** math.floor(math.log10(rough))) >= rough)
    return [at * step for at in range(math.floor(low / step), math.ceil(high / step) + 1)]


def number_text(value: float) -> str:
    if abs(value) >= 1e12 or 0 < abs(value) < 0.1:
        return f"{value:.4g}"
    return f"{value:,.0f}" if abs(value - round(value)) < 1e-9 else f"{value:,.2f}"


def _are_numbers(cells: list[Any]) -> bool:
    filled = [cell for cell in cells if cell is not None]
    return bool(filled) and all(is_number(cell) and abs(cell) < 1e100 for cell in filled)


def _label(cell: Any) -> str:
    return "(empty)" if cell is None else " ".join(printable(str(cell)[:200]).split())
