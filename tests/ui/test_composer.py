import asyncio

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from lathe.system.settings import Provider
from lathe.ui.chat.view import WARM_AFTER_MS
from tests.support.scripted import ScriptedModel, call, say


def drop(widget, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    for kind in (QDragEnterEvent, QDropEvent):
        keys = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(widget, kind(QPointF(9, 9), Qt.DropAction.CopyAction, data, *keys))


def said(model):
    return [message.text for message in model.requests[-1].messages]


async def test_enter_sends_and_shift_enter_breaks_the_line(ui, open_window):
    window = await open_window(model := ScriptedModel(say("Hi")))
    editor = window.view.composer.editor
    ui.press(editor, Qt.Key.Key_Return)
    assert not window.view.chat.running
    ui.type(editor, "one")
    ui.press(editor, Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    await ui.ask(window, "two")
    assert said(model) == ["one\ntwo"]
    assert editor.toPlainText() == ""


async def test_escape_stops_and_what_was_typed_meanwhile_is_kept(ui, open_window):
    window = await open_window(ScriptedModel([asyncio.Event().wait]))
    ui.send(window, "Go")
    ui.send(window, "Next")
    ui.press(window.view.composer.editor, Qt.Key.Key_Escape)
    await ui.answered(window)
    assert window.view.chat.turn_count == 1
    assert window.view.composer.editor.toPlainText() == "Next"


async def test_the_model_reads_the_draft_once_typing_pauses(ui, open_window):
    window = await open_window(model := ScriptedModel())
    ui.type(window.view.composer.editor, "Half a thought")
    await ui.until(lambda: model.warmed)
    assert [request.messages[-1].text for request in model.warmed] == ["Half a thought"]


async def test_a_chat_that_leaves_the_machine_says_so_and_its_draft_stays_here(app, ui, open_window):
    window = await open_window(model := ScriptedModel([asyncio.Event().wait]))
    assert "On this machine" in ui.text(window)
    app.models.providers.save("work", Provider(kind="openai", base_url="https://llm.example.test/v1"))
    with app.settings.edit() as settings:
        settings["default_model"] = "work/big"
    assert "Leaves this machine: llm.example.test" in ui.text(window)
    ui.type(window.view.composer.editor, "A secret")
    await asyncio.sleep(2 * WARM_AFTER_MS / 1000)
    assert model.warmed == []
    ui.send(window, ".")
    window.view.chat.configure(model="a-local-one")
    assert "Leaves this machine" in ui.text(window), "the running turn keeps its model"
    await window.view.chat.stop()
    assert "On this machine" in ui.text(window)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
async def test_a_dropped_file_reaches_the_model(ui, open_window, workspace, encoding):
    (workspace / "menu.txt").write_bytes("café\r\ncrème\r\n".encode(encoding))
    window = await open_window(model := ScriptedModel(say("Read.")))
    drop(window.view, workspace / "menu.txt")
    await ui.until(lambda: ui.button(window, "Remove menu.txt"))
    await ui.ask(window, "Translate")
    assert "café\ncrème\n" in said(model)[0]
    assert ui.button(window.view.timeline, "menu.txt")


async def test_a_file_that_is_not_text_is_refused_and_the_others_are_kept(ui, open_window, workspace):
    (workspace / "photo.png").write_bytes(b"\x89PNG\0\0\0" * 9)
    (workspace / "a.txt").write_text("hello")
    window = await open_window(ScriptedModel())
    drop(window.view.composer.editor.viewport(), workspace / "photo.png", workspace / "a.txt")
    assert "photo.png is binary" in ui.text(await ui.dialog())
    assert {name: it.text for name, it in window.view.composer.draft.attachments.items()} == {"a.txt": "hello"}
    assert window.view.composer.editor.toPlainText() == ""


async def test_editing_a_message_replaces_it_and_brings_back_the_draft(ui, open_window):
    window = await open_window(model := ScriptedModel(say("A"), say("Old reply"), say("New reply")))
    await ui.ask(window, "first")
    await ui.ask(window, "second")
    ui.type(window.view.composer.editor, "unsent")
    ui.click(window, "Edit and resend")
    await ui.ask(window, " thoughts")
    assert said(model) == ["first", "A", "second thoughts"]
    assert "Old reply" not in ui.text(window)
    assert window.view.composer.editor.toPlainText() == "unsent"


async def test_cancelling_an_edit_changes_nothing(ui, open_window):
    window = await open_window(ScriptedModel(say("Kept")))
    await ui.ask(window, "first")
    ui.click(window, "Edit and resend")
    ui.press(window.view.composer.editor, Qt.Key.Key_Escape)
    assert window.view.composer.editor.toPlainText() == ""
    assert "Kept" in ui.text(window)


async def test_regenerate_asks_again(ui, open_window):
    window = await open_window(model := ScriptedModel(say("Old reply"), say("New reply")))
    await ui.ask(window, "Hello")
    ui.click(window, "Regenerate")
    await ui.until(lambda: "New reply" in ui.text(window))
    assert "Old reply" not in ui.text(window)
    assert said(model) == ["Hello"]


async def test_step_mode_pauses_before_a_call(ui, open_window):
    window = await open_window(model := ScriptedModel(call("calculate", expression="6*7"), say("Done")))
    ui.choose(window, "Step mode")
    ui.send(window, "Go")
    assert "6*7" in ui.text(await ui.dialog())
    assert len(model.requests) == 1
