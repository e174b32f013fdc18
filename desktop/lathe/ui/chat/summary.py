"""The end of a turn: what it waits for, and afterwards its sources, its changes and what can be done with it."""

import asyncio
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QPen, QShowEvent
from PySide6.QtWidgets import QMenu, QWidget

from lathe.core.call_summary import counted
from lathe.core.errors import LatheError
from lathe.core.events import Step
from lathe.ui import theme
from lathe.ui.chat.actions import Actions
from lathe.ui.chat.card import duration
from lathe.ui.chat.items import Summary
from lathe.ui.chat.outcome import ChangesCard, FileChips, located
from lathe.ui.chat.rows import Row
from lathe.ui.chat.tool_offer import ToolOffer, missing_group
from lathe.ui.control.batch_question import BatchPanel
from lathe.ui.control.question import ApprovalPanel, QuestionPanel
from lathe.ui.models.picker import ModelMenu
from lathe.ui.theme import XS, M, S
from lathe.ui.widgets import (
    CopyButton,
    ElidedLabel,
    IconButton,
    Label,
    column,
    discard,
    listen,
    perform,
    row,
    spawn,
)


class SummaryRow(Row):
    """A turn's footer."""

    def __init__(self, item: Summary, actions: Actions) -> None:
        super().__init__()
        self._item = item
        self._actions = actions
        self._approval: QuestionPanel | None = None
        self._sources: FileChips | None = None
        self._changes: ChangesCard | None = None
        self._listed: object = None
        self._reading: asyncio.Task[None] | None = None
        self._offer: ToolOffer | None = None
        self._offering: asyncio.Task[None] | None = None
        self._spinner = Spinner()
        self._copy = CopyButton(lambda: "\n\n".join(reply.text.strip() for reply in item.replies), "Copy reply")
        self._again = IconButton("refresh", "Regenerate", lambda: actions.regenerate(item.turn))
        self._other = IconButton("chip", "Regenerate with another model", self._choose_model)
        self._save = IconButton("bookmark", "Save as a job", self._save_job)
        self._inspect = IconButton("eye", "Inspect what the model saw and wrote", self._choose_step)
        self._text = ElidedLabel(tone="muted", size="small")
        self._text.setContentsMargins(S, 0, 0, 0)
        self._versions = VersionSwitcher(item.turn_id, actions)
        buttons = (self._versions, self._copy, self._again, self._other, self._save, self._inspect)
        line = row(self._spinner, *buttons, self._text, spacing=0)
        line.setContentsMargins(M - XS - 1, 0, 0, 0)  # the icons line up with the text above
        line.addStrut(self._copy.sizeHint().height())
        self._column = column(line)
        self.setLayout(self._column)
        listen(actions.app.control.undone, self._undone, self)
        self.refresh()
        if item.changes:  # it may have been undone while this row was out of sight
            self._undone(item.turn_id)

    def refresh(self) -> None:
        item = self._item
        done = item.done is not None
        self._show_question()
        self._spinner.setVisible(not done and not self._approval)
        self._copy.setVisible(done and bool(item.replies))
        self._again.setVisible(done)
        self._other.setVisible(done)
        self._save.setVisible(done)
        self._versions.setVisible(done and self._versions.count > 1)
        self._inspect.setVisible(bool(item.steps))
        self._text.setText(_cost(item.steps) if done else "Waiting for you" if self._approval else _activity(item))
        if done and item.replies and item.sources and not self._sources:
            self._sources = FileChips(located(item.sources, self._actions.chat.workspace), "Sources ")
            self._sources.setContentsMargins(M, 0, 0, 0)
            self._insert(0, self._sources)
        if done and item.calls:
            self._show_changes()
        if done and item.watched and not self._offering:
            self._offering = spawn(self._offer_tools(), self)
        if self._offer and not self._actions.is_latest(item.turn):
            self._offer.hide()

    async def _offer_tools(self) -> None:
        item, actions = self._item, self._actions
        calls = item.calls.values()
        refused = [it.call.name for it in calls if it.approval and it.approval.by == "not switched on"]
        if actions.is_latest(item.turn) and (refused or not any(call.succeeded for call in calls)):
            with suppress(LatheError):  # the Plugins page says what is wrong
                if group := await missing_group(actions.app, chat := actions.chat, item.prompt.text, refused):
                    self._offer = ToolOffer(chat, group, partial(actions.regenerate, item.turn))
                    self._insert(self._column.count() - 1, self._offer)

    def _show_question(self) -> None:
        pending = None if self._item.done else self._actions.question
        shown, root = self._approval, self._actions.chat.workspace.root
        if pending is (shown and shown.pending) and isinstance(shown, BatchPanel) == bool(pending and pending.later):
            return
        had_focus = shown and shown.isAncestorOf(self.window().focusWidget() or self)
        if had_focus:
            self._actions.focus_composer()
        discard(shown)
        self._approval = None
        if pending:
            singly = self._actions.ask_singly
            self._approval = BatchPanel(pending, root, singly) if pending.later else ApprovalPanel(pending, root)
            self._insert(0, self._approval)
            if had_focus and shown and shown.pending is pending:
                self._approval.setFocus()

    def _show_changes(self) -> None:
        item = self._item
        if item.changes is None:
            self._reading = self._reading or spawn(self._read_changes(), self)
        elif item.changes is not self._listed:
            self._listed = item.changes
            discard(self._changes)
            self._changes = None
            if item.changes or item.failed_to_change:
                self._changes = ChangesCard(item.changes, partial(self._actions.review, item.turn_id))
                self._insert(self._column.count() - 1, self._changes)

    async def _read_changes(self) -> None:
        with suppress(LatheError):  # the journal is busy or unreadable, which a review would say
            if (changes := await self._actions.app.control.review(self._item.turn_id)) != self._item.changes:
                self._item.changes = changes
                self._show_changes()

    def _undone(self, turn_id: str) -> None:
        if turn_id == self._item.turn_id:
            self._reading = spawn(self._read_changes(), self)

    def _insert(self, place: int, widget: QWidget) -> None:
        self._column.insertWidget(place, widget)
        widget.stackUnder(self._spinner)  # so that a screen reader comes to it before the buttons
        widget.show()

    async def _save_job(self) -> None:
        from lathe.ui.jobs.job_dialog import save_turn

        await save_turn(self._actions.app, self._actions.chat, self._item.prompt, self)

    def _choose_model(self) -> None:
        actions, turn = self._actions, self._item.turn
        menu = ModelMenu(
            actions.app, self, lambda: actions.chat.setup.model, lambda name: actions.regenerate(turn, name)
        )
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(self._other.mapToGlobal(self._other.rect().bottomLeft()))

    def _choose_step(self) -> object:
        steps = self._item.steps
        if len(steps) == 1:
            return self._actions.inspect(steps[0])
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for number, step in enumerate(steps, 1):
            text = f"Step {number}: read {step.prompt_tokens:,} tokens, wrote {step.output_tokens:,}"
            menu.addAction(text, partial(perform, partial(self._actions.inspect, step), self.window()))
        menu.popup(self._inspect.mapToGlobal(self._inspect.rect().bottomLeft()))
        return None


