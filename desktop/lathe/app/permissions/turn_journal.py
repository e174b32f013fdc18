"""The undo journal as one turn uses it."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from lathe.agent.permissions.command_patterns import program
from lathe.agent.permissions.protected_paths import ProtectedPaths
from lathe.app import App
from lathe.core.effects import Run
from lathe.core.errors import LatheError, ToolError
from lathe.store.journal import Author, Journal
from lathe.store.tree import UNWATCHED, Tree
from lathe.system.threads import in_thread

T = TypeVar("T")


@dataclass
class TurnJournal:
    """Records one turn's writes, and snapshots the workspace around its programs."""

    app: App
    journal: Journal
    author: Author
    root: Path
    protected: ProtectedPaths

    def write(self, path: Path, data: bytes) -> None:
        with _explained(f"Cannot write {path}"):
            self.journal.prune()
            self.journal.write(self.author, path, data)

    def make_dir(self, path: Path) -> None:
        with _explained(f"Cannot create {path}"):
            self.journal.make_dir(self.author, path)

    async def recover(self) -> None:
        with _explained("Not run, since the undo journal cannot be read"):
            await in_thread(self.journal.recover)

    async def gaps(self, run: Run) -> list[str]:
        if too_big := await self._too_big():
            return [too_big]
        names = [name for name in UNWATCHED if (self.root / name).exists()]
        names = [name for name in names if name != ".git" or "git" in map(program, run.command[:1])]
        return [f"Undo will not cover changes inside {' or '.join(names)}."] if names else []

    @asynccontextmanager
    async def watching(self, warn: Callable[[str], None]) -> AsyncIterator[None]:
        if too_big := await self._too_big():
            warn(too_big)
            yield
            return
        with _explained("Not run, since the workspace cannot be saved for undo"):
            await in_thread(self.journal.prune)
            before = await in_thread(lambda: self.journal.picture(self._tree))
            lock = self.journal.open_snapshot(self.author, self._tree, before)
        try:
            yield
        finally:
            try:
                await to_the_end(lambda: self.journal.close_snapshot(lock))
            except (OSError, LatheError) as error:  # the program did run, so its result stands
                warn(f"What this call changed could not be journalled yet; undo will try again. {error}")

    @cached_property
    def _tree(self) -> Tree:
        return Tree(self.root, tuple(map(str, self.protected.paths)))

    async def _too_big(self) -> str:
        limits = self.app.settings.load().limits
        excess = await in_thread(lambda: self._tree.excess(limits.undo_megabytes, limits.undo_files))
        return excess and f"Undo will not cover this call: the workspace holds {excess}."


async def to_the_end(work: Callable[[], T]) -> T:
    """Stop waits for this, however often it is pressed."""
    task = asyncio.ensure_future(in_thread(work))
    stopped = None
    while not task.done():
        try:
            await asyncio.wait([task])
        except asyncio.CancelledError as error:
            stopped = error
    if stopped:
        raise stopped from task.exception()
    return task.result()


@contextmanager
def _explained(failure: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ToolError(f"{failure}: {error.strerror or error}.") from error
