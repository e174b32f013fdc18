import json
import time

import pytest

from lathe.app import App
from lathe.app.chats.export import export_json, import_json
from lathe.app.chats.run_spec import RunSpec, TurnOptions
from lathe.core.approval import Decision
from lathe.core.errors import LatheError, ModelError
from lathe.core.events import Done, Prompt
from lathe.core.messages import Document, Picture, Text
from lathe.core.results import Image, Result
from lathe.store.chats import ChatStore
from tests.support.chats import chat_with, of_type
from tests.support.scripted import ScriptedModel, call, say


def words(chat):
    return [event.text for event in of_type(chat.events, Prompt | Text)]


async def branched(app):
    """One, Two and Three, and then Two edited."""
    chat = chat_with(app, ScriptedModel(say("1"), say("2"), say("3"), say("II")))
    for text in ("One", "Two", "Three"):
        await chat.start(Prompt(text, id=text))
    await chat.start(RunSpec(Prompt("Zwei", id="Zwei"), replaces="Two"))
    return chat


async def test_an_edit_adds_a_branch_and_the_model_reads_only_that_one(app):
    chat = await branched(app)
    assert words(chat) == ["One", "1", "Zwei", "II"]
    assert [message.text for message in chat.model.requests[-1].messages] == ["One", "1", "Zwei"]
    assert chat.tree().versions("Zwei") == ["Two", "Zwei"]
    chat.switch_to("Two")
    async with App() as restarted:
        assert words(restarted.chats.open(chat.id)) == ["One", "1", "Two", "2", "Three", "3"]


async def test_a_failed_regeneration_keeps_the_old_answer(app):
    chat = chat_with(app, ScriptedModel(say("Kept."), [ModelError("The file is missing.")]))
    await chat.start(prompt := Prompt("Go"))
    assert await chat.start(RunSpec(prompt, replaces=prompt.id)) == Done("error")
    old, new = chat.tree().versions(prompt.id)
    assert old == prompt.id != new
    chat.switch_to(old)
    assert words(chat) == ["Go", "Kept."]


async def test_each_branch_keeps_its_own_undo(app, workspace):
    async def approve(question):
        return Decision("once")

    replies = [reply for name in "ab" for reply in (call("write_file", path=name, content=name), say("Done."))]
    chat, prompt = chat_with(app, ScriptedModel(*replies), tools=("files",)), Prompt("Write")
    await chat.start(prompt, TurnOptions(approve))
    await chat.start(RunSpec(prompt, options=TurnOptions(approve), replaces=prompt.id))
    await app.control.undo(prompt.id)
    assert [path.name for path in workspace.iterdir()] == ["b"]


async def test_replacing_an_unknown_turn_changes_nothing(app):
    chat = await branched(app)
    with pytest.raises(LatheError, match="not in this chat"):
        chat.start(RunSpec(Prompt("Lost"), replaces="nonesuch"))
    assert (words(chat), chat.running) == (["One", "1", "Zwei", "II"], False)


async def test_an_export_holds_every_branch(app, tmp_path):
    chat = await branched(app)
    (tmp_path / "chat.json").write_text(export_json(app, chat))
    copy = import_json(app, tmp_path / "chat.json")
    assert words(copy) == words(chat)
    copy.switch_to(copy.tree().versions(copy.tree().branch()[1].id)[0])
    assert words(copy) == ["One", "1", "Two", "2", "Three", "3"]


@pytest.mark.parametrize("parents", [{"One": "Three", "Two": "One", "Three": "Two", "Zwei": "One"}, {"One": None}, 3])
async def test_an_export_whose_turns_form_no_tree_is_refused(app, tmp_path, parents):
    exported = json.loads(export_json(app, await branched(app)))
    (tmp_path / "chat.json").write_text(json.dumps(exported | {"parents": parents}))
    with pytest.raises(LatheError, match="Cannot import"):
        import_json(app, tmp_path / "chat.json")


async def test_a_file_is_stored_once_and_goes_with_the_last_chat_that_refers_to_it(app):
    def draw():
        return Result("Drawn.", views=(Image.from_bytes(b"pixels"),))

    files = (Document("a.txt", "Text \ud83d"), Picture.from_bytes("b.png", b"pixels"))
    chats = [chat_with(app, ScriptedModel(call("draw"), say("Seen.")), draw) for _ in range(2)]
    for chat in chats:
        await chat.start(Prompt("Look", files=files))
        assert chat.events[0].files == files
    asked, _, answered = chats[0].model.requests[-1].messages
    assert [picture.data for picture in (*asked.pictures, *answered.answers[0].pictures)] == [b"pixels"] * 2
    for chat, left in zip(chats, (2, 0), strict=True):
        assert len(app.database.query("SELECT digest FROM blobs")) == 2
        await app.chats.delete(chat.id)
        ChatStore(app.database).purge(time.time())
        assert len(app.database.query("SELECT digest FROM blobs")) == left
