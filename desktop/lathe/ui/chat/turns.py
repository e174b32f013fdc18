"""Starting, repeating and looking into the turns of the chat that is on screen."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING, assert_never

from PySide6.QtWidgets import QWidget

from lathe.app.chats.chat import Chat
from lathe.app.chats.run_spec import RunSpec, TurnOptions
from lathe.core.events import Prompt, Step
from lathe.ui.chat.card import CallCard
from lathe.ui.chat.composer import Composer, MessageDraft
from lathe.ui.chat.items import Asked, Called, Item, Noted, Said, Summary, counted
from lathe.ui.chat.rows import NoteRow, PromptRow, ReplyRow, Row, ThinkingRow
from lathe.ui.chat.summary import SummaryRow
from lathe.ui.chat.timeline import Timeline
from lathe.ui.widgets import Dialog, Label, show_dialog, spawn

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
        draft = self._composer.draft
        prompt = Prompt(draft.text.strip(), files=tuple(draft.attachments.values()))
        self._chat().start(RunSpec(prompt, options=self._options(), replaces=draft.replaces))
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
        composer.set_draft(
            MessageDraft(
                asked.prompt.text, {file.name: file for file in asked.prompt.attached}, asked.prompt.id, before
            )
        )
        composer.setFocus()

    async def regenerate(self, turn: int) -> None:
        """Adds a version of the turn. The old one keeps its answer, what followed it, and its undo."""
        chat = self._chat()
        prompt = chat.turns(turn, turn + 1)[0][0]
        assert isinstance(prompt, Prompt)
        await chat.stop()
        if await self._offer_undo([node.id for node in chat.tree().branch()[turn:]]):
            chat.start(RunSpec(prompt, options=self._options(), replaces=prompt.id))
            self._composer.setFocus()

    def versions(self, turn_id: str) -> list[str]:
        return self._chat().tree().versions(turn_id) if self._chat().saved else [turn_id]

    def switch_to(self, turn_id: str) -> None:
        self._chat().switch_to(turn_id)

    async def inspect(self, step: Step) -> None:
        from lathe.ui.inspector import Inspector

        await show_dialog(Inspector(self._chat(), step, self._view))

    async def review(self, turn_id: str) -> None:
        from lathe.ui.control.undo import review_turn

        await review_turn(self._app, turn_id, self._view)
        self.timeline.refresh()

    def changed_files(self, turn_id: str) -> int:
        return len(self._app.control.changed_files(turn_id))

    async def _offer_undo(self, turn_ids: list[str]) -> bool:
        """A new version starts from the files as they are. Returns whether to go ahead."""
        changed = [turn_id for turn_id in turn_ids if self.changed_files(turn_id)]
        if not changed:
            return True
        dialog, undoing = Dialog(self._view, "Undo the changes first?"), False

        def undo() -> None:
            nonlocal undoing
            undoing = True
            dialog.accept()

        files = counted(sum(map(self.changed_files, changed)), "file")
        text = f"From this answer on, {files} changed. If you keep them, you can still undo from the old version."
        dialog.body.addWidget(Label(text, wrap=True))
        dialog.add_button("Cancel", dialog.reject)
        dialog.add_button("Keep the changes", dialog.accept)
        dialog.add_button("Review and undo", undo, kind="primary", default=True)
        if not await show_dialog(dialog):
            return False
        for turn_id in reversed(changed) if undoing else ():
            await self.review(turn_id)
        return True

    def _options(self) -> TurnOptions:
        if not self._composer.step_mode.isChecked():
            return TurnOptions(self._approver)
        from lathe.ui.stepping import step_hooks

        return TurnOptions(self._approver, step_hooks(self._view.window()))
