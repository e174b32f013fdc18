"""Dialogs that are awaited. ``exec()`` would nest a second event loop inside a task."""

import asyncio
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QWidget
from shiboken6 import isValid

from lathe.core.errors import LatheError
from lathe.ui.theme import XL, L, M
from lathe.ui.widgets.buttons import Action, Button, Kind
from lathe.ui.widgets.labels import Label
from lathe.ui.widgets.layout import STRETCH, column, row
from lathe.ui.widgets.tasks import spawn


class Dialog(QDialog):
    """A heading, then the column ``body``, then the buttons."""

    def __init__(self, parent: QWidget | None, title: str, *, width: int = 440) -> None:
        super().__init__(parent.window() if parent else None)
        self._has_default = False
        self.setWindowTitle(title)
        self.setMinimumWidth(width)
        self.heading = Label(title, size="title", wrap=True)
        self.body = column(spacing=M)
        self.buttons = row(STRETCH)
        layout = column(self.heading, self.body, self.buttons, spacing=L, margin=XL)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def add_button(self, text: str, on_click: Action, *, kind: Kind = "normal", default: bool = False) -> Button:
        """Enter presses the ``default`` one, and nothing if there is none."""
        button = Button(text, on_click, kind=kind)
        self.buttons.addWidget(button)
        button.setDefault(default)
        self._has_default |= default
        return button

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Someone who has tabbed to Cancel and presses Enter does not mean the default button."""
        focused = self.focusWidget()
        enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if enter and self._has_default and isinstance(focused, Button):
            focused.click()
        else:
            super().keyPressEvent(event)


async def show_dialog(dialog: QDialog, *, unasked: bool = False) -> bool:
    """Whether it was accepted. Cancelling closes it. It is then deleted, so read its fields before any ``await``.

    One that comes ``unasked`` blocks nothing and leaves the keyboard where it is, since the user may be typing.
    """
    finished: asyncio.Future[bool] = asyncio.get_running_loop().create_future()

    def finish(code: int) -> None:
        if not finished.done():
            finished.set_result(code == QDialog.DialogCode.Accepted)

    dialog.finished.connect(finish)
    dialog.destroyed.connect(lambda: finish(QDialog.DialogCode.Rejected))
    if unasked:
        dialog.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        dialog.show()
    else:
        dialog.open()
    try:
        return await finished
    finally:
        if isValid(dialog):
            dialog.hide()
            dialog.deleteLater()


async def alert(parent: QWidget | None, title: str, text: str) -> None:
    dialog = _message(parent, title, text)
    dialog.add_button("OK", dialog.accept, kind="primary", default=True)
    await show_dialog(dialog)


def show_failure(failure: tuple[LatheError, QWidget]) -> None:
    error, owner = failure
    spawn(alert(owner, "That did not work", str(error)), owner.window())


async def confirm(parent: QWidget | None, title: str, text: str, action: str = "OK", *, danger: bool = False) -> bool:
    """With ``danger``, Enter cancels."""
    dialog = _message(parent, title, text)
    cancel = dialog.add_button("Cancel", dialog.reject, default=danger)
    go_on = dialog.add_button(action, dialog.accept, kind="danger" if danger else "primary", default=not danger)
    (cancel if danger else go_on).setFocus()
    return await show_dialog(dialog)


async def ask_text(
    parent: QWidget | None, title: str, label: str, text: str = "", action: str = "Save", *, secret: bool = False
) -> str | None:
    """One line, stripped, or ``None`` if the user cancels."""
    dialog = _message(parent, title, label)
    field = QLineEdit(text)
    field.setAccessibleName(label)
    field.setEchoMode(QLineEdit.EchoMode.Password if secret else QLineEdit.EchoMode.Normal)
    field.selectAll()
    dialog.body.addWidget(field)
    dialog.add_button("Cancel", dialog.reject)
    dialog.add_button(action, dialog.accept, kind="primary", default=True)
    field.setFocus()
    return field.text().strip() if await show_dialog(dialog) else None


async def pick_files(parent: QWidget, title: str, filters: str = "") -> list[Path]:
    """``filters`` is Qt's form: ``"Models (*.gguf);;All files (*)"``."""
    return await _pick(QFileDialog(parent.window(), title, "", filters), QFileDialog.FileMode.ExistingFiles)


async def pick_file(parent: QWidget, title: str, filters: str = "") -> Path | None:
    dialog = QFileDialog(parent.window(), title, "", filters)
    return next(iter(await _pick(dialog, QFileDialog.FileMode.ExistingFile)), None)


async def pick_folder(parent: QWidget, title: str, start: Path | str = "") -> Path | None:
    dialog = QFileDialog(parent.window(), title, str(start))
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    return next(iter(await _pick(dialog, QFileDialog.FileMode.Directory)), None)


async def pick_save_path(parent: QWidget, title: str, name: str, filters: str = "") -> Path | None:
    dialog = QFileDialog(parent.window(), title, "", filters)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.selectFile(name)
    return next(iter(await _pick(dialog, QFileDialog.FileMode.AnyFile)), None)


async def _pick(dialog: QFileDialog, mode: QFileDialog.FileMode) -> list[Path]:
    dialog.setFileMode(mode)
    return [Path(name) for name in dialog.selectedFiles()] if await show_dialog(dialog) else []


def _message(parent: QWidget | None, title: str, text: str) -> Dialog:
    dialog = Dialog(parent, title)
    dialog.body.addWidget(Label(text, wrap=True, selectable=True), alignment=Qt.AlignmentFlag.AlignTop)
    return dialog
