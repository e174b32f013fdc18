"""The main job, through the window, on a real model."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from lathe.ui.chat.card import CallCard
from lathe.ui.chat.rows import ReplyRow
from lathe.ui.jobs.job_dialog import JobDialog
from tests.ui.test_jobs import shown, start_table

pytestmark = pytest.mark.model
WRITE = "Write the text hello to the file note.txt."


@pytest.fixture
async def window(app, open_window, granite):
    with app.settings.edit() as settings:
        settings["engine"] = {"temperature": 0, "max_tokens": 120, "context_size": 4096}
    await app.models.add(granite)
    return await open_window()


async def test_the_sum_is_answered_by_way_of_calculate(ui, window):
    await ui.ask(window, "What is 1234 * 4346?")
    (card,) = ui.find(window, CallCard)
    assert ui.text(card).startswith("Calculated ")
    assert "→ 5362964" in ui.text(card)
    assert "5362964" in ui.text(ui.find(window, ReplyRow)[-1]).replace(",", "")
    assert "tokens/s" in ui.text(window)


async def test_a_write_asks_first_and_happens_only_if_it_is_approved(ui, window, workspace):
    async def request_write():
        ui.choose(window, "New chat")
        window.view.chat.configure(tools=("write_file",), workspace=str(workspace))
        ui.send(window, WRITE)
        question = await ui.question(window, timeout=200)
        assert "note.txt" in ui.text(question)
        return question

    ui.click(await request_write(), "Deny")
    await ui.until(lambda: "Denied" in ui.text(window))
    ui.press(window.view.composer.editor, Qt.Key.Key_Escape)  # or the model may ask again
    await ui.answered(window)
    assert list(workspace.iterdir()) == []

    ui.click(await request_write(), "Allow once")
    await ui.answered(window)
    assert (workspace / "note.txt").read_text().strip().lower() == "hello"


async def test_receipts_become_a_table(ui, window, workspace):
    (workspace / "a.txt").write_text("Alba Bakery\n12 Quay Street\n\nRye loaf  3.20\nBuns  4.10\nTOTAL  7.30")
    (workspace / "b.txt").write_text("Bric Hardware\n\nNails  2.00\nHammer  14.50\nTOTAL  16.50\nCASH  20.00")
    await start_table(ui, window, workspace)
    await ui.until(lambda: "2 of 2 done" in ui.text(window), timeout=240)
    assert [row[1:3] for row in shown(ui, window)] == [["Alba Bakery", "7.30"], ["Bric Hardware", "16.50"]]


async def test_a_saved_job_runs_again_with_another_value(ui, window, workspace):
    (workspace / "expenses.csv").write_text("category,amount\n" + "fuel,40\ngroceries,25\n" * 3)
    window.view.chat.configure(workspace=str(workspace))
    await ui.ask(window, "How much did I spend on fuel in total?")
    assert "120" in ui.text(window)
    ui.click(window, "Save as a job")
    dialog = await ui.dialog(JobDialog)
    dialog.name.setText("Spending")
    dialog.request.setPlainText("How much did I spend on {what} in total?")
    ui.click(dialog, "Save")
    await ui.until(lambda: not ui.dialogs())
    ui.choose(window, "Saved jobs")
    ui.click(await ui.until(lambda: ui.button(window, "Run Spending")))
    blank = (await ui.dialog()).findChild(QLineEdit)
    ui.type(blank, "groceries")
    ui.press(blank, Qt.Key.Key_Return)
    await ui.until(lambda: "Total amount: 75" in ui.text(window), timeout=240)
