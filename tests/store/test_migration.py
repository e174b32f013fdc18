import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

from lathe.store.database import Database
from tests.release.released_data import lay_out_format1
from tests.support.portable import needs_fork

# Each child opens its own copy, and kills itself at the nth statement or backup that SQLite begins.
KILLER = """
import os, signal, sqlite3, sys
from pathlib import Path
from lathe.store.database import Database

for point, path in enumerate(sys.argv[1:], 1):
    if child := os.fork():
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
        continue

    def count(*_):
        global point
        if not (point := point - 1):
            os.kill(os.getpid(), signal.SIGKILL)

    class Watched(sqlite3.Connection):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            self.set_trace_callback(count)

        def backup(self, target):
            super().backup(target, pages=20, progress=count)

    connect = sqlite3.connect
    sqlite3.connect = lambda *arguments, **options: connect(*arguments, factory=Watched, **options)
    Database(Path(path))
    os._exit(0)
"""


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        # Rows stay in their order. Only the definitions are sorted, since VACUUM lists them anew.
        return sorted(connection.iterdump(), key=lambda line: line if line.startswith("CREATE") else "")


@needs_fork
def test_a_kill_at_any_statement_of_the_migration_loses_nothing(tmp_path):
    source = lay_out_format1(tmp_path).home / "lathe.db"
    original, copies = dump(source), [tmp_path / f"{number}.db" for number in range(70)]
    for copy in copies:
        copy.write_bytes(source.read_bytes())
    endings = list(map(int, subprocess.check_output([sys.executable, "-c", KILLER, *copies]).split()))
    assert (endings[0], endings[-1]) == (-signal.SIGKILL, 0), "the kills must span the whole migration"
    Database(source).close()
    migrated = dump(source)
    assert migrated != original
    for copy in copies[: endings.index(0) + 1]:
        assert dump(copy) in (original, migrated)
        Database(copy).close()
        assert dump(copy) == migrated
        assert dump(copy.with_suffix(".v1.backup")) == original
