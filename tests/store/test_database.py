import shutil
import sqlite3
from contextlib import closing

import pytest
from filelock import FileLock, Timeout

from lathe.store.database import MIGRATIONS, Database, StoreError


@pytest.fixture
def path(tmp_path):
    with closing(Database(tmp_path / "lathe.db")) as database:
        database.query("INSERT INTO presets VALUES ('kept', '{}')")
    return tmp_path / "lathe.db"


def with_next_version(tmp_path, sql):
    folder = shutil.copytree(MIGRATIONS, tmp_path / "migrations")
    version = folder / str(len(list(folder.iterdir())) + 1)
    version.mkdir()
    (version / "change.sql").write_text(sql)
    return folder


def test_a_newer_database_is_refused_untouched(path, tmp_path):
    Database(path, with_next_version(tmp_path, "CREATE TABLE later (x);")).close()
    before = path.read_bytes()
    with pytest.raises(StoreError, match="newer Lathe"):
        Database(path)
    assert path.read_bytes() == before


def test_a_migration_backs_up_first(path, tmp_path):
    with closing(Database(path, with_next_version(tmp_path, "UPDATE presets SET name = 'moved';"))) as database:
        assert database.query("SELECT name FROM presets")[0][0] == "moved"
    (backup,) = tmp_path.glob("*.backup")
    with closing(sqlite3.connect(backup)) as connection:
        assert connection.execute("SELECT name FROM presets").fetchall() == [("kept",)]


def test_a_migration_that_fails_changes_nothing(path, tmp_path):
    with pytest.raises(StoreError, match="nonesuch"):
        Database(path, with_next_version(tmp_path, "DELETE FROM presets; DROP TABLE nonesuch;"))
    with closing(Database(path)) as database:
        assert database.query("SELECT name FROM presets")[0][0] == "kept"


def test_a_file_that_is_not_a_database_is_named_and_kept(tmp_path):
    (tmp_path / "lathe.db").write_bytes(b"precious " * 100)
    with pytest.raises(StoreError, match=r"lathe\.db: file is not a database"):
        Database(tmp_path / "lathe.db")
    assert (tmp_path / "lathe.db").read_bytes() == b"precious " * 100


def test_no_connection_is_opened_while_another_process_may_be_making_the_tables(tmp_path, monkeypatch):
    """One opened then may keep the empty schema, and find no table afterwards."""
    opened, connect = [], sqlite3.connect

    def checked(path, **options):
        with pytest.raises(Timeout):
            FileLock(path.with_suffix(".migration.lock")).acquire(blocking=False)
        opened.append(path.name)
        return connect(path, **options)

    monkeypatch.setattr(sqlite3, "connect", checked)
    Database(tmp_path / "lathe.db").close()
    assert opened == ["lathe.db"]
