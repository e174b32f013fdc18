"""Searching folders: one index for each in the cache folder, refreshed at each search, and rebuilt if damaged."""

import hashlib
import os
import shutil
import sqlite3
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from lathe.core.errors import Denied, ToolError
from lathe.core.passages import SearchResults
from lathe.search.index import PassageIndex, StoredPassage
from lathe.search.indexer import Indexer, ReadAccess
from lathe.search.retrieval import retrieve
from lathe.search.scanning import is_unchanged
from lathe.system.atomic import write_atomically

QUICK_SECONDS = 1.5
PATIENT_SECONDS = 20.0
"""How long a search waits for the indexing of many files, and of a few."""
MOST_PASSAGES = 100
MOST_NAMED = 3

_ROOT = "folder"
_CONSENT = "agreed"
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
Progress = Callable[[int | None], None]
"""Told how many files are still to be read, if that is known."""


class FolderSearch:
    """All the indexes in one cache folder. Its methods block, are safe from any thread, and take real paths."""

    def __init__(self, cache: Path) -> None:
        self._cache = cache
        self._indexers: dict[Path, Indexer] = {}
        self._lock = threading.Lock()

    def search(
        self,
        query: str,
        root: Path,
        access: ReadAccess,
        limit: int = 5,
        *,
        cancelled: threading.Event | None = None,
        progress: Progress | None = None,
    ) -> SearchResults:
        """``root`` is a folder or a file. With ``progress`` it waits until all is indexed, however long that takes."""
        if not 1 <= limit <= MOST_PASSAGES:
            raise ToolError(f"A search gives 1 to {MOST_PASSAGES} passages.")
        if not access.allowed(root):
            raise Denied(f"The rules do not allow reading {root}.")
        if not (root.is_dir() or root.is_file()):
            raise ToolError(f"There is no folder or file at {root}.")
        if Path.home().resolve().is_relative_to(root) and not self.has_consent(root):
            return _unagreed(root, "holds all your files")
        rebuilt = False
        while True:
            try:
                indexer = self._refresh(root, access, cancelled or threading.Event(), progress)
                if indexer.huge:
                    return _unagreed(root, "is very large")
                return self._answer(query, root, access, limit, indexer)
            except sqlite3.DatabaseError as error:
                if rebuilt or getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 255 not in _DAMAGED:
                    raise ToolError(f"The search index in {self._cache} cannot be used: {error}.") from None
                rebuilt = True
                self._stop(root)
                for file in self._directory(root).glob("index-*"):
                    file.unlink(missing_ok=True)

    def has_consent(self, root: Path) -> bool:
        return (self._directory(root) / _CONSENT).exists()

    def consent(self, root: Path) -> None:
        """The user agrees to index it, whatever its size, until its index is deleted."""
        (self._made(root) / _CONSENT).touch()

    def indexed(self) -> dict[Path, int]:
        """The folders and files that have an index, and its size in bytes."""
        return {
            Path(os.fsdecode(record.read_bytes())): sum(file.stat().st_size for file in record.parent.glob("*.db"))
            for record in self._cache.glob(f"*/{_ROOT}")
        }

    def delete(self, root: Path) -> None:
        self._stop(root)
        if self._directory(root).exists():
            shutil.rmtree(self._directory(root))

    def close(self) -> None:
        for root in list(self._indexers):
            self._stop(root)

    def _refresh(
        self, root: Path, access: ReadAccess, cancelled: threading.Event, progress: Progress | None
    ) -> Indexer:
        """A pass that was already under way may have missed a change, so another follows it."""
        asked = time.monotonic()
        while True:
            with self._lock:
                indexer = self._indexers.get(root)
                if not indexer or (indexer.ended.is_set() and indexer.started <= asked):
                    indexer = Indexer(root, self._made(root), access, any_size=self.has_consent(root))
                    self._indexers[root], asked = indexer, float("-inf")
            while not indexer.ended.wait(0.02):
                if cancelled.is_set():
                    raise ToolError("The search was stopped.")
                indexer.wanted_until = time.monotonic() + 0.2
                if progress:
                    progress(indexer.remaining)
                elif time.monotonic() - indexer.started > (QUICK_SECONDS if indexer.large else PATIENT_SECONDS):
                    return indexer
            if indexer.started > asked:
                if indexer.error:
                    raise indexer.error
                return indexer

    def _answer(self, query: str, root: Path, access: ReadAccess, limit: int, indexer: Indexer) -> SearchResults:
        def usable(passage: StoredPassage) -> bool:
            return is_unchanged(passage.path, passage.stamp) and access.allowed(passage.path)

        notes = [] if indexer.complete else [_unfinished(indexer)]
        with PassageIndex.open(self._made(root)) as index:
            found = retrieve(index, query, limit, usable)
            if leaky := {it.path for it in found if access.redact(it.text) != it.text}:  # a key that is new to Lathe
                index.erase(leaky)
            problems = [note for path, note in index.notes() if access.allowed(path)]
        notes += problems[:MOST_NAMED]
        if len(problems) > MOST_NAMED:
            notes.append(f"{len(problems) - MOST_NAMED:,} more files could not be read in full.")
        if passed := sorted(filter(access.allowed, indexer.passed_over[:100])):
            names = [path.relative_to(root).as_posix() for path in passed[:MOST_NAMED]]
            more = len(indexer.passed_over) - len(names)
            notes.append(
                f"Not searched (hidden, linked or not text): {', '.join(names)}{f' and {more:,} more' * bool(more)}."
            )
        return SearchResults(
            tuple(replace(it, text=access.redact(it.text), place=access.redact(it.place)) for it in found),
            tuple(map(access.redact, notes)),
        )

    def _stop(self, root: Path) -> None:
        if indexer := self._indexers.pop(root, None):
            indexer.stop()

    def _directory(self, root: Path) -> Path:
        return self._cache / hashlib.sha256(os.fsencode(root)).hexdigest()[:24]

    def _made(self, root: Path) -> Path:
        directory = self._directory(root)
        if not (directory / _ROOT).exists():
            directory.mkdir(0o700, parents=True, exist_ok=True)
            write_atomically(directory / _ROOT, os.fsencode(root))
        return directory


def _unagreed(root: Path, why: str) -> SearchResults:
    advice = "Search a folder in it, or run `lathe search --index` there."
    return SearchResults(notes=(f"{root} {why}, so it is not indexed without asking. {advice}",), needs_consent=True)


def _unfinished(indexer: Indexer) -> str:
    count = f"{indexer.remaining:,} files are" if (indexer.remaining or 0) > 1 else "Part of it is"
    return f"{count} not indexed yet, so a later search may find more."
