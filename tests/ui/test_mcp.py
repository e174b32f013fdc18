"""The window's MCP parts, each against a real server."""

import asyncio

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QWidget

from lathe.core.messages import Document
from lathe.core.results import Result
from lathe.plugins.mcp.elicitation import Elicitation, ElicitationReply
from lathe.ui.control.question import ApprovalDialog
from lathe.ui.mcp.apps import AppView, app_view
from lathe.ui.mcp.elicitation import ElicitationForm, ElicitationPanel
from lathe.ui.mcp.prompts import PromptCompleter
from lathe.ui.mcp.resources import ResourceDialog, pick_resource
from lathe.ui.tools.detail import ToolDetail
from lathe.ui.widgets import STRETCH, column, holding
from tests.plugins.support import MODERN_SERVER, User, add_server, app_server, everything_server


@pytest.fixture
def opened(monkeypatch):
    urls = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: urls.append(url.toString()))
    return urls


async def test_a_slash_command_asks_for_its_arguments_and_fills_the_message_box(app, ui):
    await add_server(app, "everything", *everything_server())
    chat, editor, attached = User(app).chat, ui.show(QPlainTextEdit(), height=80), []
    completer = PromptCompleter(app, editor, lambda: chat)
    completer.attached.connect(attached.extend)
    ui.type(editor, "/RESOURCE-p")
    await ui.until(completer.popup.isVisible)
    assert completer.popup.model().rowCount() == 1
    ui.press(completer.popup, Qt.Key.Key_Return)
    dialog = await ui.dialog()
    ui.click(dialog, "OK")
    assert "resourceType is needed" in ui.text(dialog)
    for field, value in zip(dialog.findChildren(QLineEdit), ("Text", "3"), strict=True):
        ui.type(field, value)
    ui.click(dialog, "OK")
    await ui.until(lambda: attached)
    assert editor.toPlainText().startswith("This prompt includes the Text resource")
    assert attached[0].text.startswith("Resource 3")
    editor.setPlainText("/etc/hosts is a path")
    assert not completer.popup.isVisible()


async def test_a_resource_is_searched_for_filled_in_and_attached(app, ui):
    await add_server(app, "modern", *MODERN_SERVER)
    await add_server(app, "missing", "no-such-program")
    picking = asyncio.create_task(pick_resource(app, User(app).chat, ui.show(QWidget())))
    dialog = await ui.dialog(ResourceDialog)
    await ui.until(lambda: dialog.list.count() == 2)
    assert "no-such-program" in ui.text(dialog)
    ui.type(dialog.search, "dish")
    ui.click(dialog, "Attach")
    (asking,) = await ui.until(lambda: [it for it in ui.dialogs() if it is not dialog])
    ui.type(asking.findChild(QLineEdit), "fish pie")
    ui.click(asking, "OK")
    assert await picking == [Document("fish pie", "All about fish pie")]


async def test_a_servers_form_waits_in_its_own_chat_is_checked_and_goes_with_its_call(app, ui):
    await add_server(app, "everything", *everything_server())
    user, panel, editor = User(app, "everything"), ElicitationPanel(app), QPlainTextEdit()
    window = ui.show(holding(column(panel, editor)))
    editor.setFocus()
    panel.set_chat(user.chat)
    calling = asyncio.create_task(user.output("trigger-elicitation-request"))
    (form,) = await ui.until(lambda: ui.find(window, ElicitationForm))
    assert window.focusWidget() is editor
    panel.set_chat(User(app).chat)
    assert not form.isVisible()
    panel.set_chat(user.chat)
    ui.click(form, "Send")
    assert "String is needed" in ui.text(form)
    fields = form.form.fields
    ui.type(fields["name"].editor, "Ada")
    ui.type(fields["email"].editor, "ada")
    ui.click(form, "Send")
    assert "must be an email address" in ui.text(form)
    ui.type(fields["email"].editor, "@example.org")
    fields["untitledMultipleSelectEnum"].findChildren(QCheckBox)[1].setChecked(True)
    assert fields["titledSingleSelectEnum"].editor.currentText() == "Superman"
    ui.click(form, "Send")
    told = "".join((await calling).split())
    for part in ('"name":"Ada"', '["Guitar","Piano"]', '"hero-1"', '"integer":42', '"number":3.14'):
        assert part in told
    stopped = asyncio.create_task(user.call("trigger-elicitation-request"))
    await ui.until(panel.isVisible)
    stopped.cancel()
    await ui.until(panel.isHidden)


async def test_a_page_opens_only_on_a_click_and_its_real_host_is_shown(ui, opened):
    form, replies = ui.show(ElicitationForm(Elicitation("shop", "Pay", url="https://bank.test@pаy.test/1"))), []
    form.replied.connect(replies.append)
    assert "It opens xn--" in ui.text(form) and not opened
    ui.click(form, "Open")
    assert (len(opened), replies) == (1, [ElicitationReply("accept")])


async def test_the_apps_sdks_example_gets_its_result_and_calls_through_the_gate(app, ui, opened):
    await add_server(app, "clock", *app_server())
    user, suggested = User(app, "clock"), []
    result = Result.from_json((await user.call("get-time")).to_json())
    assert app_view(app, user.chat, Result("plain"), user.approver) is None
    view = app_view(app, user.chat, result, user.approver)
    view.suggested.connect(suggested.append)
    ui.show(holding(column(view, STRETCH)), 700, 900)
    page = await ui.until(lambda: view.html and view.html.page)

    def time_shown():
        page.page().runJavaScript("document.title = document.getElementById('server-time')?.textContent")
        return page.title()

    def press(button):
        page.page().runJavaScript(f"document.getElementById('{button}').click()")

    await ui.until(lambda: time_shown() == result.output)
    press("get-time-btn")
    await ui.until(lambda: time_shown() != result.output)
    assert time_shown() == next(app.log.entries()).result.output
    assert [question.call.name for question in user.questions] == ["get-time"] * 2
    user.choice = "deny"
    press("get-time-btn")
    await ui.until(lambda: time_shown() == "[ERROR]")

    press("open-link-btn")
    await ui.until(lambda: "offers to open https://" in ui.text(view))
    ui.click(view, "Dismiss")
    press("send-message-btn")
    ui.click(await ui.until(lambda: ui.button(view, "Use")))
    await ui.until(lambda: suggested)
    assert (suggested, opened) == (["This is message text."], [])


async def test_the_tools_page_shows_a_tools_question_and_its_view(app, ui):
    await add_server(app, "modern", *MODERN_SERVER)
    chat = User(app, "modern").chat
    tools = {tool.name: tool for tool in await chat.tools()}

    async def execute(name):
        detail = ui.show(ToolDetail(app, chat, tools[name], None))
        ui.click(detail, "Execute")
        dialog = await ui.dialog(ApprovalDialog)
        ui.click(await ui.until(lambda: (it := ui.button(dialog, "Allow once")).isEnabled() and it))
        return detail

    booking = await execute("book")
    ui.click(await ui.until(lambda: ui.button(booking, "Decline")))
    await ui.until(lambda: "decline None" in ui.text(booking))
    menu = await execute("menu")
    (view,) = await ui.until(lambda: ui.find(menu, AppView))
    await ui.until(lambda: view.html and view.html.page and view.html.page.title() == "ready")
