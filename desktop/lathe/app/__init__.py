"""The services that front ends use, wired together."""

from __future__ import annotations

import inspect
from contextlib import AsyncExitStack
from functools import cached_property
from typing import TYPE_CHECKING, Self

from lathe.system.paths import Paths

if TYPE_CHECKING:
    from lathe.app.chats.manager import ChatManager
    from lathe.app.jobs.batches import Batches
    from lathe.app.jobs.saved import SavedJobs
    from lathe.app.models.manager import ModelManager
    from lathe.app.permissions.control import Control
    from lathe.app.tools.registry import ToolRegistry
    from lathe.app.tools.tool_context import ToolContexts
    from lathe.store.database import Database
    from lathe.store.log import CallLog
    from lathe.system.keychain import Keychain
    from lathe.system.settings_file import SettingsFile


class App:
    """One data folder, used from one event loop. Each service is imported and made on first use."""

    def __init__(self, paths: Paths | None = None) -> None:
        self.paths = paths or Paths.find()
        self.on_close = AsyncExitStack()
        """For what uses the services, and must end before they do."""

    @cached_property
    def settings(self) -> SettingsFile:
        from lathe.system.settings_file import SettingsFile

        return SettingsFile(self.paths.settings)

    @cached_property
    def database(self) -> Database:
        from lathe.store.database import Database

        return Database(self.paths.database)

    @cached_property
    def keychain(self) -> Keychain:
        from lathe.system.keychain import Keychain

        return Keychain(self.paths)

    @cached_property
    def log(self) -> CallLog:
        from lathe.store.log import CallLog

        return CallLog(self.database, self.keychain.redact)

    @cached_property
    def models(self) -> ModelManager:
        from lathe.app.models.manager import ModelManager

        return ModelManager(self)

    @cached_property
    def tools(self) -> ToolRegistry:
        from lathe.app.tools.registry import ToolRegistry

        return ToolRegistry(self)

    @cached_property
    def contexts(self) -> ToolContexts:
        from lathe.app.tools.tool_context import ToolContexts

        return ToolContexts(self)

    @cached_property
    def control(self) -> Control:
        from lathe.app.permissions.control import Control

        return Control(self)

    @cached_property
    def chats(self) -> ChatManager:
        from lathe.app.chats.manager import ChatManager

        return ChatManager(self)

    @cached_property
    def jobs(self) -> SavedJobs:
        from lathe.app.jobs.saved import SavedJobs

        return SavedJobs(self)

    @cached_property
    def batches(self) -> Batches:
        from lathe.app.jobs.batches import Batches

        return Batches(self)

    async def close(self) -> None:
        """Stop running turns first, then close what they use."""
        await self.on_close.aclose()
        for name in ("batches", "chats", "tools", "contexts", "models", "database"):
            if name in vars(self):
                await close_if_closable(vars(self)[name])

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


async def close_if_closable(thing: object) -> None:
    """Call ``close``, sync or async, if there is one."""
    closing = getattr(thing, "close", lambda: None)()
    if inspect.isawaitable(closing):
        await closing
