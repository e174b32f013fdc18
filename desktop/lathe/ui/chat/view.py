"""The page that shows a chat. It is built before any service is, so that the window appears at once."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QSizePolicy, QStackedWidget, QWidget

from lathe.core.errors import LatheError
from lathe.ui.chat.composer import Composer, attachable, can_attach
from lathe.ui.chat.draft import MessageDraft, merged
from lathe.ui.chat.status import DestinationBadge, StatusLine
from lathe.ui.theme import COLUMN_WIDTH, XL, XS, L, S
from lathe.ui.widgets import (
    Banner,
    ElidedLabel,
    IconButton,
    centred,
    column,
    holding,
    listen,
    perform,
    pick_folder,
    row,
)

if TYPE_CHECKING:
    from lathe.app import App
    from lathe.app.chats.chat import Chat
    from lathe.app.models.providers import Destination
    from lathe.core.events import Event, Step
    from lathe.ui.chat.outbox import Outbox
    from lathe.ui.chat.suggestions import Suggestion
    from lathe.ui.chat.timeline import Timeline
    from lathe.ui.chat.turns import Turns
    from lathe.ui.control.approval import ChatApprovals

WARM_AFTER_MS = 400


class ChatView(QWidget):
    """The chat page: a header, the timeline of messages, the composer and a status line."""

    models_requested = Signal()
    chat: Chat
    turns: Turns
    _outbox: Outbox
    timeline: Timeline
    """These are there once ``start`` has been called."""

    def __init__(self, app: App) -> None:
        super().__init__()
        self._app = app
        self._disconnects: list[Callable[[], None]] = []
        self._welcome: QWidget | None = None
        self._started = asyncio.Event()
        self._local = False
        self._turn_destinations: dict[str, Destination | None] = {}
        self._title = ElidedLabel("New chat", bold=True)
        self._destination = DestinationBadge()
        self._destination.hide()
        self.header = row(self._title, self._destination, IconButton("settings", "Chat settings", self.edit_setup))
        self.header.setContentsMargins(L, S, S, S)
        self._middle = QStackedWidget()
        self._middle.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)  # the composer comes first
        self._problem = Banner()
        self.composer = Composer()
        self._status = StatusLine(self.change_folder)
        self._below = column(self._problem, self.composer, self._status, spacing=XS)
        self._bottom = centred(holding(self._below), COLUMN_WIDTH)
        self._bottom.setContentsMargins(XL, XS, XL, S)
        layout = column(self.header, self._middle, self._bottom, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.composer)
        self._pause = QTimer(self, singleShot=True, interval=WARM_AFTER_MS)
        self._pause.timeout.connect(self.save_draft)
        self._pause.timeout.connect(self._warm)

    def start(self, chat: Chat, approvals: ChatApprovals) -> None:
        from lathe.ui.chat.outbox import Outbox
        from lathe.ui.chat.start import Start
        from lathe.ui.chat.tool_offer import NewSourceOffer
        from lathe.ui.chat.turns import Turns
        from lathe.ui.mcp.elicitation import ElicitationPanel
        from lathe.ui.mcp.prompts import PromptCompleter
        from lathe.ui.models.picker import ModelPicker
        from lathe.ui.tools.selector import ToolSelector

        self.turns = Turns(self._app, self, approvals)
        self._outbox = Outbox(self._app, self.turns.start)
        self._below.insertWidget(0, NewSourceOffer(self._app, lambda: self.chat))
        self._elicitation = ElicitationPanel(self._app, approvals)
        self._below.insertWidget(0, self._elicitation)
        self.prompts = PromptCompleter(self._app, self.composer.editor, lambda: self.chat)
        self.prompts.attached.connect(self.composer.add)
        self.timeline, self._start = self.turns.timeline, Start(self._suggest, self.change_folder)
        self._middle.addWidget(self.timeline)
        self._middle.addWidget(self._start)
        self.picker, self.selector = ModelPicker(self._app), ToolSelector(self._app)
        self.picker.manage_requested.connect(self.models_requested)
        self.composer.choices.addWidget(self.picker)
        self.composer.choices.addWidget(self.selector)
        self.composer.send_requested.connect(lambda: perform(lambda: self._outbox.send(self.chat), self))
        self.composer.taken_back.connect(lambda message: self._outbox.take_back(self.chat, message))
        self.composer.stop_requested.connect(lambda: perform(self.chat.stop, self))
        self.composer.paged.connect(lambda action: self.timeline.verticalScrollBar().triggerAction(action))
        listen(self._outbox.changed, self._show_unsent, self)
        listen(approvals.changed, lambda asking: self.timeline.refresh() if asking is self.chat else None, self)
        listen(self._app.models.changed, self._show_state, self)
        listen(self._app.settings.changed, self._show_state, self)
        disconnects = self._disconnects
        self.destroyed.connect(lambda: _disconnect(disconnects))
        self.setAcceptDrops(True)
        typed = self.composer.draft  # before the services were there
        if not typed.is_empty:
            self._outbox.set_draft(chat, merged([self._outbox.draft(chat), typed]))
        self._attach(chat)
        self.composer.changed.connect(self._edited)
        self._started.set()

    def set_chat(self, chat: Chat) -> None:
        self.save_draft()
        self._attach(chat)

    def save_draft(self) -> None:
        if self._started.is_set():
            self._outbox.save(self.chat)

    def focus_question(self) -> None:
        from lathe.ui.control.question import QuestionPanel
        from lathe.ui.mcp.elicitation import ElicitationForm

        self.timeline.follow()
        for panel in (*self.findChildren(ElicitationForm), *self.findChildren(QuestionPanel)):
            if panel.isVisible():
                panel.setFocus()

    async def edit_setup(self, field: str = "") -> None:
        from lathe.ui.chat.setup import edit_setup

        await self._started.wait()
        step = self._latest_step
        await edit_setup(self._app, self.chat, self, field, step.context_size if step else None)

    async def attach_resource(self) -> None:
        from lathe.ui.mcp.resources import pick_resource

        self.composer.add(await pick_resource(self._app, self.chat, self))

    async def change_folder(self) -> None:
        await self._started.wait()
        if folder := await pick_folder(self, "Choose the workspace folder", self.chat.workspace.root):
            self.chat.configure(workspace=str(folder))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if can_attach(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.composer.attach(attachable(event.mimeData()))
        self.composer.setFocus()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """Rows are made in whatever order they scroll into view, so Tab's order is worked out when it is needed."""
        if not self._started.is_set():
            return super().focusNextPrevChild(forwards)
        stops = sorted(filter(_takes_tab, self.findChildren(QWidget)), key=self._reading_order)
        for first, second in pairwise(stops):
            QWidget.setTabOrder(first, second)
        moved = super().focusNextPrevChild(forwards)
        if focused := QApplication.focusWidget():
            self.timeline.reveal(focused)
        return moved

    def _reading_order(self, widget: QWidget) -> tuple[int, int, int]:
        part = 2 if self._bottom.isAncestorOf(widget) else 1 if self._middle.isAncestorOf(widget) else 0
        middle = widget.mapTo(self, widget.rect().center())
        if widget.inherits("QuestionPanel") or widget.inherits("ElicitationForm"):  # before all that it holds
            middle = widget.mapTo(self, widget.rect().topLeft())
        return (part, -(2**31), 0) if widget is self.timeline else (part, (middle.y() + 1) // S, middle.x())

    def _attach(self, chat: Chat) -> None:
        _disconnect(self._disconnects)
        self.chat = chat
        self._disconnects += [
            chat.happened.connect(self._on_event),
            chat.changed.connect(self._show_state),
            chat.branched.connect(self._show_turns),
        ]
        self.picker.set_chat(chat)
        self.selector.set_chat(chat)
        self._elicitation.set_chat(chat)
        self._show_unsent(chat)
        self._show_turns()

    def _show_turns(self, _: object = None) -> None:
        self.timeline.set_chat(self.chat)
        self._status.show_step(self._latest_step)
        self._show_state()

    def _show_unsent(self, chat: Chat) -> None:
        if chat is self.chat:
            if self.composer.draft is not self._outbox.draft(chat):
                self.composer.set_draft(self._outbox.draft(chat))
            self.composer.show_queue(self._outbox.queue(chat))

    def _edited(self) -> None:
        self._outbox.set_draft(self.chat, self.composer.draft)
        self._pause.start()

    @property
    def _latest_step(self) -> Step | None:
        steps = self.timeline.latest.summary.steps if self.timeline.latest else []
        return steps[-1] if steps else None

    def _on_event(self, event: Event) -> None:
        if event.type == "prompt" and self.chat.turn_count != self.timeline.turn_count + 1:
            self._show_turns()  # another process has added to this chat
            return
        self.timeline.add(event)
        if event.type == "step":
            self._status.show_step(self._latest_step)

    def _show_state(self, _: object = None) -> None:
        chat = self.chat
        self._title.setText(chat.title or "New chat")
        self.composer.set_running(chat.running)
        self._status.show_folder(chat.workspace.root, chat.workspace.current)
        try:
            model = chat.setup.model or self._app.models.default()
            destination = self._app.models.providers.destination(model) if model else None
        except LatheError as error:
            self._local = False
            self._destination.hide()
            self._problem.show_message(str(error))
            return
        self._problem.show_message("")
        ready = bool(model or chat.model)
        self._local = ready and destination is None
        self._destination.show_destination(self._furthest(destination))
        self._destination.setVisible(ready)
        if ready and not self.timeline.latest:
            root = chat.workspace.root
            self._start.show_folder(root, chosen=root != self._app.paths.workspace.resolve())
        self._middle.setCurrentWidget(
            self.timeline if self.timeline.latest else self._start if ready else self._first_run()
        )
        self._bottom.setVisible(ready or self.timeline.latest is not None)

    def _furthest(self, chosen: Destination | None) -> Destination | None:
        """A running turn keeps the model that it started with, whichever has been picked since."""
        if not self.chat.running:
            self._turn_destinations.pop(self.chat.id, None)
            return chosen
        running = self._turn_destinations.setdefault(self.chat.id, chosen)
        return running if running and running.leaves_machine else chosen

    def _first_run(self) -> QWidget:
        from lathe.ui.models.welcome import Welcome

        if self._welcome is None:
            self._welcome = welcome = Welcome(self._app)
            welcome.manage_requested.connect(self.models_requested)
            self._middle.addWidget(welcome)
        return self._welcome

    def _suggest(self, suggestion: Suggestion) -> None:
        from lathe.ui.chat.tool_offer import switch_on

        switch_on(self.chat, *suggestion.groups)
        self.composer.set_draft(MessageDraft(suggestion.prompt, self.composer.draft.attachments))
        self.composer.setFocus()

    def _warm(self) -> None:
        """A draft is never sent to a provider."""
        if self._local and not self.turns.warm():
            self._pause.start()


def _disconnect(disconnects: list[Callable[[], None]]) -> None:
    while disconnects:
        disconnects.pop()()


def _takes_tab(widget: QWidget) -> bool:
    return widget.isVisible() and bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus) and not widget.focusProxy()
