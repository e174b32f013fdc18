"""The resource picker: attaching what an MCP server offers."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from lathe.app import App
from lathe.app.chats.chat import Chat
from lathe.core.approval import one_line
from lathe.core.messages import Attachment
from lathe.plugins.mcp.listings import McpResource
from lathe.ui.mcp.arguments import ask_arguments
from lathe.ui.widgets import Banner, Dialog, Label, show_dialog, spawn


async def pick_resource(app: App, chat: Chat, parent: QWidget) -> list[Attachment]:
    """The contents of the resource that the user picks, or nothing."""
    dialog = ResourceDialog(app, chat, parent)
    return dialog.attachments if await show_dialog(dialog) else []


class ResourceDialog(Dialog):
    """A searchable list of every server's resources. It stays open if one cannot be read."""

    def __init__(self, app: App, chat: Chat, parent: QWidget) -> None:
        super().__init__(parent, "Attach from an MCP server", width=560)
        self._app, self._chat = app, chat
        self._resources: list[McpResource] = []
        self._shown: list[McpResource] = []
        self.attachments: list[Attachment] = []
        self.search = QLineEdit(placeholderText="Search")
        self.search.setAccessibleName("Search resources")
        self.search.textChanged.connect(self._filter)
        self.list = QListWidget()
        self.list.setAccessibleName("Resources")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._describe)
        self._about = Label("Asking the servers…", tone="muted", wrap=True)
        self._problems = Banner()
        for widget in (self.search, self.list, self._about, self._problems):
            self.body.addWidget(widget)
        self.add_button("Cancel", self.reject)
        self._attach = self.add_button("Attach", self._read, kind="primary", default=True)
        self._attach.setEnabled(False)
        self.list.doubleClicked.connect(lambda: self._attach.click())
        spawn(self._load(), self)

    async def _load(self) -> None:
        found = await self._app.tools.library.resources()
        self._resources = found.items
        self._problems.show_message("\n".join(found.problems), "warning")
        self._filter()

    def _filter(self) -> None:
        words = self.search.text().casefold().split()
        self.list.clear()
        self._shown = [
            it
            for it in self._resources
            if all(word in f"{it.server} {it.name} {it.description} {it.uri}".casefold() for word in words)
        ]
        self.list.addItems([one_line(f"{it.server}: {it.name[:200]}") for it in self._shown])
        self._attach.setEnabled(bool(self._shown))
        self._about.setText("Nothing matches." if self._resources else "No MCP server offers resources.")
        self.list.setCurrentRow(0)

    def _describe(self, index: int) -> None:
        if index >= 0:
            self._about.setText(f"{self._shown[index].uri[:300]}\n{self._shown[index].description[:300]}".strip())

    async def _read(self) -> None:
        chosen = self._shown[self.list.currentRow()]
        values = await ask_arguments(self, chosen.name, chosen.description, chosen.schema)
        if values is not None:
            self.attachments = await self._app.tools.library.resource(
                chosen.server, chosen.expanded(values), self._chat
            )
            self.accept()
