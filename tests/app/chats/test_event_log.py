import asyncio
import sqlite3
from contextlib import closing

from lathe.core.events import Done, Error
from lathe.core.messages import Text
from lathe.store.database import StoreError
from lathe.store.events import EventStore
from tests.support.chats import chat_with, of_type
from tests.support.scripted import ScriptedModel, call, say


def text_of(events):
    return "".join(event.text for event in of_type(events, Text))


async def test_nothing_is_shown_before_it_is_stored_and_text_is_written_in_batches(app, monkeypatch):
    batches, append = [], EventStore.append
    monkeypatch.setattr(EventStore, "append", lambda *arguments: (batches.append(1), append(*arguments)))
    chat, shown, checks = chat_with(app, ScriptedModel([Text(f"{n} ") for n in range(2000)])), [], []

    def check(event):
        shown.append(event)
        if len(shown) % 100 == 2:
            checks.append(text_of(EventStore(app.database).read([chat.tree().head])).startswith(text_of(shown)))
            checks.append(text_of(chat.turns(0, 1)[0]) == text_of(shown))

    chat.happened.connect(check)
    await chat.start("Count")
    assert checks and all(checks)
    assert text_of(shown) == text_of(chat.events) == "".join(f"{n} " for n in range(2000))
    assert len(batches) < 200


async def test_another_writer_holds_up_the_text_but_not_the_event_loop(app):
    with closing(sqlite3.connect(app.database.path, isolation_level=None)) as other:

        async def lock():
            other.execute("BEGIN IMMEDIATE")

        async def unlock():
            await asyncio.sleep(0.1)
            seen_meanwhile.extend([text_of(shown), len(app.chats.recent())])
            other.execute("COMMIT")

        chat, shown, seen_meanwhile = chat_with(app, ScriptedModel([lock, Text("Late."), unlock])), [], []
        chat.happened.connect(shown.append)
        assert await chat.start("Go") == Done("answered")
    assert seen_meanwhile == ["", 1]
    assert text_of(shown) == "Late."


async def test_a_call_that_cannot_be_stored_never_runs_and_the_chat_goes_on(app, monkeypatch):
    ran = []

    def act():
        ran.append(True)

    def fail(*_):
        raise StoreError("The disk is full.")

    chat, shown = chat_with(app, ScriptedModel(call("act"), say("Back.")), act), []
    chat.happened.connect(shown.append)
    with monkeypatch.context() as patch:
        patch.setattr(EventStore, "append", fail)
        assert await chat.start("Go") == Done("error")
    assert (ran, shown[1:]) == ([], [Error("The disk is full."), Done("error")])
    assert await chat.start("Again") == Done("answered")
    assert of_type(chat.events, Done) == [Done("interrupted"), Done("answered")]
