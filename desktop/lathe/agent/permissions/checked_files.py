"""The ``Files`` service as a tool gets it: each change is checked against the gate, locked, and then journalled."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from lathe.agent.permissions.gate_services import GateServices
from lathe.agent.permissions.patterns import real
from lathe.core.effects import Read, Write
from lathe.core.errors import Denied, ToolError
from lathe.system.listings import walk
from lathe.system.masking import with_keys_restored


class WriteGuard(Protocol):
    """The running call's side of a change."""

    def writing(self, *paths: Path) -> AbstractContextManager[None]:
        """Raises unless the call may write these now, and locks them meanwhile."""

    def may_read(self, path: Path) -> bool: ...

    def is_protected(self, effect: Read | Write) -> bool:
        """Whether a rule or a protected path stands against it, beyond the defaults that ask."""

    def tick(self) -> None:
        """Long work goes on. Raises if the call has been stopped."""


@dataclass(frozen=True, slots=True)
class CheckedFiles:
    """Checks are made at the last moment, on real paths."""

    services: GateServices
    guard: WriteGuard

    def write(self, path: Path, data: bytes) -> None:
        with self.guard.writing(target := self._real(path)):
            self.services.journal.write(target, with_keys_restored(target, data, self.services.redact))

    def make_dir(self, path: Path) -> None:
        with self.guard.writing(target := self._real(path)):
            self.services.journal.make_dir(target)

    def move(self, source: Path, target: Path) -> None:
        source, target = self._removable(source), self.services.workspace.locate(target)
        with self.guard.writing(source, target):
            self._check_all(source, lambda inner: [Read(source / inner), Write(source / inner), Write(target / inner)])
            self.services.journal.move(source, target, self.guard.tick)
        self._leave(source, target)

    def copy(self, source: Path, target: Path) -> None:
        source, target = map(self.services.workspace.locate, (source, target))
        with self.guard.writing(target):
            if not (source.is_symlink() or self.guard.may_read(source)):
                raise Denied(f"This call was not allowed to read {source}.")
            self._check_all(source, lambda inner: [Read(source / inner), Write(target / inner)])
            self.services.journal.copy(source, target, self.guard.tick)

    def delete(self, path: Path) -> None:
        path = self._removable(path)
        with self.guard.writing(path):
            self._check_all(path, lambda inner: [Write(path / inner)])
            self.services.journal.delete(path)
        self._leave(path, None)

    def _real(self, path: Path) -> Path:
        workspace = self.services.workspace
        return real(workspace.locate(path))

    def _removable(self, path: Path) -> Path:
        workspace = self.services.workspace
        path = workspace.locate(path)
        if workspace.root.is_relative_to(path):
            raise ToolError(f"{path} is or holds this chat's workspace, so it must stay.")
        return path

    def _check_all(self, top: Path, effects_on: Callable[[Path], list[Read | Write]]) -> None:
        for inner in _paths_in(top):
            self.guard.tick()
            if any(map(self.guard.is_protected, effects_on(inner))):
                # Naming what is inside would reveal what a listing leaves out.
                what = "holds something that the rules protect" if inner.parts else "is protected by the rules"
                raise Denied(f"{top} {what}, so nothing was changed.")

    def _leave(self, gone: Path, to: Path | None) -> None:
        """The chat's current folder follows a move, and steps out of a deletion."""
        workspace = self.services.workspace
        if workspace.current.is_relative_to(gone):
            workspace.current = to / workspace.current.relative_to(gone) if to else gone.parent


def _paths_in(top: Path) -> Iterator[Path]:
    """Relative to it, and starting with itself."""
    yield Path()
    for listing, _ in walk(top):
        folder = Path(listing.path).relative_to(top)
        yield from (folder / name for name in listing.names)
