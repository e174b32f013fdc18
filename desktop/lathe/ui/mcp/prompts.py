"""Slash commands: completing the prompts of MCP servers in the message box."""

import asyncio
from collections.abc import Callable

from PySide6.QtCore import QEvent, QModelIndex, QObject, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCompleter, QListView, QPlainTextEdit

from lathe.app import App
from lathe.app.chats.chat import Chat
from lathe.core.approval import one_line
from lathe.plugins.mcp.listings import McpPrompt
from lathe.ui.mcp.arguments import ask_arguments
from lathe.ui.widgets import spawn

_CHOOSING = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab)


class PromptCompleter(QObject):
    """Offers prompts while the editor holds one line that starts with ``/``.

    The chosen prompt's text replaces the command, for the user to read and send.
    """

    attached = Signal(object)
    """The chosen prompt's attachments, as a list."""

    def __init__(self, app: App, editor: QPlainTextEdit, chat: Callable[[], Chat]) -> None:
        super().__init__(editor)
        self._app, self._editor, self._chat = app, editor, chat
        self._prompts: list[McpPrompt] = []
        self._shown: list[McpPrompt] = []
        self._listing: asyncio.Task[None] | None = None
        self._model = QStringListModel(self)
        self._completer = QCompleter(self._model, self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setWidget(editor)
        self.popup = QListView()
        self._completer.setPopup(self.popup)
        self.popup.setAccessibleName("Prompts")
        self.popup.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.popup.installEventFilter(self)  # after the completer's, so that it comes first
        self.popup.clicked.connect(self._choose)
        editor.textChanged.connect(self._typed)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The completer would hand these keys to the editor."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in _CHOOSING:
            self._choose(self.popup.currentIndex())
            return True
        return False

    def _typed(self) -> None:
        if self._editor.document().characterAt(0) != "/":
            self._listing = None  # the next command lists them afresh
        elif self._listing is None:
            self._listing = spawn(self._list(), self._editor)
        self._offer()

    async def _list(self) -> None:
        self._prompts = (await self._app.tools.library.prompts()).items
        self._offer()

    def _offer(self) -> None:
        wanted = self._editor.toPlainText()[1:].casefold() if self._listing else None
        self._shown = [it for it in self._prompts if wanted is not None and wanted in it.command[1:].casefold()]
        if not (self._shown and self._editor.isVisible()):
            self.popup.hide()
            return
        self._shown.sort(key=lambda it: wanted not in (it.name.casefold(), it.command[1:].casefold()))
        self._model.setStringList([one_line(f"{it.command}    {it.description[:200]}") for it in self._shown])
        self._completer.complete(self._editor.rect())
        self.popup.setCurrentIndex(self.popup.model().index(0, 0))

    def _choose(self, index: QModelIndex) -> None:
        self.popup.hide()
        spawn(self._fetch(self._shown[max(index.row(), 0)]), self._editor)

    async def _fetch(self, chosen: McpPrompt) -> None:
        chat, command = self._chat(), self._editor.toPlainText()
        arguments = await ask_arguments(self._editor, chosen.command, chosen.description, chosen.schema)
        if arguments is None:
            return
        prompt = await self._app.tools.library.prompt(chosen, arguments, chat)
        if chat is self._chat():
            typed_since = self._editor.toPlainText().removeprefix(command)
            self._editor.selectAll()
            self._editor.insertPlainText(prompt.text + typed_since)
            self.attached.emit(list(prompt.attached))
