import asyncio

import httpx
import keyring
import pytest
from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage

from lathe.app.chats.run_spec import TurnOptions
from lathe.core.approval import nobody
from lathe.core.events import Step, Trace
from lathe.core.messages import Call
from lathe.core.results import File, Html, Image, Result, Table
from lathe.server.service import ApiServer
from lathe.ui.api import ApiPage
from lathe.ui.doctor import DoctorDialog
from lathe.ui.inspector import Inspector
from lathe.ui.stepping import StepDialog, step_hooks
from lathe.ui.views import call_html, result_view, view_widget
from lathe.ui.views.tree import JsonTree
from lathe.ui.widgets import CodeView, Label
from tests.providers.test_keychain import vault  # noqa: F401
from tests.support.chats import chat_with
from tests.support.scripted import ScriptedModel, call, say


async def test_a_table_sorts_numbers_by_value_and_takes_ragged_rows(ui):
    table = ui.show(view_widget(Table(["n", "name"], [[10, "b"], ["x"], [9, "<b>A</b>"], [None, "c"]])))
    table.sortByColumn(0, Qt.SortOrder.AscendingOrder)
    model = table.model()
    cells = [[model.index(row, column).data() for column in range(2)] for row in range(4)]
    assert cells == [["", "c"], ["9", "<b>A</b>"], ["10", "b"], ["x", ""]]


async def test_json_is_a_tree_that_reaches_every_item_of_a_long_list(ui):
    (tree,) = ui.find(ui.show(result_view(Result({"numbers": list(range(300)), "ok": True}))), JsonTree)
    numbers = tree.topLevelItem(0)
    assert (numbers.text(1), tree.topLevelItem(1).text(1)) == ("300 items", "true")
    numbers.setExpanded(True)
    more = numbers.child(numbers.childCount() - 1)
    more.setExpanded(True)
    assert more.child(99).text(1) == "299"


async def test_pictures_files_and_errors_are_shown(ui):
    picture = QBuffer()
    QImage(30, 20, QImage.Format.Format_RGB32).save(picture, "png")
    views = (Image.from_bytes(picture.data().data()), Image("bm90IGEgcGljdHVyZQ=="), File("/tmp/report.csv"))
    text = ui.text(ui.show(result_view(Result(error="It broke.", views=views))))
    for expected in ("It broke.", "30 × 20", "cannot be shown", "report.csv"):
        assert expected in text


async def test_html_is_found_in_arguments():
    page = "<!DOCTYPE html><p>Hi"
    assert call_html(Call("a", "write_file", {"path": "a.html", "content": page})) == Html(page)
    assert call_html(Call("a", "show_html", {"html": "<p>Hi"})) == Html("<p>Hi")
    assert call_html(Call("a", "write_file", {"path": "a.md", "content": "Use <html> tags"})) is None


async def test_the_inspector_shows_what_the_model_saw_and_wrote(ui, app):
    step = Step(120, 100, 8, 0.5, 0.1, id="s")
    trace = Trace("s", "😀 old part|new part", "<tool_call>raw", 11, {"tools": 90, "user": 30})
    chat = chat_with(app, ScriptedModel([trace, step]))
    await chat.start("Go")
    inspector = ui.show(Inspector(chat, step))
    assert "Tools\n90" in ui.text(inspector)
    assert "From the cache\n100" in ui.text(inspector)
    inspector.tabs.setCurrentIndex(1)
    (prompt,) = ui.find(inspector, CodeView)
    (cached,) = prompt.extraSelections()
    assert cached.cursor.selectedText() == "😀 old part|"
    inspector.tabs.setCurrentIndex(2)
    assert "<tool_call>raw" in ui.text(inspector)


async def test_step_mode_lets_the_user_change_supply_or_skip_each_call(ui, app):
    def double(number: int) -> int:
        return 2 * number

    model = ScriptedModel([c for number in (1, 2, 3) for c in call("double", number=number)], say("Done."))
    ended = chat_with(app, model, double).start("Go", TurnOptions(hooks=step_hooks(ui.show(Label()))))
    dialog = await ui.dialog(StepDialog)
    for typed in ('{"number": "x"}', '{"number": 50}'):
        assert dialog.isVisible()
        dialog.arguments.selectAll()
        ui.type(dialog.arguments, typed)
        ui.click(dialog, "Continue")
    dialog = await ui.dialog(StepDialog)
    dialog.tabs.setCurrentIndex(1)
    ui.type(dialog.supplied, "mine")
    ui.click(dialog, "Continue")
    ui.click(await ui.dialog(StepDialog), "Skip")
    await ended
    changed, supplied, skipped = model.answers
    assert "100" in changed.text
    assert (supplied.text, skipped.ok) == ("mine", False)


async def test_the_switch_starts_and_stops_the_local_api(ui, app, unused_tcp_port):
    page = ui.show(ApiPage(app, ApiServer, nobody))
    page.port.setValue(unused_tcp_port)
    page.switch.click()
    server = await ui.until(lambda: page.server)
    headers = {"Authorization": f"Bearer {server.token}"}
    response = await asyncio.to_thread(httpx.get, f"{server.url}/models", headers=headers)
    assert response.json()["object"] == "list"
    assert server.token not in ui.text(page)
    page.switch.click()
    await ui.until(lambda: page.server is None)


@pytest.mark.usefixtures("vault")
async def test_the_local_apis_token_is_kept_and_forgotten(ui, app, unused_tcp_port):
    page = ui.show(ApiPage(app, ApiServer, nobody))
    page.port.setValue(unused_tcp_port)
    page.switch.click()
    server = await ui.until(lambda: page.server)
    page.keep.click()
    await ui.until(lambda: app.keychain.get("lathe") == server.token)
    page.keep.click()
    await ui.until(lambda: not app.keychain.source("lathe"))


@pytest.mark.usefixtures("vault")
async def test_a_second_click_while_the_keychain_is_slow_has_the_last_word(ui, app, unused_tcp_port):
    answering = keyring.get_keyring().open
    page = ui.show(ApiPage(app, ApiServer, nobody))
    page.port.setValue(unused_tcp_port)
    page.switch.click()
    await ui.until(lambda: page.server)
    answering.clear()
    page.keep.click()
    await asyncio.sleep(0)
    page.keep.click()
    await asyncio.sleep(0)
    answering.set()
    await asyncio.gather(*(it for it in asyncio.all_tasks() if "_keep_token" in repr(it)))
    assert not page.keep.isChecked()
    assert not app.keychain.source("lathe")


async def test_the_doctor_reports_in_the_window(ui, app):
    dialog = ui.show(DoctorDialog(app, None))
    await ui.until(lambda: "This system has no keychain" in ui.text(dialog))
