"""A GGUF file as a ``Model``. llama.cpp runs on one worker thread, which takes jobs in the order they came."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from lathe.core.errors import ModelError
from lathe.core.events import ModelEvent, Notice, Status
from lathe.core.messages import Call, Message, Text, Thinking
from lathe.core.model import Request
from lathe.engine.cancellation import Stop, Stopped
from lathe.engine.errors import ComputeError
from lathe.engine.loading.crash_marker import CrashMarker
from lathe.engine.loading.model_files import FileWatch
from lathe.system.settings import ModelSettings

if TYPE_CHECKING:
    from lathe.engine.runner import ModelRunner

T = TypeVar("T")

REST_SECONDS = 5.0


class LocalModel:
    """Local inference: the async ``Model`` in front of a ``ModelRunner``, which loads lazily on its own thread."""

    def __init__(
        self, path: Path, name: str, settings: ModelSettings, cache: Path, projector: Path | None = None
    ) -> None:
        self.path, self.name, self.settings = path, name, settings
        self._cache, self._projector = cache, projector
        self._crashes = CrashMarker(cache, path)
        self._worker = ThreadPoolExecutor(1, "lathe-engine")
        self._runner: ModelRunner | None = None
        self._files: FileWatch | None = None
        self._gpu_failure: str | None = None
        """Why it stays on the CPU until it is closed."""
        self._counting = threading.Lock()
        """Held while another thread tokenises, so that the model is not freed under it."""
        self._loading = Stop()
        self._warming = Stop()
        self._streams: dict[Stop, Callable[[ModelEvent], None]] = {}
        self._resting: threading.Timer | None = None

    @property
    def loaded(self) -> bool:
        return self._runner is not None

    @property
    def memory(self) -> int | None:
        """The estimated bytes that it takes, once it is loaded."""
        runner = self._runner
        return runner.memory + runner.projector.memory if runner and runner.memory else None

    async def load(self) -> None:
        if not self.loaded:
            await self._run(lambda runner: None)

    async def stream(
        self, request: Request, *, name: str | None = None, settings: ModelSettings | None = None
    ) -> AsyncGenerator[ModelEvent, None]:
        """Chats that share this copy each give their own ``name`` for it, and ``settings`` for decoding."""
        name = name or self.name
        loop = asyncio.get_running_loop()
        events: asyncio.Queue[ModelEvent | None] = asyncio.Queue()
        stop = Stop()

        def emit(event: ModelEvent) -> None:
            try:
                loop.call_soon_threadsafe(events.put_nowait, event)
            except RuntimeError:  # the reader's loop has closed
                stop.set()

        def step(runner: "ModelRunner") -> None:
            stop.check()
            self._step(runner, request, stop, emit, name, settings)
            self._crashes.forgive()

        if self._streams or not self.loaded:
            emit(Status(f"Waiting for {name}" if self.loaded else f"Loading {name}"))
        self._warming.set()
        self._streams[stop] = emit
        job = self._submit(step)
        job.add_done_callback(lambda _: events.put_nowait(None))
        try:
            while (event := await events.get()) is not None:
                yield event
            await self._result(job)
        finally:
            stop.set()
            del self._streams[stop]
            if not job.cancel() and not job.cancelled():
                job.exception()  # mark it as seen, if the reader left early
            self._rest_later()

    async def score(self, request: Request, choices: Sequence[str]) -> list[float]:
        stop = Stop()
        self._warming.set()
        try:
            return await self._run(lambda runner: runner.score(request, choices, stop))
        finally:
            stop.set()

    async def warm(self, request: Request) -> None:
        """Read ahead a request that ends in a draft, or in empty answers. Any other request cuts this short."""
        self._warming.set()
        self._warming = stop = Stop()

        def read_ahead(runner: "ModelRunner") -> None:
            stop.check()
            runner.warm(request, stop)

        try:
            with suppress(ModelError):  # the real request will report it
                await self._run(read_ahead)
        finally:
            stop.set()

    async def context_size(self) -> int:
        return await self._look(lambda runner: runner.kv_cache.context.size)

    async def count(self, content: Request | str) -> int:
        if isinstance(content, str):
            return await self._look(lambda runner: len(runner.vocabulary.tokenize(content)))
        return await self._look(lambda runner: len(runner.render(content).tokens))

    async def close(self) -> None:
        """End any replies, save the latest chat's state and unload. A later request loads the model again."""
        for stop in (self._loading, self._warming, *self._streams):
            stop.set()
        self._loading, self._gpu_failure = Stop(), None
        if self._resting:
            self._resting.cancel()
        await asyncio.shield(asyncio.wrap_future(self._worker.submit(self._unload)))

    def _submit(self, work: Callable[["ModelRunner"], T]) -> "asyncio.Future[T]":
        loading = self._loading

        def job() -> T:
            loading.check()
            with self._crashes.watching():
                if self._files and self._files.changed():
                    self._unload()
                return work(self._runner or self._start(loading))

        return asyncio.wrap_future(self._worker.submit(job))

    def _start(self, stop: Stop) -> "ModelRunner":
        from lathe.engine.loading.startup import start

        settings = self.settings.overridden({"gpu_layers": 0}) if self._gpu_failure else self.settings
        self._files = FileWatch(self.path)
        self._runner = start(self.path, self.name, settings, self._cache, stop, self._report, self._projector)
        if self._gpu_failure:
            self._runner.notices.append(Notice(self._gpu_failure))
        return self._runner

    def _step(
        self,
        runner: "ModelRunner",
        request: Request,
        stop: Stop,
        emit: Callable[[ModelEvent], None],
        name: str,
        settings: ModelSettings | None,
    ) -> None:
        """If the GPU fails, the CPU goes on from what has been written."""
        written: list[Text | Thinking | Call] = []

        def note(event: ModelEvent) -> None:
            if isinstance(event, Text | Thinking | Call):
                written.append(event)
            emit(event)

        try:
            runner.step(request, stop, note, name, settings)
        except ComputeError as error:
            if not runner.kv_cache.context.weights.on_gpu:
                raise
            self._gpu_failure = f"{name} failed on the GPU, so it runs on the CPU. {error}"
            self._unload()
            if any(isinstance(part, Call) for part in written):
                raise ModelError(f"{self._gpu_failure} Ask again.") from None
            self._start(stop).step(_continuing(request, written), stop, emit, name, settings)

    async def _result(self, job: "asyncio.Future[T]") -> T:
        try:
            return await job
        except Stopped:
            raise ModelError(f"{self.name} was unloaded.") from None

    async def _run(self, work: Callable[["ModelRunner"], T]) -> T:
        return await self._result(self._submit(work))

    async def _look(self, read: Callable[["ModelRunner"], T]) -> T:
        """Use the text side of the model without waiting for the worker."""

        def locked() -> T:
            with self._counting:
                if self._runner is None:
                    raise ModelError(f"{self.name} was unloaded.")
                return read(self._runner)

        await self.load()
        return await asyncio.to_thread(locked)

    def _report(self, status: Status) -> None:
        for emit in list(self._streams.values()):
            emit(status)

    def _rest_later(self) -> None:
        def rest() -> None:
            if self._runner and not self._streams:
                self._runner.rest()

        def queue() -> None:
            with suppress(RuntimeError):  # the interpreter is exiting
                self._worker.submit(rest)

        if self._resting:
            self._resting.cancel()
        self._resting = threading.Timer(REST_SECONDS, queue)
        self._resting.daemon = True
        self._resting.start()

    def _unload(self) -> None:
        with self._counting:
            runner, self._runner = self._runner, None
        if runner:
            runner.close()


def _continuing(request: Request, written: Sequence[Text | Thinking | Call]) -> Request:
    *earlier, last = request.messages
    if last.role == "assistant":
        return replace(request, messages=(*earlier, Message("assistant", (*last.parts, *written))))
    return replace(request, messages=(*request.messages, Message("assistant", tuple(written)))) if written else request
