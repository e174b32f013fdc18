"""Approvals in a chat's timeline."""

import asyncio

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QApplication, QLineEdit

from lathe.ui.control.question import ApprovalPanel
from tests.support.scripted import ScriptedModel, call, say


@pytest.fixture
def asking(ui, open_window, workspace):
    async def asking(calls):
        window = await open_window(ScriptedModel(calls, say("Done.")), tools=("files",), workspace=str(workspace))
        ui.send(window, "Go")
        return window, await ui.question(window)

    return asking


async def test_a_question_never_takes_typing(ui, asking, workspace):
    window, panel = await asking(call("write_file", path="a.txt", content="new"))
    await ui.until(window.isActiveWindow)
    ui.type(QApplication.focusWidget(), "and then")
    ui.press(QApplication.focusWidget(), Qt.Key.Key_Return)
    await ui.until(lambda: "Queued: and then" in ui.text(window))
    assert not ui.dialogs() and not panel.pending.answer.done() and not panel.findChild(QLineEdit).text()


async def test_a_chat_waits_while_another_answers_and_the_sidebar_says_so(ui, asking, workspace):
    window, panel = await asking(call("write_file", path="a.txt", content="new"))
    first = window.view.chat
    ui.type(panel.findChild(QLineEdit), "half a reason")
    ui.click(window, "New chat")
    window.view.chat.model = ScriptedModel(say("Meanwhile."))
    await ui.ask(window, "Other")
    assert not ui.find(window, ApprovalPanel)
    chats = window.sidebar.list
    told = lambda: [chats.item(at).data(Qt.ItemDataRole.AccessibleTextRole) for at in range(chats.count())]  # noqa: E731
    await ui.until(lambda: "Go (waiting for you)" in told())
    ui.choose(window, "Go to the question that waits")
    panel = await ui.question(window)
    assert window.view.chat is first and panel.findChild(QLineEdit).text() == "half a reason"
    ui.click(panel, "Allow once")
    await ui.answered(window)
    assert (workspace / "a.txt").read_text() == "new"


async def test_the_keyboard_alone_answers_and_enter_does_not(ui, asking, workspace):
    window, panel = await asking(call("make_dir", path="a"))
    await ui.until(window.isActiveWindow)
    ui.choose(window, "Go to the question that waits")
    for _ in range(7):
        ui.press(QApplication.focusWidget(), Qt.Key.Key_Return)
        await asyncio.sleep(0)
        assert not panel.pending.answer.done()
        ui.press(QApplication.focusWidget(), Qt.Key.Key_Tab)
    assert QApplication.focusWidget() is ui.button(panel, "Allow once")
    ui.press(QApplication.focusWidget(), Qt.Key.Key_Space)
    await ui.answered(window)
    assert (workspace / "a").is_dir() and window.view.composer.editor.hasFocus()


async def test_a_screen_reader_is_told_the_question_and_can_answer_it(ui, asking, workspace):
    _, panel = await asking(call("make_dir", path="a"))
    assert QAccessible.queryAccessibleInterface(panel).text(QAccessible.Text.Name) == "Approval: Create the folder a?"
    QAccessible.queryAccessibleInterface(ui.button(panel, "Allow once")).actionInterface().doAction("Press")
    await ui.until((workspace / "a").is_dir)


async def test_the_exact_arguments_are_one_click_away_and_a_denial_changes_nothing(ui, asking, workspace):
    window, panel = await asking(call("write_file", path="a.txt", content="new"))
    assert "Write a.txt?" in ui.text(panel) and "write_file" not in ui.text(panel).splitlines()
    ui.click(panel, "Details")
    assert "write_file" in ui.text(panel).splitlines() and '"content": "new"' in ui.text(panel)
    ui.press(panel, Qt.Key.Key_Escape)
    await ui.until(lambda: "No files were changed." in ui.text(window))
    assert "Denied" in ui.text(window) and not list(workspace.iterdir())


async def test_stop_takes_the_question_away(ui, asking):
    window, _ = await asking(call("make_dir", path="a"))
    ui.click(window, "Stop")
    await ui.until(lambda: "Stopped." in ui.text(window) and not ui.find(window, ApprovalPanel))
