"""The saved chats, and those that are open."""

import time
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from contextlib import aclosing, asynccontextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from lathe.agent.context.history import split_turns
from lathe.app import App
from lathe.app.chats.chat import Chat
from lathe.app.chats.run_spec import RunSpec
from lathe.app.chats.turn_start import with_local_tools
from lathe.core.errors import LatheError
from lathe.core.events import Event, Prompt
from lathe.core.messages import new_id
from lathe.core.signal import Signal
from lathe.store.chats import ChatRow, ChatStore
from lathe.store.events import EventStore
from lathe.store.setup import Presets, Setup

UNDO_DELETE_SECONDS = 24 * 3600
MOST_AWAKE = 5


class ChatManager:
    """Creates, opens, searches and deletes chats, and keeps one ``Chat`` object for each that is open."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._store = ChatStore(app.database)
        self._open: dict[str, Chat] = {}
        self.presets = Presets(app.database)
        self.changed: Signal[None] = Signal()
        """The list changed, or a chat in it did."""
        self._store.purge(time.time() - UNDO_DELETE_SECONDS)

    def fresh_setup(self, base: Setup | None = None, /, **changes: Any) -> Setup:
        """``base``, such as a preset, or else the defaults, with some fields changed.

        Naming ``tools``, or giving ``local_tools=()``, leaves out the tools that a local model has by default.
        """
        settings = self._app.settings.load().tools
        local = () if "tools" in changes else tuple(it for it in settings.local if it not in settings.default)
        setup = replace(base or Setup(tools=settings.default, local_tools=local), **changes)
        setup = with_local_tools(self._app, setup, setup.model)
        if not setup.workspace:
            self._app.paths.workspace.mkdir(parents=True, exist_ok=True)
        return replace(setup, workspace=str(Path(setup.workspace or self._app.paths.workspace).expanduser().absolute()))

    def new(self, base: Setup | None = None, /, *, saved: bool = True, **changes: Any) -> Chat:
        """Takes what ``fresh_setup`` does. An unsaved chat leaves only its calls, in the log."""
        now = time.time()
        row = ChatRow(new_id(), "", self.fresh_setup(base, **changes), now, now)
        return self._opened(Chat(self._app, row, saved=saved))

    @asynccontextmanager
    async def temporary(self, setup: Setup | None = None) -> AsyncIterator[Chat]:
        """An unsaved chat for one block, which ends by raising whatever made its last turn fail."""
        chat = self.new(setup, saved=False)
        try:
            yield chat
            if chat.failure:
                raise chat.failure
        finally:
            await self.release(chat)

    async def run(self, spec: RunSpec) -> AsyncGenerator[Event, None]:
        """The events of a run in a temporary chat. A tool that the setup names must exist."""
        async with self.temporary(spec.setup) as chat:
            await self._app.tools.check(chat.setup.tools, chat)
            async with aclosing(chat.ask(replace(spec, setup=None))) as events:
                async for event in events:
                    yield event

    def open(self, chat_id: str) -> Chat:
        """Always the same object for one chat, so that it goes on running while another is viewed."""
        if chat_id not in self._open:
            row = self._store.get(chat_id)
            if row is None:
                raise LatheError("That chat no longer exists.")
            self._opened(Chat(self._app, row, saved=True)).recover()
        return self._open[chat_id]

    async def release(self, chat: Chat) -> None:
        """Stop a chat and free what its tools hold."""
        self._open.pop(chat.id, None)
        await chat.close()

    async def wake(self, chat: Chat) -> None:
        """Note that a chat is in use. Saved chats that were used longest ago free what their tools hold."""
        self._open[chat.id] = self._open.pop(chat.id, chat)
        for other in [each for each in self._open.values() if each.saved and each.state][:-MOST_AWAKE]:
            if not other.running:
                await other.close()

    def is_running(self, chat_id: str) -> bool:
        return chat_id in self._open and self._open[chat_id].running

    def recent(self, limit: int = -1) -> list[ChatRow]:
        return self._store.recent(limit)

    def search(self, query: str) -> list[ChatRow]:
        return self._store.search(query)

    def add(
        self, title: str, setup: Setup, events: list[Event], parents: Mapping[str, str | None] = {}, head: str = ""
    ) -> Chat:
        """Save a chat that happened elsewhere. A turn follows the one before it, unless ``parents`` names another."""
        now, store = time.time(), EventStore(self._app.database)
        row = ChatRow(new_id(), title, setup, now, now)
        numbers: dict[str | None, int | None] = {None: None}
        previous = None
        with self._app.database.transaction():
            self._store.save(row)
            for prompt, *rest in split_turns(events):
                assert isinstance(prompt, Prompt)
                numbers[prompt.id] = number = store.open_turn(row.id, prompt, numbers[parents.get(prompt.id, previous)])
                store.append(row.id, number, rest)
                previous = prompt.id
            if last := numbers.get(head):
                store.set_head(row.id, last)
        self.changed.emit(None)
        return self.open(row.id)

    async def delete(self, chat_id: str) -> None:
        """``restore`` brings it back for a day; then it is erased. The model's saved state goes at once."""
        from lathe.engine.cache.prompt_cache import forget_chat

        if chat_id in self._open:
            await self.release(self._open[chat_id])
        self._store.set_deleted(chat_id, True)
        forget_chat(self._app.paths.cache, chat_id)
        self.changed.emit(None)

    def restore(self, chat_id: str) -> None:
        self._store.set_deleted(chat_id, False)
        self.changed.emit(None)

    async def close(self) -> None:
        for chat in list(self._open.values()):
            await self.release(chat)

    def _opened(self, chat: Chat) -> Chat:
        self._open[chat.id] = chat
        chat.changed.connect(lambda _: self.changed.emit(None))
        return chat
