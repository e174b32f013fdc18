"""Lathe's side of a call's context, which a plugin may use only while that call runs."""

import asyncio
import base64
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from typing import Any

from lathe.core.context import Context
from lathe.core.effects import Run
from lathe.core.errors import ToolError
from lathe.plugins.host.wire import effect_from_json
from lathe.system.threads import in_thread


class ContextServer:
    def __init__(self) -> None:
        self._lent: dict[str, tuple[Context, set[asyncio.Future[Any]]]] = {}
        self.handlers = {name: partial(self._serve, service) for name, service in _SERVICES.items()}

    @contextmanager
    def lending(self, key: str, context: Context) -> Iterator[None]:
        """When the call ends, so does any question, request or program that it began."""
        self._lent[key] = (context, set())
        try:
            yield
        finally:
            for task in self._lent.pop(key)[1]:
                task.cancel()

    async def _serve(self, service: Callable[..., Awaitable[Any]], key: str, **arguments: Any) -> Any:
        if key not in self._lent:
            raise ToolError("The context can be used only while its call runs.")
        (context, tasks), task = self._lent[key], asyncio.current_task()
        assert task
        tasks.add(task)
        try:
            return await service(context, **arguments)
        except asyncio.CancelledError:
            raise ToolError("The call has ended.") from None
        finally:
            tasks.discard(task)


_SERVICES: dict[str, Callable[..., Awaitable[Any]]] = {}


def _service(function: Callable[..., Awaitable[Any]]) -> None:
    _SERVICES[function.__name__] = function


@_service
async def progress(context: Context, text: str) -> None:
    context.progress(text)


@_service
async def allowed(context: Context, effect: dict[str, Any]) -> bool:
    return context.scope.allowed(effect_from_json(effect, context.workspace))


@_service
async def require(context: Context, effect: dict[str, Any]) -> None:
    await context.scope.require(effect_from_json(effect, context.workspace))


@_service
async def hidden(context: Context) -> list[str]:
    return await in_thread(lambda: list(map(str, context.scope.hidden())))


@_service
async def read_only(context: Context) -> list[str]:
    return await in_thread(lambda: list(map(str, context.scope.read_only())))


@_service
async def extend(context: Context, seconds: float) -> None:
    context.scope.extend(seconds)


@_service
async def write(context: Context, path: str, data: str) -> None:
    await in_thread(lambda: context.files.write(context.workspace.resolve(path), base64.b64decode(data)))


@_service
async def make_dir(context: Context, path: str) -> None:
    await in_thread(lambda: context.files.make_dir(context.workspace.resolve(path)))


@_service
async def secret(context: Context, name: str) -> str | None:
    return await in_thread(lambda: context.secrets.get(name))


@_service
async def find_program(context: Context, name: str) -> str:
    return str(context.programs.find(name) or "")


@_service
async def run_program(context: Context, run: dict[str, Any], quiet: bool, readable: list[str], **options: Any) -> Any:
    effect = effect_from_json(run, context.workspace)
    assert isinstance(effect, Run)
    if quiet:
        options["on_output"] = lambda text: None
    return asdict(
        await context.programs.run(effect, readable=list(map(context.workspace.resolve, readable)), **options)
    )


@_service
async def request(context: Context, url: str, body: str | None, **options: Any) -> dict[str, Any]:
    response = await context.http.request(url, body=None if body is None else base64.b64decode(body), **options)
    return {**asdict(response), "content": base64.b64encode(response.content).decode()}


@_service
async def recall(context: Context) -> dict[str, str]:
    return context.memory.all()


@_service
async def remember(context: Context, name: str, value: str) -> None:
    context.memory.put(name, value)


@_service
async def forget(context: Context, name: str) -> bool:
    return context.memory.remove(name)
