"""The download queue: one model at a time, remembered across restarts."""

from __future__ import annotations

import asyncio
import logging
import time
from collections import deque
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, Literal

from filelock import FileLock, Timeout

from lathe.app import App
from lathe.core.errors import LatheError, ModelError
from lathe.core.signal import Signal
from lathe.library import hub
from lathe.library.download_plan import DownloadPlan
from lathe.library.gguf_header import check_model
from lathe.library.index import LibraryEntry
from lathe.library.reference import Reference
from lathe.library.units import duration_text, size_text
from lathe.system.key_names import HUB
from lathe.system.threads import in_thread

logger = logging.getLogger(__name__)
TICK_SECONDS = 0.25
State = Literal["queued", "running", "paused", "failed", "done", "cancelled"]


@dataclass(eq=False)
class Download:
    """One model's download, with its state and progress."""

    plan: DownloadPlan
    state: State = "paused"
    received: int = 0
    note: str = ""
    """What it is doing, when it is running but not receiving."""
    error: LatheError | None = None
    entry: LibraryEntry | None = None
    """The model, once it is done."""
    task: asyncio.Task[None] | None = None
    samples: deque[tuple[float, int]] = field(default_factory=lambda: deque(maxlen=20))

    @property
    def active(self) -> bool:
        return self.state in ("queued", "running")

    @property
    def fraction(self) -> float:
        return min(1, self.received / max(1, self.plan.size))

    @property
    def speed(self) -> float:
        """Bytes a second, over the last few seconds."""
        if len(self.samples) < 2:
            return 0
        (start, first), (end, last) = self.samples[0], self.samples[-1]
        return max(0, last - first) / max(end - start, TICK_SECONDS)

    @property
    def summary(self) -> str:
        """Such as ``1.2 GB of 2.7 GB, 31 MB/s, 48 s left``."""
        amount = f"{size_text(self.received)} of {size_text(self.plan.size)}"
        if self.state != "running":
            return f"{self.state.capitalize()}, {amount}"
        if self.note or not self.speed:
            return f"{amount}. {self.note}" if self.note else amount
        left = duration_text((self.plan.size - self.received) / self.speed)
        return f"{amount}, {size_text(self.speed)}/s, {left} left"


