"""Every test here is ``async`` and runs on Qt's event loop, as the window does.

Wait with ``await ui.until(...)``. ``qtbot.wait*``, ``exec()`` and ``processEvents()`` nest a second loop, and fail.
"""

import asyncio
import time

import pytest

from tests.support.portable import WINDOWS, missing_for_qt

if missing_for_qt():
    pytest.skip(missing_for_qt(), allow_module_level=True)

import qasync
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction, QFont, QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QTextEdit,
)
from shiboken6 import isValid

from lathe.ui import theme
from lathe.ui.chat.summary import Spinner
from lathe.ui.control import approval
from lathe.ui.control.question import QuestionPanel
from lathe.ui.widgets.tasks import cancel_all


class Loop(qasync.QEventLoop):
    """Qt also delivers events between a fixture and its test, when asyncio believes that no loop is running."""

    def call_later(self, delay, callback, *args, context=None):
        def run():
            before = asyncio._get_running_loop()
            asyncio._set_running_loop(self)
            try:
                callback(*args)
            finally:
                asyncio._set_running_loop(before)

        return super().call_later(delay, run, context=context)


def application():
    if not QApplication.instance():
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
        application.kept = QApplication(["lathe"])
        application.kept.setQuitOnLastWindowClosed(False)
        if WINDOWS and QApplication.platformName() == "offscreen":  # which would take whatever font comes first
            QApplication.setFont(QFont(["Segoe UI", "DejaVu Sans"], 9))
        theme.apply("light")
    return QApplication.instance()


def pytest_asyncio_loop_factories(config, item):
    return {"qt": lambda: Loop(application())}


@pytest.fixture(scope="session")
def qapp():
    return application()


class Driver:
    """Does what a person would, and reads what they would see."""

    def __init__(self):
        self.shown = []

    def show(self, widget, width=900, height=700):
        self.shown.append(widget)
        widget.resize(width, height)
        widget.show()
        widget.activateWindow()
        return widget

    async def until(self, condition, timeout=30):
        """Returns the condition's first true value."""
        deadline = time.monotonic() + timeout
        while not (value := condition()):
            assert time.monotonic() < deadline, "the window never got there"
            await asyncio.sleep(0.01)
        return value

    async def dialog(self, kind=QDialog, timeout=30):
        """The next dialog to open."""
        return (await self.until(lambda: self.dialogs(kind), timeout))[-1]

    async def question(self, window, timeout=30):
        """The next approval to open in the timeline."""

        def unanswered():
            return [panel for panel in self.find(window, QuestionPanel) if not panel.pending.answer.done()]

        return (await self.until(unanswered, timeout))[0]

    def dialogs(self, kind=QDialog):
        return [w for w in QApplication.topLevelWidgets() if isinstance(w, kind) and w.isVisible()]

    def find(self, root, kind):
        return [widget for widget in root.findChildren(kind) if widget.isVisibleTo(root)]

    def button(self, root, name):
        """The last visible button with this text or accessible name, or ``None``."""
        named = [b for b in self.find(root, QAbstractButton) if name in (b.text(), b.accessibleName())]
        return named[-1] if named else None

    def click(self, root, name=None):
        target = self.button(root, name) if name else root
        assert target and target.isEnabled(), f"no enabled button {name!r} in: {self.text(root)}"
        QTest.mouseClick(target, Qt.MouseButton.LeftButton)

    def type(self, widget, text):
        for letter in text:
            if letter.isascii():
                QTest.keyClicks(widget, letter)
            else:  # for which QTest has no key, and aborts
                QApplication.sendEvent(widget, QKeyEvent(QEvent.Type.KeyPress, 0, Qt.KeyboardModifier(0), letter))

    def press(self, widget, key, modifier=Qt.KeyboardModifier.NoModifier):
        QTest.keyClick(widget, key, modifier)

    def text(self, root):
        """All the text in its visible labels, buttons and text views."""
        texts = [widget.text() for kind in (QLabel, QAbstractButton) for widget in self.find(root, kind)]
        texts += [widget.toPlainText() for kind in (QPlainTextEdit, QTextEdit) for widget in self.find(root, kind)]
        return "\n".join(filter(None, texts))

    def send(self, window, text):
        self.type(window.view.composer.editor, text)
        self.press(window.view.composer.editor, Qt.Key.Key_Return)

    async def ask(self, window, text):
        """Send a message, and wait until its whole turn is on screen."""
        self.send(window, text)
        await self.answered(window)

    async def answered(self, window):
        await self.until(lambda: not window.view.chat.running, timeout=240)
        await self.until(lambda: not self.find(window, Spinner))

    def choose(self, window, name):
        """Pick an item from the menus."""
        (action,) = [action for action in window.findChildren(QAction) if action.iconText().rstrip("…") == name]
        assert action.isEnabled(), name
        action.trigger()

    async def pick(self, path):
        """Answer the next file dialog."""
        dialog = await self.dialog(QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()


@pytest.fixture
async def ui(app, qtbot):
    """Takes ``app`` so that widgets go before it closes, and ``qtbot`` so that a slot's exception fails the test."""
    driver = Driver()
    yield driver
    await cancel_all()
    for widget in (*driver.dialogs(), *driver.shown):
        if isValid(widget):
            widget.hide()
            widget.deleteLater()
    await asyncio.sleep(0.01)


@pytest.fixture
def open_window(app, ui, monkeypatch):
    """Opens the real main window. ``model`` stands in for the first chat's."""
    monkeypatch.setattr(approval, "PAUSE_SECONDS", 0)

    async def open_window(model=None, width=1100, height=760, **setup):
        from lathe.server.service import ApiServer
        from lathe.ui.window import MainWindow

        window = ui.show(MainWindow(app, ApiServer), width, height)
        await window.start()
        if model:
            window.view.chat.model = model
            window.view.chat.configure(**setup)
        return window

    return open_window
