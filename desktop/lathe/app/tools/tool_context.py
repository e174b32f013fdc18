"""Putting together what a tool is handed."""

import getpass
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from lathe.app import App
from lathe.app.chats.chat import Chat
from lathe.core.context import CallScope, Context, Files, Response
from lathe.store.memory import MemoryStore
from lathe.system.keychain import Keychain
from lathe.system.programs import SandboxedPrograms


class ToolContexts:
    def __init__(self, app: App) -> None:
        self._app = app

    @cached_property
    def memory(self) -> MemoryStore:
        return MemoryStore(self._app.database)

    def make(self, chat: Chat, scope: CallScope, files: Files) -> Context:
        settings = self._app.settings.load()
        return Context(
            chat.workspace,
            scope,
            files,
            self._app.keychain,
            chat.state,
            _user(),
            SandboxedPrograms(chat.workspace, scope, settings.limits.timeout_seconds),
            _LazyHttp(scope, self._app.keychain),
            self.memory,
            settings.web.searxng_url,
        )


@dataclass(frozen=True, slots=True)
class _LazyHttp:
    """Most calls make no request, and should not wait for an HTTP library to load."""

    scope: CallScope
    keychain: Keychain

    async def request(
        self, url: str, *, method: str = "GET", body: bytes | None = None, headers: Mapping[str, str] = {}
    ) -> Response:
        from lathe.system.guarded_http import GuardedHttp

        return await GuardedHttp(self.scope, self.keychain).request(url, method=method, body=body, headers=headers)


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container may run under an id that has no name
        return "user"
