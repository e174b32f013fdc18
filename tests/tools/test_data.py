import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
import uv

import lathe
from tests.support.cache import cached
from tests.support.scripted import ScriptedModel, call, say

DATASETTE = "0.65.2"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    path = tmp_path_factory.mktemp("data #1 100%") / "shop.db"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("""
            create table fruit (name text, price real, photo blob);
            insert into fruit values ('pêche', 2.5, x'0001'), ('fig', 4, null);
            create virtual table notes using fts5(body);
            insert into notes values ('ripe figs');
        """)
    return path


@pytest.fixture(scope="module")
def datasette(shop, tmp_path_factory):
    def install(path):
        command = [uv.find_uv_bin(), "pip", "install", "--quiet", "--python", sys.executable, "--target", path]
        subprocess.run([*command, f"datasette=={DATASETTE}"], check=True)

    packages = cached(f"datasette-{DATASETTE}-{sys.implementation.cache_tag}", install)
    copy = shutil.copy(shop, tmp_path_factory.mktemp("served"))
    command = [sys.executable, "-S", "-m", "datasette", "serve", copy, "--host", "127.0.0.1", "--port", "0"]
    environment = {**os.environ, "PYTHONPATH": str(packages)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as server:
        try:
            said = ""
            while not (address := re.search(r"http://127\.0\.0\.1:\d+", said)):
                line = server.stderr.readline().decode()
                assert line, said
                said += line
            yield address[0]
        finally:
            server.kill()


@pytest.fixture(params=["sqlite", "datasette"])
def either(request, new_user, shop):
    """A user with one of the toolboxes, and the start of its tools' names."""
    if request.param == "sqlite":
        return new_user(f'SQLite("{shop}")'), "sqlite"
    return new_user(f'Datasette("{request.getfixturevalue("datasette")}/shop")'), "datasette"


@pytest.fixture
def user(new_user, shop):
    return new_user('SQLite("shop.db")', folder=shop.parent)


async def test_a_query_gives_rows_and_a_table(either):
    user, kind = either
    assert "fruit (name text, price real" in await user.output(f"{kind}_schema")
    result = await user.call(f"{kind}_query", sql="select name, price from fruit where name like '%ê%';")
    assert result.output == [{"name": "pêche", "price": 2.5}]
    assert result.views == (lathe.Table(["name", "price"], [["pêche", 2.5]]),)
    assert await user.output(f"{kind}_query", sql="select * from fruit where 0") == []


async def test_an_error_shows_the_schema_so_that_the_model_can_retry(either):
    user, kind = either
    error = await user.error(f"{kind}_query", sql="select cost from fruit")
    assert "no such column: cost" in error and "price real" in error
    assert "SELECT" in await user.error(f"{kind}_query", sql="delete from fruit")


async def test_many_rows_are_cut_and_say_so(either):
    user, kind = either
    endless = "with recursive n(i) as (select 1 union all select i + 1 from n) select i from n"
    output = await user.output(f"{kind}_query", sql=endless)
    assert len(output["rows"]) == 200 and "first 200" in output["note"]


async def test_a_wrong_datasette_address_says_so(new_user, datasette):
    assert "HTTP 404" in await new_user(f'Datasette("{datasette}/nothing")').error("datasette_schema")
    with pytest.raises(lathe.LatheError, match="one database"):
        await new_user(f'Datasette("{datasette}")').chat.tools()


async def test_a_model_can_retry_and_answer_without_asking(user):
    model = ScriptedModel(
        call("sqlite_query", sql="select max(cost) from fruit"),
        call("sqlite_query", sql="select max(price) as most from fruit"),
        say("4"),
    )
    user.chat.model = model
    await user.chat.start("What is the highest price?")
    assert '"most": 4.0' in repr(model.answers[-1])


@pytest.mark.parametrize(
    ("sql", "rows"),
    [
        ("select a.name, b.name from fruit a, fruit b limit 1", [{"name": "pêche", "name:1": "pêche"}]),
        ("select photo from fruit limit 1", [{"photo": "<2 bytes>"}]),
        ("select value from json_each('[7]')", [{"value": 7}]),
        ("select body from notes where notes match 'ripe'", [{"body": "ripe figs"}]),
        ("select name from pragma_table_info('fruit') limit 1", [{"name": "name"}]),
    ],
)
async def test_sqlite_allows_every_kind_of_reading(user, sql, rows):
    assert await user.output("sqlite_query", sql=sql) == rows


@pytest.mark.parametrize(
    "sql",
    [
        "update fruit set price = 0",
        "drop table fruit",
        "create temp table t (a)",
        "attach 'other.db' as other",
        "vacuum into 'copy.db'",
        "pragma journal_mode = wal",
        "pragma writable_schema = on",
        "update sqlite_master set sql = ''",
        "select load_extension('x')",
        "select 1; delete from fruit",
        "select zeroblob(1e9)",
    ],
)
async def test_sqlite_changes_nothing(user, shop, workspace, sql):
    before = shop.read_bytes()
    await user.error("sqlite_query", sql=sql)
    assert shop.read_bytes() == before
    assert list(shop.parent.iterdir()) == [shop] and not list(workspace.iterdir())


async def test_sqlite_has_a_time_limit(user, monkeypatch):
    monkeypatch.setattr("lathe_tools.data.SECONDS", 0.2)
    endless = "with recursive n(i) as (select 1 union all select i + 1 from n) select count(*) from n"
    assert "timed out" in await user.error("sqlite_query", sql=endless)


async def test_a_file_that_is_no_database_is_named_and_not_created(new_user, workspace):
    (workspace / "text.db").write_text("words " * 100)
    assert "not a database" in await new_user('SQLite("text.db")').error("sqlite_query", sql="select * from t")
    assert "no database file" in await new_user('SQLite("missing.db")').error("sqlite_schema")
    assert not (workspace / "missing.db").exists()
