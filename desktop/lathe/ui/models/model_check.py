"""The "Test tool calling" dialog. Closing it stops the test."""

from contextlib import aclosing

from PySide6.QtWidgets import QWidget

from lathe.app import App
from lathe.app.models.model_check import CASES, check_tool_calling
from lathe.core.errors import LatheError
from lathe.ui.theme import S
from lathe.ui.widgets import Banner, Dialog, ElidedLabel, IconLabel, Label, column, row, spawn


class ModelCheckDialog(Dialog):
    """Runs the tool-calling check on a model, and shows each case's outcome."""

    def __init__(self, app: App, name: str, parent: QWidget) -> None:
        super().__init__(parent, "Test tool calling", width=560)
        self._app = app
        self._name = name
        self._banner = Banner()
        self._lines = [_Line(case.skill, case.prompt) for case in CASES]
        text = f"{name} gets {len(CASES)} requests and a few made-up tools. No tool is run."
        self.body.addWidget(Label(text, tone="muted", wrap=True))
        self.body.addLayout(column(*self._lines, spacing=S))
        self.body.addWidget(self._banner)
        self.add_button("Close", self.accept, default=True)
        spawn(self._run(), self)

    async def _run(self) -> None:
        self._banner.show_message("Loading the model…", "muted")
        done = passed = 0
        try:
            async with aclosing(check_tool_calling(self._app, await self._app.models.get(self._name))) as outcomes:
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
