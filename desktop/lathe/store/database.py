"""The SQLite file, shared by every Lathe process on one data folder."""

import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from lathe.core.errors import LatheError

MIGRATIONS = Path(__file__).with_name("migrations")
"""One folder of SQL files for each format version. A released folder never changes."""


class StoreError(LatheError):
    """The database cannot be opened, read or written."""


class Database:
    """A pool of SQLite connections, safe from any thread: a read never waits for another thread's write.

    A commit survives the process being killed.
    """

    def __init__(self, path: Path, migrations: Path = MIGRATIONS) -> None:
        self.path = path
        self._idle: list[sqlite3.Connection] = []
        self._held = threading.local()
        self._closed = False
        with self._explained():
            path.parent.mkdir(parents=True, exist_ok=True)
            # Connecting reads the schema, so it too waits for another process that may be making the tables.
            with FileLock(path.with_suffix(".migration.lock")):
                if not path.exists():
                    path.touch(0o600)
                connection = self._connect()
                try:
                    self._migrate(connection, migrations)
                except BaseException:
                    connection.close()
                    raise
            self._idle.append(connection)

    def query(self, sql: str, parameters: Sequence[Any] | Mapping[str, Any] = ()) -> list[sqlite3.Row]:
        """Run one statement, reading or writing, and return its rows."""
        with self._explained(), self._connection() as connection:
            return connection.execute(sql, parameters).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """This thread's queries inside take effect together or not at all. May be nested."""
        with self._explained(), self._connection() as connection:
            if connection.in_transaction:
                yield
                return
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                yield

    def close(self) -> None:
        self._closed = True
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def _connect(self) -> sqlite3.Connection:
        if self._closed:
            raise sqlite3.ProgrammingError("it has been closed")
        connection = sqlite3.connect(self.path, timeout=10, isolation_level=None, check_same_thread=False)
        connection.row_factory = sqlite3.Row
        connection.executescript("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")
        return connection

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        if connection := getattr(self._held, "connection", None):
            yield connection
            return
        try:
            connection = self._idle.pop()
        except IndexError:
            connection = self._connect()
        self._held.connection = connection
        try:
            yield connection
        finally:
            self._held.connection = None
            self._idle.append(connection)
            if self._closed:
                self.close()

    def _migrate(self, connection: sqlite3.Connection, migrations: Path) -> None:
        """Each version is one transaction, so a kill leaves the old format or the new one."""
        latest = max(int(folder.name) for folder in migrations.iterdir() if folder.name.isdigit())
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > latest:
            raise StoreError(
                f"{self.path} was written by a newer Lathe (format {version}; this one reads up to {latest}). "
                "It has not been changed. Update Lathe to open it."
            )
        connection.execute("PRAGMA journal_mode = WAL")
        if version == 1:  # which left old copies of its rows in free space, beyond the reach of erasing
            connection.execute("VACUUM")
        if 0 < version < latest:
            self._back_up(connection, self.path.with_suffix(f".v{version}.backup"))
        for target in range(version + 1, latest + 1):
            files = sorted((migrations / str(target)).glob("*.sql"))
            script = "\n".join(file.read_text(encoding="utf-8") for file in files)
            connection.executescript(f"BEGIN IMMEDIATE;\n{script}\nPRAGMA user_version = {target}; COMMIT;")

    def _back_up(self, connection: sqlite3.Connection, target: Path) -> None:
        """Only a whole copy ever has the backup's name."""
        partial = target.with_suffix(".partial")
        for leftover in partial.parent.glob(f"{partial.name}*"):
            leftover.unlink()
        partial.touch(0o600)
        with closing(sqlite3.connect(partial)) as backup:
            connection.backup(backup)
        partial.replace(target)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise StoreError(f"Cannot use {self.path}: {error}.") from error
