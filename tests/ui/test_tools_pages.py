"""The Tools page, the Plugins page and a chat's tool selector."""

import json
import sqlite3
from contextlib import closing

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from lathe import ToolError
from lathe.ui.control.question import ApprovalDialog
from lathe.ui.schema_form import SchemaForm
from lathe.ui.tools.adding import InstallDialog, ServerDialog
from lathe.ui.tools.editor import FileEditor
from lathe.ui.tools.page import ToolsPage
from lathe.ui.tools.plugins import PluginsPage
from lathe.ui.tools.selector import ToolSelector
from lathe.ui.views.table import TableView
from lathe.ui.widgets import Dialog
from tests.plugins.support import SAMPLE_SERVER, write

ON, OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked


def item(tree, text):
    return next((it for it in (*tree.groups(), *tree.rows()) if it.text(0) == text), None)


async def titled(ui, title):
    return await ui.until(lambda: next((it for it in ui.dialogs(Dialog) if it.windowTitle() == title), None))


@pytest.fixture
def database(workspace):
    with closing(sqlite3.connect(workspace / "shop.db")) as connection:
        connection.executescript("create table teas (name); insert into teas values ('Assam')")
    return workspace / "shop.db"


async def opened(ui, app, *tools):
    chat = app.chats.new(workspace=".", tools=tools)
    selector = ui.show(ToolSelector(app), 200, 40)
    selector.set_chat(chat)
    ui.click(selector)
    await ui.until(lambda: selector.popup and selector.popup.isVisible())
    return chat, selector, selector.popup


async def test_the_selector_switches_a_group_a_tool_all_and_none(ui, app):
    chat, selector, popup = await opened(ui, app, "core")
    assert popup.total.text().startswith("4 tools, about ")
    item(popup.tree, "files").setCheckState(0, ON)
    assert (chat.setup.tools, selector.text()) == (("core", "files"), "Tools: core, files")
    item(popup.tree, "files").setCheckState(0, OFF)
    item(popup.tree, "calculate").setCheckState(0, OFF)
    assert chat.setup.tools == ("current_time", "app_version", "environment")
    assert item(popup.tree, "core").checkState(0) == Qt.CheckState.PartiallyChecked

    ui.click(popup, "All")
    assert popup.total.text().startswith(f"{len(await chat.tools())} tools")
    assert {"core", "web"} <= set(chat.setup.tools)
    ui.click(popup, "None")
    assert (chat.setup.tools, selector.text()) == ((), "No tools")
    ui.type(popup.tree.search, "math expression")
    ui.click(popup, "All")
    assert chat.setup.tools == ("calculate",)


async def test_a_toolbox_is_switched_on_through_a_form(ui, app, database):
    chat, _, popup = await opened(ui, app)
    item(popup.tree, "Datasette…").setCheckState(0, ON)
    dialog = await ui.dialog()
    ui.type(dialog.findChild(QLineEdit), "ftp://example.org")
    ui.click(dialog, "Switch on")
    await ui.until(lambda: "cannot be opened" in ui.text(dialog))
    ui.click(dialog, "Cancel")

    popup.open(chat)
    item(popup.tree, "SQLite…").setCheckState(0, ON)
    dialog = await titled(ui, "Switch on SQLite")
    ui.type(dialog.findChild(QLineEdit), "shop.db")
    ui.click(dialog, "Switch on")
    await ui.until(lambda: chat.setup.tools)
    assert (await chat.run_tool("sqlite_query", {"sql": "select * from teas"})).output == [{"name": "Assam"}]
    popup.open(chat)
    item(popup.tree, chat.setup.tools[0]).setCheckState(0, OFF)
    assert chat.setup.tools == ()


async def test_the_selector_keeps_what_is_missing_until_it_is_switched_off(ui, app, home):
    write(home / "tools" / "mine.py", "def hello(): ...")
    chat, _, popup = await opened(ui, app, "gone")
    (await ui.until(lambda: item(popup.tree, "mine"))).setCheckState(0, ON)
    assert chat.setup.tools == ("mine", "gone")
    item(popup.tree, "gone").setCheckState(0, OFF)
    assert chat.setup.tools == ("mine",)


async def test_a_form_gives_each_value_its_type(ui):
    properties = {
        "name": {"type": "string"},
        "count": {"anyOf": [{"type": "integer"}, {"type": "null"}]},
        "size": {"$ref": "#/$defs/Size"},
        "loud": {"type": "boolean", "default": True},
        "tags": {"type": "array"},
        "free": True,
    }
    form = ui.show(SchemaForm({"properties": properties, "required": ["size"], "$defs": {"Size": {"enum": [1, "2"]}}}))
    assert form.values() == {"size": 1}
    for name, text in {"name": "12", "count": "3", "tags": '["a"]', "free": "words"}.items():
        ui.type(form.fields[name].editor, text)
    form.fields["loud"].editor.setCurrentIndex(2)
    assert form.values() == {"name": "12", "count": 3, "size": 1, "loud": False, "tags": ["a"], "free": "words"}
    ui.type(form.fields["count"].editor, "x")
    with pytest.raises(ToolError, match="count is not a valid whole number"):
        form.values()


