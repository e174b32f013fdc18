"""A running call's write lock, which orders it against every other chat and process."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from pathlib import Path

from lathe.agent.permissions.gate_services import GateServices
from lathe.agent.permissions.prepared_call import stamps_of
from lathe.agent.permissions.timeout import CallTimeout
from lathe.core.effects import Effect, Run, Write
from lathe.core.errors import ToolError
from lathe.system.path_locks import PathLock
from lathe.system.threads import in_thread

MOST_NAMED = 10


class CallLock:
    """Locks what a call writes while it runs; for a program, the workspace, which is journalled meanwhile.

    It is never held while the call waits for a person or for another lock, so it cannot deadlock.
    """

    def __init__(
        self,
        services: GateServices,
        timeout: CallTimeout,
        tell: Callable[[str], None],
        unwritable: Callable[[], set[Path]],
    ) -> None:
        self._services = services
        self._timeout = timeout
        self._tell = tell
        self._unwritable = unwritable
        self.taken_back = ""
        """A sentence on what the call's program made against the rules."""
        self._loop = asyncio.get_running_loop()
        self._holder = f"the chat “{services.title}”" if services.title else "another chat"
        self._effects: list[Effect] = []
        self._lock: PathLock | None = None
        self._held = AsyncExitStack()
        self._changing = asyncio.Lock()
        self._waits: set[asyncio.Task[object]] = set()
        self._started = self._ended = False

    @asynccontextmanager
    async def holding(self, effects: Iterable[Effect]) -> AsyncIterator[None]:
        self._effects, self._started = [*self._effects, *effects], True
        try:
            await self._acquire()
            yield
        finally:
            self._ended = True
            for wait in self._waits:
                wait.cancel()
            await self._release()

    def covers(self, effect: Effect) -> bool:
        if not self._started:  # it is still being planned
            return True
        if isinstance(effect, Write):
            return self._lock is not None and self._lock.covers(effect.path)
        return not _is_watched(effect) or any(map(_is_watched, self._effects))

    @asynccontextmanager
    async def let_go(self, wanted: Effect) -> AsyncIterator[None]:
        """Others may write meanwhile. Then it is taken again, with ``wanted`` too unless the body raised."""
        with self._ends_with_the_call():
            async with self._changing:
                with self._timeout.paused():
                    stamps = stamps_of(self._effects)
                    await self._release()
                    try:
                        yield
                    except Exception:  # the tool may catch it and go on
                        await self._acquire_again(stamps)
                        raise
                    self._effects.append(wanted)
                    await self._acquire_again(stamps)

    @contextmanager
    def writing(self, *paths: Path) -> Iterator[None]:
        """Around one write, on any thread. It stays locked until the write ends, even if the call is stopped."""
        lock = self._lock
        if lock and all(map(lock.covers, paths)) and lock.retain():
            try:
                yield
            finally:
                lock.release()
            return
        others = [path for path in paths if not (lock and lock.covers(path))] or list(paths)
        with self._services.locks.request(others, self._holder, lock) as extra:  # a write that the tool did not declare
            if blocker := extra.blocker():
                if lock or _on_an_event_loop():
                    raise ToolError(f"Not written: {blocker.holder} is changing {blocker.paths[0]}. Try again.")
                asyncio.run_coroutine_threadsafe(self._wait_for(extra), self._loop).result()
            yield

    async def _wait_for(self, lock: PathLock) -> None:
        with self._ends_with_the_call(), self._timeout.paused():
            await lock.wait(self._tell)

    async def _acquire(self) -> None:
        services = self._services
        watched = [it for it in self._effects if isinstance(it, Run) and it.writes]
        paths = [services.workspace.root] * bool(watched) + [it.path for it in self._effects if isinstance(it, Write)]
        if not (paths and self._started):
            return
        lock = self._held.enter_context(services.locks.request(paths, self._holder))
        await lock.wait(self._tell)
        await services.journal.recover()
        if watched:
            await self._held.enter_async_context(self._taking_back_what_is_denied())
            await self._held.enter_async_context(services.journal.watching(watched[0], self._tell))
        self._lock = lock

    @asynccontextmanager
    async def _taking_back_what_is_denied(self) -> AsyncIterator[None]:
        """A sandbox can lock only what exists, so it cannot stop a program from making a file with a denied name."""

        def inodes() -> dict[Path, int]:
            return {path: path.lstat().st_ino for path in self._unwritable()}

        before = await in_thread(inodes)
        try:
            yield
        finally:
            after, known = await in_thread(inodes), set(before.values())
            if made := sorted(path for path, inode in after.items() if path not in before and inode not in known):
                await self._services.journal.take_back(made)
                names = ", ".join(map(self._services.workspace.name, made[:MOST_NAMED])) + "…" * (
                    len(made) > MOST_NAMED
                )
                self.taken_back = f"Taken back, since the user's rules forbid writing there: {names}"
                self._tell(self.taken_back)

    async def _acquire_again(self, stamps: dict[Path, tuple[int, int]]) -> None:
        await self._acquire()
        if not stamps.items() <= stamps_of(self._effects).items():
            raise ToolError("Stopped: the file changed while this call waited. Read it again, then retry.")

    async def _release(self) -> None:
        self._lock = None
        await self._held.pop_all().aclose()

    @contextmanager
    def _ends_with_the_call(self) -> Iterator[None]:
        """A tool's thread, or a plugin, waits in a task of its own, which Stop does not reach."""
        task = asyncio.current_task()
        if self._ended or task is None:
            raise ToolError("The call has ended.")
        self._waits.add(task)
        try:
            yield
        finally:
            self._waits.discard(task)


def _is_watched(effect: Effect) -> bool:
    return isinstance(effect, Run) and effect.writes


def _on_an_event_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
