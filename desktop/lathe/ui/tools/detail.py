"""One tool: what the model is told, and a form that runs it through the gate."""

import asyncio
import json
from dataclasses import asdict

from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from lathe.app import App
from lathe.app.chats.chat import Chat
from lathe.core.errors import LatheError
from lathe.core.events import Event, Progress
from lathe.core.results import Result
from lathe.core.tools import Tool
from lathe.plugins.choice import write_choice
from lathe.plugins.contents import ToolboxType
from lathe.ui.control.approval import DialogApprover
from lathe.ui.mcp.apps import app_view
from lathe.ui.mcp.elicitation import ElicitationPanel
from lathe.ui.schema_form import SchemaForm
from lathe.ui.theme import XS, M, S
from lathe.ui.tools.tree import tokens
from lathe.ui.views import result_view
from lathe.ui.widgets import (
    STRETCH,
    Banner,
    Button,
    CodeView,
    Divider,
    ElidedLabel,
    Label,
    clear,
    column,
    listen,
    row,
    spawn,
)


class ToolDetail(QWidget):
    """The detail pane of the selected tool."""

    def __init__(self, app: App, chat: Chat, tool: Tool, toolbox: ToolboxType | None) -> None:
        super().__init__()
        self._app, self._chat, self._toolbox = app, chat, toolbox
        self._task: asyncio.Task[None] | None = None
        self.tool = tool
        self.settings = SchemaForm(toolbox.definition.parameters if toolbox else {})
        self.form = SchemaForm(tool.definition.parameters)
        self._button = Button("Execute", self._pressed, icon="play", kind="primary")
        self._progress = CodeView(max_lines=6, wrap=True)
        self._questions = ElicitationPanel(app)
        self._approver = DialogApprover(app, self)
        self._outcome = column()

        facts = f"{tool.source[0].upper()}{tool.source[1:]} · about {tokens([tool.definition]):,} tokens"
        heading = column(ElidedLabel(tool.name, bold=True, fixed=True), ElidedLabel(facts, tone="muted"), spacing=XS)
        layout = column(heading, Label(tool.definition.description, wrap=True, selectable=True), Divider(), spacing=M)
        if toolbox and self.settings.fields:
            for widget in (
                Label(f"Settings of {toolbox.name}", bold=True),
                self.settings,
                Label("Arguments", bold=True),
            ):
                layout.addWidget(widget)
        where = ElidedLabel(f"in {chat.workspace.root}", tone="muted", size="small")
        definition = CodeView(json.dumps(asdict(tool.definition), indent=2, ensure_ascii=False), "json", wrap=True)
        running = column(self.form, row(self._button, where), self._progress, self._questions, self._outcome, spacing=M)
        layout.addLayout(running)
        layout.addLayout(column(Divider(), Label("Definition", bold=True), definition, STRETCH, spacing=M), 1)
        layout.setContentsMargins(0, 0, S, 0)
        self.setLayout(layout)
        self._progress.hide()
        self.form.setVisible(bool(self.form.fields))
        listen(chat.happened, self._heard, self)

    def _pressed(self) -> None:
        if self._task and not self._task.done():
            self._task.cancel()
        else:
            self._task = spawn(self._execute(), self)

    async def _execute(self) -> None:
        clear(self._outcome)
        self._progress.set_text("")
        self._button.setText("Stop")
        try:
            result = await self._call()
        except LatheError as error:
            result = Result(error=str(error))
        finally:
            if isValid(self):
                self._button.setText("Execute")
                self._progress.hide()
        view = app_view(self._app, self._chat, result, self._approver)
        self._outcome.addWidget(view or (result_view(result) if result.ok else Banner(result.error or "")))

    async def _call(self) -> Result:
        arguments = self.form.values()
        name = write_choice(self._toolbox.name, self.settings.values()) if self._toolbox else f"*/{self.tool.name}"
        self._chat.configure(tools=(name,))
        self._questions.set_chat(self._chat)
        return await self._chat.run_tool(self.tool.name, arguments, self._approver)

    def _heard(self, event: Event) -> None:
        if isinstance(event, Progress) and self._task and not self._task.done():
            self._progress.append_text(event.text)
            self._progress.show()
