"""The incremental indexer: brings one folder's index up to date, on a thread of its own."""

import csv
import os
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from lathe.core.errors import LatheError
from lathe.documents.reader import extract
from lathe.search.chunking import chunks_of
from lathe.search.index import IndexedFile, PassageIndex
from lathe.search.scanning import ScannedFile, is_unchanged, scan
from lathe.search.table_summary import is_table, table_summary

MOST_FILES = 10_000
MOST_BYTES = 2 * 10**9
"""A folder past either is huge, and is indexed only if the user agrees."""
FEW_FILES = 100
"""With no more than these to read, a search waits for them all."""
COUNTED_BYTES = 20 * 10**6
"""A larger file is mostly not text, and counts as this much."""
BATCH_SECONDS = 0.25
IDLE_SHARE = 2
"""With nobody waiting, it rests so many times as long as it works. A thread at a low OS priority could hold the GIL."""


@dataclass(frozen=True, slots=True)
class ReadAccess:
    """What one caller may read."""

    allowed: Callable[[Path], bool]
    redact: Callable[[str], str] = str
    expired: Callable[[], bool] = bool
    """Whether the rules have changed since ``allowed`` was made."""


class Indexer:
    """One pass over a folder: it drops what is gone or may not be read, and reads what is new or changed."""

    def __init__(self, root: Path, directory: Path, access: ReadAccess, *, any_size: bool) -> None:
        self._root = root
        self._directory = directory
        self._access = access
        self._any_size = any_size
        self._stop = threading.Event()
        self._busy_since = self.started = time.monotonic()
        self.wanted_until = self.started + 1
        """Until then somebody is waiting, so it does not rest."""
        self.ended = threading.Event()
        self.complete = False
        self.large = False
        self.huge = False
        self.remaining: int | None = None
        """How many files are still to be read, once that is known."""
        self.passed_over: list[Path] = []
        self.error: Exception | None = None
        threading.Thread(target=self._run, name="indexer", daemon=True).start()

    def stop(self) -> None:
        self._stop.set()
        self.ended.wait(5)

    def _run(self) -> None:
        try:
            if (files := self._scan()) is not None:
                with PassageIndex.open(self._directory) as index:
                    self._update(index, files)
        except Exception as error:  # the search that waits for this raises it
            self.error = error
        finally:
            self.ended.set()

    def _scan(self) -> dict[str, ScannedFile] | None:
        files: dict[str, ScannedFile] = {}
        size = 0
        for count, file in enumerate(scan(self._root, self._access.allowed), 1):
            if file.stamp:
                files[str(file.path)] = file
            else:
                self.passed_over.append(file.path)
            size += min(file.size, COUNTED_BYTES)
            self.large = count > 10 * FEW_FILES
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
        self.remaining, self.large = len(pending), len(pending) > FEW_FILES
        for batch in self._batches(pending):
            index.put(batch)
            self.remaining -= len(batch)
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
        if batch and not self._stop.is_set():
            yield batch

    def _read(self, file: ScannedFile) -> IndexedFile:
        path, table = file.path, is_table(file.path)
        if not is_unchanged(path, file.stamp):
            return IndexedFile(path, "", note=f"{self._clean(path.name)} was changing, and has not been read yet.")
        try:
            found = extract(path, cancelled=self._stop)
            found = table_summary(found) if table else found
        except (LatheError, csv.Error) as error:
            return IndexedFile(path, file.stamp, note=self._clean(str(error)))
        sections = [replace(it, text=self._clean(it.text), place=self._clean(it.place)) for it in found.sections]
        title = str(path.relative_to(self._root)) if path != self._root else path.name
        note = f"{path.name}: {' '.join(found.omissions)}" if found.omissions else ""
        return IndexedFile(path, file.stamp, self._clean(title), list(chunks_of(sections)), table, self._clean(note))

    def _clean(self, text: str) -> str:
        return self._access.redact(text).encode(errors="replace").decode()

    def _carry_on(self) -> bool:
        """Rests if it is time to, and stops if the rules have changed."""
        worked = time.monotonic() - self._busy_since
        if worked > 0.05:
            rested = time.monotonic() + min(worked * IDLE_SHARE, 2)
            while self.wanted_until < time.monotonic() < rested and not self._stop.wait(0.02):
                pass
            if self._access.expired():
                self._stop.set()
            self._busy_since = time.monotonic()
        return not self._stop.is_set()
