"""The RPC client in a plugin's process: a ``Context`` whose services are proxies.

Lathe does the work, so the same rules and undo journal apply.
"""

import threading
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import Any

from lathe.core.context import CallScope, Context, Files, Http, Memory, Programs, Secrets, Workspace, no_service
from lathe.core.messages import new_id
from lathe.core.services import is_service
from lathe.plugins.host.channel import Channel
from lathe.plugins.host.interface import ScopeQueries, declared_method, marshal, unmarshal

current_workspace: ContextVar[Workspace] = ContextVar("current_workspace")
_callbacks: dict[str, Callable[[Any], object]] = {}


async def callback(token: str, arguments: Any) -> None:
    """Lathe has called a function that the plugin passed to a service."""
    if token in _callbacks:
        _callbacks[token](arguments)


@dataclass(frozen=True, slots=True)
class _ServiceProxy:
    _channel: Channel
    _key: str
    _workspace: Workspace
    _protocol: type

    def __getattr__(self, name: str) -> Callable[..., Any]:
        method = declared_method(self._protocol, name)
        if method is None:
            raise AttributeError(f"{self._protocol.__name__} has no method {name}.")
        target = {"key": self._key, "service": self._protocol.__name__, "method": name}

        def wait(*positional: Any, **named: Any) -> Any:
            arguments = {name: marshal(value) for name, value in method.bind(*positional, **named).items()}
            reply = self._channel.send("call", **target, arguments=arguments)
            return method.read("return", reply.result(), self._workspace)

        async def ask(*positional: Any, **named: Any) -> Any:
            given = method.bind(*positional, **named)
            functions = {name: given.pop(name) for name in method.callbacks if name in given}
            tokens = {name: new_id() for name, function in functions.items() if function is not None}
            arguments = {name: marshal(value) for name, value in given.items()} | tokens
            _callbacks.update({token: partial(self._call_back, functions[name]) for name, token in tokens.items()})
            try:
                reply = await self._channel.ask("call", **target, arguments=arguments)
            finally:
                for token in tokens.values():
                    del _callbacks[token]
            return method.read("return", reply, self._workspace)

        return ask if method.is_async else wait

    def _call_back(self, function: Callable[..., object], arguments: Any) -> None:
        function(*unmarshal(arguments, self._workspace))


def remote_context(
    channel: Channel, key: str, workspace: Workspace, state: dict[str, Any], user: str, cancelled: threading.Event
) -> Context:
    proxy: Callable[[Any], Any] = partial(_ServiceProxy, channel, key, workspace)
    scope = proxy(ScopeQueries)

    def progress(text: str) -> None:
        channel.send("progress", key=key, text=str(text))

    return Context(
        workspace=workspace,
        scope=CallScope(
            progress, scope.allowed, scope.require, cancelled, scope.hidden, scope.read_only, scope.extend, scope.mask
        ),
        files=proxy(Files),
        secrets=proxy(Secrets),
        state=state,
        user=user,
        programs=proxy(Programs),
        http=proxy(Http),
        memory=proxy(Memory),
        provider=lambda kind: proxy(kind) if is_service(kind) else no_service(kind),
    )
