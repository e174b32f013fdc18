"""A GGUF file as a ``Model``. llama.cpp runs on one worker thread, where concurrent requests are batched."""

import asyncio
import threading
from collections import deque
from collections.abc import AsyncGenerator, Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from lathe.core.errors import ModelError
from lathe.core.events import ModelEvent, Notice, Status, Step
from lathe.core.messages import Call, Message, Text, Thinking
from lathe.core.model import Request
from lathe.engine.cancellation import Stop, Stopped
from lathe.engine.errors import ComputeError, GpuError
from lathe.engine.event_stream import EventStream
from lathe.engine.loading.crash_marker import CrashMarker
from lathe.engine.loading.model_files import FileWatch
from lathe.engine.worker import on_new_thread
from lathe.system.hardware import release_freed_memory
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
        self._inbox: deque[Callable[[], None]] = deque()
        """What the worker does before its next pass. Closing starts a new one, whose work comes after the unloading."""
        self._runner: ModelRunner | None = None
        self._files: FileWatch | None = None
        self._gpu_failure: str | None = None
        """Why it stays on the CPU until it is closed."""
        self._counting = threading.Lock()
        """Held while another thread tokenises, so that the model is not freed under it."""
        self._loading = Stop()
        self._warming = Stop()
        self._streams: dict[Stop, EventStream] = {}
        self._resting: threading.Timer | None = None

    @property
    def loaded(self) -> bool:
        return self._runner is not None

    @property
    def memory(self) -> int | None:
        """The estimated bytes that it takes, once it is loaded."""
        runner = self._runner
        if not (runner and runner.memory):
            return None
        return runner.memory + runner.projector.memory + (runner.context.sequences - 1) * runner.sequence_memory

    async def load(self, *, grammars: bool = True) -> None:
        """Without ``grammars``, they are prepared at the first call, or when the model rests."""
        if not self.loaded:
            await self._run(lambda runner: runner.prepare_grammars() if grammars else None)

    async def stream(
        self, request: Request, *, name: str | None = None, settings: ModelSettings | None = None
    ) -> AsyncGenerator[ModelEvent, None]:
        """Chats that share this copy each give their own ``name`` for it, and ``settings`` for decoding."""
        name = name or self.name
        stream = EventStream(stop := Stop())
        if not self.loaded:
            stream.emit(Status(f"Loading {name}"))
        self._warming.set()
        self._streams[stop] = stream
        job = asyncio.create_task(self._reply(request, stop, stream.emit, name, settings))
        job.add_done_callback(lambda _: stream.ready.set())
        try:
            while stream.events or not job.done():
                if stream.events:
                    yield stream.events.popleft()
                else:
                    await stream.ready.wait()
                    stream.ready.clear()
            await job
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
            with suppress(GpuError):
                return await self._run_job(lambda runner: runner.score(request, choices, stop), stop)
            return await self._run_job(lambda runner: runner.score(request, choices, stop), stop)
        finally:
            stop.set()

    async def warm(self, request: Request) -> None:
        """Read ahead a request that ends in a draft, or in empty answers. Any other request cuts this short."""
        self._warming.set()
        if (runner := self._runner) and runner.scheduler.busy:
            return
        self._warming = stop = Stop()
        try:
            with suppress(ModelError):  # the real request will report it
                await self._run(lambda runner: runner.warm(request, stop), stop)
        finally:
            stop.set()

    async def context_size(self) -> int:
        return await self._look(lambda runner: runner.context.size)

    async def count(self, content: Request | str) -> int:
        if isinstance(content, str):
            return await self._look(lambda runner: len(runner.vocabulary.tokenize(content)))
        return await self._look(lambda runner: len(runner.render(content).tokens))

    async def close(self) -> None:
        """End any replies, save the latest chat's state and unload. A later request loads the model again."""
        for stop in (self._loading, self._warming, *self._streams):
            stop.set()
        self._loading, self._gpu_failure, self._inbox = Stop(), None, deque()
        if self._resting:
            self._resting.cancel()
        await asyncio.shield(asyncio.wrap_future(self._worker.submit(self._unload)))

    async def _reply(
        self,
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
            elif isinstance(event, Step):
                self._crashes.forgive()
            emit(event)

        try:
            await self._run_job(lambda runner: runner.reply(request, stop, note, name, settings), stop)
        except GpuError as error:
            if any(isinstance(part, Call) for part in written):
                raise ModelError(f"{error} Ask again.") from None
            rest = _continuing(request, written)
            await self._run_job(lambda runner: runner.reply(rest, stop, note, name, settings), stop)

    async def _run_job(self, schedule: Callable[["ModelRunner"], Future[T]], stop: Stop) -> T:
        return await self._result(await self._run(schedule, stop))

    async def _run(self, work: Callable[["ModelRunner"], T], stop: Stop | None = None) -> T:
        """Do something on the worker, between two passes, loading the model if need be."""
        future: Future[T] = Future()
        loading = self._loading

        def task() -> None:
            if not future.set_running_or_notify_cancel():
                return
            try:
                for flag in (loading, stop or loading):
                    flag.check()
                if self._files and self._files.changed():
                    self._unload()
                future.set_result(work(self._runner or self._start(loading)))
            except Exception as error:
                future.set_exception(self._give_up(error) if isinstance(error, ComputeError) else error)

        self._inbox.append(task)
        self._worker.submit(on_new_thread, partial(self._serve, self._inbox))
        return await self._result(future)

    def _serve(self, inbox: deque[Callable[[], None]]) -> None:
        """The worker's loop, for as long as there is work."""
        if not inbox:
            return
        with self._crashes.watching():
            while inbox or (self._runner and self._runner.scheduler.busy):
                try:
                    if inbox:
                        inbox.popleft()()
                    elif self._runner:
                        self._runner.scheduler.advance(lambda: bool(inbox))
                    for stream in list(self._streams.values()):
                        stream.after_pass()
                except Exception as error:
                    self._give_up(error)
        release_freed_memory()  # of outgrown caches and copied states

    def _give_up(self, error: Exception) -> Exception:
        """End every job and unload, after a failure that is no one job's. Gives the error that they end with."""
        if runner := self._runner:
            if isinstance(error, ComputeError) and runner.context.weights.on_gpu:
                self._gpu_failure = f"{self.name} failed on the GPU, so it runs on the CPU. {error}"
                error = GpuError(self._gpu_failure)
            runner.scheduler.abort(error)
            self._unload()
        return error

    def _start(self, stop: Stop) -> "ModelRunner":
        from lathe.engine.loading.startup import start

        settings = self.settings.overridden({"gpu_layers": 0}) if self._gpu_failure else self.settings
        self._files = FileWatch(self.path)
        self._runner = start(self.path, self.name, settings, self._cache, stop, self._report, self._projector)
        if self._gpu_failure:
            self._runner.notices.append(Notice(self._gpu_failure))
        return self._runner

    async def _result(self, job: Future[T]) -> T:
        try:
            return await asyncio.wrap_future(job)
        except Stopped:
            raise ModelError(f"{self.name} was unloaded.") from None

    async def _look(self, read: Callable[["ModelRunner"], T]) -> T:
        """Use the text side of the model without waiting for the worker."""

        def locked() -> T:
            with self._counting:
                if self._runner is None:
                    raise ModelError(f"{self.name} was unloaded.")
                return read(self._runner)

        if not self.loaded:
            await self._run(lambda runner: None)
        return await asyncio.to_thread(locked)

    def _report(self, status: Status) -> None:
        for stream in list(self._streams.values()):
            stream.emit(status)

    def _rest_later(self) -> None:
        def rest() -> None:
            if self._runner and not self._streams:
                try:
                    self._runner.rest()
                except ModelError as error:
                    self._give_up(error)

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
            release_freed_memory()


def _continuing(request: Request, written: Sequence[Text | Thinking | Call]) -> Request:
    *earlier, last = request.messages
    if last.role == "assistant":
        return replace(request, messages=(*earlier, Message("assistant", (*last.parts, *written))))
    return replace(request, messages=(*request.messages, Message("assistant", tuple(written)))) if written else request
