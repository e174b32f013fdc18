"""Asking about a call in the window."""

import asyncio
import time

from PySide6.QtWidgets import QWidget

from lathe.app import App
from lathe.core.approval import Decision, Question
from lathe.ui.widgets import show_dialog

PAUSE_SECONDS = 0.5
"""Between two dialogs, so that a double click cannot answer the second."""


class DialogApprover:
    """One dialog at a time, in the order asked, whichever chats ask."""

    def __init__(self, app: App, parent: QWidget) -> None:
        self._parent = parent
        self._turn = asyncio.Lock()
        self._asking = 0
        self._answered = -PAUSE_SECONDS

    async def __call__(self, question: Question) -> Decision:
        from lathe.ui.control.question import ApprovalDialog

        self._asking += 1
        try:
            async with self._turn:
                await asyncio.sleep(max(0, self._answered + PAUSE_SECONDS - time.monotonic()))
                dialog = ApprovalDialog(self._parent, question, waiting=question.waiting + self._asking - 1)
                await show_dialog(dialog)
                self._answered = time.monotonic()
                return dialog.decision
        finally:
            self._asking -= 1
