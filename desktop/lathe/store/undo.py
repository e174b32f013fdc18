"""Putting a turn's files back. Each is replaced in one step, so an undo that is cut short can simply be run again."""

import errno
import os
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from filelock import FileLock

from lathe.core.errors import LatheError
from lathe.core.messages import new_id
from lathe.store.file_states import FileState, is_link
from lathe.store.journal import REPLACED_BY_UNDO, Author, Journal, JournalEntry
from lathe.system.atomic import remove_abandoned_temporaries, replace_file, replacement_for


@dataclass(frozen=True, slots=True)
class Change:
    """What a whole turn did to one path."""

    path: Path
    before: FileState | None
    after: FileState | None
    undone: bool
    changed_since: bool
    """Undoing it would lose something that the turn did not write."""

    @property
    def verb(self) -> str:
        return "created" if self.before is None else "deleted" if self.after is None else "changed"


class ChangedSince(LatheError):
    def __init__(self, paths: list[Path]) -> None:
        super().__init__(f"Nothing was undone. Changed since that turn: {', '.join(map(str, paths))}")
        self.paths = paths


@dataclass(slots=True)
class Undone:
    restored: list[Change] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)
    """By choice, or folders that hold other files."""
    failed: dict[Path, str] = field(default_factory=dict)
    rescue: str | None = None
    """Undoing this id brings back the later changes that were overwritten."""


def review(journal: Journal, turn: str) -> list[Change]:
    if turn in journal.recover():
        raise LatheError("That turn is still running a program. Wait for it, or stop it.")
    return [_change(journal, path, steps) for path, steps in journal.steps(turn).items()]


def undo(journal: Journal, turn: str, overwrite: Collection[Path] = (), keep: Collection[Path] = ()) -> Undone:
    """Raises ``ChangedSince``, having touched nothing, unless each such file is to be overwritten or kept."""
    with FileLock(journal.folder / "undo.lock"):
        changes = [change for change in review(journal, turn) if not change.undone]
        settled = {*overwrite, *keep}
        if unsettled := [it.path for it in changes if it.changed_since and it.path not in settled]:
            raise ChangedSince(unsettled)
        outcome = Undone(kept=[change.path for change in changes if change.path in keep])
        changes = [change for change in changes if change.path not in keep]
        for change in (change for change in changes if change.changed_since):
            outcome.rescue = outcome.rescue or new_id()
            step = JournalEntry(_look(journal, change.path, keep=True), change.before)
            journal.note(Author(outcome.rescue, REPLACED_BY_UNDO), change.path, step)
        for folder in {change.path.parent for change in changes if _reachable(change.path)}:
            remove_abandoned_temporaries(folder)
        for action, ordered in ((_clear, changes[::-1]), (_restore, changes), (_restore_mode, changes[::-1])):
            for change in (it for it in ordered if it.path not in outcome.failed):
                try:
                    action(journal, change)
                except (OSError, LatheError) as error:
                    if isinstance(error, OSError) and error.errno == errno.ENOTEMPTY and change.before is None:
                        outcome.kept.append(change.path)
                    else:
                        outcome.failed[change.path] = getattr(error, "strerror", None) or str(error)
        left = {*outcome.kept, *outcome.failed}
        outcome.restored = [change for change in changes if change.path not in left]
        journal.mark(turn, (change.path for change in outcome.restored), "undone")
        journal.mark(turn, outcome.kept, "kept")
        return outcome


def _change(journal: Journal, path: Path, steps: list[JournalEntry]) -> Change:
    before, after, undone = steps[0].before, steps[-1].after, steps[-1].undone
    now = None if undone else _look(journal, path)
    if undone or now == before:
        return Change(path, before, after, undone, False)
    # Any state on the way counts, since a crash may have come between the journal and the write.
    known = [_essence(step.after) for step in steps]
    if before and any(state and state.kind != before.kind for state in known):
        known.append(None)  # an undo that was cut short may have cleared the way
    if before and before.kind == "folder":
        known.append(_essence(before))
    meddled = any(_essence(a.after) != _essence(b.before) for a, b in pairwise(steps))
    return Change(path, before, after, False, meddled or any(it.unsure for it in steps) or _essence(now) not in known)


def _essence(state: FileState | None) -> FileState | None:
    return state and state._replace(mode=0)


def _reachable(path: Path) -> bool:
    """False if a link has taken the place of a folder on the way, and would lead the write elsewhere."""
    return os.path.realpath(path.parent) == str(path.parent)


def _look(journal: Journal, path: Path, *, keep: bool = False) -> FileState | None:
    if not _reachable(path):
        return None
    return journal.copies.look(path, durable=True) if keep else journal.copies.look(path, keep_up_to=-1)


def _clear(journal: Journal, change: Change) -> None:
    """Remove what cannot be replaced in one step."""
    path, before = change.path, change.before
    if not (_reachable(path) and os.path.lexists(path)):
        return
    is_folder = path.is_dir() and not is_link(path.lstat())
    if before is None or is_folder != (before.kind == "folder"):
        if before and before.kind == "file":
            journal.copies.read(before.content)  # nothing goes until its replacement is known to be whole
        path.rmdir() if is_folder else path.unlink()


def _restore(journal: Journal, change: Change) -> None:
    path, before = change.path, change.before
    if before is None or _look(journal, path) == before:
        return
    if not _reachable(path):
        raise LatheError("A folder on the way to it is now a link.")
    path.parent.mkdir(parents=True, exist_ok=True)
    if before.kind == "folder":
        path.mkdir(exist_ok=True)
        path.chmod(before.mode | 0o700)  # until its files are back
    elif before.kind == "link":
        with replacement_for(path) as temporary:
            temporary.symlink_to(before.content)
    else:
        replace_file(path, journal.copies.read(before.content), before.mode)


def _restore_mode(journal: Journal, change: Change) -> None:
    if change.before and change.before.kind == "folder":
        change.path.chmod(change.before.mode)
