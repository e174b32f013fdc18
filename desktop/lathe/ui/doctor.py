"""Help > Doctor: diagnostics of the installation and the machine."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea, QWidget

from lathe.app import App
from lathe.app.doctor import State, examine, report
from lathe.ui.theme import XS, M, Tone
from lathe.ui.widgets import STRETCH, Dialog, IconLabel, Label, column, holding, spawn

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
