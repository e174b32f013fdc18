import asyncio

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QLineEdit, QPlainTextEdit, QTextEdit

from lathe.core.events import Done, Prompt
from lathe.core.messages import Text
from lathe.ui import theme
from lathe.ui.models.welcome import Welcome
from lathe.ui.pages import SECTIONS
from lathe.ui.saved_layout import SavedLayout
from lathe.ui.widgets import Page
from tests.support.scripted import ScriptedModel, call, say

CONTROL = Qt.KeyboardModifier.ControlModifier


def saved_chat(app, title, reply="Fine."):
    return app.chats.add(title, app.chats.fresh_setup(), [Prompt(title), Text(reply), Done("answered")])


def titles(window):
    chats = window.sidebar.list
    return [item.text() for item in map(chats.item, range(chats.count())) if item.flags()]


async def answer_with(ui, dialog, text):
    field = dialog.findChild(QLineEdit)
    ui.type(field, text)
    ui.press(field, Qt.Key.Key_Return)
    await asyncio.sleep(0.01)


async def test_a_first_run_leads_to_getting_a_model(ui, open_window):
    window = await open_window()
    assert ui.find(window, Welcome)
    assert not window.view.composer.isVisible()


async def test_a_chat_goes_on_running_while_another_is_viewed(ui, open_window):
    go_on = asyncio.Event()
    window = await open_window(ScriptedModel([Text("Before, "), go_on.wait, Text("after.")]))
    first = window.view.chat
    ui.send(window, "Slow one")
    ui.type(window.view.composer.editor, "my draft")
    await ui.until(lambda: titles(window) == ["Slow one"] and window.isActiveWindow())
    ui.press(window, Qt.Key.Key_N, CONTROL)
    assert window.view.chat is not first
    go_on.set()
    await ui.until(lambda: not first.running)
    assert "after." not in ui.text(window)
    ui.press(window, Qt.Key.Key_PageDown, CONTROL)
    assert "Before, after." in ui.text(window)
    assert window.view.composer.editor.toPlainText() == "my draft"


async def test_an_unsent_chat_keeps_its_draft(app, ui, open_window):
    window = await open_window(ScriptedModel())
    ui.type(window.view.composer.editor, "Not yet")
    window.show_chat(saved_chat(app, "Other"))
    assert window.view.composer.editor.toPlainText() == ""
    ui.click(window, "New chat")
    assert window.view.composer.editor.toPlainText() == "Not yet"


async def test_search_finds_words_in_replies(app, ui, open_window):
    saved_chat(app, "Animals", "The axolotl regrows limbs.")
    saved_chat(app, "Plants")
    window = await open_window()
    ui.type(window.sidebar.search, "AXOLOTL")
    await ui.until(lambda: titles(window) == ["Animals"])
    ui.press(window.sidebar.search, Qt.Key.Key_Return)
    assert "regrows limbs" in ui.text(window)
    ui.type(window.sidebar.search, " nothing")
    await ui.until(lambda: "No chat has those words." in ui.text(window))


async def test_a_chat_is_renamed_deleted_and_brought_back_from_the_keyboard(app, ui, open_window):
    saved_chat(app, "Old name", "Precious words")
    window = await open_window()
    await ui.until(lambda: titles(window))
    ui.press(window.sidebar.list, Qt.Key.Key_Down)
    ui.press(window.sidebar.list, Qt.Key.Key_F2)
    await answer_with(ui, await ui.dialog(), "<b>New</b> & name")
    await ui.until(lambda: titles(window) == ["<b>New</b> & name"])
    ui.press(window.sidebar.list, Qt.Key.Key_Delete)
    await ui.until(lambda: titles(window) == [])
    assert "Precious words" not in ui.text(window)
    ui.click(window.toast, "Undo")
    await ui.until(lambda: titles(window) == ["<b>New</b> & name"])
    assert "Precious words" in ui.text(window)


async def test_older_chats_are_listed_on_scrolling_down(app, ui, open_window):
    for number in range(120):
        saved_chat(app, f"Chat {number}")
    window = await open_window()
    bar = window.sidebar.list.verticalScrollBar()
    await ui.until(bar.maximum)
    bar.setValue(bar.maximum())
    await ui.until(lambda: len(titles(window)) == 120)


