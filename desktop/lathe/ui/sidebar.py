"""The list of chats, and the way to the other pages."""

from __future__ import annotations

import asyncio
import datetime
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QListWidget, QListWidgetItem

from lathe.core.escaping import printable
from lathe.system.threads import in_thread
from lathe.ui.icons import icon
from lathe.ui.pages import SECTIONS
from lathe.ui.theme import XS, S, font
from lathe.ui.widgets import Button, Divider, Label, column, listen, spawn
from lathe.ui.widgets.labels import tip

if TYPE_CHECKING:
    from lathe.app.chats.manager import ChatManager
    from lathe.store.chats import ChatRow

BATCH = 100
"""More chats are listed when the user scrolls to the end."""
_ID = Qt.ItemDataRole.UserRole


class Sidebar(QFrame):
    """The navigation sidebar: chat history, search and sections."""

    new_requested = Signal()
    section_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._chats: ChatManager | None = None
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

    def start(self, chats: ChatManager) -> None:
        self._chats = chats
        listen(chats.changed, lambda _: self._soon.start(), self)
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
        if position and position == self.list.verticalScrollBar().maximum() and len(self.list.ids()) == self._limit:
            self._limit += BATCH
            self._refresh()

    def _refresh(self) -> None:
        if self._listing:
            self._listing.cancel()
        if self._chats:
            self._listing = spawn(self._list(self._chats, self.search.text().strip()), self)

    async def _list(self, chats: ChatManager, query: str) -> None:
        rows = (await in_thread(lambda: chats.search(query)))[: self._limit] if query else chats.recent(self._limit)
        self.list.show_chats(rows, {row.id for row in rows if chats.is_running(row.id)})
        self.list.mark(self._current)
        self._empty.setText("No chat has those words." if query else "Your chats will be listed here.")
        self._empty.setVisible(not rows)


class ChatList(QListWidget):
    """Each signal carries a chat's id."""

    chosen = Signal(str)
    opened = Signal(str)
    """Chosen with Enter or a click, so the user is done with the list."""
    rename_requested = Signal(str)
    delete_requested = Signal(str)
    menu_requested = Signal(str, QPoint)

    def __init__(self) -> None:
        super().__init__()
        self._shown: list[tuple[str, str, str, bool]] = []
        self.setAccessibleName("Chats")
        self.setIconSize(QSize(14, 14))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._ask_for_menu)
        self.itemSelectionChanged.connect(self._choose)
        self.itemClicked.connect(self._open)

    def ids(self) -> list[str]:
        return [chat_id for _, chat_id, _, _ in self._shown]

    def show_chats(self, rows: list[ChatRow], running: set[str]) -> None:
        shown = [(_period(row.updated), row.id, row.title, row.id in running) for row in rows]
        if shown == self._shown:
            return
        self._shown = shown
        position = self.verticalScrollBar().value()
        with QSignalBlocker(self):
            self.clear()
        for period, chats in groupby(shown, lambda each: each[0]):
            heading = QListWidgetItem(period, self)
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            heading.setFont(font("small"))
            for _, chat_id, title, is_running in chats:
                item = QListWidgetItem(printable(title), self)
                item.setData(_ID, chat_id)
                item.setToolTip(tip(f"{title} (answering)" if is_running else title))
                if is_running:
                    item.setIcon(icon("pulse", "accent"))
        self.doItemsLayout()
        self.verticalScrollBar().setValue(position)

    def mark(self, chat_id: str) -> None:
        items = (self.item(index) for index in range(self.count()))
        self.setAutoScroll(False)
        with QSignalBlocker(self):
            self.setCurrentRow(next((self.row(item) for item in items if item.data(_ID) == chat_id), -1))
        self.setAutoScroll(True)

    def choose_first(self) -> None:
        if self._shown:
            self.opened.emit(self.ids()[0])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        signals = {
            Qt.Key.Key_Return: self.opened,
            Qt.Key.Key_Enter: self.opened,
            Qt.Key.Key_F2: self.rename_requested,
            Qt.Key.Key_Delete: self.delete_requested,
        }
        if self.currentItem() and event.key() in signals:
            signals[Qt.Key(event.key())].emit(self.currentItem().data(_ID))
        else:
            super().keyPressEvent(event)

    def _choose(self) -> None:
        for item in self.selectedItems():
            self.chosen.emit(item.data(_ID))

    def _open(self, item: QListWidgetItem) -> None:
        if item.data(_ID):
            self.opened.emit(item.data(_ID))

    def _ask_for_menu(self, point: QPoint) -> None:
        if (item := self.itemAt(point)) and item.data(_ID):
            self.menu_requested.emit(item.data(_ID), self.viewport().mapToGlobal(point))


def _period(moment: float) -> str:
    day = datetime.date.fromtimestamp(moment)
    age = (datetime.date.today() - day).days
    return "Today" if age < 1 else "Yesterday" if age == 1 else "Past week" if age < 8 else f"{day:%B %Y}"
