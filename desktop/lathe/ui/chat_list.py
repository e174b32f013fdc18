"""The sidebar's list of chats."""

import re
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPoint, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyledItemDelegate, QStyleOptionViewItem

from lathe.core.escaping import printable
from lathe.ui.icons import icon
from lathe.ui.theme import XS, S, colors, font
from lathe.ui.widgets.labels import tip

ChatState = Literal["", "answering", "waiting for you"]
_ID = Qt.ItemDataRole.UserRole
_EXCERPT = Qt.ItemDataRole.UserRole + 1
_Index = QModelIndex | QPersistentModelIndex


@dataclass(frozen=True, slots=True)
class ListedChat:
    """One row, under the heading ``group``."""

    group: str
    id: str
    title: str
    state: ChatState = ""
    excerpt: tuple[str, str, str] | None = None
    """The text before, in and after a search's match."""


class ChatList(QListWidget):
    """Several chats can be selected together. Each signal carries a chat's id, or a list of them."""

    chosen = Signal(str)
    opened = Signal(str)
    """Chosen with Enter or a click, so the user is done with the list."""
    rename_requested = Signal(str)
    delete_requested = Signal(list)
    menu_requested = Signal(list, QPoint)

    def __init__(self) -> None:
        super().__init__()
        self._shown: list[ListedChat] = []
        self.setAccessibleName("Chats")
        self.setIconSize(QSize(14, 14))
        self.setItemDelegate(_ExcerptDelegate(self))
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._ask_for_menu)
        self.itemSelectionChanged.connect(self._choose)
        self.itemClicked.connect(self._open)

    def ids(self) -> list[str]:
        return [chat.id for chat in self._shown]

    def selected_ids(self) -> list[str]:
        return [item.data(_ID) for item in self.selectedItems()]

    def show_chats(self, chats: list[ListedChat]) -> None:
        if chats == self._shown:
            return
        self._shown = chats
        position, selected = self.verticalScrollBar().value(), self.selected_ids()
        with QSignalBlocker(self):
            self.clear()
            for group, members in groupby(chats, lambda chat: chat.group):
                heading = QListWidgetItem(printable(group), self)
                heading.setFlags(Qt.ItemFlag.NoItemFlags)
                heading.setFont(font("small"))
                for chat in members:
                    self._add(chat).setSelected(chat.id in selected)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(position)

    def mark(self, chat_id: str) -> None:
        """Show which chat is open, unless it is among several that are selected."""
        if len(selected := self.selected_ids()) > 1 and chat_id in selected:
            return
        items = (self.item(index) for index in range(self.count()))
        self.setAutoScroll(False)
        with QSignalBlocker(self):
            self.clearSelection()
            current = next((item for item in items if item.data(_ID) == chat_id), None)
            self.setCurrentRow(self.row(current) if current else -1)
            if current:
                current.setSelected(True)
        self.setAutoScroll(True)

    def choose_first(self) -> None:
        if self._shown:
            self.opened.emit(self._shown[0].id)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        signals = {Qt.Key.Key_Return: self.opened, Qt.Key.Key_Enter: self.opened, Qt.Key.Key_F2: self.rename_requested}
        if self.currentItem() and event.key() in signals:
            signals[Qt.Key(event.key())].emit(self.currentItem().data(_ID))
        elif event.key() == Qt.Key.Key_Delete and self.selectedItems():
            self.delete_requested.emit(self.selected_ids())
        else:
            super().keyPressEvent(event)

    def _add(self, chat: ListedChat) -> QListWidgetItem:
        item = QListWidgetItem(printable(chat.title), self)
        item.setData(_ID, chat.id)
        told = f"{chat.title} ({chat.state})" if chat.state else chat.title
        item.setToolTip(tip(told))
        item.setData(Qt.ItemDataRole.AccessibleTextRole, told)
        excerpt = ("", "Waiting for you", "") if chat.state == "waiting for you" else chat.excerpt
        if excerpt:
            item.setData(_EXCERPT, [re.sub(r"\s+", " ", printable(part)) for part in excerpt])
            item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, "".join(excerpt))
            item.setTextAlignment(Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft)
        if chat.state:
            item.setIcon(icon("pulse", "accent") if chat.state == "answering" else icon("help", "warning"))
        return item

    def _choose(self) -> None:
        if len(selected := self.selected_ids()) == 1:
            self.chosen.emit(selected[0])

    def _open(self, item: QListWidgetItem) -> None:
        if self.selected_ids() == [item.data(_ID)]:
            self.opened.emit(item.data(_ID))

    def _ask_for_menu(self, point: QPoint) -> None:
        if (item := self.itemAt(point)) and item.data(_ID):
            ids = self.selected_ids() if item.isSelected() else [item.data(_ID)]
            self.menu_requested.emit(ids, self.viewport().mapToGlobal(point))


class _ExcerptDelegate(QStyledItemDelegate):
    """Draws a second line under a title, with its middle part in bold."""

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        extra = QFontMetrics(font("small")).height() if index.data(_EXCERPT) else 0
        return super().sizeHint(option, index) + QSize(0, extra)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        super().paint(painter, option, index)
        if not (parts := index.data(_EXCERPT)):
            return
        indent = 14 + S if index.data(Qt.ItemDataRole.DecorationRole) else 0
        area = option.rect.adjusted(S + indent, 0, -S, -XS - 1)
        painter.save()
        for place, part in enumerate(parts):
            painter.setFont(font("small", bold=place == 1))
            painter.setPen(colors().text if place == 1 else colors().muted)
            side = Qt.TextElideMode.ElideRight if place else Qt.TextElideMode.ElideLeft
            text = painter.fontMetrics().elidedText(part, side, area.width() if place else area.width() // 3)
            painter.drawText(area, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignLeft, text)
            area.setLeft(area.left() + painter.fontMetrics().horizontalAdvance(text))
        painter.restore()
