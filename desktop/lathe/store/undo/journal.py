"""The undo journal: writes, moves, copies and deletions that are recorded before they are made."""

import errno
import os
from collections.abc import Iterator
from pathlib import Path

from lathe.core.errors import ToolError
from lathe.core.messages import new_id
from lathe.store.database import Database
from lathe.store.undo.entries import Author, EntryLog, JournalEntry
from lathe.store.undo.file_states import LARGEST_DIFFED, LARGEST_FILE, Copies, FileState, digest_of, look
from lathe.store.undo.retention import Retention
from lathe.store.undo.snapshots import Snapshots
from lathe.store.undo.trash import Trash, bytes_in
from lathe.system import file_transfer
from lathe.system.atomic import remove_abandoned_temporaries, replace_file, replacement_for, rewrite_in_place
from lathe.system.file_transfer import Tick


class Journal:
    """Changes files so that they can be put back. Its methods block, and are safe from any thread or process.

    Paths are real but for their last part, and the caller holds their write locks.
    """

    def __init__(self, database: Database, folder: Path) -> None:
        self.log = EntryLog(database, folder)
        self.copies = Copies(folder / "copies")
        self.trash = Trash(folder / "trash")
        self.snapshots = Snapshots(self.log, self.copies, self.trash, folder / "indexes")
        self.retention = Retention(self.log, self.copies, self.trash, self.snapshots, folder / "pruned")

    def write(self, author: Author, path: Path, data: bytes) -> None:
        before, most = look(path), f"{LARGEST_FILE // 10**6} MB"
        if len(data) > LARGEST_FILE:
            raise ToolError(f"A file may hold at most {most}.")
        if before and (before.kind != "file" or before.size > LARGEST_FILE or not os.access(path, os.R_OK)):
            what = "a folder" if before.kind == "folder" else f"not a readable file of at most {most}"
            raise ToolError(f"{path} is {what}, so it was not replaced.")
        if before and not (before.mode & 0o222 and os.access(path, os.W_OK)):
            raise ToolError(f"{path} is read-only.")
        self.make_dir(author, path.parent)
        with self.log.operation() as operation:
            if before:
                before = before._replace(content=self.copies.keep(path.read_bytes(), durable=True))
            digest = self.copies.keep(data) if len(data) <= LARGEST_DIFFED else digest_of(data)
            after = FileState("file", digest, before.mode if before else 0)
            self.log.add(author, [JournalEntry(path, before, after)], operation)
            if before and path.lstat().st_nlink > 1:
                rewrite_in_place(path, data)
            else:
                replace_file(path, data, before.mode if before else None)
            self.log.set_after(operation, (look(path) or after)._replace(content=digest))

    def make_dir(self, author: Author, path: Path) -> None:
        for folder in reversed((path, *path.parents)):
            if not folder.is_dir():
                if os.path.lexists(folder):
                    raise ToolError(f"{folder} is not a folder.")
                with self.log.operation() as operation:
                    self.log.add(author, [JournalEntry(folder, None, FileState("folder"))], operation)
                    folder.mkdir(exist_ok=True)

    def move(self, author: Author, source: Path, target: Path, tick: Tick = lambda: None) -> None:
        state = self._make_way(author, source, target)
        with self.log.operation() as operation:
            self.log.add(author, [JournalEntry(target, state, state, source=source)], operation)
            file_transfer.move(source, target, tick)

    def copy(self, author: Author, source: Path, target: Path, tick: Tick = lambda: None) -> None:
        self._make_way(author, source, target)
        remove_abandoned_temporaries(target.parent)
        with self.log.operation() as operation, replacement_for(target) as temporary:
            self.log.add(author, [JournalEntry(target, None, FileState("other"))], operation)
            file_transfer.copy_tree(source, temporary, tick)
            if os.path.lexists(target):
                raise ToolError(f"{target} already exists.")
            _, *inner = _created(temporary, target)
            self.log.set_after(operation, look(temporary))
            self.log.add(author, inner, operation)

    def delete(self, author: Author, path: Path) -> None:
        state, size = _existing(path), bytes_in(path)
        for folder in self.trash.folders_for(path.parent):
            trashed = folder / new_id()
            try:
                with self.log.operation() as operation:
                    self.log.add(author, [JournalEntry(path, state, None, None, trashed, size)], operation)
                    path.rename(trashed)
                return
            except OSError as error:
                self.trash.tidy(folder)
                if error.errno != errno.EXDEV:
                    raise
        raise ToolError(f"{path} was not deleted, since there is nowhere on its disk to keep it for undo.")

    def recover(self) -> set[str]:
        """Record what killed processes left unrecorded. Returns the turns whose programs are still running."""
        if not self.unsettled():
            return set()
        with self.log.lock("recovery"):
            self.log.recover()
            return self.snapshots.recover()

    def unsettled(self) -> dict[str, Path]:
        """The turns that are changing files, or were when their process died, each with a path concerned."""
        return {turn: path for _, turn, path in self.log.under_way()} | self.snapshots.open_turns()

    def _make_way(self, author: Author, source: Path, target: Path) -> FileState:
        state = _existing(source)
        if file_transfer.is_taken(target, source):
            raise ToolError(f"{target} already exists. Choose another name, or delete it first.")
        if source in target.parents:
            raise ToolError(f"{source} cannot go inside itself.")
        self.make_dir(author, target.parent)
        return state


def _existing(path: Path) -> FileState:
    if (state := look(path)) is None:
        raise ToolError(f"{path} does not exist.")
    return state


def _created(made: Path, path: Path) -> Iterator[JournalEntry]:
    state = _existing(made)
    yield JournalEntry(path, None, state)
    for child in made.iterdir() if state.kind == "folder" else ():
        yield from _created(child, path / child.name)
