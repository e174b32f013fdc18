"""System notifications, for a chat that waits while the user looks elsewhere."""

from collections.abc import Callable

from PySide6.QtWidgets import QApplication, QSystemTrayIcon, QWidget

from lathe.ui.icons import app_icon


class Notifier:
    """Qt sends a notification through a tray icon, so one is shown for as long as something waits."""

    def __init__(self, window: QWidget) -> None:
        self._window = window
        self._tray: QSystemTrayIcon | None = None
        self._on_click: Callable[[], object] = lambda: None

    def notify(self, title: str, text: str, on_click: Callable[[], object]) -> None:
        QApplication.alert(self._window)
        if not QSystemTrayIcon.isSystemTrayAvailable():
            return
        self._on_click = on_click
        if self._tray is None:
            self._tray = QSystemTrayIcon(app_icon(), self._window)
            self._tray.messageClicked.connect(lambda: self._on_click())
            self._tray.activated.connect(lambda: self._on_click())
        self._tray.show()
        self._tray.showMessage(title, text)

    def clear(self) -> None:
        if self._tray:
            self._tray.hide()
