"""Undoing a turn's file changes.

Steps are taken back from the last to the first. Each is atomic and checks what it replaces, so an undo that is cut
short can simply be run again.
"""

import errno
import os
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from lathe.core.errors import LatheError
from lathe.core.messages import new_id
from lathe.store.undo.entries import REPLACED_BY_UNDO, Author, JournalEntry
from lathe.store.undo.file_history import FileHistory, Position, TurnHistory, UndoStep, stopover_name
from lathe.store.undo.file_restore import is_direct, look_directly, make_parent, restore
from lathe.store.undo.file_states import LARGEST_FILE, FileState, look, same, unchanged
from lathe.store.undo.journal import Journal
from lathe.store.undo.review import (
    Change,
    change_of,
    has_changed_since,
    is_back,
    is_expected,
    occupant_of,
    settled_entries,
)
from lathe.system import file_errors, file_transfer
from lathe.system.atomic import (
    remove_abandoned_temporaries,
    set_details,
)


class ChangedSince(LatheError):
    """An undo stopped before it began, at files that hold later work."""

    def __init__(self, paths: list[Path]) -> None:
        super().__init__(f"Nothing was undone. Changed since that turn: {', '.join(map(str, paths))}")
        self.paths = paths


@dataclass(slots=True)
class Undone:
    """How an undo went."""

    restored: list[Change] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)
    """By choice, or folders that hold other files."""
    failed: dict[Path, str] = field(default_factory=dict)
    rescue: str | None = None
    """Undoing this id brings back the later changes that were overwritten."""


def undo(
    journal: Journal,
    turn: str,
    overwrite: Collection[Path] = (),
    keep: Collection[Path] = (),
    only: Collection[Path] | None = None,
    *,
    after_entry: int = 0,
) -> Undone:
    """Raises ``ChangedSince``, having touched nothing, unless each such file is to be overwritten or kept.

    ``only`` names files, by either end of a move, or folders with all that is in them.
    """
    history = TurnHistory(it for it in settled_entries(journal, turn) if not it.undone and it.number > after_entry)
    changes = {file: change_of(file) for file in history.files}
    if only is not None:
        wanted = set(only)
        changes = {file: change for file, change in changes.items() if change.is_among(wanted)}
    newer = {file for file in changes if file.is_changed and has_changed_since(file)}
    overwrite, keep = set(overwrite), set(keep)
    if unsettled := {changes[file].path for file in newer} - overwrite - keep:
        raise ChangedSince(sorted(unsettled))
    run = _Rollback(journal, history, changes, newer)
    run.leave(keep)
    lossy = any(step.is_lost for step in history.steps)  # what the turn made may be all that is left of that
    run.take_back(rescue_all=lossy or bool(after_entry) or journal.log.is_rescue(turn))
    return run.outcome


