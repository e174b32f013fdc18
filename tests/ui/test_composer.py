import asyncio

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDragEnterEvent, QDropEvent, QImage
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
    (workspace / "a.bin").write_bytes(bytes(range(32)) * 9)
    (workspace / "a.txt").write_text("hello")
    window = await open_window(ScriptedModel())
    drop(window.view.composer.editor.viewport(), workspace / "a.bin", workspace / "a.txt")
    assert "a.bin is" in ui.text(await ui.dialog())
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


async def test_a_pasted_picture_reaches_the_model_and_has_a_thumbnail(ui, open_window):
    window = await open_window(model := ScriptedModel(say("Green.")))
    picture = QImage(120, 40, QImage.Format.Format_RGB32)
    picture.fill(QColor("lime"))
    QApplication.clipboard().setImage(picture)
    window.view.composer.editor.paste()
    await ui.until(lambda: ui.button(window, "Remove Pasted picture.png"))
    await ui.ask(window, "Which colour?")
    (sent,) = model.requests[0].messages[-1].pictures
    assert QImage.fromData(sent.data).size() == picture.size()
    thumbnail = ui.button(window.view.timeline, "Pasted picture.png").icon().pixmap(32).toImage()
    assert thumbnail.pixelColor(5, 5).green() > 240


async def test_copied_cells_are_pasted_as_text_and_not_as_their_picture(ui, open_window):
    window = await open_window(ScriptedModel())
    data = QMimeData()
    data.setText("Pears\t12")
    data.setImageData(QImage(9, 9, QImage.Format.Format_RGB32))
    window.view.composer.editor.insertFromMimeData(data)
    assert window.view.composer.draft.text == "Pears\t12"


async def test_messages_typed_during_a_reply_are_sent_after_it_even_from_another_chat(ui, open_window):
    go_on = asyncio.Event()
    window = await open_window(model := ScriptedModel([go_on.wait, *say("1")], say("2"), say("3")))
    chat = window.view.chat
    for text in ("one", "two", "never", "three"):
        ui.send(window, text)
        if text == "never":
            ui.click(await ui.until(lambda: ui.button(window, "Take this message back")))
            assert window.view.composer.editor.toPlainText() == "never"
            window.view.composer.editor.clear()
    await ui.until(lambda: "Queued: two" in ui.text(window))
    ui.click(window, "New chat")
    go_on.set()
    await ui.until(lambda: not model.replies and not chat.running)
    assert said(model) == ["one", "1", "two", "2", "three"]


async def test_drafts_and_their_attachments_survive_a_restart_without_keys(app, ui, open_window, workspace):
    app.keychain.set("openai", key := "sk-0123456789abcdefghij")
    (workspace / "a.txt").write_text("hello")
    window = await open_window(ScriptedModel(say("Hi")))
    await ui.ask(window, "Sent")
    first = window.view.chat
    drop(window.view, workspace / "a.txt")
    await ui.until(lambda: ui.button(window, "Remove a.txt"))
    ui.type(window.view.composer.editor, f"Half {key}")
    ui.click(window, "New chat")
    assert window.view.composer.editor.toPlainText() == ""
    ui.type(window.view.composer.editor, "In a new chat")
    window.close()
    await app.chats.release(window.view.chat)
    again = await open_window()
    assert again.view.composer.editor.toPlainText() == "In a new chat"
    again.show_chat(first)
    draft = again.view.composer.draft
    assert draft.text.startswith("Half ") and key not in draft.text
    assert draft.attachments["a.txt"].text == "hello"


async def test_a_chat_has_its_own_temperature_and_thinking(ui, open_window):
    window = await open_window(model := ScriptedModel(say("Hi")))
    ui.click(window, "Chat settings")
    dialog = await ui.dialog()
    ui.type(dialog.options.fields["temperature"], "hot")
    ui.click(dialog, "Apply")
    assert "temperature" in ui.text(dialog)
    dialog.options.fields["temperature"].setText("0,2")
    dialog.options.fields["thinking"].setCurrentText("Off")
    ui.click(dialog, "Apply")
    await ui.until(lambda: window.view.chat.setup.options)
    await ui.ask(window, "Hello")
    assert (model.requests[0].options.temperature, model.requests[0].options.thinking) == (0.2, False)
