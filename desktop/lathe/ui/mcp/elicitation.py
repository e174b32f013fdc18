"""An MCP server's elicitation, as a form in the chat."""

import asyncio
from functools import partial

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget
from shiboken6 import isValid

from lathe.app import App
from lathe.app.chats.chat import Chat
from lathe.core.escaping import revealed
from lathe.plugins.mcp.elicitation import Elicitation, ElicitationReply
from lathe.ui.control.approval import ChatApprovals
from lathe.ui.schema_form import SchemaForm
from lathe.ui.theme import M
from lathe.ui.widgets import STRETCH, Banner, Button, Card, IconButton, IconLabel, Label, column, holding, row

TALLEST = 320
LONGEST_MESSAGE = 5000


def open_in_browser(url: str) -> None:
    QDesktopServices.openUrl(QUrl(url))


class ElicitationForm(Card):
    """One question. It never takes the focus, so what the user is typing elsewhere stays there."""

    replied = Signal(object)

    def __init__(self, request: Elicitation) -> None:
        super().__init__()
        self._request = request
        self.form = SchemaForm(request.schema, prefilled=True)
        self._problem = Banner()
        message = request.message[:LONGEST_MESSAGE] + "…" * (len(request.message) > LONGEST_MESSAGE)
        content = column(Label(revealed(message), wrap=True, selectable=True), self.form, STRETCH, spacing=M)
        if request.url:
            site = QUrl(request.url).host(QUrl.ComponentFormattingOption.FullyEncoded)
            content.insertWidget(1, Label(f"It opens {site} in your browser:", bold=True, wrap=True))
            content.insertWidget(2, Label(revealed(request.url), fixed=True, size="small", wrap=True, selectable=True))
        content.setContentsMargins(0, 0, M, 0)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self._scroll.setWidget(inner := holding(content))
        for widget in (inner, self._scroll.viewport()):
            widget.setAutoFillBackground(False)
        self._inner = inner
        cancel = IconButton("close", "Cancel", lambda: self.replied.emit(ElicitationReply("cancel")))
        decline = Button("Decline", lambda: self.replied.emit(ElicitationReply("decline")))
        action = "Open" if request.url else "Send" if self.form.fields else "Agree"
        title = Label(f"The MCP server {request.server} asks", bold=True)
        self.setAccessibleName(title.text())
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.body.addLayout(row(IconLabel("info", "accent"), title, STRETCH, cancel))
        self.body.addWidget(self._scroll)
        self.body.addWidget(self._problem)
        self.body.addLayout(row(STRETCH, decline, Button(action, self._accept, kind="primary")))

    def resizeEvent(self, event: object) -> None:
        self._scroll.setFixedHeight(min(self._inner.heightForWidth(self.width() - 3 * M), TALLEST))

    def _accept(self) -> None:
        if self._request.url:
            open_in_browser(self._request.url)
            self.replied.emit(ElicitationReply("accept"))
        elif (values := self.form.checked_values(self._problem)) is not None:
            self.replied.emit(ElicitationReply("accept", values))


class ElicitationPanel(QWidget):
    """The first open question of the chat on screen. Those of other chats wait, with what was typed in them."""

    def __init__(self, app: App, approvals: ChatApprovals | None = None) -> None:
        super().__init__()
        self._app = app
        self._approvals = approvals or ChatApprovals()
        self._chat = ""
        self._forms: dict[ElicitationForm, str] = {}
        self._column = column()
        self.setLayout(self._column)
        self.hide()

    def set_chat(self, chat: Chat) -> None:
        self._chat = chat.id
        self._app.tools.servers.attend(chat, partial(self._ask, chat))
        self._show_first()

    async def _ask(self, chat: Chat, request: Elicitation) -> ElicitationReply:
        if not isValid(self):
            return ElicitationReply("cancel")
        reply: asyncio.Future[ElicitationReply] = asyncio.get_running_loop().create_future()

        def finish(answer: ElicitationReply) -> None:
            if not reply.done():
                reply.set_result(answer)

        form = ElicitationForm(request)
        form.replied.connect(finish)
        form.destroyed.connect(lambda: finish(ElicitationReply("cancel")))
        self._forms[form] = chat.id
        self._column.addWidget(form)
        self._show_first()
        try:
            with self._approvals.announced(chat, form.accessibleName()):
                return await reply
        finally:
            del self._forms[form]
            if isValid(form):
                form.hide()
                form.deleteLater()
                self._show_first()

    def _show_first(self) -> None:
        first = next((form for form, chat_id in self._forms.items() if chat_id == self._chat), None)
        for form in self._forms:
            form.setVisible(form is first)
        self.setVisible(first is not None)
