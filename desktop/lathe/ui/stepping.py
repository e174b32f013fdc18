"""Step mode: each call waits, so that the user can change it or supply its result."""

import json
from dataclasses import replace

from PySide6.QtWidgets import QPlainTextEdit, QTabWidget, QWidget

from lathe.agent.hooks import Hooks
from lathe.agent.validation import check_arguments
from lathe.core.approval import parse_arguments
from lathe.core.errors import Denied, LatheError
from lathe.core.messages import Call
from lathe.core.results import Result
from lathe.core.tools import Tool
from lathe.ui import theme
from lathe.ui.widgets import Banner, Dialog, Label, show_dialog


def step_hooks(parent: QWidget) -> Hooks:
    async def pause(tool: Tool, call: Call) -> Call | Result:
        dialog = StepDialog(parent, tool, call)
        if await show_dialog(dialog, unasked=True):
            return dialog.outcome
        raise Denied("The user skipped it.")

    return Hooks(before_call=pause)


class StepDialog(Dialog):
    """The breakpoint dialog of a paused tool call."""

    def __init__(self, parent: QWidget, tool: Tool, call: Call) -> None:
        super().__init__(parent, f"Paused before {tool.name}", width=520)
        self._tool = tool
        self._call = call
        self.outcome: Call | Result = call
        self.arguments = _editor("Arguments", json.dumps(call.arguments, indent=2, ensure_ascii=False))
        self.supplied = _editor("Result", "")
        self.supplied.setPlaceholderText("What the model is told. The tool does not run.")
        self.tabs = QTabWidget()
        self.tabs.addTab(self.arguments, "Run with these arguments")
        self.tabs.addTab(self.supplied, "Supply the result")
        self._problem = Banner()
        self.body.addWidget(Label("A call that you let through still passes your rules.", tone="muted", wrap=True))
        self.body.addWidget(self.tabs, 1)
        self.body.addWidget(self._problem)
        self.add_button("Skip", self.reject)
        self.add_button("Continue", self._go_on, kind="primary")

    def _go_on(self) -> None:
        if self.tabs.currentWidget() is self.supplied:
            self.outcome = Result(self.supplied.toPlainText())
        elif self.arguments.document().isModified():
            try:
                arguments = parse_arguments(self.arguments.toPlainText())
                check_arguments(self._tool.definition, arguments)
            except LatheError as error:
                self._problem.show_message(str(error))
                return
            self.outcome = replace(self._call, arguments=arguments)
        self.accept()


def _editor(name: str, text: str) -> QPlainTextEdit:
    editor = QPlainTextEdit(tabChangesFocus=True)
    editor.setAccessibleName(name)
    editor.setPlainText(text)
    editor.setFont(theme.font(fixed=True))
    return editor
