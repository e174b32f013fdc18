import asyncio
import json
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from lathe.app import App
from lathe.app.chats.export import export_json, export_markdown, import_json
from lathe.app.chats.manager import MOST_AWAKE
from lathe.core.errors import LatheError
from lathe.core.events import Done, Prompt, Step, ToolResult, Trace
from lathe.core.messages import Text, Thinking
from lathe.store.chats import ChatRow, ChatStore
from lathe.store.database import Database
from lathe.store.events import EventStore
from lathe.store.setup import Setup
from tests.support.chats import chat_with, of_type
from tests.support.scripted import ScriptedModel, call, say

ROOT = Path(__file__).parents[3]


def echo(text: str) -> str:
    return text


async def answered(app, prompt, *replies, **setup):
    chat = chat_with(app, ScriptedModel(*replies), echo, **setup)
    await chat.start(prompt)
    return chat


@given(st.lists(st.text(st.characters() | st.sampled_from('"\\}\0\ud83d')), min_size=1))
def test_streamed_text_is_stored_exactly_as_one_event(tmp_path_factory, pieces):
    database = Database(tmp_path_factory.mktemp("store") / "lathe.db")
    ChatStore(database).save(ChatRow("c", "", Setup(), 0, 0))
    store = EventStore(database)
    turn = store.open_turn("c", Prompt("Go"), None)
    for event in (*map(Thinking, pieces), *map(Text, pieces)):
        store.append("c", turn, [event])
    whole = [Thinking("".join(pieces)), Text("".join(pieces))]
    assert store.read([turn])[1:] == whole
    store.append("c", turn, [Done("answered")])
    assert store.read([turn])[1:] == [*whole, Done("answered")]
    assert len(database.query("SELECT id FROM events")) == 4
    database.close()