class VersionSwitcher(QWidget):
    """‹ 2/3 ›: moves between the branches that regenerating or editing a turn has made."""

    def __init__(self, turn_id: str, actions: Actions) -> None:
        super().__init__()
        versions = actions.versions(turn_id)
        place, self.count = versions.index(turn_id), len(versions)
        earlier = IconButton("chevron-left", "Previous version", lambda: actions.chat.switch_to(versions[place - 1]))
        later = IconButton("chevron-right", "Next version", lambda: actions.chat.switch_to(versions[place + 1]))
        earlier.setEnabled(place > 0)
        later.setEnabled(place + 1 < self.count)
        self.setLayout(row(earlier, Label(f"{place + 1}/{self.count}", tone="muted", size="small"), later, spacing=0))


class Spinner(QWidget):
    """The busy indicator."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(26, 26)
        self.setAccessibleName("Working")
        self._angle = 0
        self._timer = QTimer(self, interval=100)  # slow, since the model wants the processor
        self._timer.timeout.connect(self._turn)

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.colors().accent, 1.75, c=Qt.PenCapStyle.RoundCap))
            painter.drawArc(QRectF(7, 7, 12, 12), -16 * self._angle, 16 * 270)

    def _turn(self) -> None:
        self._angle = (self._angle + 30) % 360
        self.update()


def _activity(item: Summary) -> str:
    if not item.status:
        return ""
    return item.status.text + ("…" if item.status.fraction is None else f"… {item.status.fraction:.0%}")


def _cost(steps: list[Step]) -> str:
    if not steps:
        return ""
    tokens = sum(step.output_tokens for step in steps)
    parts = [steps[-1].model, counted(tokens, "token"), duration(sum(step.seconds for step in steps))]
    return "  ·  ".join(filter(None, parts))
