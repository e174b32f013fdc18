"""The RPC server through which a plugin uses Lathe's services, only while one of its tool calls runs."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from lathe.core.context import Context, Files
from lathe.core.errors import ToolError
from lathe.core.services import SERVICES
from lathe.plugins.host.channel import Channel
from lathe.plugins.host.interface import ScopeQueries, declared_method, marshal
from lathe.system.threads import in_thread


@dataclass(frozen=True, slots=True)
class _ServedCall:
    context: Context
    channel: Channel
    tasks: set[asyncio.Future[Any]] = field(default_factory=set)

    async def invoke(self, service: str, name: str, arguments: dict[str, Any]) -> Any:
        protocol = {**SERVICES, ScopeQueries.__name__: ScopeQueries}.get(service)
        method = declared_method(protocol, name) if protocol else None
        if protocol is None or method is None:
            raise ToolError(f"Lathe has no service {service} with a method {name}.")
        workspace = self.context.workspace
        resolve = workspace.locate if protocol is Files else workspace.resolve  # it may move or delete a link
        values = {
            key: partial(self._call_back, data)
            if key in method.callbacks
            else _resolved(method.read(key, data, workspace), resolve)
            for key, data in method.bind(**arguments).items()
        }
        function = getattr(self.context.scope if protocol is ScopeQueries else self.context.get(protocol), name)
        if method.is_async:
            return marshal(await function(**values))
        return await in_thread(lambda: marshal(function(**values)))

    def _call_back(self, token: str, *arguments: Any) -> None:
        self.channel.send("callback", token=token, arguments=marshal(arguments))


class ContextServer:
    """Answers a plugin's requests. Only what a service's ``Protocol`` declares can be called."""

    def __init__(self) -> None:
        self._calls: dict[str, _ServedCall] = {}
        self.handlers: Mapping[str, Callable[..., Awaitable[Any]]] = {"call": self._call, "progress": self._progress}

    @contextmanager
    def serving(self, key: str, context: Context, channel: Channel) -> Iterator[None]:
        """When the call ends, so does any question, request or program that it began."""
        self._calls[key] = _ServedCall(context, channel)
        try:
            yield
        finally:
            for task in self._calls.pop(key).tasks:
                task.cancel()

    async def _progress(self, key: str, text: str) -> None:
        """The plugin does not wait for this, so it stays on the loop to keep its order."""
        self._running(key).context.progress(text)

    async def _call(self, key: str, service: str, method: str, arguments: dict[str, Any]) -> Any:
        call, task = self._running(key), asyncio.current_task()
        assert task
        call.tasks.add(task)
        try:
            return await call.invoke(service, method, arguments)
        except asyncio.CancelledError:
            raise ToolError("The call has ended.") from None
        finally:
            call.tasks.discard(task)

    def _running(self, key: str) -> _ServedCall:
        if key not in self._calls:
            raise ToolError("The context can be used only while its call runs.")
        return self._calls[key]


def _resolved(value: Any, resolve: Callable[[Path], Path]) -> Any:
    """A path, or each in a sequence, as the real one that rules are matched against."""
    if type(value) in (list, tuple):
        return type(value)(_resolved(item, resolve) for item in value)
    return resolve(value) if isinstance(value, Path) else value
