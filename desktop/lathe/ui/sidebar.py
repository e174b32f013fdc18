"""The list of chats, and the way to the other pages."""

from __future__ import annotations

import asyncio
import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame, QLineEdit

from lathe.system.threads import in_thread
from lathe.ui.chat_list import ChatList, ChatState, ListedChat
from lathe.ui.icons import icon
from lathe.ui.pages import SECTIONS
from lathe.ui.theme import XS, S
from lathe.ui.widgets import Button, Divider, Label, column, listen, spawn

if TYPE_CHECKING:
    from lathe.app import App
    from lathe.store.chats import ChatRow
    from lathe.ui.control.approval import ChatApprovals

BATCH = 100
"""More chats are listed when the user scrolls to the end."""


class Sidebar(QFrame):
    """The navigation sidebar: chat history, search and sections."""

    new_requested = Signal()
    section_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._app: App | None = None
        self._current = ""
        self._limit = BATCH
        self._listing: asyncio.Task[None] | None = None
        self.search = QLineEdit(placeholderText="Search chats", clearButtonEnabled=True)
        self.search.setAccessibleName("Search chats")
        self.search.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.list = ChatList()
        self._empty = Label(tone="muted", size="small", wrap=True)
        self._empty.setContentsMargins(S, S, S, 0)
        self._sections = {
            name: Button(name, partial(self.section_chosen.emit, name), icon=section.icon, kind="flat")
            for name, section in SECTIONS.items()
        }
        for button in self._sections.values():
            button.setCheckable(True)
        new = Button("New chat", self.new_requested.emit, icon="add")
        sections = column(*self._sections.values(), spacing=XS // 2)
        self.setLayout(
            column(new, self.search, column(self._empty, self.list, spacing=0), Divider(), sections, margin=S)
        )
        self.setMinimumWidth(168)
        self._soon = QTimer(self, singleShot=True, interval=80)
        self._soon.timeout.connect(self._refresh)
        self.search.textChanged.connect(self._search)
        self.search.returnPressed.connect(self.list.choose_first)
        self.list.verticalScrollBar().valueChanged.connect(self._list_more)

    def start(self, app: App, approvals: ChatApprovals) -> None:
        self._app, self._approvals = app, approvals
        listen(approvals.changed, lambda _: self._soon.start(), self)
        listen(app.chats.changed, lambda _: self._soon.start(), self)
        self._refresh()

    def show_place(self, chat_id: str = "", section: str = "") -> None:
        self._current = chat_id
        self.list.mark(chat_id)
        for name, button in self._sections.items():
            button.setChecked(name == section)

    def _search(self) -> None:
        self._limit = BATCH
        self._soon.start()

    def _list_more(self, position: int) -> None:
        if position and position == self.list.verticalScrollBar().maximum() and len(self.list.ids()) >= self._limit:
            self._limit += BATCH
            self._refresh()

    def _refresh(self) -> None:
        if self._listing:
            self._listing.cancel()
        if self._app:
            self._listing = spawn(self._list(self._app, self.search.text().strip()), self)

    async def _list(self, app: App, query: str) -> None:
        from lathe.app.chats.window_state import WindowState

        state, chats = WindowState(app), app.chats
        excerpts: dict[str, tuple[str, str, str]] = {}
        if query:
            found, excerpts = await in_thread(lambda: (chats.search(query), state.excerpts(query)))
            groups = {"Results": found[: self._limit]}
        else:
            pinned = state.pinned()
            groups = {"Pinned": pinned, **_grouped([row for row in chats.recent(self._limit) if row not in pinned])}
        rows = [
            ListedChat(group, row.id, row.title, self._state(app, row.id), excerpts.get(row.id))
            for group, members in groups.items()
            for row in members
        ]
        self.list.show_chats(rows)
        self.list.mark(self._current)
        self._empty.setText("No chat has those words." if query else "Your chats will be listed here.")
        self._empty.setVisible(not rows)

    def _state(self, app: App, chat_id: str) -> ChatState:
        if self._approvals.waits_on(chat_id):
            return "waiting for you"
        return "answering" if app.chats.is_running(chat_id) else ""


def _grouped(rows: list[ChatRow]) -> dict[str, list[ChatRow]]:
    """By folder, the one used last first. While all are in one folder, by date."""
    folders = {row.setup.workspace: Path(row.setup.workspace) for row in rows}
    names = [folder.name for folder in folders.values()] + ["Pinned"]
    groups: dict[str, list[ChatRow]] = {}
    for row in rows:
        folder = folders[row.setup.workspace]
        heading = folder.name if folder.name and names.count(folder.name) == 1 else str(folder)
        groups.setdefault(heading if len(folders) > 1 else _period(row.updated), []).append(row)
    return groups


def _period(moment: float) -> str:
    day = datetime.date.fromtimestamp(moment)
    age = (datetime.date.today() - day).days
    return "Today" if age < 1 else "Yesterday" if age == 1 else "Past week" if age < 8 else f"{day:%B %Y}"
