"""Saved jobs and "For each file", through the window."""

import asyncio
import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from lathe.store.setup import Setup
from lathe.system.settings import Provider
from lathe.ui.file_viewer import FileViewer
from lathe.ui.jobs.batch_dialog import BatchDialog
from lathe.ui.jobs.batch_table import BatchTable
from lathe.ui.jobs.job_dialog import JobDialog
from tests.support.scripted import RespondingModel, ScriptedModel, say


@pytest.fixture
def use_model(app, monkeypatch):
    """Stands in for the default model."""

    def use(model):
        async def get(*_):
            return model

        monkeypatch.setattr(app.models, "get", get)
        with app.settings.edit() as settings:
            settings["default_model"] = model.name
        return model

    return use


def shown(ui, window):
    model = ui.find(window, BatchTable)[0].model() if ui.find(window, BatchTable) else None
    rows = range(model.rowCount()) if model else ()
    return [[model.index(row, at).data() for at in range(model.columnCount())] for row in rows]


async def start_table(ui, window, folder):
    ui.choose(window, "For each file")
    ui.click(await ui.until(lambda: ui.button(window, "New table…")))
    dialog = await ui.dialog(BatchDialog)
    ui.click(dialog, "Start")
    await ui.until(lambda: "Choose a folder" in ui.text(dialog))
    ui.click(dialog, "A folder…")
    await ui.pick(folder)
    await ui.until(lambda: f"The files in {folder.name}" in ui.text(dialog))
    ui.type(dialog.request, "Read it")
    ui.type(dialog.columns, "shop, total float")
    ui.press(dialog.columns, Qt.Key.Key_Return)
    await ui.until(lambda: not ui.dialogs(BatchDialog))


async def test_a_table_fills_in_is_stopped_continued_opened_and_saved(ui, open_window, use_model, workspace, tmp_path):
    (workspace / "a.txt").write_text("quick")
    (workspace / "b.txt").write_text("slow")
    go_on = asyncio.Event()
    quick, slow = say(json.dumps({"shop": "=Alba", "total": 1.5})), [go_on.wait, *say('{"shop": "Bric"}')]
    model = use_model(RespondingModel(lambda text: slow if "slow" in text else quick))
    window = await open_window()
    await start_table(ui, window, workspace)
    await ui.until(lambda: shown(ui, window) == [["a.txt", "=Alba", "1.50", "Done"], ["b.txt", "", "", "Waiting"]])
    await ui.until(lambda: len(model.requests) == 2)
    ui.click(window, "Stop")
    await ui.until(lambda: ui.button(window, "Continue"))
    go_on.set()
    ui.click(window, "Continue")
    await ui.until(lambda: ui.button(window, "Update"))
    assert (shown(ui, window)[1], len(model.requests)) == (["b.txt", "Bric", "", "Done"], 3)

    (table,) = ui.find(window, BatchTable)
    table.selectRow(1)
    ui.press(table, Qt.Key.Key_Return)
    viewer = await ui.dialog(FileViewer)
    await ui.until(lambda: "slow" in ui.text(viewer))
    viewer.reject()
    ui.choose(window, "As CSV")
    await ui.pick(saved := tmp_path / "out.csv")
    await ui.until(saved.exists)
    assert saved.read_text("utf-8-sig").splitlines() == ["file,shop,total", "a.txt,'=Alba,1.5", "b.txt,Bric,"]

    ui.click(window, "Delete this table")
    ui.click(await ui.dialog(), "Delete")
    await ui.until(lambda: "Turn many files into one table" in ui.text(window))


async def test_a_provider_gets_no_file_until_the_user_agrees(app, ui, open_window, use_model, workspace):
    (workspace / "a.txt").write_text("private")
    app.models.providers.save("far", Provider(kind="openai", base_url="https://models.example/v1"))
    model = RespondingModel(lambda _: say("{}"))
    model.name = "far/m"
    use_model(model)
    window = await open_window()
    await start_table(ui, window, workspace)
    dialog = await ui.dialog()
    assert "Send these to models.example?" in ui.text(dialog)
    ui.click(dialog, "Cancel")
    await asyncio.sleep(0.05)
    assert model.requests == []
    ui.click(window, "Start")
    ui.click(await ui.dialog(), "Send")
    await ui.until(lambda: "1 of 1 done" in ui.text(window))


async def test_a_turn_is_saved_with_a_blank_and_run_again(app, ui, open_window, use_model, workspace):
    model = use_model(ScriptedModel(say("Forty."), say("Fifty.")))
    window = await open_window(model, workspace=str(workspace), tools=("calculate",), system="Be brief")
    await ui.ask(window, "Total for May?")
    first = window.view.chat
    ui.click(window, "Save as a job")
    dialog = await ui.dialog(JobDialog)
    assert dialog.request.toPlainText() == "Total for May?"
    dialog.name.setText("Monthly")
    dialog.request.setPlainText("Total for {month}?")
    ui.click(dialog, "Save")
    await ui.until(lambda: not ui.dialogs())
    ui.choose(window, "Saved jobs")
    ui.click(await ui.until(lambda: ui.button(window, "Run Monthly")))
    blank = (await ui.dialog()).findChild(QLineEdit)
    ui.type(blank, "June")
    ui.press(blank, Qt.Key.Key_Return)
    await ui.until(lambda: "Fifty." in ui.text(window))
    assert window.view.chat is not first and window.view.chat.setup == first.setup
    assert [message.text for message in model.requests[-1].messages] == ["Be brief", "Total for June?"]


async def test_a_preset_opens_as_a_job(app, ui, open_window, use_model):
    use_model(ScriptedModel())
    app.chats.presets.save("Poet", Setup(system="Rhyme"))
    window = await open_window()
    ui.choose(window, "Saved jobs")
    ui.click(await ui.until(lambda: ui.button(window, "Open Poet")))
    await ui.until(lambda: window.view.isVisible())
    assert (window.view.chat.setup.system, window.view.chat.turn_count) == ("Rhyme", 0)
