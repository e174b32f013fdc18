"""The box that says which rule would decide a call."""

import json
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit

from lathe.app import App
from lathe.core.approval import facts, one_line, parse_arguments
from lathe.core.errors import LatheError
from lathe.core.rules import Action
from lathe.core.tools import Tool
from lathe.ui.theme import Tone, font
from lathe.ui.widgets import Badge, Button, Card, ElidedLabel, Label, clear, column, perform, pick_folder, row

_TONES: dict[Action, Tone] = {"allow": "success", "ask": "warning", "deny": "danger"}


def action_badge(action: Action) -> Badge:
    badge = Badge(action.capitalize(), _TONES[action])
    badge.setAlignment(Qt.AlignmentFlag.AlignCenter)
    badge.setMinimumWidth(52)
    return badge


class RuleTester(Card):
    """A dry run of the permission rules."""

    def __init__(self, app: App) -> None:
        super().__init__()
        self._app = app
        self._tools: dict[str, Tool] = {}
        self._folder = app.paths.workspace
        self._tool = QComboBox()
        self._tool.setAccessibleName("Tool to try")
        self._tool.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._tool.setMinimumContentsLength(12)
        self._tool.activated.connect(self._suggest)
        self._arguments = QLineEdit()
        self._arguments.setAccessibleName("Arguments to try")
        self._arguments.setFont(font(fixed=True))
        self._arguments.returnPressed.connect(lambda: perform(self._try, self))
        self._where = ElidedLabel(tone="muted")
        self._verdicts = column()
        self.body.addLayout(row(self._tool, self._arguments, Button("Try", self._try)))
        self.body.addLayout(row(self._where, Button("Change folder", self._pick_folder, icon="folder", kind="flat")))
        self.body.addLayout(self._verdicts)
        self._set_folder(self._folder)

    def set_tools(self, tools: list[Tool]) -> None:
        before = self._tool.currentText()
        self._tools = {tool.name: tool for tool in tools}
        self._tool.clear()
        self._tool.addItems(sorted(self._tools))
        self._tool.setCurrentText(before or "write_file")
        if self._tools and self._tool.currentText() != before:
            self._suggest()

    def _suggest(self) -> None:
        required = self._tools[self._tool.currentText()].definition.parameters.get("required", ())
        self._arguments.setText(json.dumps({name: "notes.txt" if name == "path" else "" for name in required}))
        self._arguments.setCursorPosition(0)
        clear(self._verdicts)

    def _set_folder(self, folder: Path) -> None:
        self._folder = folder
        self._where.setText(f"Nothing runs. Judged for a new chat in {folder}")

    async def _pick_folder(self) -> None:
        self._set_folder(await pick_folder(self, "The chat's folder", self._folder) or self._folder)

    async def _try(self) -> None:
        if not (tool := self._tools.get(self._tool.currentText())):
            return
        try:
            verdicts = await self._app.control.try_call(tool, parse_arguments(self._arguments.text()), self._folder)
        except LatheError as error:
            clear(self._verdicts)
            self._verdicts.addWidget(Label(str(error), tone="danger", wrap=True))
            return
        clear(self._verdicts)
        for effect, verdict in verdicts:
            what = " ".join(facts(effect)[0]) if effect else "No effects"
            by = Label(one_line(f"Decided by {verdict.by}. {verdict.why}"), tone="muted", wrap=True)
            line = row(action_badge(verdict.action), column(Label(one_line(what), wrap=True), by, spacing=0))
            line.setStretch(1, 1)
            self._verdicts.addLayout(line)
