"""The schema of a file's tables: SQL names, column types and what was assumed in reading them."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import timedelta
from pathlib import PurePath
from typing import Literal

ColumnType = Literal["text", "integer", "number", "date", "timestamp", "boolean"]

DELIMITED = (".csv", ".tsv", ".tab")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
JSON_LINES = (".jsonl", ".ndjson")
DATABASES = (".sqlite", ".sqlite3", ".db")
SUFFIXES = (*DELIMITED, *WORKBOOKS, *JSON_LINES, *DATABASES, ".parquet")


@dataclass(frozen=True, slots=True)
class ColumnSchema:
    name: str
    """In SQL, where it needs no quotes."""
    title: str
    """As it stands in the file."""
    type: ColumnType
    unit: str = ""
    """The currency sign or unit that its numbers were written with."""
    notes: tuple[str, ...] = ()
    """What was ambiguous or unreadable. A query that uses the column repeats them."""
    values: tuple[str, ...] = ()
    """Every distinct value of a text column that has few, the most common first."""
    span: tuple[str, ...] = ()
    """The first and last of a column of dates, or of whole numbers that may be years."""


@dataclass(frozen=True, slots=True)
class TableSchema:
    name: str
    """In SQL, where it needs no quotes."""
    title: str
    """The name of the sheet or file."""
    columns: tuple[ColumnSchema, ...]
    notes: tuple[str, ...] = ()
    """Rows that were left out, or are in doubt. Every query repeats them."""
    heading: str = ""
    """The text above the header."""
    row_count: int = 0


def is_table(path: PurePath | str) -> bool:
    """Whether a file's name is that of one that SQL can query."""
    return PurePath(path).suffix.lower() in SUFFIXES


def name_key(name: str) -> str:
    """What two spellings of a name share: ``Unit Price``, ``unit_price`` and ``UnitPrice`` are the same."""
    return sql_name(name).replace("_", "")


def sql_name(title: str) -> str:
    """Letters, marks and digits of any script, in lower case, with underscores for the rest."""
    text = unicodedata.normalize("NFKC", title).lower()
    kept = "".join(letter if unicodedata.category(letter)[0] in "LMN" else "_" for letter in text)
    return re.sub("_+", "_", kept).strip("_")


def sql_names(titles: Iterable[str], stem: str, keywords: Collection[str]) -> list[str]:
    """Distinct names that need no quotes. ``stem`` goes before one that is empty or starts with a digit."""
    names: dict[str, None] = {}
    for place, title in enumerate(titles, 1):
        base = sql_name(title) or str(place)
        base = f"{stem}_{base}" if base[0].isdigit() else f"{base}_" if base in keywords else base
        name, count = base, 1
        while name in names:
            name = f"{base.rstrip('_')}_{(count := count + 1)}"
        names[name] = None
    return list(names)


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def shortened(text: str, length: int = 40) -> str:
    """On one line."""
    text = " ".join(text.split())
    return text if len(text) <= length else f"{text[:length]}…"


def clock_text(duration: timedelta) -> str:
    """In hours, however many."""
    seconds = abs(round(duration.total_seconds()))
    return f"{'-' * (duration.days < 0)}{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def listed(items: Iterable[object], most: int = 3) -> str:
    every = list(map(str, items))
    return ", ".join(every[:most]) + (f" and {len(every) - most:,} more" if len(every) > most else "")
