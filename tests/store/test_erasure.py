import json
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from lathe.app import App
from lathe.core.messages import Call
from lathe.store.chats import ChatStore
from lathe.store.log import UNSAVED_DAYS, Filter
from lathe.system.paths import Paths
from tests.release.released_data import lay_out_format1
from tests.support.chats import chat_with
from tests.support.scripted import ScriptedModel, call, say


def files_holding(text, folder):
    return [path.name for path in folder.glob("lathe.*") if text.encode() in path.read_bytes()]


def logs(*arguments, answer=""):
    command = [sys.executable, "-m", "lathe", "logs", *arguments]
    return subprocess.run(command, input=answer, capture_output=True, encoding="utf-8")


async def asked(app, word):
    chat = chat_with(app, ScriptedModel(call("calculate", expression=word), say(f"No {word}.")), tools=("core",))
    await chat.start(f"About {word}")
    return chat


async def test_an_erased_chat_leaves_nothing_in_any_file(app, home):
    gone, kept = await asked(app, "ҩҩҩ"), await asked(app, "gardening")
    await app.chats.delete(gone.id)
    assert {entry.chat for entry in app.log.entries()} == {gone.id, kept.id}, "it can still be restored"
    assert files_holding("ҩҩҩ", home)
    assert logs("--erase-deleted-chats", "--yes").returncode == 0
    assert [entry.chat for entry in app.log.entries()] == [kept.id]
    assert files_holding("ҩҩ", home) == []
    assert app.database.query("SELECT * FROM traces WHERE chat = ?", (gone.id,)) == []
    assert [row.id for row in app.chats.search("gardening")] == [kept.id]


async def test_erasing_reaches_the_backup_of_a_migration_and_leaves_the_rest_of_it(tmp_path):
    home = lay_out_format1(tmp_path).home
    async with App(Paths.under(home)) as app:
        (trip,) = app.chats.search("Plan my trip")
        await app.chats.delete(trip.id)
        ChatStore(app.database).purge(time.time())
        assert "lathe.v1.backup" in files_holding("3 * 24", home)
    async with App(Paths.under(home)) as app:
        assert app.log.erase(Filter(tool="greet")) == 1
        assert files_holding("3 * 24", home) == files_holding("Plan my trip", home) == []
        with closing(sqlite3.connect(home / "lathe.v1.backup")) as backup:
            assert backup.execute("SELECT count(*) FROM calls").fetchone() == (app.log.count(Filter()),)
            assert backup.execute("SELECT count(*) FROM chats").fetchone() == (len(app.chats.recent()),)


async def test_only_calls_of_unsaved_chats_expire(app):
    saved = await asked(app, "gardening")
    app.log.note("unsaved", Call("1", "old", {}))
    app.database.query("UPDATE calls SET at = at - ?", ((UNSAVED_DAYS + 1) * 86400,))
    app.log.note("unsaved", Call("2", "recent", {}))
    async with App() as next_start:
        left = [(entry.chat, entry.tool) for entry in next_start.log.entries()]
    assert left == [("unsaved", "recent"), (saved.id, "calculate")]


@pytest.mark.parametrize(("answer", "left"), [("y\n", ["other"]), ("", ["private", "other"])])
async def test_the_command_asks_and_erases_what_its_filters_choose(app, answer, left):
    for name in ("private", "other"):
        app.log.note("unsaved", Call(name, name, {}))
    assert "Erase 1 of" in logs("--erase", "-T", "private", answer=answer).stderr
    assert [entry["tool"] for entry in json.loads(logs("--json").stdout)] == left
