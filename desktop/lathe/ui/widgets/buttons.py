"""Buttons. ``on_click`` takes no arguments and may be async; a ``LatheError`` from it is shown to the user."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QPushButton, QToolButton

from lathe.core.escaping import printable
from lathe.ui import icons
from lathe.ui.theme import Tone
from lathe.ui.widgets.labels import set_tip
from lathe.ui.widgets.tasks import perform

Action = Callable[[], object]
Kind = Literal["normal", "primary", "danger", "flat"]
_ICON_TONES: dict[Kind, Tone] = {"normal": "muted", "primary": "on_fill", "danger": "danger", "flat": "muted"}


def menu_text(text: str) -> str:
    """For a menu item, tab or button, where ``&`` would otherwise mark a shortcut."""
    return " ".join(printable(text).split()).replace("&", "&&")


class Button(QPushButton):
    """A themed push button."""

    def __init__(self, text: str, on_click: Action | None = None, *, icon: str = "", kind: Kind = "normal") -> None:
        super().__init__()
        self.setProperty("kind", kind)
        self.setAutoDefault(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setText(text)
        if icon:
            self.setIcon(icons.icon(icon, _ICON_TONES[kind]))
            self.setIconSize(QSize(20, 16))  # wider than the drawing, to part it from the text
        if on_click:
            self.clicked.connect(lambda: perform(on_click, self.window()))

    def setText(self, text: str) -> None:
        super().setText(menu_text(text))


class IconButton(QToolButton):
    """``name`` is its tooltip, and what a screen reader says."""

    def __init__(self, icon: str, name: str, on_click: Action | None = None, *, tone: Tone = "muted") -> None:
        super().__init__()
        self.setIconSize(QSize(16, 16))
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.set_icon(icon, name, tone)
        if on_click:
            self.clicked.connect(lambda: perform(on_click, self.window()))

    def set_icon(self, icon: str, name: str, tone: Tone = "muted") -> None:
        self.setIcon(icons.icon(icon, tone))
        self.setAccessibleName(name)
        set_tip(self, name)


class CopyButton(IconButton):
    """Copies text to the clipboard."""

    def __init__(self, text: Callable[[], str], name: str = "Copy") -> None:
        super().__init__("copy", name)
        self._text = text
        self._name = name
        self.clicked.connect(self._copy)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._text())
        self.set_icon("check", "Copied", "success")
        QTimer.singleShot(1200, self, lambda: self.set_icon("copy", self._name))
