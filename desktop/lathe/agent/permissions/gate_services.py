"""The gate's dependencies: permissions, the undo journal, write locks and the approver."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from lathe.agent.permissions.policy import Policy
from lathe.core.approval import Approver
from lathe.core.context import CallScope, Context, Files, Workspace
from lathe.core.effects import Run
from lathe.core.events import Event
from lathe.core.rules import Grant, Rule
from lathe.core.tools import Tool
from lathe.system.file_transfer import Tick
from lathe.system.masking import Redact
from lathe.system.path_locks import PathLocks
from lathe.system.settings import Limits


class Permissions(Protocol):
    """What one chat is allowed, as it stands at each moment."""

    @property
    def limits(self) -> Limits: ...

    def policy(self, tool: Tool) -> Policy:
        """Raises ``SettingsError`` while the settings are broken."""

    def grant(self, grants: Sequence[Grant]) -> None: ...

    def save(self, rules: Sequence[Rule]) -> None: ...

    def note_web(self) -> None: ...

    def note_definition(self, tool: Tool, call_id: str) -> None:
        """Log which version of the tool a call went to."""

    def accept_definition(self, tool: Tool) -> None: ...


class Undoable(Protocol):
    """The turn's journal. It checks nothing, and its paths are real."""

    def write(self, path: Path, data: bytes) -> None: ...

    def make_dir(self, path: Path) -> None: ...

    def move(self, source: Path, target: Path, tick: Tick) -> None: ...

    def copy(self, source: Path, target: Path, tick: Tick) -> None: ...

    def delete(self, path: Path) -> None: ...

    async def take_back(self, paths: Collection[Path]) -> None:
        """Remove what the latest program put at these paths."""

    async def recover(self) -> None:
        """Journal what a killed process left unrecorded, before later changes can be taken for its own."""

    async def gaps(self, run: Run) -> list[str]:
        """Sentences on what undo would not cover if this ran now."""

    def watching(self, run: Run, warn: Callable[[str], None]) -> AbstractAsyncContextManager[None]:
        """Journal whatever happens in the workspace meanwhile, and ``warn`` of what cannot be."""


@dataclass(frozen=True, slots=True)
class GateServices:
    """All that the gate depends on, for one turn."""

    title: str
    workspace: Workspace
    permissions: Permissions
    journal: Undoable
    locks: PathLocks
    approver: Approver
    context: Callable[[CallScope, Files], Context]
    record: Callable[[Event], None]
    flush: Callable[[], Awaitable[None]]
    """Wait until what was recorded is stored."""
    redact: Redact
