"""Form fields that the dialogs of saved jobs and batches share."""

from collections.abc import Callable

from PySide6.QtWidgets import QLayout, QPlainTextEdit, QVBoxLayout, QWidget

from lathe.app import App
from lathe.ui.icons import icon
from lathe.ui.models.picker import WIDEST_NAME, ModelMenu
from lathe.ui.theme import XS
from lathe.ui.widgets import Button, Label, column, elided


def labelled(name: str, field: QWidget | QLayout, hint: str = "") -> QVBoxLayout:
    """A field under its name, with a line of help below it."""
    if isinstance(field, QWidget):
        field.setAccessibleName(name)
        field.setAccessibleDescription(hint)
    layout = column(Label(name, bold=True), field, spacing=XS)
    if hint:
        layout.addWidget(Label(hint, tone="muted", size="small", wrap=True))
    return layout


def request_box(text: str, example: str) -> QPlainTextEdit:
    box = QPlainTextEdit(text, placeholderText=example, tabChangesFocus=True)
    box.setFixedHeight(4 * box.fontMetrics().lineSpacing())
    return box


class ModelButton(Button):
    """Shows ``model`` and changes it. ``None`` is the default model."""

    def __init__(self, app: App, model: str | None, on_change: Callable[[str], object] = lambda _: None) -> None:
        super().__init__("", kind="flat")
        self._app, self._on_change = app, on_change
        self.model = model
        self.setMenu(ModelMenu(app, self, lambda: self.model, self._choose))
        self._show()

    def _choose(self, name: str) -> None:
        self.model = name
        self._show()
        self._on_change(name)

    def _show(self) -> None:
        name = self.model or self._app.models.default()
        self.setText(elided(name or "Choose a model", WIDEST_NAME))
        self.setIcon(icon("cloud" if self._app.models.remote_host(name) else "chip"))
        self.setAccessibleName(f"Model: {name or 'none'}")
