"""The data that a release wrote, laid out as its user has it. Uses none of Lathe's own code."""

import sqlite3
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

FORMAT1 = Path(__file__).with_name("format1")
PLACEHOLDER = "@ROOT@"
_TIMES = {"chats": ("created", "updated", "deleted"), "events": ("at",), "calls": ("at",), "changes": ("at",)}


@dataclass(frozen=True)
class ReleasedData:
    root: Path

    @property
    def home(self) -> Path:
        """The data folder, for ``LATHE_HOME``."""
        return self.root / "home"

    @property
    def workspace(self) -> Path:
        return self.root / "work"

    @property
    def exported_chat(self) -> Path:
        return self.root / "exported.json"


def lay_out_format1(root: Path) -> ReleasedData:
    """Fill ``root`` with format 1 data that was last used a minute ago, so that nothing in it has expired."""
    data = ReleasedData(root.resolve())
    here = data.root.as_posix()
    for source in filter(Path.is_file, (FORMAT1 / "root").rglob("*")):
        target = data.root / source.relative_to(FORMAT1 / "root")
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(source.read_bytes().replace(PLACEHOLDER.encode(), here.encode()))
    script = (FORMAT1 / "lathe.sql").read_text(encoding="utf-8")
    with closing(sqlite3.connect(data.home / "lathe.db", isolation_level=None)) as database:
        database.executescript("PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF")  # SQLite's own default
        database.executescript(script.replace(PLACEHOLDER, here.replace("'", "''")))
        (age,) = database.execute("SELECT ? - max(at) FROM calls", (time.time() - 60,)).fetchone()
        for table, columns in _TIMES.items():
            for column in columns:
                database.execute(f"UPDATE {table} SET {column} = {column} + ?", (age,))
    return data
