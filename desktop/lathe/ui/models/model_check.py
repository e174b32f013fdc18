"""The "Test this model" dialog. Closing it stops the test."""

from contextlib import aclosing

from PySide6.QtWidgets import QWidget

from lathe.app import App
from lathe.app.models.model_check import CASES, check_model_on_jobs
from lathe.core.errors import LatheError
from lathe.ui.theme import S
from lathe.ui.widgets import Banner, Dialog, ElidedLabel, IconLabel, Label, column, row, spawn


class ModelCheckDialog(Dialog):
    """Gives a model a few everyday jobs, and shows how each went."""

    def __init__(self, app: App, name: str, parent: QWidget) -> None:
        super().__init__(parent, "Test this model", width=560)
        self._app = app
        self._name = name
        self._banner = Banner()
        self._lines = [_Line(case.skill, case.prompt) for case in CASES]
        text = f"{name} gets {len(CASES)} everyday jobs in a temporary folder. Your own files are not touched."
        self.body.addWidget(Label(text, tone="muted", wrap=True))
        self.body.addLayout(column(*self._lines, spacing=S))
        self.body.addWidget(self._banner)
        self.add_button("Close", self.accept, default=True)
        spawn(self._run(), self)

    async def _run(self) -> None:
        self._banner.show_message("Loading the model…", "muted")
        done = passed = 0
        try:
            async with aclosing(check_model_on_jobs(self._app, await self._app.models.get(self._name))) as outcomes:
                async for outcome in outcomes:
                    self._lines[done].show_outcome(outcome.passed, outcome.reply, outcome.seconds)
                    done, passed = done + 1, passed + outcome.passed
                    self._banner.show_message(f"Testing… {done} of {len(CASES)} done.", "muted")
        except LatheError as error:
            self._banner.show_message(str(error))
        else:
            self._banner.show_message(f"{passed} of {done} passed.", "success" if passed == done else "warning")


class _Line(QWidget):
    def __init__(self, skill: str, prompt: str) -> None:
        super().__init__()
        self._icon = IconLabel("clock")
        self._verdict = Label("Waiting", tone="muted", size="small")
        self._detail = ElidedLabel(prompt, tone="muted", size="small")
        self.setLayout(row(self._icon, column(row(ElidedLabel(skill), self._verdict), self._detail, spacing=0)))

    def show_outcome(self, passed: bool, reply: str, seconds: float) -> None:
        self._icon.set_icon("success" if passed else "error", "success" if passed else "danger")
        self._verdict.setText(f"{'Passed' if passed else 'Failed'}, {seconds:.1f} s")
        self._detail.setText(reply)
