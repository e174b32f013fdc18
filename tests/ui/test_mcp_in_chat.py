"""A real MCP server's prompts, resources, questions and views, in the chat."""

from PySide6.QtCore import Qt

from lathe.ui.mcp.apps import AppView
from lathe.ui.mcp.resources import ResourceDialog
from tests.plugins.support import MODERN_SERVER, add_server, everything_server
from tests.support.scripted import ScriptedModel, call, say


async def test_a_servers_question_and_view_show_in_the_chat(app, ui, open_window):
    await add_server(app, "modern", *MODERN_SERVER)
    window = await open_window(ScriptedModel(call("book"), call("menu"), say("Done")), tools=("modern",))
    ui.send(window, "Go")
    ui.click(await ui.question(window), "Allow once")
    await ui.until(lambda: ui.button(window, "Decline"))
    ui.click(window, "New chat")
    await ui.until(lambda: "waiting for you" in window.sidebar.list.item(1).data(Qt.ItemDataRole.AccessibleTextRole))
    ui.choose(window, "Go to the question that waits")
    assert window.focusWidget().accessibleName() == "The MCP server modern asks"
    ui.click(window, "Decline")
    ui.click(await ui.question(window), "Allow once")
    (view,) = await ui.until(lambda: ui.find(window, AppView))
    await ui.until(lambda: view.html and view.html.page and view.html.page.title() == "ready")


async def test_a_resource_is_attached_to_the_draft(app, ui, open_window):
    await add_server(app, "modern", *MODERN_SERVER)
    window = await open_window(ScriptedModel())
    ui.choose(window, "Attach from an MCP server")
    dialog = await ui.dialog(ResourceDialog)
    await ui.until(dialog.list.count)
    ui.click(dialog, "Attach")
    await ui.until(lambda: window.view.composer.draft.attachments)


async def test_a_slash_offers_prompts_and_enter_then_chooses_one_without_sending(app, ui, open_window):
    await add_server(app, "everything", *everything_server())
    window = await open_window(ScriptedModel())
    ui.type(window.view.composer.editor, "/simple")
    await ui.until(window.view.prompts.popup.isVisible)
    ui.press(window.view.prompts.popup, Qt.Key.Key_Return)
    await ui.until(lambda: "simple prompt" in window.view.composer.draft.text)
    assert not window.view.chat.turn_count
