"""The window's approvers: one asks in a chat's own timeline, and one in a dialog, for calls from no chat."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from PySide6.QtWidgets import QWidget

from lathe.app import App
from lathe.app.chats.chat import Chat
from lathe.core.approval import Approver, Decision, Question
from lathe.core.signal import Signal
from lathe.ui.control.pending import PendingQuestion
from lathe.ui.widgets import show_dialog

PAUSE_SECONDS = 0.5
"""Between two questions, so that a double click cannot answer the second."""


class ChatApprovals:
    """The question that each chat is waiting on. None blocks the window or another chat."""

    def __init__(self) -> None:
        self.pending: dict[str, PendingQuestion] = {}
        """By the chat's id."""
        self.waiting: list[tuple[Chat, str]] = []
        """The title of each open question, oldest first, those of MCP servers included."""
        self.changed: Signal[Chat] = Signal()
        self._singly: set[str] = set()
        self._queues: dict[str, _OneAtATime] = {}

    def approver(self, chat: Chat) -> Approver:
        return partial(self._ask, chat)

    def waits_on(self, chat_id: str) -> str:
        return next((title for chat, title in self.waiting if chat.id == chat_id), "")

    @contextmanager
    def announced(self, chat: Chat, title: str) -> Iterator[None]:
        self.waiting.append((chat, title))
        try:
            self.changed.emit(chat)
            yield
        finally:
            self.waiting.remove((chat, title))
            self.changed.emit(chat)

    async def _ask(self, chat: Chat, question: Question) -> Decision:
        async with self._queues.setdefault(chat.id, _OneAtATime()):
            later_changes = None if question.call.id in self._singly else question.later_changes
            self.pending[chat.id] = pending = PendingQuestion(question, await later_changes() if later_changes else [])
            with self.announced(chat, pending.title):
                try:
                    return await pending.answer
                finally:
                    del self.pending[chat.id]
                    self._singly.update(pending.singly)


class DialogApprover:
    """Asks in a dialog, one at a time and in the order asked."""

    def __init__(self, app: App, parent: QWidget) -> None:
        self._parent = parent
        self._queue = _OneAtATime()

    async def __call__(self, question: Question) -> Decision:
        from lathe.ui.control.question import ApprovalDialog

        async with self._queue:
            pending = PendingQuestion(question)
            await show_dialog(ApprovalDialog(self._parent, pending), unasked=True)
            pending.decide(Decision("deny", pending.reason.strip()))
            return pending.answer.result()


class _OneAtATime:
    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._answered = -PAUSE_SECONDS

    async def __aenter__(self) -> None:
        await self._lock.acquire()
        try:
            await asyncio.sleep(max(0, self._answered + PAUSE_SECONDS - time.monotonic()))
        except BaseException:
            self._lock.release()
            raise

    async def __aexit__(self, *_: object) -> None:
        self._answered = time.monotonic()
        self._lock.release()
