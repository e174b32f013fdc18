"""The approval dialog, the Permissions and Log pages, and undo, as a person uses them."""

import asyncio
import csv
import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QSpinBox, QTreeView, QTreeWidget, QWidget

from lathe.core.messages import Call
from lathe.ui.control import approval, log
from lathe.ui.control.permissions import PermissionsPage
from lathe.ui.control.question import ApprovalDialog
from lathe.ui.control.rule_dialog import RuleDialog
from lathe.ui.control.undo import review_turn
from tests.agent.permissions.helpers import Person, allow, deny, new_chat, turn
from tests.support.portable import set_home
from tests.support.scripted import call


@pytest.fixture
def start(app, ui, monkeypatch):
    """Starts a turn whose questions go to real dialogs."""
    monkeypatch.setattr(approval, "PAUSE_SECONDS", 0)
    approver = approval.DialogApprover(app, ui.show(QWidget()))

    def start(calls):
        chat = new_chat(app)
        return chat, asyncio.ensure_future(turn(chat, calls, person=approver))

    return start


def named(root, kind, name):
    return next(widget for widget in root.findChildren(kind) if widget.accessibleName() == name)


def choose(root, name, text):
    box = named(root, QComboBox, name)
    box.setCurrentText(text)
    assert box.currentText() == text


@pytest.mark.parametrize(
    ("request_", "shown"),
    [
        (call("write_file", path="a", content="<b>new</b>\u202e"), ["-old", "+<b>new</b>\\u202e", "{folder}"]),
        (call("run_command", name="echo", arguments=["a b", "c"]), ["Run echo 'a b' c?", "{folder}"]),
        (call("run_python", code="print(6 * 7)"), ["print(6 * 7)"]),
        (call("http_post", url="http://127.0.0.1:9/x", body="a=1"), ["POST http://127.0.0.1:9/x", "a=1", "private"]),
    ],
)
async def test_the_dialog_says_what_will_happen_and_enter_does_not_approve(ui, start, workspace, request_, shown):
    (workspace / "a").write_text("old")
    chat, ended = start(request_)
    dialog = await ui.dialog(ApprovalDialog)
    for text in shown:
        assert text.format(folder=workspace) in ui.text(dialog)
    for widget in (dialog, dialog.focusWidget(), ui.button(dialog, "Allow once")):
        ui.press(widget, Qt.Key.Key_Return)
    assert dialog.isVisible()
    ui.type(named(dialog, QLineEdit, "Reason for denying"), "not now")
    ui.click(dialog, "Deny")
    await ended
    assert "not now" in chat.model.answers[0].text and (workspace / "a").read_text() == "old"


async def test_questions_queue_in_order_and_escape_denies(ui, start, workspace):
    _, ended = start(call("make_dir", path="first") + call("make_dir", path="second"))
    dialog = await ui.dialog(ApprovalDialog)
    assert (
        "Create the folder first?" in ui.text(dialog) and "1 more waiting" in ui.text(dialog) and len(ui.dialogs()) == 1
    )
    ui.press(dialog, Qt.Key.Key_Escape)
    await ui.until(lambda: ui.dialogs() != [dialog])
    ui.click(await ui.dialog(ApprovalDialog), "Allow once")
    await ended
    assert [path.name for path in workspace.iterdir()] == ["second"]


async def test_stop_closes_the_dialog(ui, start):
    chat, ended = start(call("make_dir", path="a"))
    await ui.dialog(ApprovalDialog)
    await chat.stop()
    await ended
    assert not ui.dialogs()


async def test_changed_arguments_are_shown_before_they_can_be_allowed(app, ui, start, workspace):
    _, ended = start(call("write_file", path="a", content="draft\u00a0"))
    dialog = await ui.dialog(ApprovalDialog)
    ui.click(dialog, "Details")
    ui.click(dialog, "Edit arguments")
    await ui.until(lambda: ui.button(dialog, "Review changes"))
    assert not ui.button(dialog, "Allow once").isEnabled()
    named(dialog, QPlainTextEdit, "path").setPlainText(str(app.paths.settings))
    ui.click(dialog, "Review changes")
    await ui.until(lambda: "would be denied" in ui.text(dialog))
    named(dialog, QPlainTextEdit, "path").setPlainText("b")
    ui.click(dialog, "Review changes")
    await ui.until(lambda: str(workspace / "b") in ui.text(dialog))
    ui.click(dialog, "Allow once")
    await ended
    assert {path.name: path.read_text("utf-8") for path in workspace.iterdir()} == {"b": "draft\u00a0"}


async def test_always_shows_its_rule_which_can_be_edited_first(app, ui, start, workspace, tmp_path, monkeypatch):
    set_home(monkeypatch, tmp_path)  # or the workspace may be under it, and be written with a ~
    _, ended = start(call("write_file", path="notes/a.md", content=""))
    dialog = await ui.dialog(ApprovalDialog)
    assert f"allow changing or deleting anything in {workspace.as_posix()}/notes" in ui.text(dialog)
    ui.click(dialog, "Edit the rule")
    editor = await ui.dialog(RuleDialog)
    named(editor, QLineEdit, "Target").setText("notes/*.md")
    ui.click(editor, "Save")
    await ui.until(lambda: "allow writing notes/*.md" in ui.text(dialog))
    ui.click(dialog, "Always allow")
    await ended
    assert app.settings.load().rules == (allow(effect="write", path="notes/*.md"),)


