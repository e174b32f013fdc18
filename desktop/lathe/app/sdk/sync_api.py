"""The Python API for code that is not async. The work happens on an event loop in a thread of its own."""

import asyncio
import os
import threading
import weakref
from collections.abc import AsyncGenerator, Awaitable, Iterator
from typing import Any, Self, TypeVar, Unpack

from lathe.app.sdk.async_api import AsyncModel, AsyncReply, ChainArguments, PendingCall
from lathe.core import model as core
from lathe.core.events import Event

T = TypeVar("T")


class _Loop:
    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._serve, name="lathe", daemon=True)
        self._thread.start()

    def wait(self, work: Awaitable[T]) -> T:
        async def run() -> T:
            return await work

        if threading.current_thread() is self._thread:
            raise RuntimeError("A hook or an async tool cannot wait for the model that called it.")
        future = asyncio.run_coroutine_threadsafe(run(), self._loop)
        try:
            return future.result()
        finally:
            future.cancel()  # after Ctrl+C

    def iterate(self, items: AsyncGenerator[T, None]) -> Iterator[T]:
        while True:
            try:
                item = self.wait(anext(items))
            except StopAsyncIteration:
                return
            try:
                yield item
            except GeneratorExit:
                if self._thread.is_alive():
                    self.wait(items.aclose())
                raise

    def end(self, model: AsyncModel) -> None:
        closing = asyncio.run_coroutine_threadsafe(model.close(), self._loop)
        closing.add_done_callback(lambda _: self._loop.call_soon_threadsafe(self._loop.stop))
        if threading.current_thread() is not self._thread:
            self._thread.join(timeout=10)

    def _serve(self) -> None:
        self._loop.run_forever()
        self._loop.close()


class Model:
    """A model for blocking code, from ``get_model``."""

    def __init__(self, model: AsyncModel) -> None:
        self._model = model
        self._loop = _Loop()
        self._end = weakref.finalize(self, self._loop.end, model)
        self.name = self._loop.wait(model.find()).name

    def chain(self, prompt: str, **arguments: Unpack[ChainArguments]) -> "Reply":
        """One prompt through the tool loop. Nothing runs until the reply is read."""
        if not self._end.alive:
            raise RuntimeError("This model is closed.")
        return Reply(self, self._model.chain(prompt, **arguments))

    def close(self) -> None:
        """Unload the model now, rather than when this object goes."""
        self._end()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Reply:
    """As ``AsyncReply``."""

    def __init__(self, model: Model, reply: AsyncReply) -> None:
        self._model = model
        self._reply = reply

    @property
    def history(self) -> list[Event]:
        return self._reply.history

    def __iter__(self) -> Iterator[str]:
        yield from self._model._loop.iterate(self._reply.chunks())

    def text(self) -> str:
        return "".join(self)

    def events(self) -> Iterator[Event]:
        yield from self._model._loop.iterate(self._reply.events())

    def steps(self) -> Iterator[PendingCall]:
        yield from self._model._loop.iterate(self._reply.steps())


def get_model(name: str | os.PathLike[str] | core.LanguageModel | None = None, **options: Any) -> Model:
    """By name, GGUF path or ``provider/model``; the default model if none is given. ``options`` are as for ``-o``."""
    return Model(AsyncModel(name, **options))
