"""The main program of the query process."""

import gc
import sys
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from lathe.core.errors import ToolError
from lathe.documents import parsing
from lathe.tables.database import SampleMisled, TableDatabase, open_database
from lathe.tables.profile import describe, profile
from lathe.tables.query import run_query


def _select(database: TableDatabase, sql: str, most_rows: int) -> dict[str, Any]:
    found = run_query(database, sql, most_rows)
    table = {"columns": found.table.columns, "rows": found.table.rows, "more_rows": found.table.more_rows}
    return {"table": table, "notes": found.notes, "summary": found.summary}


def _on_file(task: Callable[..., object], data: bytes, name: str, path: str, **options: Any) -> object:
    try:
        try:
            return task(open_database(Path(path)), **options)
        except SampleMisled:
            return task(open_database(Path(path), may_stream=False), **options)
    except ToolError:
        raise
    except Exception as error:  # each library has its own errors for a damaged file
        raise ToolError(f"{name} cannot be read as a table: {str(error)[:200] or type(error).__name__}") from None


if __name__ == "__main__":
    sys.modules |= dict.fromkeys(("numpy", "pandas"))  # type: ignore[arg-type]  # DuckDB would load them, to no use
    gc.set_threshold(200_000, 50, 100)  # loading makes millions of objects, and no cycles
    parsing.TASKS |= {
        "describe": partial(_on_file, describe),
        "schema": partial(_on_file, lambda database: [asdict(table) for table in profile(database)]),
        "select": partial(_on_file, _select),
    }
    parsing.main()