async def test_a_chat_is_exported_and_imported_again(app, ui, open_window, workspace):
    window = await open_window()
    window.show_chat(original := saved_chat(app, "a/b: c?", "Naïve **reply**"))
    for kind, name in (("Markdown", "chat.md"), ("JSON", "chat.json")):
        ui.choose(window, f"Export as {kind}")
        await ui.pick(workspace / name)
        await ui.until((workspace / name).exists)
    assert "Naïve **reply**" in (workspace / "chat.md").read_text(encoding="utf-8")
    ui.choose(window, "Import a chat")
    await ui.pick(workspace / "chat.json")
    await ui.until(lambda: window.view.chat is not original)
    assert "Naïve reply" in ui.text(window)
    ui.choose(window, "Import a chat")
    await ui.pick(workspace / "chat.md")
    assert "chat.md" in ui.text(await ui.dialog())


async def test_a_system_prompt_and_workspace_are_saved_as_a_preset(app, ui, open_window, workspace):
    window = await open_window(model := ScriptedModel(say("Arr")))
    ui.click(window, "Workspace folder")
    await ui.pick(workspace)
    await ui.until(lambda: ui.button(window, "Workspace folder").text() == workspace.name)
    ui.click(window, "Chat settings")
    dialog = await ui.dialog()
    ui.type(dialog.findChild(QPlainTextEdit), "Talk like a pirate.")
    ui.click(dialog, "Save as preset…")
    (naming,) = await ui.until(lambda: [other for other in ui.dialogs() if other is not dialog])
    await answer_with(ui, naming, "Pirate")
    ui.click(dialog, "Apply")
    await ui.until(lambda: window.view.chat.setup.system)
    await ui.ask(window, "Hello")
    assert model.requests[0].messages[0].text == "Talk like a pirate."

    ui.choose(window, "New chat")
    assert window.view.chat.setup.system == ""
    ui.click(window, "Chat settings")
    dialog = await ui.dialog()
    ui.press(next(box for box in dialog.findChildren(QComboBox) if box.accessibleName() == "Preset"), Qt.Key.Key_Down)
    ui.click(dialog, "Apply")
    await ui.until(lambda: window.view.chat.setup.system == "Talk like a pirate.")
    assert window.view.chat.workspace.root == workspace


async def test_a_turns_file_changes_are_undone_from_the_timeline(app, ui, open_window, workspace):
    steps = call("read_file", path="a.txt"), call("write_file", path="a.txt", content="new words")
    window = await open_window(ScriptedModel(*steps, say("Done")))
    window.view.chat.configure(tools=("files",), workspace=str(workspace))
    (workspace / "a.txt").write_text("old words")
    with app.settings.edit() as settings:
        settings["rules"] = [{"action": "allow", "tool": "write_file"}]
    await ui.ask(window, "Write")
    await ui.until(lambda: "Changed a.txt." in ui.text(window))
    ui.click(window, "Review or undo")
    dialog = await ui.dialog()
    await ui.until(lambda: "+new words" in ui.text(dialog))
    ui.click(dialog, "Undo these changes")
    await ui.until(lambda: (workspace / "a.txt").read_text() == "old words")
    await ui.until(lambda: "Undone: Changed a.txt." in ui.text(window))


async def test_layout_appearance_and_chat_are_remembered(app, ui, open_window):
    window = await open_window()
    window.show_chat(saved_chat(app, "Where I was"))
    ui.choose(window, "Show or hide the sidebar")
    ui.choose(window, "Dark")
    assert theme.colors().dark
    window.close()
    theme.apply("light")
    again = await open_window()
    assert again.view.chat.title == "Where I was"
    assert again.sidebar.isHidden()
    assert SavedLayout(app.paths).appearance == "dark"


async def test_a_mistake_in_the_settings_is_named_and_can_be_put_right(app, ui, open_window):
    app.paths.settings.write_text("[limits]\nmax_stepz = 3\n")
    window = await open_window()
    assert "max_stepz" in ui.text(window)
    app.paths.settings.unlink()
    ui.click(window, "Try again")
    await ui.until(lambda: ui.find(window, Welcome))


@pytest.mark.parametrize("name", [page for section in SECTIONS.values() for page in section.pages])
async def test_each_page_opens_fits_a_small_window_and_names_its_buttons(ui, open_window, name):
    window = await open_window(ScriptedModel(), width=620, height=440)
    ui.choose(window, name)
    (page,) = await ui.until(lambda: ui.find(window, Page))
    await asyncio.sleep(0.1)
    assert window.width() == 620
    assert page.horizontalScrollBar().maximum() == 0
    own = [button for button in ui.find(window, QAbstractButton) if button.focusPolicy() & Qt.FocusPolicy.TabFocus]
    assert all(button.text() or button.accessibleName() for button in own)