class Downloads:
    """The download manager: queues, pauses, resumes and cancels downloads from the Hugging Face hub."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._index = app.models.index
        self._turn = asyncio.Lock()
        self.items: list[Download] = []
        """Those that are not done or cancelled, in the order that they came."""
        self.changed: Signal[Download] = Signal()
        """One made progress, or changed its state."""

    async def look_up(self, reference: Reference) -> hub.Repo:
        return await hub.look_up(reference, await self._token())

    async def search(self, words: str) -> list[hub.Hit]:
        return await hub.search(words, await self._token())

    async def pull(self, text: str) -> Download:
        """Queue ``OWNER/REPO[:QUANT]``, or an address on the hub."""
        reference = Reference.parse(text)
        return self.add((await self.look_up(reference)).choose(reference.choice))

    def add(self, plan: DownloadPlan) -> Download:
        download = self._listed(plan)
        self.resume(download)
        return download

    def restore(self) -> None:
        """List the downloads that an earlier run left, and go on with those that were not paused."""
        for pending in self._index.downloads():
            download = self._listed(pending.plan)
            if not pending.paused:
                self.resume(download)

    def resume(self, download: Download) -> None:
        if not download.active and download in self.items:
            self._index.note_download(download.plan, paused=False)
            download.error = None
            download.task = asyncio.create_task(self._run(download))
            self._set(download, "queued")

    async def pause(self, download: Download) -> None:
        await self._stop(download)
        if download.active:
            self._index.note_download(download.plan, paused=True)
            self._set(download, "paused")

    async def cancel(self, download: Download) -> None:
        """Stop it, and delete what it fetched."""
        await self._stop(download)
        if download in self.items:
            self._discard(download.plan)
            self._set(download, "cancelled")

    async def wait(self, download: Download) -> LibraryEntry:
        """The model, once it is here. Raises whatever stopped it."""
        if download.task:
            await asyncio.wait([download.task])
        if download.entry is None:
            raise download.error or ModelError(f"The download of {download.plan.name} was stopped.")
        return download.entry

    async def close(self) -> None:
        """What was running is not marked as paused, so ``restore`` goes on with it."""
        await asyncio.gather(*map(self._stop, self.items))

    async def _run(self, download: Download) -> None:
        try:
            async with self._turn:
                self._set(download, "running")
                async with self._alone(download):
                    if not self._index.entry_for(download.plan):
                        await self._fetch(download)
                    download.entry = self._register(download.plan)
        except Exception as error:  # whatever it was, the queue must show it and go on
            if not isinstance(error, LatheError | OSError):
                logger.exception("A download failed")
            download.error = error if isinstance(error, LatheError) else ModelError(f"The download failed: {error}")
            self._set(download, "failed")
            with suppress(LatheError, OSError):  # the first failure is the one to show
                if download.received:
                    self._index.note_download(download.plan, paused=True)
                else:
                    self._discard(download.plan)
        else:
            self._set(download, "done")
            self._app.models.changed.emit(None)

    @asynccontextmanager
    async def _alone(self, download: Download) -> AsyncIterator[None]:
        """The system lets go of the lock if its holder is killed."""
        lock = self._lock(download.plan)
        while not lock.is_locked:
            try:
                lock.acquire()
            except Timeout:
                self._tick(download, "Another Lathe process is downloading it")
                await asyncio.sleep(TICK_SECONDS)
        try:
            yield
        finally:
            lock.release()

    async def _fetch(self, download: Download) -> None:
        from lathe.library.transfer import Transfer

        plan, folder = download.plan, self._index.folder
        transfer = Transfer(plan, folder, await self._token())
        async with _on_its_own_loop(transfer.run()) as ended:
            while not ended.done():
                self._tick(download, transfer.note)
                await asyncio.wait([ended], timeout=TICK_SECONDS)
        ended.result()
        try:
            await in_thread(lambda: check_model(plan.targets(folder)[0]))
        except ModelError as error:
            plan.delete(folder)
            reason = str(error).replace(str(folder / plan.id), plan.repo).removesuffix(" Download it again.")
            raise ModelError(f"The hub's own copy cannot be used. {reason}") from None

    def _register(self, plan: DownloadPlan) -> LibraryEntry:
        entry, replaced = self._index.add_download(plan)
        if replaced:
            with suppress(OSError):  # Windows keeps a file that is loaded
                replaced.delete(self._index.folder)
        return entry

    def _discard(self, plan: DownloadPlan) -> None:
        """Leaves the files if another process is fetching them, or has finished."""
        with suppress(Timeout), self._lock(plan):
            plan.delete(self._index.folder, sparing=self._index.installed(plan))
            self._index.drop_download(plan)

    async def _stop(self, download: Download) -> None:
        if task := download.task:
            task.cancel()
            await asyncio.wait([task])

    def _listed(self, plan: DownloadPlan) -> Download:
        download = next((each for each in self.items if each.plan.id == plan.id), None)
        if download is None:
            self.items.append(download := Download(plan))
            self._set(download, "paused")
        return download

    def _set(self, download: Download, state: State) -> None:
        download.state = state
        download.samples.clear()
        if state in ("done", "cancelled"):
            self.items.remove(download)
        self._tick(download, "")

    def _tick(self, download: Download, note: str) -> None:
        download.note = note
        download.received = download.plan.bytes_on_disk(self._index.folder)
        download.samples.append((time.monotonic(), download.received))
        self.changed.emit(download)

    def _lock(self, plan: DownloadPlan) -> FileLock:
        return FileLock(self._app.paths.locks / f"download-{plan.id}.lock", blocking=False)

    async def _token(self) -> str | None:
        token = await in_thread(lambda: self._app.keychain.get(HUB))
        if token and not (token.isascii() and token.isprintable()):  # an HTTP library's complaint would quote it
            raise ModelError("The hub token holds characters that no token has. Copy it again.")
        return token


@asynccontextmanager
async def _on_its_own_loop(work: Coroutine[Any, Any, None]) -> AsyncIterator[asyncio.Future[None]]:
    """Runs ``work`` on another thread, away from the window. Leaving stops it, and waits until it has stopped."""
    loop = asyncio.SelectorEventLoop()
    task = loop.create_task(work)

    def run() -> None:
        with asyncio.Runner(loop_factory=lambda: loop), suppress(asyncio.CancelledError):
            loop.run_until_complete(task)

    ended = asyncio.ensure_future(in_thread(run))
    try:
        yield ended
    finally:
        with suppress(RuntimeError):  # the loop has closed already
            loop.call_soon_threadsafe(task.cancel)
        while not ended.done():
            with suppress(asyncio.CancelledError):  # a second Pause or Cancel must wait too
                await asyncio.wait([ended])
