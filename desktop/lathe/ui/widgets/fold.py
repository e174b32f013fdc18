"""The disclosure button."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLayout, QPushButton, QWidget

from lathe.ui.theme import M, S
from lathe.ui.widgets.labels import IconLabel
from lathe.ui.widgets.layout import row


class Fold(QPushButton):
    """A line of other widgets that opens and closes what is under it."""

    def __init__(self, *items: QWidget | QLayout | None, opened: bool, on_toggle: Callable[[bool], object]) -> None:
        super().__init__()
        self._chevron = IconLabel("chevron-down" if opened else "chevron-right")
        self._line = row(*items, self._chevron)
        self._line.setContentsMargins(M, S, M, S)
        self.setLayout(self._line)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCheckable(True)
        self.setChecked(opened)
        self.toggled.connect(self._turn_chevron)
        self.toggled.connect(on_toggle)

    def sizeHint(self) -> QSize:
        return self._line.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._line.minimumSize()

    def _turn_chevron(self, opened: bool) -> None:
        self._chevron.set_icon("chevron-down" if opened else "chevron-right")
