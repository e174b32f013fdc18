"""The undo journal as one turn uses it."""

import asyncio
import os
import threading
from collections.abc import AsyncIterator, Callable, Collection, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from lathe.agent.permissions.command_patterns import amounts_to, program
from lathe.agent.permissions.protected_paths import ProtectedPaths
from lathe.app import App
from lathe.core.effects import Run
from lathe.core.errors import LatheError, ToolError
from lathe.store.undo.entries import Author
from lathe.store.undo.journal import Journal
from lathe.store.undo.rollback import undo
from lathe.store.undo.snapshots import Snapshot
from lathe.store.undo.tree import UNWATCHED, TooManyFiles, Tree, TreeScanner, over_budget
from lathe.system import file_errors
from lathe.system.file_transfer import Tick
from lathe.system.settings import Limits
from lathe.system.threads import in_thread

T = TypeVar("T")

MOST_NAMED = 3
REFUSE_HARD_LINKS = ("gzip", "gunzip", "bzip2", "bunzip2", "xz", "unxz")
"""Programs that would not work on a pinned file."""


@dataclass
class TurnJournal:
    """Records one turn's writes, and snapshots the workspace around its programs."""

    app: App
    journal: Journal
    author: Author
    root: Path
    protected: ProtectedPaths
    _last_entry: int = 0
    """The last one before the latest program."""

    def write(self, path: Path, data: bytes) -> None:
        with self._changing(f"Cannot write {path}"):
            self.journal.write(self.author, path, data)

    def make_dir(self, path: Path) -> None:
        with _explained(f"Cannot create {path}"):
            self.journal.make_dir(self.author, path)

    def move(self, source: Path, target: Path, tick: Tick) -> None:
        with _explained(f"Cannot move {source}"):
            self.journal.move(self.author, source, target, tick)

    def copy(self, source: Path, target: Path, tick: Tick) -> None:
        with _explained(f"Cannot copy {source}"):
            self.journal.copy(self.author, source, target, tick)

    def delete(self, path: Path) -> None:
        with self._changing(f"Cannot delete {path}"):
            self.journal.delete(self.author, path)

    async def recover(self) -> None:
        with _explained("Not run, since the undo journal cannot be read"):
            await in_thread(self.journal.recover)

    async def gaps(self, run: Run) -> list[str]:
        try:
            picture = await in_thread(lambda: TreeScanner(self._tree).scan({}, self._limits.undo_files))
        except TooManyFiles:
            return [self._too_many]
        names = [name for name in UNWATCHED if (self.root / name).is_dir()]
        names = [name for name in names if name != ".git" or "git" in map(program, run.command[:1])]
        gaps = [f"Undo will not cover changes inside {' or '.join(names)}."] if names else []
        if large := await in_thread(lambda: over_budget(picture, self._budget)):
            lost = "rewriting" if _may_pin(run) else "rewriting or deleting"
            gaps.append(f"Undo will not cover {lost} the largest files: {self._named([Path(*it) for it in large])}.")
        return gaps

    @asynccontextmanager
    async def watching(self, run: Run, warn: Callable[[str], None]) -> AsyncIterator[None]:
        snapshots, snapshot = self.journal.snapshots, Snapshot(self.author, self._tree, self._budget)
        stopped = threading.Event()

        def tick() -> None:
            if stopped.is_set():
                raise ToolError("Stopped.")

        def begin() -> None:
            self._last_entry = self.journal.log.last_number()
            snapshots.open(snapshot, self._limits.undo_files, pin=_may_pin(run), tick=tick)

        def end() -> list[Path]:
            with self._changing("The journal cannot be written"):
                return snapshots.close(snapshot)

        try:
            try:
                with _explained("Not run, since the workspace cannot be saved for undo"):
                    await to_the_end(begin, stopped.set)
            except TooManyFiles:
                warn(self._too_many)
            yield
        finally:
            try:
                if lost := await to_the_end(end):
                    warn(f"Undo cannot bring back what this call changed in {self._named(lost)}.")
            except LatheError as error:  # the program did run, so its result stands
                warn(f"What this call changed could not be journalled yet; undo will try again. {error}")

    async def take_back(self, paths: Collection[Path]) -> None:
        def work() -> None:
            with suppress(LatheError):
                undo(self.journal, self.author.turn, paths, only=paths, after_entry=self._last_entry)
            for path in filter(os.path.lexists, paths):  # it came with a folder, or undo does not look there
                self.delete(path)

        await to_the_end(work)

    @cached_property
    def _tree(self) -> Tree:
        return Tree(self.root, tuple(map(str, self.protected.paths)))

    @property
    def _limits(self) -> Limits:
        return self.app.settings.load().limits

    @property
    def _budget(self) -> int:
        return min(self._limits.undo_megabytes * 10**6, self._limits.journal_megabytes * 10**6 // 2)

    @property
    def _too_many(self) -> str:
        most = self._limits.undo_files
        return f"Undo will not cover this call: the workspace holds more than {most:,} files and folders."

    def _named(self, paths: list[Path]) -> str:
        names = ", ".join(str(path.relative_to(self.root)) for path in sorted(paths)[:MOST_NAMED])
        return f"{names} and {len(paths) - MOST_NAMED:,} more" if len(paths) > MOST_NAMED else names

    @contextmanager
    def _changing(self, failure: str) -> Iterator[None]:
        with _explained(failure):
            yield
        with suppress(OSError, LatheError):  # the change stands, and the next one prunes again
            self.journal.retention.enforce(self._limits, self.author.turn)


async def to_the_end(work: Callable[[], T], on_stop: Callable[[], None] = lambda: None) -> T:
    """Do blocking work on a thread. Stop waits for it, however often it is pressed."""
    task = asyncio.ensure_future(in_thread(work))
    stopped = None
    while not task.done():
        try:
            await asyncio.wait([task])
        except asyncio.CancelledError as error:
            stopped = error
            on_stop()
    if stopped:
        raise stopped from task.exception()
    return task.result()


def _may_pin(run: Run) -> bool:
    return not any(amounts_to(run.command, (name,)) for name in REFUSE_HARD_LINKS)


@contextmanager
def _explained(failure: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ToolError(f"{failure}: {file_errors.reason(error)}.") from error
