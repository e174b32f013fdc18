"""The incremental indexer: brings one folder's index up to date, on a thread of its own."""

import os
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from lathe.core.errors import LatheError, describe
from lathe.documents.reader import extract
from lathe.search.background_job import BackgroundJob
from lathe.search.chunking import chunks_of
from lathe.search.index import IndexedFile, PassageIndex
from lathe.search.scanning import ScannedFile, is_unchanged, scan
from lathe.tables.schema import is_table

MOST_FILES = 10_000
MOST_BYTES = 2 * 10**9
"""A folder past either is huge, and is indexed only if the user agrees."""
FEW_FILES = 100
"""With no more than these to read, a search waits for them all."""
COUNTED_BYTES = 20 * 10**6
"""A larger file is mostly not text, and counts as this much."""
BATCH_SECONDS = 0.25
QUICK_SECONDS = 1.5
PATIENT_SECONDS = 20.0
"""How long a search waits for many files, and for a few."""


@dataclass(frozen=True, slots=True)
class ReadAccess:
    """What one caller may read."""

    allowed: Callable[[Path], bool]
    redact: Callable[[str], str] = str
    expired: Callable[[], bool] = bool
    """Whether the rules have changed since ``allowed`` was made."""


class Indexer(BackgroundJob):
    """One pass over a folder: it drops what is gone or may not be read, and reads what is new or changed."""

    def __init__(self, root: Path, directory: Path, access: ReadAccess, *, any_size: bool) -> None:
        self._root = root
        self._directory = directory
        self._access = access
        self._any_size = any_size
        self._large = False
        self._remaining = 0
        self.complete = False
        self.huge = False
        self.passed_over: list[Path] = []
        super().__init__(access.expired)

    @property
    def patience(self) -> float:
        return QUICK_SECONDS if self._large else PATIENT_SECONDS

    @property
    def status(self) -> str:
        return f"{f'{self._remaining:,} files are' if self._remaining > 1 else 'Part of it is'} not indexed yet."

    def _work(self) -> None:
        if (files := self._scan()) is not None:
            with PassageIndex.open(self._directory) as index:
                self._update(index, files)

    def _scan(self) -> dict[str, ScannedFile] | None:
        files: dict[str, ScannedFile] = {}
        size = 0
        for count, file in enumerate(scan(self._root, self._access.allowed), 1):
            if file.stamp:
                files[str(file.path)] = file
            else:
                self.passed_over.append(file.path)
            size += min(file.size, COUNTED_BYTES)
            self._large = count > 10 * FEW_FILES
            self.huge = not self._any_size and (count > MOST_FILES or size > MOST_BYTES)
            if self.huge or not self._carry_on():
                return None
        return files

    def _update(self, index: PassageIndex, files: dict[str, ScannedFile]) -> None:
        stamps = index.stamps()
        gone = [Path(path) for path in stamps if path not in files]
        if any(map(os.path.lexists, gone)):
            index.erase(gone)
        elif gone:
            index.remove(gone)
        pending = sorted((it for path, it in files.items() if it.stamp != stamps.get(path)), key=lambda it: it.size)
        self._remaining, self._large = len(pending), len(pending) > FEW_FILES
        for batch in self._batches(pending):
            if self._stop.is_set() or self._access.expired():  # the batch may hold a read that was cut short
                return
            index.put(batch)
            self._remaining -= len(batch)
        self.complete = not self._stop.is_set()

    def _batches(self, pending: list[ScannedFile]) -> Iterator[list[IndexedFile]]:
        batch: list[IndexedFile] = []
        size, due = 0, time.monotonic() + BATCH_SECONDS
        for file in pending:
            if batch and (time.monotonic() > due or size + file.size > 2**20):
                yield batch
                batch, size, due = [], 0, time.monotonic() + BATCH_SECONDS
            if not self._carry_on():
                return
            batch.append(self._read(file))
            size += file.size
        if batch:
            yield batch

    def _read(self, file: ScannedFile) -> IndexedFile:
        path, table = file.path, is_table(file.path)
        if not is_unchanged(path, file.stamp):
            return IndexedFile(path, "", note=f"{self._clean(path.name)} was changing, and has not been read yet.")
        try:
            if table:
                from lathe.search.table_summary import table_summary
            found = table_summary(path) if table else extract(path, cancelled=self._stop)
        except Exception as error:  # even a fault in a parser costs only this file
            cause = str(error) if isinstance(error, LatheError) else f"{path.name} cannot be read: {describe(error)}"
            return IndexedFile(path, file.stamp, note=self._clean(cause))
        sections = [replace(it, text=self._clean(it.text), place=self._clean(it.place)) for it in found.sections]
        title = str(path.relative_to(self._root)) if path != self._root else path.name
        note = f"{path.name}: {' '.join(found.omissions)}" if found.omissions else ""
        return IndexedFile(path, file.stamp, self._clean(title), list(chunks_of(sections)), table, self._clean(note))

    def _clean(self, text: str) -> str:
        return self._access.redact(text).encode(errors="replace").decode()
