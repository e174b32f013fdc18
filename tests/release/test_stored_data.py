"""What release 0.1.0 stored opens whole, and its chats go on and undo."""

import json
import re
import sqlite3
from contextlib import closing

import pytest

import lathe
from tests.release.internals import App, events_of, go_on, import_json, lathe_json, run_lathe
from tests.release.released_data import lay_out_format1
from tests.support.hub import Hub, tiny_gguf
from tests.support.scripted import ScriptedModel, call, say

TITLES = ["Start a list", "Read the news", "Request 0", "Plan my trip"]
pytestmark = pytest.mark.usefixtures("format1")


@pytest.fixture
async def app(format1):
    async with App() as app:
        yield app


@pytest.fixture
def as_written(tmp_path_factory, format1):
    """Each chat's id and events by title, read from a copy that Lathe never opens."""
    copy = lay_out_format1(tmp_path_factory.mktemp("copy"))
    chats = {}
    with closing(sqlite3.connect(copy.home / "lathe.db")) as database:
        sql = "SELECT title, chat, data FROM events JOIN chats ON chats.id = chat ORDER BY events.id"
        for title, chat_id, data in database.execute(sql):
            event = json.loads(data.replace(copy.root.as_posix(), format1.root.as_posix()))
            chats.setdefault(title, (chat_id, []))[1].append(event)
    return chats


def opened(app, title):
    (row,) = [row for row in app.chats.recent() if row.title == title]
    return app.chats.open(row.id)


def assert_whole(events, released):
    """Events may have gained fields."""
    assert [event["type"] for event in events] == [event["type"] for event in released]
    for event, old in zip(events, released, strict=True):
        assert {key: event.get(key) for key in old} == old


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*") if path.is_file()}


async def test_every_chat_opens_with_every_event(app, as_written):
    assert [row.title for row in app.chats.recent()] == TITLES
    for title in TITLES:
        assert_whole(events_of(opened(app, title)), as_written[title][1])
    kinds = {event["type"] for title in TITLES for event in events_of(opened(app, title))}
    assert kinds >= {"prompt", "thinking", "opaque", "tool_call", "approval", "tool_result", "cut", "aside"}


async def test_a_chat_keeps_its_setup_turns_and_trace(app, format1):
    chat = opened(app, "Plan my trip")
    assert (chat.setup.system, chat.setup.tools, chat.setup.options) == ("Be brief.", ("core", "memory"), {"seed": 7})
    assert chat.workspace.root == format1.workspace
    assert chat.turn_count == 2
    assert (chat.trace("traced").prompt, chat.trace("traced").output) == ("the prompt", "the output")


async def test_old_chats_are_found_by_their_words(app):
    assert [row.title for row in app.chats.search("hours")] == ["Plan my trip"]
    assert [row.title for row in app.chats.search("tidy notes")] == ["Start a list"]


async def test_a_deleted_chat_can_still_be_restored(app, as_written):
    chat_id, released = as_written["Forget this"]
    app.chats.restore(chat_id)
    assert_whole(events_of(opened(app, "Forget this")), released)


async def test_a_chat_goes_on_and_the_model_reads_all_that_came_before(app, as_written):
    model = ScriptedModel(call("calculate", expression="72 / 2"), say("Half is 36."))
    assert await go_on(opened(app, "Plan my trip"), model, "Halve it", app=app) == "answered"
    messages = model.requests[0].messages
    system, first, *rest = [message.text for message in messages if message.text]
    assert system == "Be brief."
    assert all(part in first for part in ("plan.txt", "Three days in 東京.\nOne café a day.", "Plan my trip"))
    assert rest == ["You have 72 hours.", "Chart it", "Here is the chart.", "Halve it"]
    assert [it.name for message in messages for it in message.calls] == ["calculate", "chart", "remember", "remember"]
    assert [answer.text for answer in model.answers[:2]] == ['{"result": 72}', "Drawn."]
    released = as_written["Plan my trip"][1]
    async with App() as restarted:
        events = events_of(opened(restarted, "Plan my trip"))
    assert_whole(events[: len(released)], released)
    assert [it["text"] for it in events[len(released) :] if "text" in it] == ["Halve it", "Half is 36."]


