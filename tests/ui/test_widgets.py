import asyncio

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QLineEdit, QWidget

from lathe.core.errors import LatheError
from lathe.ui import icons, theme
from lathe.ui.widgets import Button, CodeView, Label, Page, ask_text, confirm, set_tip, spawn


async def test_markup_in_a_label_or_tooltip_stays_text(ui):
    label = Label("<img src='x'><b>bold</b>")
    set_tip(label, "<b>bold</b>")
    assert label.textFormat() == Qt.TextFormat.PlainText
    assert QTextDocumentFragment.fromHtml(label.toolTip()).toPlainText() == "<b>bold</b>"


async def test_a_failure_behind_a_button_is_explained(ui):
    async def fail():
        raise LatheError("The disk is full.")

    page = ui.show(Page("Things"))
    page.body.addWidget(Button("Save", fail))
    await ui.until(lambda: ui.button(page, "Save"))
    ui.click(page, "Save")
    assert "The disk is full." in ui.text(await ui.dialog())


async def test_a_question_is_answered_from_the_keyboard(ui):
    asking = asyncio.create_task(ask_text(ui.show(QWidget()), "Rename", "Name", "old"))
    field = (await ui.dialog()).findChild(QLineEdit)
    ui.type(field, " new ")
    ui.press(field, Qt.Key.Key_Return)
    assert await asking == "new"


async def test_enter_does_not_confirm_something_dangerous(ui):
    asking = asyncio.create_task(confirm(ui.show(QWidget()), "Delete?", "It is gone for good.", danger=True))
    ui.press(await ui.dialog(), Qt.Key.Key_Return)
    assert not await asking


@pytest.mark.parametrize("tabs", [0, 1])
async def test_enter_presses_the_button_that_has_the_focus(ui, tabs):
    asking = asyncio.create_task(confirm(ui.show(QWidget()), "Go on?", "It is safe."))
    dialog = await ui.dialog()
    for key in [Qt.Key.Key_Tab] * tabs + [Qt.Key.Key_Return]:
        ui.press(dialog.focusWidget(), key)
    assert await asking == (tabs == 0)


async def test_a_task_ends_with_its_widget(ui):
    widget = QWidget()
    task = spawn(asyncio.sleep(60), widget)
    widget.deleteLater()
    await ui.until(task.cancelled)


async def test_code_is_coloured_and_as_tall_as_its_text(ui):
    page = ui.show(Page("Code"))
    view = CodeView("'🙂'; import os\n" * 9, "py")
    page.body.addWidget(view)
    spans = await ui.until(lambda: view.document().findBlockByNumber(8).layout().formats())
    assert (spans[-1].start, spans[-1].length) == (6, len("import"))
    await ui.until(lambda: view.isVisible() and view.verticalScrollBar().maximum() == 0)


def luminance(color):
    channels = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in color.getRgbF()[:3]]
    return 0.2126 * channels[0] + 0.7152 * channels[1] + 0.0722 * channels[2]


@pytest.mark.parametrize("mode", ["dark", "light"])
async def test_text_keeps_its_contrast(ui, mode):
    theme.apply(mode)
    colors = theme.colors()
    assert colors.dark == (mode == "dark")
    states = ("accent", "success", "warning", "danger")
    pairs = [(a, b) for a in ("text", "muted", *states) for b in ("page", "surface", "panel", "tint", "code", "hover")]
    for ink, ground in [*pairs, *((state, f"{state}_tint") for state in states), ("on_fill", "fill")]:
        low, high = sorted(luminance(getattr(colors, name)) for name in (ink, ground))
        assert (high + 0.05) / (low + 0.05) >= 4.5, (ink, ground)


async def test_every_icon_draws_something(ui):
    for path in (theme.RESOURCES / "icons").glob("*.svg"):
        image = icons.icon(path.stem).pixmap(16).toImage()
        assert any(image.pixelColor(x, y).alpha() for x in range(16) for y in range(16)), path.stem
