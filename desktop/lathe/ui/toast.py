"""A short message over the window, which goes by itself."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QWidget

from lathe.ui.theme import XL, XS, L, S
from lathe.ui.widgets import Button, ElidedLabel, IconButton, row
from lathe.ui.widgets.buttons import Action

SHOWN_MS = 10_000


class Toast(QFrame):
    """A toast notification, with an optional button, as for undo."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._over = parent
        self._undo: Action | None = None
        self._text = ElidedLabel()
        self._button = Button("Undo", self._undo_it, kind="flat")
        layout = row(self._text, self._button, IconButton("close", "Dismiss", self.hide), spacing=XS)
        layout.setContentsMargins(L, S, S, S)
        self.setLayout(layout)
        self._timer = QTimer(self, singleShot=True, interval=SHOWN_MS)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def show_message(self, text: str, undo: Action | None = None, button: str = "Undo") -> None:
        self._button.setText(button)
        self._undo = undo
        self._text.setText(text)
        self._button.setVisible(undo is not None)
        self.show()
        self.place()
        self._timer.start()

    def place(self) -> None:
        width = min(self.sizeHint().width() + L, self._over.width() - 2 * XL)
        self.setGeometry((self._over.width() - width) // 2, 3 * XL, width, self.sizeHint().height())
        self.raise_()

    def _undo_it(self) -> object:
        self.hide()
        return self._undo() if self._undo else None
