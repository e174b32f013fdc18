"""What a tool is handed when it has a parameter of type ``Context``."""

import threading
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from lathe.core.effects import Effect


@dataclass(slots=True)
class Workspace:
    """A chat's folder, which bounds what is read without asking, and where the chat is now."""

    root: Path
    current: Path

    def resolve(self, path: str | Path) -> Path:
        """The real path meant, with ``~``, ``..`` and links followed."""
        return (self.current / Path(path).expanduser()).resolve()

    def name(self, path: Path) -> str:
        """A short way to write a resolved path, which ``resolve`` reads back."""
        return path.relative_to(self.current).as_posix() if path.is_relative_to(self.current) else str(path)


class Files(Protocol):
    """Changes that are journalled first, so that the turn can be undone."""

    def write(self, path: Path, data: bytes) -> None:
        """Replace or create a file atomically, with any missing parents, keeping its mode."""

    def make_dir(self, path: Path) -> None: ...


class Secrets(Protocol):
    def get(self, name: str) -> str | None: ...


@dataclass(frozen=True, slots=True)
class Finished:
    """How a program ended."""

    exit_code: int | None
    """``None`` if it ran out of time."""
    output: str
    """Standard output and standard error, in the order written."""


@dataclass(frozen=True, slots=True)
class CallScope:
    """The gate's side of one running call."""

    progress: Callable[[str], None]
    """Add text to the call's card. Safe from any thread."""
    allowed: Callable[[Effect], bool]
    """Whether this call may have an effect without further asking. Safe from any thread."""
    require: Callable[[Effect], Awaitable[None]]
    """Judge an effect found while running, such as a redirect. Asks if need be; raises ``Denied``."""
    cancelled: threading.Event = field(default_factory=threading.Event)
    """Set on a timeout or Stop. A thread cannot be killed, so a long sync tool should watch it."""
    hidden: Callable[[], Iterable[Path]] = tuple
    """The files and folders that may never be read, for the sandbox to hide."""


@dataclass(frozen=True, slots=True)
class Context:
    workspace: Workspace
    scope: CallScope
    files: Files
    secrets: Secrets
    state: dict[str, Any]
    """Kept for the chat while Lathe runs. A value with a ``close`` method is closed with the chat."""
    user: str

    def progress(self, text: str) -> None:
        self.scope.progress(text)

    @property
    def cancelled(self) -> bool:
        return self.scope.cancelled.is_set()
