from unittest.mock import Mock

import pytest
from PySide6.QtWidgets import QLineEdit, QTreeView

from lathe.core.messages import Call
from lathe.system.crash_log import CrashLog
from lathe.ui import application
from lathe.ui.control.log import LogPage
from lathe.ui.doctor import CrashLogDialog
from lathe.ui.widgets import spawn
from lathe.ui.window import MainWindow


async def test_the_start_after_a_crash_offers_the_log_once(app, ui, monkeypatch):
    monkeypatch.setattr(application.gc, "freeze", lambda: None)
    log = CrashLog(app.paths)
    with pytest.raises(ZeroDivisionError), monkeypatch.context() as patch:
        patch.setattr("lathe.system.crash_log.faulthandler", Mock())  # pytest's own stays in place
        with log.recording():
            divmod(1, 0)
    window = ui.show(MainWindow(app, Mock()))
    starting = spawn(application._start(window, Mock()), window)
    ui.click(await ui.dialog(), "Show crash log")
    shown = await ui.dialog(CrashLogDialog)
    assert "ZeroDivisionError" in ui.text(shown) and str(log.path) in ui.text(shown)
    ui.click(shown, "Close")
    await starting
    assert not log.has_unseen_crash()


async def test_the_log_page_erases_what_it_shows(app, ui):
    for name in ("private", "other"):
        app.log.note("unsaved", Call(name, name, {}))
    page = ui.show(LogPage(app))
    page.findChild(QLineEdit).setText("private")
    await ui.until(lambda: page.findChild(QTreeView).model().rowCount() == 1)
    ui.click(page, "Erase these calls")
    dialog = await ui.dialog()
    assert "Erase 1 of" in ui.text(dialog)
    ui.click(dialog, "Erase")
    await ui.until(lambda: "No calls to show" in ui.text(page))
    assert [entry.tool for entry in app.log.entries()] == ["other"]