@pytest.fixture
async def permissions(app, ui):
    app.paths.settings.write_text("# Mine\n[limits]\nmax_steps = 4  # enough\n")
    page = ui.show(PermissionsPage(app))
    await ui.until(lambda: named(page, QComboBox, "Tool to try").count())
    return page


async def test_a_rule_can_be_added_tried_and_revoked(app, ui, permissions):
    assert "andbox" in ui.text(permissions)
    ui.click(permissions, "Add a rule")
    editor = await ui.dialog(RuleDialog)
    choose(editor, "Action", "Deny")
    ui.click(editor, "Save")
    assert "path is empty" in ui.text(editor)
    ui.type(named(editor, QLineEdit, "Target"), "*.txt")
    ui.click(editor, "Save")
    await ui.until(lambda: ui.button(permissions, "Revoke rule 1"))
    assert app.settings.load().rules == (deny(path="*.txt"),)
    ui.click(permissions, "Try")
    await ui.until(lambda: "Decided by rule 1" in ui.text(permissions))
    assert not list(app.log.entries())
    ui.click(permissions, "Revoke rule 1")
    assert not app.settings.load().rules and "# Mine" in app.paths.settings.read_text()


async def test_presets_switches_and_limits_are_saved_with_the_comments(app, ui, permissions):
    ui.click(permissions, "Read only")
    ui.click(await ui.dialog(), "Apply")
    await ui.until(lambda: app.settings.load().rules == (deny(effect="write"),))
    named(permissions, QSpinBox, "Calls at once").setValue(2)
    tree = permissions.findChild(QTreeWidget)
    for name, column, on in (("shell", 1, False), ("git", 1, True), ("files", 2, True)):
        (item,) = tree.findItems(name, Qt.MatchFlag.MatchRecursive | Qt.MatchFlag.MatchExactly)
        item.setCheckState(column, Qt.CheckState.Checked if on else Qt.CheckState.Unchecked)
    settings = app.settings.load()
    assert (settings.limits.max_steps, settings.limits.max_concurrent_calls) == (4, 2)
    assert (settings.tools.disabled, settings.tools.default) == (("run_command", "which"), ("core", "display", "files"))
    assert settings.tools.local == ("files", "search", "tables")
    assert "# enough" in app.paths.settings.read_text()


async def test_an_approval_for_one_chat_can_be_revoked(app, ui, permissions):
    chat, person = new_chat(app), Person("chat")
    await turn(chat, call("write_file", path="a", content=""), person=person)
    await permissions.refresh()
    await ui.until(lambda: ui.button(permissions, "Revoke for this chat"))
    ui.click(permissions, "Revoke for this chat")
    await turn(chat, call("write_file", path="a", content=""), person=person)
    assert len(person.questions) == 2


async def test_a_typo_is_shown_with_its_line_until_it_is_corrected(app, ui):
    app.paths.settings.write_text("\n[[rules]]\nacton = 'deny'")
    page = ui.show(PermissionsPage(app))
    await ui.until(lambda: "line 3" in ui.text(page))
    assert not ui.button(page, "Add a rule").isEnabled()
    app.paths.settings.write_text("")
    ui.click(page, "Check again")
    await ui.until(lambda: ui.button(page, "Add a rule").isEnabled())


async def test_a_turn_is_reviewed_as_a_diff_and_asks_about_a_file_changed_since(app, ui, workspace):
    (workspace / "a").write_text("old")
    calls = call("write_file", path="a", content="new") + call("write_file", path="b", content="new")
    prompt, *_ = await turn(new_chat(app), calls, person=Person())
    reviewing = asyncio.ensure_future(review_turn(app, prompt.id, ui.show(QWidget())))
    dialog = await ui.dialog()
    await ui.until(lambda: "-old\n+new" in ui.text(dialog))
    (workspace / "b").write_text("mine")
    ui.click(dialog, "Undo these changes")
    await ui.until(lambda: "Changed since this turn: b" in ui.text(dialog))
    assert (workspace / "a").read_text() == "new"
    ui.click(dialog, "Keep those, undo the rest")
    assert await reviewing
    assert {path.name: path.read_text() for path in workspace.iterdir()} == {"a": "old", "b": "mine"}


async def test_the_log_is_filtered_searched_and_exported(app, ui, workspace, monkeypatch):
    for number in range(250):
        app.log.note("old", Call(str(number), "earlier", {}))
    await turn(
        new_chat(app), call("calculate", expression="6*7") + call("make_dir", path="café"), person=Person("deny")
    )
    page = ui.show(log.LogPage(app))
    table = page.findChild(QTreeView)
    await ui.until(lambda: table.scrollToBottom() or table.model().rowCount() == 252)
    choose(page, "Outcome", "Done")
    await ui.until(lambda: table.model().rowCount() == 1 and "Result: 42" in ui.text(page))
    choose(page, "Outcome", "Any outcome")
    named(page, QLineEdit, "Search the log").setText("café")
    await ui.until(lambda: table.model().rowCount() == 1 and "deny, by user" in ui.text(page))

    async def pick(parent, title, name, filters):
        return workspace / name

    monkeypatch.setattr(log, "pick_save_path", pick)
    for kind, read in (("JSON", json.load), ("CSV", csv.DictReader)):
        ui.click(page, f"Export {kind}")
        path = workspace / f"lathe-log.{kind.lower()}"
        await ui.until(path.exists)
        with path.open(encoding="utf-8-sig") as file:
            assert [(entry["tool"], entry["chat_title"]) for entry in read(file)] == [("make_dir", "Go")]
