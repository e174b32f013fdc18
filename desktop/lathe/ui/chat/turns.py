"""Starting, repeating and looking into the turns of the chat that is on screen."""

from __future__ import annotations

import asyncio
from dataclasses import replace
from typing import TYPE_CHECKING, Protocol, assert_never

from lathe.app.chats.chat import Chat
from lathe.app.chats.run_spec import RunSpec, TurnOptions
from lathe.core.call_summary import counted
from lathe.core.events import Prompt, Step
from lathe.system.threads import in_thread
from lathe.ui.chat.composer import Composer
from lathe.ui.chat.draft import MessageDraft
from lathe.ui.chat.items import Asked, CallRun, Item, Noted, Said, Summary
from lathe.ui.chat.timeline import Timeline
from lathe.ui.widgets import Dialog, Label, show_dialog, spawn

if TYPE_CHECKING:
    from lathe.app import App
    from lathe.ui.chat.rows import Row
    from lathe.ui.control.approval import ChatApprovals
    from lathe.ui.control.pending import PendingQuestion

GO_ON = "Continue from where you stopped."


class ChatPage(Protocol):
    """The page that a ``Turns`` controls."""

    chat: Chat
    composer: Composer

    async def edit_setup(self, field: str = "") -> None: ...


class Turns:
    """The controller between the composer, the timeline and the current chat: send, edit, regenerate, inspect."""

    def __init__(self, app: App, view: ChatPage, approvals: ChatApprovals) -> None:
        self.app = app
        self._page = view
        self._composer = view.composer
        self._approvals = approvals
        self._warming: asyncio.Task[None] | None = None
        self.timeline = Timeline(self.make_row)

    @property
    def chat(self) -> Chat:
        return self._page.chat

    @property
    def question(self) -> PendingQuestion | None:
        return self._approvals.pending.get(self.chat.id)

    def make_row(self, item: Item) -> Row:
        from lathe.ui.chat.call_run import CallRunRow
        from lathe.ui.chat.rows import DetailRow, NoteRow, PromptRow, ReplyRow, ThinkingRow
        from lathe.ui.chat.summary import SummaryRow

        match item:
            case Asked():
                return PromptRow(item, self)
            case Said():
                return ThinkingRow(item, self) if item.thinking else ReplyRow(item)
            case CallRun():
                return CallRunRow(item, self)
            case Noted():
                return DetailRow(item, self) if item.detail else NoteRow(item, self)
            case Summary():
                return SummaryRow(item, self)
            case _:
                assert_never(item)

    def start(self, chat: Chat, draft: MessageDraft) -> None:
        """In any chat, on screen or not."""
        prompt = Prompt(draft.text.strip(), files=tuple(draft.attachments.values()))
        chat.start(RunSpec(prompt, options=self._options(chat), replaces=draft.replaces))

    def propose(self, text: str) -> None:
        """Adds to the draft, for the user to read and send."""
        self._composer.editor.appendPlainText(text)
        self.focus_composer()

    def go_on(self) -> None:
        self.start(self.chat, MessageDraft(GO_ON))
        self.focus_composer()

    def is_latest(self, turn: int) -> bool:
        return turn == self.timeline.turn_count - 1

    def focus_composer(self) -> None:
        self._composer.setFocus()

    async def change_context(self) -> None:
        await self._page.edit_setup("context_size")

    def warm(self) -> bool:
        """Let a local model read the draft. Returns ``False`` if it is still reading an earlier one."""
        if self._warming and not self._warming.done():
            return False
        draft = self._composer.draft
        if draft.text.strip() and draft.replaces is None:
            self._warming = spawn(self.chat.warm("" if draft.attachments else draft.text.strip()), self._composer)
        return True

    def ask_singly(self) -> None:
        if self.question:
            self.question.ask_singly()
            self.timeline.refresh()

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

    async def regenerate(self, turn: int, model: str | None = None) -> None:
        """Adds a version of the turn. The old one keeps its answer, what followed it, and its undo."""
        chat = self.chat
        prompt = chat.turns(turn, turn + 1)[0][0]
        assert isinstance(prompt, Prompt)
        await chat.stop()
        if await self._offer_undo([node.id for node in chat.tree().branch()[turn:]]):
            setup = replace(chat.setup, model=model) if model else None
            chat.start(RunSpec(prompt, setup, self._options(chat), replaces=prompt.id))
            self._composer.setFocus()

    def versions(self, turn_id: str) -> list[str]:
        return self.chat.tree().versions(turn_id) if self.chat.saved else [turn_id]

    async def inspect(self, step: Step) -> None:
        from lathe.ui.inspector import Inspector

        await show_dialog(Inspector(self.chat, step, self._composer))

    async def review(self, turn_id: str) -> None:
        from lathe.ui.control.undo import review_turn

        await review_turn(self.app, turn_id, self._composer)

    async def _offer_undo(self, turn_ids: list[str]) -> bool:
        """A new version starts from the files as they are. Returns whether to go ahead."""
        counts = await in_thread(lambda: {it: len(self.app.control.changed_files(it)) for it in turn_ids})
        changed = [turn_id for turn_id, count in counts.items() if count]
        if not changed:
            return True
        dialog, undoing = Dialog(self._composer, "Undo the changes first?"), False

        def undo() -> None:
            nonlocal undoing
            undoing = True
            dialog.accept()

        files = counted(sum(counts.values()), "file")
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

    def _options(self, chat: Chat) -> TurnOptions:
        options = TurnOptions(self._approvals.approver(chat), grounded=True)
        if not self._composer.step_mode.isChecked():
            return options
        from lathe.ui.stepping import step_hooks

        return replace(options, hooks=step_hooks(self._composer.window()))
