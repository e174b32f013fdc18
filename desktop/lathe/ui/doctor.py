"""Help > Doctor: diagnostics of the installation and the machine, and the crash log."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QTextCursor
from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea, QWidget

from lathe.app import App
from lathe.app.doctor import State, examine, report
from lathe.system.crash_log import CrashLog
from lathe.ui.theme import XS, M, Tone
from lathe.ui.widgets import STRETCH, CodeView, Dialog, IconLabel, Label, column, confirm, holding, show_dialog, spawn

SHOWN_LINES = 500
_LOOKS: dict[State, tuple[str, Tone]] = {
    "ok": ("success", "success"),
    "note": ("warning", "warning"),
    "problem": ("error", "danger"),
}


class DoctorDialog(Dialog):
    """Shows the diagnostic report."""

    def __init__(self, app: App, parent: QWidget | None) -> None:
        super().__init__(parent, "Doctor", width=520)
        self._report = ""
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self._scroll.setWidget(Label("Checking…", tone="muted"))
        self.body.addWidget(self._scroll)
        self.add_button("Show crash log", lambda: show_dialog(CrashLogDialog(CrashLog(app.paths), self)))
        self.add_button("Copy report", lambda: QGuiApplication.clipboard().setText(self._report))
        self.add_button("Close", self.accept, default=True)
        self.resize(680, 560)
        spawn(self._examine(app), self)

    async def _examine(self, app: App) -> None:
        findings = await examine(app)
        self._report = report(findings)
        grid = QGridLayout()
        grid.setSpacing(M)
        grid.setColumnStretch(2, 1)
        for line, finding in enumerate(findings):
            text = column(Label(finding.detail, wrap=True, selectable=True), spacing=XS)
            if finding.advice:
                advice = f"{finding.state.capitalize()}: {finding.advice}".replace("`", "")
                text.addWidget(Label(advice, tone=_LOOKS[finding.state][1], wrap=True, selectable=True))
            grid.addWidget(IconLabel(*_LOOKS[finding.state]), line, 0, Qt.AlignmentFlag.AlignTop)
            grid.addWidget(Label(finding.subject, bold=True), line, 1, Qt.AlignmentFlag.AlignTop)
            grid.addLayout(text, line, 2)
        self._scroll.setWidget(holding(column(grid, STRETCH)))


class CrashLogDialog(Dialog):
    """Shows the end of the diagnostic log."""

    def __init__(self, log: CrashLog, parent: QWidget | None) -> None:
        super().__init__(parent, "Crash log", width=520)
        text = "\n".join(log.read().splitlines()[-SHOWN_LINES:]) or "Nothing has been logged."
        view = CodeView(max_lines=None, wrap=True)
        view.setAccessibleName("Crash log")
        view.set_text(text)
        view.moveCursor(QTextCursor.MoveOperation.End)
        self.body.addWidget(Label(f"The end of {log.path}", tone="muted", wrap=True, selectable=True))
        self.body.addWidget(view, 1)
        self.add_button("Copy", lambda: QGuiApplication.clipboard().setText(text))
        self.add_button("Close", self.accept, default=True)
        self.resize(760, 560)


async def offer_crash_log(log: CrashLog, parent: QWidget) -> None:
    """Once for each crash."""
    log.mark_seen()
    text = "The crash log says where it failed. It holds no keys or chat text, and is sent nowhere."
    if await confirm(parent, "Lathe closed unexpectedly", text, "Show crash log"):
        await show_dialog(CrashLogDialog(log, parent))