class _Rollback:
    def __init__(
        self, journal: Journal, history: TurnHistory, changes: dict[FileHistory, Change], newer: set[FileHistory]
    ) -> None:
        self._journal = journal
        self._history = history
        self._changes = changes
        self._shown = {file for file in changes if file.is_changed}
        self._deleted: dict[FileHistory | None, list[FileHistory]] = {}
        """By the folder that they were deleted from."""
        for file in (it for it in history.files if not it.after):
            self._deleted.setdefault(file.folder, []).append(file)
        self._newer = newer
        self._chosen = set(changes)
        self._rescued: set[FileHistory] = set()
        self._moves: list[tuple[Path, Path, int]] = []
        """From where to where each was moved back, and the last entry made before that."""
        self._folders: list[tuple[FileHistory, FileState]] = []
        self.outcome = Undone()

    def leave(self, keep: set[Path]) -> None:
        """Those files, and then any that cannot go back while they stay."""
        for file, change in self._changes.items():
            if change.path in keep:
                self._give_up(file, None)
        while blocked := [(file, other) for file in self._chosen if (other := self._blocker(file))]:
            for file, other in blocked:
                self._give_up(file, f"Undo the change to {other.path} too.")

    def take_back(self, *, rescue_all: bool) -> None:
        if rescue_all:
            self._rescued = {file for file in self._chosen if file.after and file.after.kind == "file" and file.edits}
        for folder in {change.path.parent for change in self._changes.values()}:
            if is_direct(folder):
                remove_abandoned_temporaries(folder)
        for step in reversed(self._history.steps):
            if step.file in self._chosen:
                try:
                    self._take_back(step)
                except (OSError, LatheError) as error:
                    in_use = getattr(error, "errno", None) == errno.ENOTEMPTY and step.before is None
                    why = file_errors.reason(error) if isinstance(error, OSError) else str(error)
                    self._give_up(step.file, None if in_use else why)
        for file, state in reversed(self._folders):
            with suppress(OSError):
                if file in self._chosen and same(look_directly(file.path), state):
                    set_details(file.path, state.mode, state.mtime_ns)
        self._follow_moves()
        restored = (change for file, change in self._changes.items() if file in self._chosen and file in self._shown)
        self.outcome.restored = sorted(restored, key=lambda change: change.path)

    def _follow_moves(self) -> None:
        """Entries that remain, and what was rescued, go along with the folders that have been moved back."""
        log, rescue = self._journal.log, self.outcome.rescue
        if not self._moves:
            return
        log.set_paths(self._history.relocated())
        for entry in log.entries(rescue) if rescue else ():
            paths = [entry.path, entry.source]
            for old, new in ((old, new) for old, new, last in self._moves if entry.number <= last):
                paths = [new / it.relative_to(old) if it and it.is_relative_to(old) else it for it in paths]
            log.set_paths([replace(entry, path=paths[0] or entry.path, source=paths[1])])

    def _blocker(self, file: FileHistory) -> FileHistory | None:
        folder, name = file.origin
        others = [it for it in (*file.and_folders(), *folder.and_folders()) if it.steps and not it.is_present]
        if file.before and (occupant := occupant_of((folder, name))):
            others.append(occupant)
        # What was deleted goes back by way of its last place, which must be there and be free.
        if file.before:
            others += [it for it in self._deleted.get(folder, ()) if it.name == name]
        else:
            others += self._deleted.get(file, ())
        return next((other for other in others if other not in self._chosen and other.is_changed), None)

    def _give_up(self, file: FileHistory, cause: str | None) -> None:
        """With no cause, it was left on purpose."""
        self._chosen.discard(file)
        path = self._changes[file].path
        if cause is None or file not in self._shown or any(step.is_lost for step in file.steps):
            pending = (entry for step in file.steps for entry in step.entries)
            self._journal.log.mark(pending, "kept")
        if file in self._shown:
            if cause is None:
                self.outcome.kept.append(path)
            else:
                self.outcome.failed[path] = cause

    def _take_back(self, step: UndoStep) -> None:
        file = step.file
        if deleted := next((it for it in file.and_folders() if it not in self._chosen and _is_in_trash(it)), None):
            raise LatheError(f"It is inside {deleted.path}, which is still deleted.")
        if step.moved_from:
            self._move_back(step, step.moved_from)
        elif step.trashed:
            self._bring_back(step, step.trashed)
        else:
            self._put_back(step)
            self._journal.log.mark(step.entries, "undone")
        file.steps.pop()

    def _move_back(self, step: UndoStep, position: Position) -> None:
        file, log = step.file, self._journal.log
        path, home = file.path, position[0].path / position[1]
        there = look_directly(path) is not None
        only_a_stopover = file.before is None or step.follows_a_move
        if not (there or only_a_stopover or is_back(home, step.before)):
            raise LatheError("It is no longer where the turn put it.")
        if not there:
            log.mark(step.entries, "undone")
            if not only_a_stopover:
                file.move_to(position)
            return
        taken = file_transfer.is_taken(home, path)
        if only_a_stopover and (taken or not home.parent.is_dir() or home.is_relative_to(path)):  # any name will do
            folder = next(it for it in position[0].and_folders() if it.path.is_dir() and file not in it.and_folders())
            step.moved_from = position = (folder, stopover_name(position[1]))
            log.set_paths(self._history.relocated())
            home, taken = folder.path / position[1], False
        if taken:
            self._clear_for(file, home)
        make_parent(home)
        with log.operation() as operation:
            log.mark(step.entries, "undone", operation)
            file_transfer.move(path, home)
        file.move_to(position)
        if taken:
            log.add(self._rescuer(), [JournalEntry(home, step.after, step.after, source=path)])
        self._moves.append((path, home, log.last_number() * (not taken)))

    def _bring_back(self, step: UndoStep, trashed: Path) -> None:
        file, log = step.file, self._journal.log
        if not os.path.lexists(trashed):
            raise LatheError(f"It is no longer in the trash, at {trashed}.")
        cleared = look_directly(file.path) is not None and self._clear_for(file, file.path)
        make_parent(file.path)
        with log.operation() as operation:
            log.mark(step.entries, "undone", operation)
            file_transfer.move(trashed, file.path)
        if cleared or file in self._rescued:
            log.add(self._rescuer(), [JournalEntry(file.path, None, look(file.path))])
        self._journal.trash.tidy(trashed.parent)

    def _clear_for(self, file: FileHistory, path: Path) -> bool:
        if file not in self._newer:
            raise LatheError(f"Something else is now at {path}.")
        self._journal.delete(self._rescuer(), path)
        return True

    def _put_back(self, step: UndoStep) -> None:
        file, path, before = step.file, step.file.path, step.before
        now = look_directly(path, before, step.after)
        if unchanged(now, before):
            return
        if step.is_lost:
            raise LatheError("Undo had no copy of it, since it is too large or is not covered.")
        if not is_expected(now, step) and file not in self._newer:
            raise LatheError("It has changed since.")
        # Nothing goes until its replacement is known to be whole.
        data = (
            self._journal.copies.read(before.content) if before and before.kind == "file" and before.content else None
        )
        if file in self._newer and not (now and now.kind == "folder" and same(now, step.after)):
            self._rescued.add(file)
        if file in self._rescued:
            now = self._rescue(path, now, before)
        if now and (before is None or (now.kind == "folder") != (before.kind == "folder")):
            path.rmdir() if now.kind == "folder" else path.unlink()
        if before:
            make_parent(path)
            restore(path, before, data, now)
            if before.kind == "folder":
                self._folders.append((file, before))

    def _rescue(self, path: Path, now: FileState | None, coming: FileState | None) -> FileState | None:
        """Keep what is about to be overwritten. Returns what is then left at the path."""
        journal = self._journal
        if now and now.kind == "file" and now.size <= LARGEST_FILE and coming:
            now = now._replace(content=journal.copies.keep(path.read_bytes(), durable=True))
        elif now and not (now.kind == "folder" and same(now, coming)):
            journal.delete(self._rescuer(), path)
            now = None
        if (now or coming) and is_direct(path.parent):
            journal.log.add(self._rescuer(), [JournalEntry(path, now, coming)])
        return now

    def _rescuer(self) -> Author:
        self.outcome.rescue = self.outcome.rescue or new_id()
        return Author(self.outcome.rescue, REPLACED_BY_UNDO)


def _is_in_trash(file: FileHistory) -> bool:
    return bool(file.steps and file.steps[-1].trashed and not file.is_present)