async def test_a_chat_is_whole_after_kill_9(app):
    code = """
import asyncio
from lathe.app import App
from tests.support.chats import chat_with
from tests.support.scripted import ScriptedModel, call, say

async def hang():
    print("shown", flush=True)
    await asyncio.Future()

async def main():
    chat = chat_with(App(), ScriptedModel(say("First."), say("Half ") + say("way") + call("hang")), hang)
    await chat.start("One")
    await chat.start("Two")

asyncio.run(main())
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, cwd=ROOT) as child:
        try:
            assert child.stdout.readline().strip() == b"shown"
            chat = app.chats.open(app.chats.recent()[0].id)
            assert not isinstance(chat.turns(1, 2)[0][-1], Done), "a turn running elsewhere is left alone"
            with pytest.raises(LatheError, match="another Lathe process"):
                chat.start("Three")
        finally:
            child.kill()
    async with App() as restarted:
        chat = restarted.chats.open(chat.id)
        assert [event.text for event in of_type(chat.events, Prompt | Text)] == ["One", "First.", "Two", "Half way"]
        assert "Lathe closed" in of_type(chat.events, ToolResult)[0].result.error
        assert chat.events[-1] == Done("interrupted")


async def test_a_chat_keeps_its_title_and_setup_and_an_empty_one_is_not_saved(app):
    app.chats.new().configure(system="Never used")
    chat = await answered(app, "Please   summarise\n" + "this " * 30, say("Yes."), system="Be brief.")
    chat.configure(tools=("files",), model="other")
    async with App() as restarted:
        (row,) = restarted.chats.recent()
    assert row.title.startswith("Please summarise this")
    assert len(row.title) <= 60
    assert (row.setup.system, row.setup.tools, row.setup.model) == ("Be brief.", ("files",), "other")


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("GIRAFFE", ["Animals"]),
        ("raff tall", ["Animals"]),
        ("東京", ["Cities"]),
        ("café", ["Cities"]),
        ("citi", ["Cities"]),
        ('"tall" OR (*', []),
        ("giraffe café", []),
        ("", ["Cities", "Animals"]),
    ],
)
async def test_search_finds_titles_and_messages_and_takes_the_query_as_text(app, query, titles):
    await answered(app, "Animals", say("A gir") + say("affe is tall."))
    await answered(app, "Cities", say("A CAFÉ in 東京."))
    assert [row.title for row in app.chats.search(query)] == titles


async def test_a_deleted_chat_can_be_restored_until_it_is_erased(app):
    chat = await answered(app, "Secret plan", say("Noted."))
    await app.chats.delete(chat.id)
    assert app.chats.recent() == app.chats.search("plan") == []
    app.chats.restore(chat.id)
    assert of_type(app.chats.open(chat.id).events, Text) == [Text("Noted.")]
    await app.chats.delete(chat.id)
    ChatStore(app.database).purge(time.time())
    assert app.database.query("SELECT * FROM events") == app.database.query("SELECT * FROM words") == []


async def test_two_chats_run_at_once(app):
    second_done = asyncio.Event()
    first = chat_with(app, ScriptedModel([second_done.wait, *say("Late.")]))
    ended = first.start("Slow")
    await answered(app, "Quick", say("Early."))
    assert app.chats.is_running(first.id)
    second_done.set()
    assert await ended == Done("answered")


async def test_a_step_keeps_its_trace_and_attachments_reach_the_model(app):
    trace = Trace("s", "the prompt", "raw")
    chat = await answered(app, Prompt("Sum up", {"a.txt": "Some text"}), [trace, Step(1, 0, 1, 0.1, id="s")])
    assert chat.trace("s") == trace
    assert chat.model.requests[0].messages[0].text == "Attached file a.txt:\nSome text\n\nSum up"


async def test_an_oversized_prompt_is_refused_and_saves_nothing(app):
    with pytest.raises(LatheError, match="at most 2,000,000 characters"):
        app.chats.new().start("x" * 2_000_001)
    assert app.chats.recent() == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
async def test_an_exported_chat_imports_whole_but_switches_nothing_on(app, tmp_path, encoding):
    replies = [Thinking("Hm."), *call("echo", text="é\n😀")], say("Done.")
    chat = await answered(app, "Go", *replies, system="Be brief.", tools=("files",))
    (tmp_path / "chat.json").write_text(export_json(app, chat), encoding=encoding, newline="\r\n")
    copy = import_json(app, tmp_path / "chat.json")
    assert copy.events[1:] == chat.turns(0, 1)[0][1:]
    assert (copy.title, copy.setup.system, copy.setup.tools) == ("Go", "Be brief.", ("core", "display"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": "other"}, "not a chat exported from Lathe"),
        ({"version": 3}, "newer Lathe"),
        ({"events": [{"type": "mystery"}]}, "mystery"),
        ({"events": [{"type": "prompt", "text": 5}]}, "Cannot import"),
        ({"events": 3}, "Cannot import"),
    ],
)
async def test_a_bad_import_names_the_cause_and_adds_nothing(app, tmp_path, change, message):
    chat = await answered(app, "Go", say("Done."))
    (tmp_path / "chat.json").write_text(json.dumps(json.loads(export_json(app, chat)) | change))
    with pytest.raises(LatheError, match=message):
        import_json(app, tmp_path / "chat.json")
    assert len(app.chats.recent()) == 1


async def test_markdown_export_keeps_untrusted_text_as_text(app):
    markup = "```\n<script>x</script> ![x](http://example.org/x.png)"
    chat = await answered(app, markup, say("**Bold**") + call("echo", text=markup), say(markup[4:]))
    html = MarkdownIt().render(export_markdown(chat))
    assert "<strong>Bold</strong>" in html
    assert "<script" not in html
    assert "<img" not in html


async def test_presets_are_saved_by_name(app):
    setup = app.chats.fresh_setup(system="Review code.", tools=("files",))
    app.chats.presets.save("Reviewer", setup)
    async with App() as restarted:
        assert restarted.chats.new(restarted.chats.presets.all()["Reviewer"]).setup == setup


async def test_only_the_chats_used_lately_keep_their_tools_running(app):
    closed = []
    chats = [await answered(app, "Go", say("1"), say("2")) for _ in range(MOST_AWAKE + 1)]
    for chat in chats:
        chat.state["engine"] = SimpleNamespace(close=partial(closed.append, chat))
    await chats[0].start("Again")
    assert closed == [chats[1]]
    assert await chats[1].start("Again") == Done("answered")
