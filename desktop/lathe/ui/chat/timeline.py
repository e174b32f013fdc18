"""A chat of any length. Only the turns near the viewport are read, and only their items have widgets."""

import time
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QLayout, QWidget

from lathe.core.events import Event, Prompt
from lathe.ui.chat.items import Asked, Item, TurnItems
from lathe.ui.theme import COLUMN_WIDTH, XL, L, S
from lathe.ui.widgets import IconButton

if TYPE_CHECKING:
    from lathe.app.chats.chat import Chat
    from lathe.ui.chat.rows import Row

NEAR = 300
"""How far beyond the viewport items get widgets, in pixels. They keep them to three times as far."""
GUESSED_TURN = 320
GUESSED_ITEM = 48
FRAME_MS = 33
BUSY_SHARE = 0.25


@dataclass(eq=False, slots=True)
class _Slot:
    """One item's place, or a whole turn's until it is read."""

    turn: int
    height: int
    item: Item | None = None
    row: "Row | None" = None


class Timeline(QAbstractScrollArea):
    """A virtualised list of a branch's prompts, replies and tool calls."""

    def __init__(self, make_row: Callable[[Item], "Row"]) -> None:
        super().__init__()
        self._make_row = make_row
        self._chat: Chat | None = None
        self._slots: list[_Slot] = []
        self._shown: list[_Slot] = []
        self._latest: TurnItems | None = None
        self._changed: set[Item] = set()
        self._anchor: tuple[_Slot, int] | None = None
        """The slot that stays still, and how far below its top the viewport starts. ``None`` follows the end."""
        self._arranging = False
        self._frame = QTimer(self, singleShot=True, interval=FRAME_MS)
        self._frame.timeout.connect(self._show_changes)
        self._jump = IconButton("arrow-down", "Go to the latest message", self.follow)
        self._jump.setObjectName("jump")
        self._jump.setParent(self)
        self._jump.hide()
        self.setAccessibleName("Conversation")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAutoFillBackground(False)
        self.verticalScrollBar().setSingleStep(XL)

    def set_chat(self, chat: "Chat") -> None:
        for slot in list(self._shown):
            self._drop(slot)
        self._chat, self._latest = chat, None
        self._slots = [_Slot(turn, GUESSED_TURN) for turn in range(chat.turn_count)]
        if self._slots:
            self._latest = self._read(len(self._slots) - 1)
        self.follow()

    def add(self, event: Event) -> None:
        """Take in an event of the running turn. The screen catches up once a frame."""
        if isinstance(event, Prompt):
            self._latest = TurnItems(self.turn_count, [event])
            self._slots += [_Slot(self._latest.summary.turn, GUESSED_ITEM, item) for item in self._latest.items]
            self.refresh()  # only the latest turn offers to go on
            self.follow()
        elif latest := self._latest:
            latest.summary.watched = True
            known = len(latest.items)
            self._changed.update(latest.add(event))
            self._slots[-1:-1] = [_Slot(latest.summary.turn, GUESSED_ITEM, new) for new in latest.items[known - 1 : -1]]
            if not self._frame.isActive():
                self._frame.start()

    @property
    def latest(self) -> TurnItems | None:
        return self._latest

    @property
    def turn_count(self) -> int:
        return self._slots[-1].turn + 1 if self._slots else 0

    def refresh(self) -> None:
        self._changed.update(slot.item for slot in self._shown if slot.item)
        self._show_changes()

    def follow(self) -> None:
        self._anchor = None
        self._arrange()

    def hold(self) -> None:
        """Keep what is on screen where it is, as when the user opens a card."""
        self._anchor_at(self.verticalScrollBar().value())

    def reveal(self, widget: QWidget) -> None:
        if self.viewport().isAncestorOf(widget):
            top = widget.mapTo(self.viewport(), QPoint()).y()
            below = max(top + widget.height() + L - self.viewport().height(), 0)
            self.verticalScrollBar().setValue(self.verticalScrollBar().value() + min(top - L, below))

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        if not self._arranging:
            bar = self.verticalScrollBar()
            self._anchor = None
            if bar.value() < bar.maximum():
                self._anchor_at(bar.value())
            self._arrange()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:  # a row wants another height
            self._arrange()
            return True
        return super().viewportEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def showEvent(self, event: QEvent) -> None:
        self._arrange()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if _in_web_view(QApplication.focusWidget()):  # it passes on keys that its page has acted on
            event.accept()
        elif event.key() == Qt.Key.Key_Home:
            self.verticalScrollBar().setValue(0)
        elif event.key() == Qt.Key.Key_End:
            self.follow()
        else:
            super().keyPressEvent(event)

    def _show_changes(self) -> None:
        began = time.perf_counter()
        for slot in self._shown:
            if slot.row and slot.item in self._changed:
                slot.row.refresh()
        self._changed.clear()
        self._arrange()
        # Something huge is drawn less often, which leaves the processor to the model.
        self._frame.setInterval(max(FRAME_MS, round((time.perf_counter() - began) * 1000 / BUSY_SHARE)))

    def _anchor_at(self, top: int) -> None:
        """A slot with a row is the better anchor, since its height is no guess."""
        tops = self._tops()
        if seen := self._between(tops, top, top + self.viewport().height()):
            index = next((index for index in seen if self._slots[index].row), seen[0])
            self._anchor = (self._slots[index], top - tops[index])

    def _arrange(self) -> None:
        if self._arranging or not self.isVisible():
            return
        self._arranging = True
        try:
            for slot in self._shown:
                self._measure(slot)
            while (index := self._next_to_show()) is not None:
                self._show(index)
            self._place()
        finally:
            self._arranging = False

    def _next_to_show(self) -> int | None:
        tops = self._tops()
        top = self._top(tops)
        near = self._between(tops, top - NEAR, top + self.viewport().height() + NEAR)
        return next((index for index in (near if self._anchor else near[::-1]) if not self._slots[index].row), None)

    def _show(self, index: int) -> None:
        slot = self._slots[index]
        if slot.item is None:
            self._read(index)
            return
        slot.row = self._make_row(slot.item)
        slot.row.setParent(self.viewport())
        if below := next((it.row for it in self._slots[index + 1 :] if it.row), None):
            slot.row.stackUnder(below)  # a screen reader goes by the order of the children
        slot.row.resize(self._width(), slot.height)
        slot.row.show()
        for layout in reversed(slot.row.findChildren(QLayout)):  # Qt would get to them an event at a time
            layout.activate()
        self._shown.append(slot)
        self._measure(slot)

    def _read(self, index: int) -> TurnItems:
        assert self._chat
        slot = self._slots[index]
        turn = TurnItems(slot.turn, self._chat.turns(slot.turn, slot.turn + 1)[0])
        slot.item, slot.height = turn.items[0], GUESSED_ITEM
        self._slots[index + 1 : index + 1] = [_Slot(slot.turn, GUESSED_ITEM, item) for item in turn.items[1:]]
        return turn

    def _measure(self, slot: _Slot) -> None:
        assert slot.row
        wanted = slot.row.heightForWidth(self._width())
        slot.height = _gap(slot) + (wanted if wanted >= 0 else slot.row.sizeHint().height())

    def _place(self) -> None:
        tops, height, width = self._tops(), self.viewport().height(), self._width()
        top, bar = self._top(tops), self.verticalScrollBar()
        kept = {self._slots[index]: index for index in self._between(tops, top - 3 * NEAR, top + height + 3 * NEAR)}
        for slot in list(self._shown):
            if slot.row and slot in kept:
                y = tops[kept[slot]] - top + _gap(slot)
                slot.row.setGeometry((self.width() - width) // 2, y, width, slot.height - _gap(slot))
            else:
                self._drop(slot)
        bar.setRange(0, self._limit(tops))
        bar.setEnabled(bar.maximum() > 0)
        bar.setPageStep(height - XL)
        bar.setValue(top)
        self._jump.move((self.width() - self._jump.sizeHint().width()) // 2, height - 2 * XL)
        self._jump.setVisible(bar.maximum() - top > 2 * XL)

    def _drop(self, slot: _Slot) -> None:
        assert slot.row
        if (focused := QApplication.focusWidget()) and slot.row.isAncestorOf(focused):
            self.setFocus()
        slot.row.hide()
        slot.row.deleteLater()
        slot.row = None
        self._shown.remove(slot)

    def _tops(self) -> list[int]:
        """Where each slot starts, and then where the last ends."""
        return list(accumulate([slot.height for slot in self._slots], initial=0))

    def _between(self, tops: list[int], start: int, stop: int) -> range:
        return range(max(bisect_right(tops, start) - 1, 0), min(bisect_right(tops, stop), len(self._slots)))

    def _limit(self, tops: list[int]) -> int:
        return max(tops[-1] + L - self.viewport().height(), 0)

    def _top(self, tops: list[int]) -> int:
        if self._anchor is None:
            return self._limit(tops)
        slot, offset = self._anchor
        return max(min(tops[self._slots.index(slot)] + offset, self._limit(tops)), 0)

    def _width(self) -> int:
        return min(self.width() - 2 * XL, COLUMN_WIDTH)


def _gap(slot: _Slot) -> int:
    return XL if isinstance(slot.item, Asked) else S


def _in_web_view(widget: QWidget | None) -> bool:
    return widget is not None and (widget.inherits("QWebEngineView") or _in_web_view(widget.parentWidget()))
