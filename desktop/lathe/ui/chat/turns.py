"""Starting, repeating and looking into the turns of the chat that is on screen."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING, assert_never

from PySide6.QtWidgets import QWidget

from lathe.app.chats.chat import LONGEST_PROMPT, Chat, TurnOptions
from lathe.core.errors import LatheError
from lathe.core.events import Prompt, Step
from lathe.ui.chat.card import CallCard
from lathe.ui.chat.composer import Composer, MessageDraft
from lathe.ui.chat.items import Asked, Called, Item, Noted, Said, Summary, counted
from lathe.ui.chat.rows import NoteRow, PromptRow, ReplyRow, Row, ThinkingRow
from lathe.ui.chat.summary import SummaryRow
from lathe.ui.chat.timeline import Timeline
from lathe.ui.widgets import confirm, show_dialog, spawn

if TYPE_CHECKING:
    from lathe.app import App
    from lathe.core.approval import Approver


class Turns:
    """The controller between the composer, the timeline and the current chat: send, edit, regenerate, inspect."""

    def __init__(
        self, app: App, view: QWidget, composer: Composer, chat: Callable[[], Chat], approver: Approver
    ) -> None:
        self._app = app
        self._view = view
        self._composer = composer
        self._chat = chat
        self._approver = approver
        self._warming: asyncio.Task[None] | None = None
        self.timeline = Timeline(self.make_row)

    def make_row(self, item: Item) -> Row:
        match item:
            case Asked():
                return PromptRow(item, self)
            case Said():
                return ThinkingRow(item, self) if item.thinking else ReplyRow(item)
            case Called():
                return CallCard(item, self)
            case Noted():
                return NoteRow(item)
            case Summary():
                return SummaryRow(item, self)
            case _:
                assert_never(item)

    def send(self) -> None:
        """The draft is cleared only once its turn has started."""
        chat, draft = self._chat(), self._composer.draft
        prompt = Prompt(draft.text.strip(), dict(draft.attachments))
        if draft.replaces is not None and draft.replaces < chat.turn_count:
            if len(prompt.text) + sum(map(len, prompt.attachments.values())) > LONGEST_PROMPT:
                raise LatheError(f"The edited message is longer than {LONGEST_PROMPT:,} characters.")
            chat.rewind(draft.replaces)
        chat.start(prompt, self._options())
        self._composer.set_draft(draft.before_editing or MessageDraft())

    def warm(self) -> bool:
        """Let a local model read the draft. Returns ``False`` if it is still reading an earlier one."""
        if self._warming and not self._warming.done():
            return False
        draft = self._composer.draft
        if draft.text.strip() and draft.replaces is None:
            self._warming = spawn(self._chat().warm("" if draft.attachments else draft.text.strip()), self._view)
        return True

    def hold(self) -> None:
        self.timeline.hold()

    def edit(self, asked: Asked) -> None:
        composer = self._composer
        before = composer.draft.before_editing or composer.draft
        composer.set_draft(MessageDraft(asked.prompt.text, dict(asked.prompt.attachments), asked.turn, before))
        composer.setFocus()

    async def regenerate(self, turn: int) -> None:
        chat = self._chat()
        later = chat.turn_count - turn - 1
        warning = f"This removes the {counted(later, 'turn')} after it. Files that were changed stay as they are."
        if not later or await confirm(self._view, "Regenerate this reply?", warning, "Regenerate", danger=True):
            await chat.stop()
            chat.start(chat.rewind(turn), self._options())
            self._composer.setFocus()

    async def inspect(self, step: Step) -> None:
        from lathe.ui.inspector import Inspector

        await show_dialog(Inspector(self._chat(), step, self._view))

    async def review(self, turn_id: str) -> None:
        from lathe.ui.control.undo import review_turn

        await review_turn(self._app, turn_id, self._view)
        self.timeline.refresh()

    def changed_files(self, turn_id: str) -> int:
        return len(self._app.control.changed_files(turn_id))

    def _options(self) -> TurnOptions:
        if not self._composer.step_mode.isChecked():
            return TurnOptions(self._approver)
        from lathe.ui.stepping import step_hooks

        return TurnOptions(self._approver, step_hooks(self._view.window()))
