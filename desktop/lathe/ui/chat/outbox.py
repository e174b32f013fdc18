"""Each chat's unsent messages: its draft, and those that are queued behind the running turn. No Qt here."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass, field

from lathe.app import App
from lathe.app.chats.chat import Chat
from lathe.app.chats.window_state import NEW_CHAT, WindowState
from lathe.core.errors import LatheError
from lathe.core.events import Done, Event, Prompt
from lathe.core.signal import Signal
from lathe.ui.chat.draft import MessageDraft, merged

logger = logging.getLogger(__name__)


@dataclass
class _Unsent:
    draft: MessageDraft
    queue: list[MessageDraft] = field(default_factory=list)
    stored: tuple[object, ...] = ()
    """What the database holds, and under which id."""
    unfollow: Callable[[], None] | None = None


class Outbox:
    """A queued message is sent when the turn before it ends. After Stop or an error it goes back into the draft."""

    def __init__(self, app: App, start: Callable[[Chat, MessageDraft], None]) -> None:
        self._state = WindowState(app)
        self._start = start
        self._chats: dict[str, _Unsent] = {}
        self.changed: Signal[Chat] = Signal()

    def draft(self, chat: Chat) -> MessageDraft:
        return self._of(chat).draft

    def queue(self, chat: Chat) -> list[MessageDraft]:
        return self._of(chat).queue

    def set_draft(self, chat: Chat, draft: MessageDraft) -> None:
        self._of(chat).draft = draft

    def send(self, chat: Chat) -> None:
        """The draft is cleared only once its turn has started, or it is in the queue."""
        unsent = self._of(chat)
        draft = unsent.draft
        if chat.running and draft.replaces is None:
            unsent.queue.append(draft)
            unsent.unfollow = unsent.unfollow or chat.happened.connect(lambda event: self._follow(chat, event))
        else:
            self._start(chat, draft)
        unsent.draft = draft.before_editing or MessageDraft()
        self._tell(chat)

    def take_back(self, chat: Chat, *messages: MessageDraft) -> None:
        unsent = self._of(chat)
        unsent.queue = [message for message in unsent.queue if message not in messages]
        if unsent.draft.before_editing:
            unsent.draft.before_editing = merged([*messages, unsent.draft.before_editing])
        else:
            unsent.draft = merged([*messages, unsent.draft])
        self._tell(chat)

    def save(self, chat: Chat) -> None:
        """After a restart, what was queued is part of the draft."""
        unsent = self._of(chat)
        whole = merged([*unsent.queue, unsent.draft.before_editing or unsent.draft])
        stored = _stamp(_key(chat), whole)
        if stored[1:] == unsent.stored[1:] and (whole.is_empty or stored == unsent.stored):
            return
        try:
            if unsent.stored[0] != stored[0]:
                self._state.save_draft(NEW_CHAT, Prompt(""))
            self._state.save_draft(_key(chat), Prompt(whole.text, files=tuple(whole.attachments.values())))
            unsent.stored = stored
        except LatheError as error:  # it is still in the composer, and sending it says what is wrong
            logger.warning("Could not save a draft: %s", error)

    def _of(self, chat: Chat) -> _Unsent:
        if chat.id not in self._chats:
            saved = self._state.draft(_key(chat)) or Prompt("")
            draft = MessageDraft(saved.text, {file.name: file for file in saved.attached})
            self._chats[chat.id] = _Unsent(draft, stored=_stamp(_key(chat), draft))
        return self._chats[chat.id]

    def _follow(self, chat: Chat, event: Event) -> None:
        if isinstance(event, Done) and self.queue(chat):
            if event.reason in ("stopped", "error"):
                self.take_back(chat, *self.queue(chat))
                return

            def when_idle(_: object) -> None:
                if not chat.running:
                    disconnect()
                    asyncio.get_running_loop().call_soon(self._send_next, chat)

            disconnect = chat.changed.connect(when_idle)

    def _send_next(self, chat: Chat) -> None:
        queue = self.queue(chat)
        if queue and not chat.running:
            try:
                self._start(chat, queue[0])
            except LatheError:  # sending it again says why
                self.take_back(chat, *queue)
            else:
                del queue[0]
                self._tell(chat)

    def _tell(self, chat: Chat) -> None:
        self.changed.emit(chat)
        self.save(chat)


def _key(chat: Chat) -> str:
    return chat.id if chat.title else NEW_CHAT


def _stamp(key: str, draft: MessageDraft) -> tuple[object, ...]:
    return key, draft.text, *draft.attachments.values()