async def test_the_tools_page_searches_shows_and_runs(ui, app):
    page = ui.show(ToolsPage(app))
    await ui.until(lambda: item(page.tree, "calculate"))
    ui.type(page.tree.search, "MATH")
    assert [row.text(0) for row in page.tree.rows() if not row.isHidden()] == ["calculate"]
    page.tree.setCurrentItem(item(page.tree, "calculate"))
    assert all(text in ui.text(page) for text in ("Built in · about", '"parameters"'))
    ui.type(page.detail.form.fields["expression"].editor, "1234 * 4346")
    ui.click(page, "Execute")
    await ui.until(lambda: "5362964" in ui.text(page))


async def test_running_by_hand_passes_the_gate_and_shows_the_result_by_type(ui, app, home):
    write(home / "tools" / "mine.py", "import lathe\ndef grid(): return lathe.Table(['a'], [[1]])")
    page = ui.show(ToolsPage(app))
    page.tree.setCurrentItem(await ui.until(lambda: item(page.tree, "grid")))
    ui.click(page, "Execute")
    (await ui.dialog(ApprovalDialog)).reject()
    await ui.until(lambda: "denied" in ui.text(page))

    (home / "settings.toml").write_text('[[rules]]\naction = "allow"\ntool = "grid"')
    ui.click(page, "Execute")
    await ui.until(lambda: ui.find(page, TableView))


async def test_a_file_is_written_in_the_app_and_reloaded_when_saved_elsewhere(ui, app, home):
    page = ui.show(PluginsPage(app))
    ui.click(page, "New file…")
    naming = await ui.dialog()
    ui.type(naming.findChild(QLineEdit), "words")
    ui.click(naming, "Create")
    editor = await ui.dialog(FileEditor)
    ui.click(editor, "Save")
    await ui.until(lambda: "It offers: count_letter" in ui.text(editor))
    ui.type(editor.code, "(")
    ui.click(editor, "Save")
    await ui.until(lambda: "SyntaxError" in ui.text(editor))
    ui.click(editor, "Close")
    await ui.until(lambda: "Failed" in ui.text(page))

    write(home / "tools" / "words.py", "def mended(): ...")
    await ui.until(lambda: "mended" in ui.text(page) and "Failed" not in ui.text(page))


async def test_a_plugin_is_shown_installed_switched_off_and_removed(ui, app, workspace):
    write(workspace / "greeter" / "__init__.py", "print('<b>hi</b>')\ndef greet(): ...")
    page = ui.show(PluginsPage(app))
    ui.click(page, "Install…")
    dialog = await ui.dialog(InstallDialog)
    ui.type(dialog.source, str(workspace / "greeter"))
    ui.click(dialog, "Continue")
    question = await titled(ui, "Install greeter?")
    assert "__init__.py" in ui.text(question)
    ui.click(question, "Install")
    await ui.until(lambda: "Running" in ui.text(page) and ui.button(page, "Output") and not ui.dialogs())
    ui.click(page, "Output")
    assert "<b>hi</b>" in ui.text(page)

    def choose(text):
        (row,) = page.rows.values()
        next(action for action in row.menu.actions() if action.text() == text).trigger()

    choose("Switch off")
    await ui.until(lambda: "Off" in ui.text(page))
    choose("Remove…")
    ui.click(await ui.dialog(), "Remove")
    await ui.until(lambda: not page.rows)


async def test_a_pasted_server_runs_and_its_secret_is_never_shown(ui, app):
    page = ui.show(PluginsPage(app))
    ui.click(page, "Add server…")
    dialog = await ui.dialog(ServerDialog)
    server = {"command": SAMPLE_SERVER[0], "args": SAMPLE_SERVER[1:], "env": {"API_TOKEN": "token-of-the-sample"}}
    dialog.pasted.setPlainText(json.dumps({"mcpServers": {"sample": server}}))
    ui.click(dialog, "Continue")
    question = await titled(ui, "Add this server?")
    assert "API_TOKEN=${key:" in ui.text(question)
    ui.click(question, "Add")
    notice = await titled(ui, "About your secrets")
    assert "no keychain" in ui.text(notice)
    ui.click(notice, "OK")

    await ui.until(lambda: "echo, pid" in ui.text(page) and ui.button(page, "Output"))
    ui.click(page, "Output")
    assert "starting with [key hidden]" in ui.text(page)


async def test_a_known_server_is_shown_before_it_is_added(ui, app):
    page = ui.show(PluginsPage(app))
    ui.click(await ui.until(lambda: ui.button(page, "Add time")))
    question = await ui.dialog()
    assert "uvx mcp-server-time" in ui.text(question)
    ui.click(question, "Cancel")
    await ui.until(lambda: not ui.dialogs())
    assert app.tools.sources.all() == []
