"""Approvals in a chat's timeline."""

import asyncio
import os

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit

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


def tick(ui, panel, name):
    ui.press(ui.button(panel, name), Qt.Key.Key_Space)


def writes(*names):
    return [it for name in names for it in call("write_file", path=name, content=f"text of {name}")]


async def test_the_changes_of_one_step_are_approved_together_with_a_tick_for_each(ui, asking, workspace):
    (workspace / "old.txt").write_text("old")
    window, panel = await asking(writes("a.txt", "b.txt") + call("delete_files", paths=["old.txt"]) + writes("c.txt"))
    assert "Make these 4 changes?" in ui.text(panel) and "text of c.txt" in ui.text(panel) and panel.property("danger")
    tick(ui, panel, "Write a.txt")
    tick(ui, panel, "Delete old.txt")
    assert not panel.property("danger")
    ui.click(panel, "Allow 2 of 4")
    await ui.answered(window)
    assert sorted(path.name for path in workspace.iterdir()) == ["b.txt", "c.txt", "old.txt"]
    assert [answer.text.startswith("Wrote") for answer in window.view.chat.model.answers] == [False, True, False, True]


async def test_a_change_that_waits_for_an_earlier_one_is_in_the_same_question(ui, asking, workspace):
    (workspace / "a.png").write_text("")
    window, panel = await asking(call("make_dir", path="Photos") + call("move_files", paths=["*.png"], folder="Photos"))
    assert "Move a.png to Photos" in ui.text(panel)
    ui.click(panel, "Allow all 2")
    await ui.answered(window)
    assert (workspace / "Photos" / "a.png").exists()


async def test_a_ticked_change_asks_again_if_it_is_no_longer_what_was_shown(ui, asking, workspace):
    (workspace / "a.txt").write_text("one\n")
    window, panel = await asking(
        call("append_file", path="a.txt", text="two") + call("remove_lines", path="a.txt", lines=["one"])
    )
    ui.click(panel, "Allow all 2")
    again = await ui.question(window)
    assert "Remove lines from a.txt?" in ui.text(again) and "-one\n two" in ui.text(again)
    ui.click(again, "Deny")
    await ui.answered(window)
    assert (workspace / "a.txt").read_text() == "one\ntwo\n"


async def test_escape_denies_every_change_and_a_broken_call_is_left_out(ui, asking, workspace):
    window, panel = await asking(writes("a") + call("edit_file", path="none", before="x", after="y") + writes("b"))
    assert "Make these 2 changes?" in ui.text(panel)
    ui.press(panel, Qt.Key.Key_Escape)
    await ui.answered(window)
    assert not list(workspace.iterdir())


async def test_changes_can_be_asked_one_at_a_time_and_then_remembered(ui, asking, workspace):
    window, panel = await asking(writes("a", "b", "c", "d"))
    ui.click(panel, "One at a time")
    ui.click(await ui.question(window), "Deny")
    panel = await ui.question(window)
    assert "Write b?" in ui.text(panel)
    ui.click(panel, "Allow in this chat")
    await ui.answered(window)
    assert sorted(path.name for path in workspace.iterdir()) == ["b", "c", "d"]


@pytest.mark.parametrize("answer", ["Allow in this chat", "Deny"])
async def test_a_provider_gets_nothing_from_the_folder_until_the_user_agrees(
    app, ui, open_window, workspace, monkeypatch, answer
):
    monkeypatch.setattr(app.models, "remote_host", lambda name: "models.example")
    (workspace / "rent.txt").write_text("The rent is 900.")
    window = await open_window(model := ScriptedModel(say("Done.")), tools=("files",), workspace=str(workspace))
    window.view.chat.configure(local_tools=())
    ui.send(window, "What is the rent?")
    text = ui.text(panel := await ui.question(window))
    assert f"Share what is in {workspace.name} with this provider?" in text and "models.example" in text
    assert "look_in_folder" not in text and not model.requests
    ui.click(panel, answer)
    await ui.answered(window)
    assert ("900" in model.requests[0].messages[-1].text) == (answer != "Deny")


@pytest.mark.parametrize(
    ("name", "arguments", "lines"),
    [
        ("delete_files", {"paths": ["Old"]}, ["Delete the folder Old?", "Delete", "Old", "With", "everything inside"]),
        ("append_file", {"path": "a.txt", "text": "b"}, ["Add to the end of a.txt?"]),
        ("append_file", {"path": "Old/a.txt", "text": "b"}, ["Add to the end of a.txt?", "Write", "Old/a.txt"]),
        ("rename_file", {"path": "a.txt", "name": "b.txt"}, ["Rename a.txt to b.txt?"]),
        (
            "move_files",
            {"paths": ["a.txt"], "folder": "New"},
            ["Move a.txt to New?", "Move", "a.txt", "To", "New/a.txt"],
        ),
    ],
)
async def test_a_question_says_what_its_heading_leaves_out_and_offers_one_rule(
    ui, asking, workspace, name, arguments, lines
):
    (workspace / "Old").mkdir()
    for path in ("a.txt", "Old/a.txt"):
        (workspace / path).write_text("a\n")
    _, panel = await asking(call(name, **arguments))
    labels = [label.text() for label in ui.find(panel, QLabel)]
    (rule,) = [text for text in labels if text.startswith("If remembered: allow changing or deleting anything in ")]
    assert sorted(labels) == sorted([*(line.replace("/", os.sep) for line in lines), rule])
