"""Building the ``Context`` of a tool call from the registered services."""

import getpass
import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

from lathe.app import App, close_if_closable
from lathe.app.chats.chat import Chat
from lathe.app.tools.services import CallServices
from lathe.core.context import CallScope, Context, Files, Http, Memory, Programs, Secrets
from lathe.store.memory import MemoryStore

T = TypeVar("T")


class ToolContexts:
    """Makes each call's context, and owns what services share between calls."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._shared: dict[object, Any] = {}
        self._lock = threading.RLock()

    @property
    def memory(self) -> MemoryStore:
        return MemoryStore(self._app.database)

    def shared(self, make: Callable[[App], T]) -> T:
        """The app's one result of a class or module-level function. It is closed with the app, if it can be."""
        with self._lock:
            if make not in self._shared:
                self._shared[make] = make(self._app)
            return cast(T, self._shared[make])

    def make(self, chat: Chat, scope: CallScope, files: Files) -> Context:
        services = CallServices(self._app, chat, scope, files)

        def lazy(kind: Callable[..., T]) -> T:
            return cast(T, _LazyService(lambda: services.get(kind)))

        return Context(
            workspace=chat.workspace,
            scope=scope,
            files=files,
            secrets=lazy(Secrets),
            state=chat.state,
            user=_user(),
            programs=lazy(Programs),
            http=lazy(Http),
            memory=lazy(Memory),
            searxng_url=self._app.settings.load().web.searxng_url,
            provider=services.get,
        )

    async def close(self) -> None:
        while self._shared:
            await close_if_closable(self._shared.popitem()[1])


class _LazyService:
    """Most calls use few services, and should not wait for the libraries of the others to load."""

    def __init__(self, get: Callable[[], object]) -> None:
        self._get = get

    def __getattr__(self, name: str) -> Any:
        return getattr(self._get(), name)


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container may run under an id that has no name
        return "user"
