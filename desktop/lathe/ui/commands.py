"""What the menus and the sidebar do to chats."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Protocol

from lathe.core.errors import LatheError
from lathe.system import file_errors
from lathe.system.threads import in_thread
from lathe.ui.chat.view import ChatView
from lathe.ui.sidebar import Sidebar
from lathe.ui.toast import Toast
from lathe.ui.widgets import ask_text, pick_file, pick_save_path

if TYPE_CHECKING:
    from lathe.app import App
    from lathe.app.chats.chat import Chat
    from lathe.store.setup import Setup


class Navigation(Protocol):
    """Moving between the window's pages."""

    def show_chat(self, chat: Chat, *, focus: bool = True) -> None: ...

    def show_section(self, name: str, page: str | None = None) -> None: ...

    def show_question(self) -> None: ...

    def toggle_sidebar(self) -> None: ...

    def focus_search(self) -> None: ...


class ChatCommands:
    """New, open, rename, delete, export and import. Where a ``chat_id`` is left out, the chat on screen is meant."""

    def __init__(
        self,
        app: App,
        navigation: Navigation,
        view: ChatView,
        sidebar: Sidebar,
        toast: Toast,
        on_deleted: Callable[[], None],
    ) -> None:
        self._app = app
        self._navigation = navigation
        self._view = view
        self._sidebar = sidebar
        self._toast = toast
        self._on_deleted = on_deleted
        self._unsent: Chat | None = None
        self.deleted: list[Sequence[str]] = []
        """Each deletion that can be undone, as the ids of its chats."""

    def new(self, preset: Setup | None = None, *, focus: bool = True) -> None:
        """A new chat that was left unsent comes back. Any other takes the model and folder of the one on screen."""
        if preset:
            self._unsent = self._app.chats.new(preset)
        elif self._unsent is None or self._unsent.title:
            self._unsent = self._new_like(self._view.chat.setup)
        self._navigation.show_chat(self._unsent, focus=focus)

    def resume(self, chat_id: str) -> Chat:
        """That chat if it still exists, or else a new one."""
        try:
            return self._app.chats.open(chat_id)
        except LatheError:
            last = self._app.chats.recent(1)
            self._unsent = self._new_like(last[0].setup) if last else self._app.chats.new()
            return self._unsent

    def _new_like(self, setup: Setup) -> Chat:
        folder = setup.workspace if Path(setup.workspace).is_dir() else ""
        chat = self._app.chats.new(workspace=folder)
        with suppress(LatheError):  # the chat's page says what is wrong with its model
            chat.configure(model=setup.model)  # for a provider's, this switches the default file tools off
        return chat

    def is_pinned(self, chat_id: str) -> bool:
        from lathe.app.chats.window_state import WindowState

        return any(row.id == chat_id for row in WindowState(self._app).pinned())

    def toggle_pin(self, chat_ids: Sequence[str] = ()) -> None:
        """Pins them all, unless all are pinned."""
        from lathe.app.chats.window_state import WindowState

        chat_ids = chat_ids or [self._view.chat.id]
        pin = not all(map(self.is_pinned, chat_ids))
        for chat_id in chat_ids:
            WindowState(self._app).set_pinned(chat_id, pin)

    def open(self, chat_id: str, *, focus: bool = True) -> None:
        self._navigation.show_chat(self._app.chats.open(chat_id), focus=focus)

    def open_neighbour(self, step: int) -> None:
        ids, current = self._sidebar.list.ids(), self._view.chat.id
        if ids:
            self.open(ids[(ids.index(current) + step) % len(ids) if current in ids else 0])

    async def rename(self, chat_id: str = "") -> None:
        chat = self._app.chats.open(chat_id or self._view.chat.id)
        if title := await ask_text(self._view.window(), "Rename chat", "Title", chat.title, "Rename"):
            chat.rename(title)

    async def delete(self, chat_ids: Sequence[str] = ()) -> None:
        chats = [self._app.chats.open(chat_id) for chat_id in chat_ids or [self._view.chat.id]]
        if self._view.chat in chats:
            self.new(focus=not chat_ids)
        for chat in chats:
            await self._app.chats.delete(chat.id)
        self.deleted.append([chat.id for chat in chats])
        self._on_deleted()
        what = f"“{chats[0].title}”" if len(chats) == 1 else f"{len(chats)} chats"
        self._toast.show_message(f"Deleted {what}", self.restore)

    def restore(self) -> None:
        chat_ids = self.deleted.pop()
        self._toast.hide()
        for chat_id in chat_ids:
            self._app.chats.restore(chat_id)
        self.open(chat_ids[0])

    async def export(self, suffix: Literal["md", "json"], chat_id: str = "") -> None:
        from lathe.app.chats.export import export_json, export_markdown
        from lathe.system.atomic import write_atomically

        chat = self._app.chats.open(chat_id or self._view.chat.id)
        kind, export = ("JSON", partial(export_json, self._app)) if suffix == "json" else ("Markdown", export_markdown)
        name = " ".join(re.findall(r"[\w-]+", chat.title))[:60] or "chat"
        if path := await pick_save_path(
            self._view.window(), f"Export as {kind}", f"{name}.{suffix}", f"{kind} (*.{suffix})"
        ):
            try:
                await in_thread(lambda: write_atomically(path, export(chat).encode(errors="backslashreplace")))
            except OSError as error:
                raise LatheError(f"Cannot write {path}: {file_errors.reason(error)}.") from None
            self._toast.show_message(f"Exported to {path}")

    async def import_file(self) -> None:
        from lathe.app.chats.export import import_json

        if path := await pick_file(
            self._view.window(), "Import a chat", "Chats exported as JSON (*.json);;All files (*)"
        ):
            self._navigation.show_chat(import_json(self._app, path))
