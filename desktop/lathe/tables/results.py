"""A query's result, and its compact text for a model."""

import json
import math
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from decimal import Decimal
from typing import Any

from lathe.core.results import Table
from lathe.tables.schema import clock_text, shortened

MOST_ROWS_TOLD = 50
MOST_CHARACTERS_TOLD = 4000
LONGEST_CELL_TOLD = 300


@dataclass(frozen=True, slots=True)
class QueryResult:
    table: Table
    """Its cells are JSON values. A date is text in ISO form."""
    notes: tuple[str, ...] = ()
    summary: str = ""

    @property
    def text(self) -> str:
        """One row as labelled values, or more as lines under a header, and then the notes."""
        names, rows = self.table.columns, self.table.rows
        count = len(rows) + self.table.more_rows
        if count == 1:
            lines = [f"{name}: {_told(value)}" for name, value in zip(names, rows[0], strict=True)]
        elif rows:
            lines, room = [" | ".join(names)], MOST_CHARACTERS_TOLD
            for row in rows[:MOST_ROWS_TOLD]:
                if room > 0:
                    lines.append(" | ".join(map(_told, row)))
                    room -= len(lines[-1])
            if len(lines) - 1 < count:
                lines.append(f"[The first {len(lines) - 1} of {count:,} rows. For a total or a count, use SQL.]")
        else:
            lines = ["No rows."]
        return "\n".join([*lines, *filter(None, [self.summary]), *(f"Note: {note}." for note in self.notes)])


def json_value(value: Any) -> Any:
    """Without the noise of floating point."""
    match value:
        case None | bool() | int() | str():
            return value
        case Decimal():
            return int(value) if value == value.to_integral_value() else float(value)
        case float() if math.isfinite(value):
            value = float(f"{value:.15g}" if abs(value) >= 1e9 else f"{value:.13g}")
            return int(value) if value.is_integer() and abs(value) < 1e15 else value
        case float():
            return None
        case datetime() if value.time() == time():
            return str(value.date())
        case timedelta():
            return clock_text(value) if value.seconds else f"{value.days} days"
        case list() | tuple() | dict():
            return json.dumps(value, ensure_ascii=False, default=json_value)
        case bytes():
            return f"<{len(value)} bytes>"
    return str(value)


def shown(value: Any) -> str:
    """Money keeps its two places, and a fraction that goes on and on is cut to four."""
    value = json_value(value)
    if isinstance(value, float) and value == round(value, 2):
        return f"{value:.2f}"
    if isinstance(value, float) and value != round(value, 7):
        return f"{value:.4g}" if abs(value) < 0.1 else str(round(value, 4))
    return "NULL" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _told(value: Any) -> str:
    return shortened(shown(value), LONGEST_CELL_TOLD)
