"""The registry of the services that tools ask for by type.

To add one, mark its ``Protocol`` in ``core`` with ``@service``, and put a factory marked ``@provides`` in a module of
this package. Every module here is imported at the first tool call, so a factory imports what is heavy itself.
"""

import importlib
import pkgutil
import threading
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

from lathe.app import App
from lathe.app.chats.chat import Chat
from lathe.core.context import CallScope, Files, no_service

T = TypeVar("T")
_FACTORIES: dict[object, Callable[["CallServices"], Any]] = {}


class CallServices:
    """The service container of one tool call, and what a factory is given. Each service is made on first use.

    A factory may run on a tool's thread. What should outlast the call belongs in ``app.contexts.shared``.
    """

    def __init__(self, app: App, chat: Chat, scope: CallScope, files: Files) -> None:
        _import_factories()
        self.app = app
        self.chat = chat
        self.scope = scope
        self._made: dict[object, Any] = {Files: files}
        self._lock = threading.RLock()

    def get(self, kind: Callable[..., T]) -> T:
        with self._lock:
            if kind not in self._made:
                self._made[kind] = _FACTORIES[kind](self) if kind in _FACTORIES else no_service(kind)
            return cast(T, self._made[kind])


def provides(kind: Callable[..., T]) -> Callable[[Callable[[CallServices], T]], Callable[[CallServices], T]]:
    """Register the factory of a service."""

    def register(factory: Callable[[CallServices], T]) -> Callable[[CallServices], T]:
        _FACTORIES[kind] = factory
        return factory

    return register


@cache
def _import_factories() -> None:
    for module in pkgutil.iter_modules(__path__, f"{__name__}."):
        importlib.import_module(module.name)
