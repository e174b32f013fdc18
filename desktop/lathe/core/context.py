"""A tool call's ``Context``, and the interfaces of the basic services that a tool can ask for by type."""

import os
import re
import threading
import unicodedata
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn, Protocol, TypeVar, cast

from lathe.core.effects import Effect, Run
from lathe.core.errors import ToolError
from lathe.core.services import service
from lathe.core.windows_paths import LONG_PATHS_ADVICE, is_special, is_too_long

T = TypeVar("T")


@dataclass(slots=True)
class Workspace:
    """A chat's folder, which bounds what is read without asking, and where the chat is now."""

    root: Path
    current: Path
    aliases: dict[Path, set[Path]] = field(default_factory=dict, init=False, compare=False, repr=False)
    """The paths through links by which each real path has been asked for, since rules may name those."""

    def resolve(self, path: str | Path) -> Path:
        """The real path meant, with ``~``, ``..`` and links followed."""
        joined = self._joined(path)
        found, written = joined.resolve(), Path(os.path.normpath(joined))
        if found != written:
            self.aliases.setdefault(found, set()).add(written)
        return found

    def locate(self, path: str | Path) -> Path:
        """Like ``resolve``, but a link at the very end is meant itself, as when it is moved or deleted."""
        joined = self._joined(path)
        return self.resolve(joined) if joined.name in ("", "..") else self.resolve(joined.parent) / joined.name

    def name(self, path: Path) -> str:
        """A short way to write a resolved path, which ``resolve`` reads back."""
        return path.relative_to(self.current).as_posix() if path.is_relative_to(self.current) else str(path)

    def _joined(self, path: str | Path) -> Path:
        joined = self.current / expanded(path)
        if is_special(joined, self.root):
            raise ToolError(f"{path} is a network, device or stream path. Give an ordinary one.")
        if is_too_long(os.path.normpath(joined)):
            raise ToolError(f"{path} is too long a path for Windows. {LONG_PATHS_ADVICE}")
        return _as_saved(joined)


def _as_saved(path: Path) -> Path:
    """Each name that does not exist is replaced by the one that looks the same, if there is exactly one.

    No one can type the narrow space in the name of a macOS screenshot, or see that an accent is decomposed.
    """
    if os.path.lexists(path):
        return path
    found = Path(path.anchor)
    for name in path.relative_to(found).parts:
        looks, alike = _looks(name), []
        if (" " in looks or not looks.isascii()) and not os.path.lexists(found / name):
            with suppress(OSError, ValueError):
                alike = [child for child in found.iterdir() if _looks(child.name) == looks]
        found = alike[0] if len(alike) == 1 else found / name
    return found


def _looks(name: str) -> str:
    return re.sub(r"[\u00a0\u2000-\u200a\u202f]", " ", unicodedata.normalize("NFC", name))


def expanded(path: str | Path) -> Path:
    """With a leading ``~`` as the home folder. A name such as ``~notes.txt`` is only a name."""
    path = Path(path)
    return path.expanduser() if path.parts[:1] == ("~",) else path


@service
class Files(Protocol):
    """Changes that are journalled first, so that the turn can be undone."""

    def write(self, path: Path, data: bytes) -> None:
        """Replace or create a file atomically, with any missing parents, keeping its mode."""

    def make_dir(self, path: Path) -> None: ...

    def move(self, source: Path, target: Path) -> None:
        """Move a file, link or folder to the new name ``target``, which must be free. Missing parents are made.

        Declare ``Write(path, follow=False)`` for both. A folder that holds something protected is refused.
        """

    def copy(self, source: Path, target: Path) -> None:
        """Like ``move``, but the source stays, and needs only ``Read``. Dates are kept, and links stay links."""

    def delete(self, path: Path) -> None:
        """Delete a file, link or folder, which is kept for undo. Declare ``Write(path, follow=False)``."""


@service
class Secrets(Protocol):
    """The API keys that the user has saved in the keychain."""

    def get(self, name: str) -> str | None: ...


@dataclass(frozen=True, slots=True)
class Finished:
    """How a program ended."""

    exit_code: int | None
    """``None`` if it ran out of time."""
    output: str
    """Standard output and standard error, in the order written."""


@service
class Programs(Protocol):
    """Programs, run in the OS sandbox where there is one. The tool declares the ``Run`` effect itself."""

    def find(self, name: str) -> Path | None: ...

    async def run(
        self,
        run: Run,
        *,
        script: str | None = None,
        timeout: float | None = None,
        environment: Mapping[str, str] = {},
        readable: Iterable[Path] = (),
        changes_repository: bool = False,
        on_output: Callable[[str], None] = ...,
    ) -> Finished:
        """``script`` is saved to a file, whose path becomes the last argument.

        ``readable`` is shown inside the sandbox besides the usual. ``changes_repository`` lets the program
        write inside ``.git``, so it must be one that runs nothing else.
        """


@dataclass(frozen=True, slots=True)
class Response:
    """An HTTP response, with its body read."""

    url: str
    """After any redirects."""
    status: int
    media_type: str
    charset: str | None
    content: bytes
    truncated: bool


@service
class Http(Protocol):
    """Requests whose every hop is judged, with the host's key added if the user has saved one."""

    async def request(
        self, url: str, *, method: str = "GET", body: bytes | None = None, headers: Mapping[str, str] = {}
    ) -> Response: ...

    async def proxy(self, url: str) -> str | None:
        """The proxy that the user has named for ``url``, for a library that makes its own connections."""


@service
class Memory(Protocol):
    """Notes that last across chats. Keys are told apart without regard to case."""

    def all(self) -> dict[str, str]:
        """The newest first."""

    def put(self, key: str, value: str) -> None: ...

    def remove(self, key: str) -> bool: ...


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
    """The files and folders that may never be read, for the sandbox to hide. May be slow."""
    read_only: Callable[[], Iterable[Path]] = tuple
    """The files and folders that may never be written. May be slow."""
    extend: Callable[[float], None] = lambda seconds: None
    """This call needs so many seconds from now, in place of the usual limit. Safe from any thread."""
    mask: Callable[[str], str] = lambda text: text
    """Hide the keys that Lathe knows. Results are masked anyway; use this before cutting text or storing it."""


def no_service(kind: Callable[..., object]) -> NoReturn:
    raise ToolError(f"There is no {getattr(kind, '__name__', kind)} service here.")


@dataclass(frozen=True, slots=True)
class Context:
    """What a tool is handed for one call: the chat's folder and state, the gate, and the services."""

    workspace: Workspace
    scope: CallScope
    files: Files
    secrets: Secrets
    state: dict[str, Any]
    """Kept for the chat while Lathe runs. A value with a ``close`` method is closed with the chat."""
    user: str
    programs: Programs
    http: Http
    memory: Memory
    searxng_url: str | None = None
    provider: Callable[[Any], Any] = no_service
    """Gives any service that is not a member above, by its type."""

    def get(self, kind: Callable[..., T]) -> T:
        """The service of a type, such as ``lathe.Memory``. Raises ``ToolError`` if there is none."""
        members: dict[object, object] = {
            Files: self.files,
            Secrets: self.secrets,
            Programs: self.programs,
            Http: self.http,
            Memory: self.memory,
        }
        return cast(T, members[kind] if kind in members else self.provider(kind))

    def progress(self, text: str) -> None:
        self.scope.progress(text)

    @property
    def cancelled(self) -> bool:
        return self.scope.cancelled.is_set()
