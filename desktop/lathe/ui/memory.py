"""The page that shows what models have remembered."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from lathe.app import App
from lathe.ui.theme import XS
from lathe.ui.widgets import Button, Card, EmptyState, IconButton, Label, Page, clear, column, confirm, row

MOST_SHOWN = 100


class MemoryPage(Page):
    """The list of the memory tools' saved notes."""

    def __init__(self, app: App) -> None:
        super().__init__("Memory", "What models have saved for later chats. It is stored on this machine.")
        self._memory = app.contexts.memory
        self._forget_all = Button("Forget all", self._confirm_and_clear, icon="delete")
        self.buttons.addWidget(self._forget_all)
        self._search = QLineEdit(placeholderText="Search memory", clearButtonEnabled=True)
        self._search.setAccessibleName("Search memory")
        self._search.textChanged.connect(self.refresh)
        self._list = column()
        self.body.addWidget(self._search)
        self.body.addLayout(self._list)

    def refresh(self) -> None:
        notes = self._memory.all()
        wanted = self._search.text().strip().casefold()
        found = [(key, value) for key, value in notes.items() if wanted in f"{key}\n{value}".casefold()]
        self._forget_all.setEnabled(bool(notes))
        self._search.setVisible(bool(notes))
        clear(self._list)
        for key, value in found[:MOST_SHOWN]:
            self._list.addWidget(self._card(key, value))
        if not notes:
            advice = "Switch on the memory tools in a chat, and ask the model to remember something."
            self._list.addWidget(EmptyState("bookmark", "Nothing is remembered yet", advice))
        elif not found:
            self._list.addWidget(EmptyState("search", "Nothing matches", "Try another word."))
        elif len(found) > MOST_SHOWN:
            self._list.addWidget(Label(f"{len(found) - MOST_SHOWN} more. Search to find them.", tone="muted"))

    def _card(self, key: str, value: str) -> Card:
        text = column(Label(key, bold=True, wrap=True), Label(value, wrap=True, selectable=True), spacing=XS)
        forget = IconButton("delete", f"Forget {key}", partial(self._forget, key))
        line = row(text, forget)
        line.setStretch(0, 1)
        line.setAlignment(forget, Qt.AlignmentFlag.AlignTop)
        return Card(line)

    def _forget(self, key: str) -> None:
        self._memory.remove(key)
        self.refresh()

    async def _confirm_and_clear(self) -> None:
        if await confirm(self, "Forget everything?", "This cannot be undone.", "Forget all", danger=True):
            self._memory.clear()
            self.refresh()
