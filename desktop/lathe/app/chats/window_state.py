"""What the window keeps about chats: pins, unsent drafts, and the excerpts that explain a search."""

from dataclasses import replace

from lathe.app import App
from lathe.core.events import Prompt
from lathe.core.messages import Document
from lathe.store.chats import ChatRow, ChatStore

NEW_CHAT = ""
"""Stands for the id of a chat that has no turn yet."""


class WindowState:
    """Pins and drafts. Each method blocks on the database."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._store = ChatStore(app.database)

    def pinned(self) -> list[ChatRow]:
        return self._store.pinned()

    def set_pinned(self, chat_id: str, pinned: bool) -> None:
        self._store.set_pinned(chat_id, pinned)
        self._app.chats.changed.emit(None)

    def excerpts(self, query: str) -> dict[str, tuple[str, str, str]]:
        """By chat, the query's longest word as a message has it, between what comes before and after it."""
        return self._store.excerpts(max(query.split(), key=len))

    def draft(self, chat_id: str) -> Prompt | None:
        return self._store.draft(chat_id)

    def save_draft(self, chat_id: str, draft: Prompt) -> None:
        """Keys are masked, as in a message that is sent. An empty draft is deleted."""
        redact = self._app.keychain.redact
        files = tuple(replace(it, text=redact(it.text)) if isinstance(it, Document) else it for it in draft.attached)
        self._store.save_draft(chat_id, Prompt(redact(draft.text), files=files) if draft.text or files else None)
