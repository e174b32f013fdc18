"""The SQLite file, shared by every Lathe process on one data folder."""

import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from lathe.core.errors import LatheError

MIGRATIONS = Path(__file__).with_name("migrations")
"""One folder of SQL files for each format version. A released folder never changes."""


class StoreError(LatheError):
    """The database cannot be opened, read or written."""


class Database:
    """Safe to use from any thread. A commit survives the process being killed."""

    def __init__(self, path: Path, migrations: Path = MIGRATIONS) -> None:
        self.path = path
        self._lock = threading.RLock()
        with self._explained():
            path.parent.mkdir(parents=True, exist_ok=True)
            if not path.exists():
                path.touch(0o600)
            self._connection = sqlite3.connect(path, timeout=10, isolation_level=None, check_same_thread=False)
            self._connection.row_factory = sqlite3.Row
            try:
                with FileLock(path.with_suffix(".migration.lock")):
                    self._migrate(migrations)
            except BaseException:
                self._connection.close()
                raise
            self._connection.executescript("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;")

    def query(self, sql: str, parameters: Sequence[Any] | Mapping[str, Any] = ()) -> list[sqlite3.Row]:
        """Run one statement, reading or writing, and return its rows."""
        with self._lock, self._explained():
            return self._connection.execute(sql, parameters).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """The queries inside take effect together or not at all. May be nested."""
        with self._lock:
            if self._connection.in_transaction:
                yield
                return
            with self._explained(), self._connection:
                self._connection.execute("BEGIN IMMEDIATE")
                yield

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _migrate(self, migrations: Path) -> None:
        latest = max(int(folder.name) for folder in migrations.iterdir() if folder.name.isdigit())
        (version,) = self._connection.execute("PRAGMA user_version").fetchone()
        if version > latest:
            raise StoreError(
                f"{self.path} was written by a newer Lathe (format {version}; this one reads up to {latest}). "
                "It has not been changed. Update Lathe to open it."
            )
        self._connection.execute("PRAGMA journal_mode = WAL")
        if 0 < version < latest:
            with closing(sqlite3.connect(self.path.with_suffix(f".v{version}.backup"))) as backup:
                self._connection.backup(backup)
        for target in range(version + 1, latest + 1):
            files = sorted((migrations / str(target)).glob("*.sql"))
            script = "\n".join(file.read_text(encoding="utf-8") for file in files)
            self._connection.executescript(f"BEGIN IMMEDIATE;\n{script}\nPRAGMA user_version = {target}; COMMIT;")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise StoreError(f"Cannot use {self.path}: {error}.") from error
