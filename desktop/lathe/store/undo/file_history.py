"""A turn's journal entries, gathered by file, and followed through moves of each file and of its folders."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise
from pathlib import Path

from lathe.core.messages import new_id
from lathe.store.undo.entries import JournalEntry
from lathe.store.undo.file_states import FileState, same, unchanged

Position = tuple["FileHistory", str]
"""A folder, wherever that goes, and a name in it."""


@dataclass(eq=False, slots=True)
class UndoStep:
    """One entry, or a run of writes to one file, which is undone in one go."""

    file: "FileHistory"
    entries: list[JournalEntry]
    moved_from: Position | None = None

    @property
    def before(self) -> FileState | None:
        return self.entries[0].before

    @property
    def after(self) -> FileState | None:
        return self.entries[-1].after

    @property
    def trashed(self) -> Path | None:
        return self.entries[0].trashed

    @property
    def follows_a_move(self) -> bool:
        """Whether the turn had already moved its file."""
        steps = self.file.steps
        return any(it.moved_from for it in steps[: steps.index(self)])

    @property
    def is_lost(self) -> bool:
        """What it replaced was neither copied nor kept."""
        before = self.before
        if before is None or self.moved_from or self.trashed or same(before, self.after):
            return False
        return before.kind == "other" or (before.kind == "file" and not before.content)

    def absorbs(self, entry: JournalEntry) -> bool:
        if self.moved_from or entry.trashed or entry.source or self.is_lost:
            return False
        return all(it and it.kind == "file" for it in (self.after, entry.after)) and same(self.after, entry.before)


@dataclass(eq=False, slots=True)
class FileHistory:
    """One file or folder, as a node in a tree of all that the turn touched."""

    folder: "FileHistory | None"
    name: str
    children: dict[str, "FileHistory"] = field(default_factory=dict)
    steps: list[UndoStep] = field(default_factory=list)

    @property
    def path(self) -> Path:
        return Path(*reversed([it.name for it in self.and_folders()]))

    @property
    def origin(self) -> Position:
        """Where it was before the turn moved it."""
        assert self.folder
        return next((step.moved_from for step in self.steps if step.moved_from), (self.folder, self.name))

    @property
    def edits(self) -> list[UndoStep]:
        return [step for step in self.steps if not step.moved_from]

    @property
    def before(self) -> FileState | None:
        """What the turn made and then deleted counts as having been there if it may hold others' work.

        That is any folder, and a file that someone else wrote to in between.
        """
        if first := (self.edits or self.steps)[0].before:
            return first
        deleted = (it.before for it in self.steps if it.trashed and it.before and it.before.kind == "folder")
        others = (it.before for it in self.meddled if it.before and not self.after)
        return next(chain(deleted, others), None)

    @property
    def meddled(self) -> list[UndoStep]:
        """The edits that found something other than the edit before had left."""
        return [later for earlier, later in pairwise(self.edits) if not same(earlier.after, later.before)]

    @property
    def after(self) -> FileState | None:
        return (self.edits or self.steps)[-1].after

    @property
    def is_moved(self) -> bool:
        return self.origin != (self.folder, self.name)

    @property
    def is_changed(self) -> bool:
        """Whether it ended up different."""
        return not unchanged(self.before, self.after) or (self.is_moved and self.before is not None)

    @property
    def is_present(self) -> bool:
        """Whether its path still means it: it has not been displaced, or deleted as or within a whole folder."""
        return all(it.folder is None or it.folder.children.get(it.name) is it for it in self.and_folders())

    def and_folders(self) -> Iterator["FileHistory"]:
        node: FileHistory | None = self
        while node:
            yield node
            node = node.folder

    def detach(self) -> None:
        if self.folder and self.folder.children.get(self.name) is self:
            del self.folder.children[self.name]

    def move_to(self, position: Position) -> None:
        self.detach()
        self.folder, self.name = position
        self.folder.children[self.name] = self


class TurnHistory:
    """Each file's history, and all of their steps in order."""

    def __init__(self, entries: Iterable[JournalEntry]) -> None:
        self._root = FileHistory(None, "")
        self.steps: list[UndoStep] = []
        self._open: set[UndoStep] = set()
        """Those that later writes may join. One step must not lie on both sides of a folder's move."""
        for entry in entries:
            self._add(entry)
        self.files = list(dict.fromkeys(step.file for step in self.steps))

    def relocated(self) -> list[JournalEntry]:
        """The entries of the steps that remain, with the paths that they need now that others have been undone."""
        remaining = {step for file in self.files for step in file.steps}
        positions, entries = {file: (file.folder, file.name) for file in self.files}, list[JournalEntry]()
        for step in (step for step in reversed(self.steps) if step in remaining):
            file, path, source = step.file, step.file.path, None
            if step.moved_from:
                folder, name = step.moved_from
                occupant = folder.children.get(name)
                if occupant and not occupant.steps and step.follows_a_move:
                    name = stopover_name(name)  # it only passed through a name that another has taken back
                source = folder.path / name
                if file not in folder.and_folders():
                    file.folder, file.name = folder, name
            entries += [replace(entry, path=path, source=source) for entry in step.entries]
        for file, position in positions.items():
            file.folder, file.name = position
        return entries

    def _add(self, entry: JournalEntry) -> None:
        file = self._at(entry.source or entry.path)
        if file.steps and file.steps[-1] in self._open and file.steps[-1].absorbs(entry):
            file.steps[-1].entries.append(entry)
            return
        step = UndoStep(file, [entry])
        file.steps.append(step)
        self.steps.append(step)
        self._open.add(step)
        if entry.source and entry.before and entry.before.kind == "folder":
            self._open.clear()
        if entry.source:
            step.moved_from = (self._at(entry.source.parent), entry.source.name)
            file.detach()  # after a partial undo, its old name may be that of a folder on its new path
            file.move_to((self._at(entry.path.parent), entry.path.name))
        elif entry.trashed and entry.before and entry.before.kind == "folder":
            file.detach()

    def _at(self, path: Path) -> FileHistory:
        node = self._root
        for name in path.parts:
            node = node.children.get(name) or node.children.setdefault(name, FileHistory(node, name))
        return node


def stopover_name(name: str) -> str:
    """For a file between two moves. It is not hidden, in case a kill leaves it there."""
    return f"{name[:50]}.moving-{new_id()}"
