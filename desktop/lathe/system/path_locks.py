"""Write locks on files and folders, shared by every chat and process that uses one data folder.

A lock covers all that is under its paths, so nested workspaces exclude each other. Locks are granted first come,
first served: a request waits only for older ones, so there is no deadlock and no starvation as long as nobody waits
while holding one. Each request is backed by an OS file lock, which ends with its process, even on ``kill -9``.
"""

import asyncio
import json
import secrets
import threading
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

POLL_SECONDS = 0.02
QUIET_SECONDS = 0.25
"""A shorter wait is not worth a word."""


@dataclass(frozen=True, slots=True)
class LockRequest:
    file: Path
    holder: str
    """Who asked, in words for the person who waits."""
    paths: tuple[Path, ...]

    def is_live(self) -> bool:
        """Clears away a request whose process has died."""
        try:
            with _os_lock(self.file):
                pass
        except Timeout:
            return True
        _remove(self.file)
        return False


class PathLock:
    """One request's position in the queue, and then the lock itself. Safe from any thread."""

    def __init__(self, request: LockRequest, os_lock: FileLock, ahead: list[LockRequest]) -> None:
        self._request = request
        self._paths = set(request.paths)
        self._os_lock = os_lock
        self._ahead = ahead
        self._users = 1
        self._counting = threading.Lock()

    @property
    def file(self) -> Path:
        return self._request.file

    def covers(self, path: Path) -> bool:
        return path in self._paths or not self._paths.isdisjoint(path.parents)

    def blocker(self) -> LockRequest | None:
        """The oldest request that is still in the way. With none, the lock is held."""
        while self._ahead and not self._ahead[0].is_live():
            del self._ahead[0]
        return self._ahead[0] if self._ahead else None

    async def wait(self, tell: Callable[[str], None]) -> None:
        """Until it is held. ``tell`` gets a sentence for each holder that keeps it waiting."""
        told, quiet_until = None, time.monotonic() + QUIET_SECONDS
        while blocker := self.blocker():
            if blocker.holder != told and time.monotonic() >= quiet_until:
                told = blocker.holder
                tell(f"Waiting for {blocker.holder}, which is changing {blocker.paths[0]}.")
            await asyncio.sleep(POLL_SECONDS)

    def retain(self) -> bool:
        """Keep it until one more ``release``. False if it has already gone."""
        with self._counting:
            self._users += bool(self._users)
            return bool(self._users)

    def release(self) -> None:
        with self._counting:
            self._users -= 1
            if self._users:
                return
        self._os_lock.release()
        _remove(self._request.file)


class PathLocks:
    """The queue of write locks, kept as one small file for each request."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @contextmanager
    def request(self, paths: Iterable[Path], holder: str, held: PathLock | None = None) -> Iterator[PathLock]:
        """Join the queue for these real paths, all at once, and leave it on the way out. Does not wait.

        ``held`` is a lock of the same holder, which is therefore not in the way.
        """
        lock = self._enqueue(tuple(paths), holder, held.file if held else None)
        try:
            yield lock
        finally:
            lock.release()

    def _enqueue(self, paths: tuple[Path, ...], holder: str, own: Path | None) -> PathLock:
        self._folder.mkdir(0o700, parents=True, exist_ok=True)
        with FileLock(self._folder / "queue.lock", timeout=10, poll_interval=0.001):
            files = sorted(self._folder.glob("*.json"))
            older = [request for file in files if (request := _read(file)) and request.is_live()]
            number = int(older[-1].file.name.partition("-")[0]) + 1 if older else 0
            request = LockRequest(self._folder / f"{number:012}-{secrets.token_hex(6)}.json", holder, paths)
            os_lock = _os_lock(request.file)
            os_lock.acquire()
            try:
                request.file.write_text(json.dumps([holder, list(map(str, paths))]), encoding="ascii")
            except OSError:
                os_lock.release()
                raise
        return PathLock(
            request, os_lock, [other for other in older if other.file != own and _overlap(paths, other.paths)]
        )


def _read(file: Path) -> LockRequest | None:
    try:
        holder, paths = json.loads(file.read_bytes())
    except (FileNotFoundError, ValueError):  # just released, or its process died while writing it
        _remove(file)
        return None
    return LockRequest(file, holder, tuple(map(Path, paths)))


def _overlap(ours: Iterable[Path], theirs: Iterable[Path]) -> bool:
    """Without regard to case or Unicode form, since some disks have none."""
    one, other = ({Path(unicodedata.normalize("NFC", str(it)).casefold()) for it in paths} for paths in (ours, theirs))
    return any(not b.isdisjoint((path, *path.parents)) for a, b in ((one, other), (other, one)) for path in a)


def _os_lock(file: Path) -> FileLock:
    return FileLock(file.with_suffix(".lock"), blocking=False, thread_local=False)


def _remove(file: Path) -> None:
    for path in (file, file.with_suffix(".lock")):
        with suppress(OSError):  # Windows refuses while another process looks at it, and that one then removes it
            path.unlink()