@pytest.mark.parametrize(("item", "words"), [("Doctor", "Doctor"), ("Keyboard shortcuts", "New chat")])
async def test_help_opens(ui, open_window, item, words):
    ui.choose(await open_window(ScriptedModel()), item)
    assert words in ui.text(await ui.dialog())


def headings(window):
    chats = window.sidebar.list
    return [item.text() for item in map(chats.item, range(chats.count())) if not item.flags()]


async def test_chats_are_grouped_by_folder_pinned_and_deleted_together(app, ui, open_window, workspace):
    for title, folder in (("a", "Taxes"), ("b", "Photos"), ("c", "Taxes")):
        events = [Prompt(title), Done("answered")]
        app.chats.add(title, app.chats.fresh_setup(workspace=str(workspace / folder)), events)
    window = await open_window()
    chats = window.sidebar.list
    await ui.until(lambda: titles(window) == ["c", "a", "b"])
    assert headings(window) == ["Taxes", "Photos"]
    window.commands.open(chats.ids()[1])
    ui.choose(window, "Pin or unpin")
    await ui.until(lambda: titles(window) == ["a", "c", "b"])
    assert headings(window)[0] == "Pinned"
    ui.press(chats, Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    ui.press(chats, Qt.Key.Key_Delete)
    await ui.until(lambda: titles(window) == ["b"])
    ui.click(window.toast, "Undo")
    await ui.until(lambda: titles(window) == ["a", "c", "b"])


async def test_a_search_shows_the_words_that_match(app, ui, open_window):
    saved_chat(app, "Animals", "The Axolotl regrows limbs.")
    window = await open_window()
    ui.type(window.sidebar.search, "axolotl")
    await ui.until(lambda: headings(window) == ["Results"])
    assert window.sidebar.list.item(1).data(Qt.ItemDataRole.AccessibleDescriptionRole) == "The Axolotl regrows limbs."


async def test_a_new_chat_keeps_the_last_model_and_folder(ui, open_window, workspace):
    window = await open_window(ScriptedModel(say("Hi")), workspace=str(workspace))
    await ui.ask(window, "Hello")
    window.view.chat.configure(model="the-other-one")
    ui.click(window, "New chat")
    assert (window.view.chat.setup.model, window.view.chat.workspace.root) == ("the-other-one", workspace)


async def test_a_new_chat_with_a_provider_shows_the_file_tools_as_off(app, ui, open_window, monkeypatch):
    window = await open_window(ScriptedModel(say("Hi")))
    await ui.ask(window, "Hello")
    assert "files" in window.view.chat.setup.tools
    monkeypatch.setattr(app.models, "remote_host", lambda name: "models.example")
    ui.click(window, "New chat")
    assert "files" not in window.view.chat.setup.tools


async def test_a_new_chat_asks_for_a_folder_and_suggests_what_fits_its_files(ui, open_window, workspace):
    (workspace / "lease.pdf").write_bytes(bytes(5000))
    for name in ("short note.txt", "sales.csv", "a.jpg", "b.png"):
        (workspace / name).touch()
    window = await open_window(ScriptedModel())
    ui.click(window, "Choose a folder…")
    await ui.pick(workspace)
    await ui.until(lambda: "lease.pdf" in ui.text(window))
    assert "sales.csv" in ui.text(window) and "2 pictures" in ui.text(window)
    ui.click(window, "Summarise lease.pdf in five points.")
    assert "lease.pdf" in window.view.composer.draft.text and "files" in window.view.chat.setup.tools


async def test_text_is_made_larger_everywhere_and_stays_so(app, ui, open_window):
    window = await open_window(ScriptedModel(say("Hi")))
    await ui.ask(window, "Hello")
    texts = [*ui.find(window.view, QLabel), *ui.find(window, QTextEdit), window.view.composer.editor]
    before = [text.font().pointSizeF() for text in texts]
    try:
        ui.choose(window, "Larger text")
        theme.apply("light")
        await asyncio.sleep(0.01)
        assert [text.font().pointSizeF() / 1.1 for text in texts] == pytest.approx(before, rel=0.01)
        window.close()
        assert SavedLayout(app.paths).zoom == 1
    finally:
        theme.set_zoom(0)
