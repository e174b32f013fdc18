"""What a turn did to each file, and whether the file has changed since."""

import os
from collections.abc import Set
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from lathe.core.errors import LatheError
from lathe.store.undo.entries import JournalEntry
from lathe.store.undo.file_history import FileHistory, Position, TurnHistory, UndoStep
from lathe.store.undo.file_restore import look_directly
from lathe.store.undo.file_states import FileState, same, unchanged
from lathe.store.undo.journal import Journal
from lathe.system import file_transfer

ChangeKind = Literal["created", "changed", "deleted", "moved"]


@dataclass(frozen=True, slots=True)
class Change:
    """What a whole turn did to one file or folder."""

    path: Path
    """Where the turn left it; or, if it was deleted, where it was."""
    before: FileState | None
    after: FileState | None
    undone: bool
    changed_since: bool
    """Undoing it would lose something that the turn did not write."""
    source: Path | None = None
    """Where it was moved from."""
    gone: bool = False
    """The turn went on to delete a folder that held it."""

    @property
    def kind(self) -> ChangeKind:
        if self.before is None or self.after is None:
            return "deleted" if self.before else "created"
        return "moved" if self.source else "changed"

    def is_among(self, paths: Set[Path]) -> bool:
        """By either end of a move, or by a folder that holds it."""
        return any(not paths.isdisjoint((path, *path.parents)) for path in (self.path, self.source) if path)


def changes_of(entries: list[JournalEntry], *, undone: bool) -> list[Change]:
    """By the journal alone, so none is marked as changed since."""
    files = TurnHistory(entry for entry in entries if entry.undone == undone).files
    return sorted((change_of(file, undone=undone) for file in files if file.is_changed), key=lambda it: it.path)


def review(journal: Journal, turn: str) -> list[Change]:
    entries = settled_entries(journal, turn)
    files = TurnHistory(entry for entry in entries if not entry.undone).files
    pending = [change_of(file, since=has_changed_since(file)) for file in files if file.is_changed]
    paths = {change.path for change in pending}  # a turn that was undone midway may have gone on
    undone = [change for change in changes_of(entries, undone=True) if change.path not in paths]
    return sorted([*pending, *undone], key=lambda change: change.path)


def settled_entries(journal: Journal, turn: str) -> list[JournalEntry]:
    if turn in journal.recover():
        raise LatheError("That turn is still running a program. Wait for it, or stop it.")
    return journal.log.entries(turn)


def change_of(file: FileHistory, *, undone: bool = False, since: bool = False) -> Change:
    folder, name = file.origin
    if file.before and file.is_moved:
        path, source = (file.path, folder.path / name) if file.after else (folder.path / name, None)
    else:
        path, source = file.path, None
    return Change(path, file.before, file.after, undone, since, source, gone=bool(file.after) and not file.is_present)


def occupant_of(position: Position) -> FileHistory | None:
    """What the turn left there."""
    file = position[0].children.get(position[1])
    return file if file and file.steps and file.after else None


def has_changed_since(file: FileHistory) -> bool:
    folder, name = file.origin
    left_its_name = file.before and (file.is_moved or not file.is_present)
    if (
        left_its_name
        and folder.is_present
        and not occupant_of((folder, name))
        and look_directly(home := folder.path / name)
    ):
        if not os.path.lexists(file.path) and file.after:
            return False  # someone has moved it back
        if not file.after or file_transfer.is_taken(home, file.path):
            return True
    edits = file.edits
    if file.is_present and edits:
        now = look_directly(file.path, edits[-1].before, file.after)
        if edits[-1].trashed:
            if now:
                return True
        elif len(edits) == 1 and unchanged(now, file.before):
            return False
        elif not is_expected(now, edits[-1]):
            return True
    return bool(file.meddled) or any(entry.unsure for step in edits for entry in step.entries)


def is_back(home: Path, state: FileState | None) -> bool:
    now = look_directly(home, state)
    return bool(now and state and (now.inode == state.inode or now.kind != "folder") and same(now, state))


def is_expected(now: FileState | None, step: UndoStep) -> bool:
    """An undo that was cut short may have cleared the way, or have put it back and not said so."""
    before, after = step.before, step.after
    cleared = now is None and before is not None and after is not None and before.kind != after.kind
    return cleared or same(now, after) or same(now, before)