async def test_a_chat_that_outgrew_the_context_goes_on_within_it(app):
    model = ScriptedModel(say("Still here."), context_size=900)
    assert await go_on(opened(app, "Request 0"), model, "And now?", app=app) == "answered"
    texts = [message.text for message in model.requests[0].messages]
    assert texts[-2:] == ["Out of steps.", "And now?"]
    assert "Request 0" not in texts
    assert await model.count(model.requests[0]) < 900


@pytest.mark.parametrize(("title", "allowed"), [("Start a list", True), ("Read the news", False)])
async def test_a_grant_holds_in_its_own_chat_only(app, format1, title, allowed):
    model = ScriptedModel(call("write_file", path="todo.txt", content="Rest\n"), say("Done."))
    await go_on(opened(app, title), model, "Change the list", app=app)
    assert model.answers[-1].ok == allowed
    assert (format1.workspace / "todo.txt").read_text() == ("Rest\n" if allowed else "Tidy up\n")


@pytest.mark.parametrize(("title", "asks"), [("Start a list", False), ("Read the news", True)])
async def test_a_chat_that_read_the_web_is_still_treated_with_care(app, title, asks):
    app.control.add_rules([lathe.Rule("allow", effect="plugin")])
    chat, questions = opened(app, title), []
    chat.configure(tools=("greeter",))

    async def approver(question):
        questions.append(question)
        return lathe.Decision("deny")

    model = ScriptedModel(call("greet", name="Bo"), say("Done."))
    await go_on(chat, model, "Greet Bo", app=app, approver=approver)
    assert model.answers[-1].ok != asks
    assert [any("web" in warning for warning in question.warnings) for question in questions] == [True] * asks


def test_the_pending_turns_undo_one_at_a_time(format1):
    assert files_in(format1.workspace) == {
        "notes.txt": "Feed the cat.\n",
        "out/summary.txt": "A summary.\n",
        "todo.txt": "Tidy up\n",
    }
    assert run_lathe("undo", "--list").stdout.count("Start a list") == 2
    assert "-Feed teh cat.\n+Feed the cat." in run_lathe("undo", "--diff").stdout
    original = {"notes.txt": "Feed teh cat.\n", "old.txt": "Old news.\n"}
    run_lathe("undo")
    assert files_in(format1.workspace) == original | {"todo.txt": "Tidy up\n"}
    assert not (format1.workspace / "out").exists()
    run_lathe("undo")
    assert files_in(format1.workspace) == original
    assert run_lathe("undo").stdout == "Nothing to undo.\n"


async def test_an_old_turn_undoes_by_its_id_after_the_chat_went_on(app, format1, as_written):
    model = ScriptedModel(call("write_file", path="drafts/new.txt", content="New\n"), say("Done."))
    await go_on(opened(app, "Start a list"), model, "One more", app=app)
    (turn,) = [event["id"] for event in as_written["Start a list"][1] if event.get("text") == "Tidy the notes"]
    await app.control.undo(turn)
    assert sorted(files_in(format1.workspace)) == ["drafts/new.txt", "notes.txt", "old.txt", "todo.txt"]


async def test_the_exported_chat_imports_and_goes_on(app, format1):
    released = json.loads(format1.exported_chat.read_bytes())["events"]
    for event in released:
        if event["type"] == "prompt":
            del event["id"]  # an imported turn gets a new one
    chat = import_json(app, format1.exported_chat)
    assert (chat.title, chat.setup.system) == ("Plan my trip", "Be brief.")
    assert_whole(events_of(chat), released)
    assert await go_on(chat, ScriptedModel(say("Enjoy.")), "Thanks", app=app) == "answered"


