"""The window's life, from making the application to closing the services."""

import asyncio
import gc
import logging
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from types import TracebackType
from typing import Any

from PySide6.QtCore import QMessageLogContext, Qt, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from lathe.app import App
from lathe.core.errors import LatheError
from lathe.system.crash_log import CrashLog
from lathe.system.threads import in_thread
from lathe.ui import icons, theme
from lathe.ui.collector import Collector
from lathe.ui.instance import Instance
from lathe.ui.requirements import NO_DISPLAY
from lathe.ui.saved_layout import SavedLayout
from lathe.ui.widgets import spawn
from lathe.ui.widgets.tasks import cancel_all
from lathe.ui.window import MainWindow

logger = logging.getLogger(__name__)
SWITCH_SECONDS = 0.001
"""Each call into Qt gives up the interpreter's lock, and gets it back from a busy thread only after this long."""


def run(api_server: Callable[..., Any]) -> int:
    import qasync  # type: ignore[import-untyped]  # after PySide6, so that it picks that binding

    app = App()
    application = make_application()
    instance = Instance(app.paths)
    if not instance.claim():
        instance.knock()
        print("Lathe is already open on this data folder.", file=sys.stderr)
        return 0
    theme.apply(SavedLayout(app.paths).appearance)
    with qasync.QEventLoop(application) as loop:
        asyncio.set_event_loop(loop)
        living = loop.create_task(_live(app, api_server, instance))
        living.add_done_callback(lambda _: loop.stop())
        while not living.done():  # the desktop may end Qt's loop first, as at log-out
            loop.run_forever()
            QApplication.closeAllWindows()
        living.result()
    return 0


def make_application() -> QApplication:
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)  # so that Chromium can load later
    qInstallMessageHandler(_explain_no_display)
    application = QApplication(["lathe"])
    qInstallMessageHandler(None)
    application.setApplicationName("Lathe")
    application.setDesktopFileName("lathe")
    application.setWindowIcon(icons.app_icon())
    application.setQuitOnLastWindowClosed(False)
    Collector(application)
    sys.setswitchinterval(SWITCH_SECONDS)
    return application


async def _live(app: App, api_server: Callable[..., Any], instance: Instance) -> None:
    async with app:
        window = MainWindow(app, api_server)
        window.show()
        _report_faults_in(window)
        if sys.platform != "win32":
            for number in (signal.SIGINT, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(number, window.close)
        spawn(_start(window, instance), window)
        await window.closed.wait()
        await cancel_all()
    window.deleteLater()
    await asyncio.sleep(0.01)  # web pages must be deleted while the loop still runs
    instance.release()


async def _start(window: MainWindow, instance: Instance) -> None:
    await window.painted.wait()
    instance.listen(window.come_forward)
    await window.start()
    await in_thread(_import_for_turns)
    gc.freeze()  # what has been imported lives for good, and walking it would stall the window
    with suppress(LatheError):  # the window has already said why it cannot start
        await in_thread(lambda: window.app.log)  # opening it erases what has expired, which can take a while
    if (crashes := CrashLog(window.app.paths)).has_unseen_crash():
        from lathe.ui.doctor import offer_crash_log

        await offer_crash_log(crashes, window)


def _import_for_turns() -> None:
    """What an empty chat can do without, so that the first message does not wait for it."""
    import lathe.app.permissions.control
    import lathe.ui.markdown.blocks  # noqa: F401


def _report_faults_in(window: MainWindow) -> None:
    """A desktop program has no terminal, so a fault would otherwise look like a button that does nothing."""

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        logger.error("Unexpected failure", exc_info=(kind, error, trace))
        if not window.closed.is_set():
            window.toast.show_message(f"Something went wrong. {kind.__name__}: {error}")

    sys.excepthook = report


def _explain_no_display(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    """Qt aborts after a fatal message, and advises reinstalling."""
    if kind == QtMsgType.QtFatalMsg:
        print(f"Error: {NO_DISPLAY}", file=sys.stderr, flush=True)
        os._exit(1)
    print(message, file=sys.stderr)
