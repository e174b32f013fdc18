"""The main job, through the window, on a real model."""

import pytest
from PySide6.QtCore import Qt

from lathe.ui.chat.card import CallCard
from lathe.ui.chat.rows import ReplyRow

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