async def test_the_preset_is_kept(app, format1):
    ((name, preset),) = app.chats.presets.all().items()
    assert (name, preset.model, preset.system, preset.tools) == ("Reviewer", "mine", "Review code.", ("files",))
    assert preset.options == {"temperature": 0}
    assert app.chats.new(preset).workspace.root == format1.workspace


def test_memory_is_kept():
    recalled = json.loads(run_lathe("tools", "run", "recall", "--yes").stdout)
    assert recalled["output"] == {"Home city": "Zürich", "diet": "No nuts"}


def test_the_log_holds_every_call(as_written):
    entries = {entry["id"]: entry for entry in lathe_json("logs")}
    for title in TITLES:
        for event in as_written[title][1]:
            if event["type"] == "tool_call":
                entry = entries.pop(event["id"])
                assert (entry["tool"], entry["arguments"]) == (event["name"], event["arguments"])
                assert entry["chat_title"] == title
    (by_hand,) = entries.values()
    assert (by_hand["tool"], by_hand["by"], by_hand["result"]["output"]) == ("greet", "--yes", "Hello, Ada!")
    (denied,) = [entry for entry in lathe_json("logs") if entry["outcome"] != "ok"]
    assert (denied["outcome"], denied["by"]) == ("denied", "user")
    assert "Not there." in denied["result"]["error"]


async def test_the_settings_are_kept(app):
    settings = app.settings.load()
    assert (settings.limits.max_steps, settings.tools.disabled) == (7, ("run_javascript",))
    assert (settings.for_model("mine").context_size, settings.for_model("mine").temperature) == (2048, 0.3)
    assert settings.providers["office"].base_url == "https://models.example/v1"
    assert app.chats.new().setup.tools == ("core", "files")


def test_the_rules_still_decide(format1):
    (format1.workspace / "private").mkdir()
    (format1.workspace / "private" / "diary.txt").write_text("Dear diary")
    calls = call("read_file", path="private/diary.txt") + call("write_file", path="drafts/a.txt", content="x")
    script = ScriptedModel(calls, say("Done."))
    with lathe.get_model(script) as model:
        model.chain("Go", tools=["files"]).text()
    assert [(answer.ok, answer.denied) for answer in script.answers] == [(False, True), (True, False)]


def test_the_library_keeps_its_models():
    rows = [(it["name"], it["source"], it["default"], it["problem"]) for it in lathe_json("models", "list")]
    assert rows == [("tiny-Q8_0", "acme/tiny", True, None), ("mine", "Added file", False, None)]


def test_the_unfinished_download_goes_on_from_where_it_stopped(monkeypatch):
    import huggingface_hub.constants  # noqa: F401  (it reads HF_ENDPOINT once, and must not keep a test's)

    (reference,) = re.findall(r"`lathe models pull (\S+)`", run_lathe("models", "list").stderr)
    with closing(Hub()) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        hub.publish("acme/half", {"half-Q4_K_M.gguf": tiny_gguf(2048, fill=2)})
        run_lathe("models", "pull", reference)
        assert hub.ranges == [1000]
    assert "half-Q4_K_M" in [row["name"] for row in lathe_json("models", "list")]


def test_plugins_and_servers_keep_their_names_and_run():
    (plugin,) = lathe_json("plugins", "list")
    assert (plugin["name"], sorted(plugin["tools"])) == ("greeter", ["greet", "greeter_calculate"])
    assert json.loads(run_lathe("tools", "run", "greet", '{"name": "Bo"}', "--yes").stdout)["output"] == "Hello, Bo!"
    (server,) = lathe_json("mcp", "list")
    assert (server["name"], server["source"], server["state"]) == ("notes", "notes-server --quiet", "disabled")


def test_a_saved_key_is_still_listed():
    assert {row["name"]: row["source"] for row in lathe_json("keys", "list")}["office"] == "keychain"
