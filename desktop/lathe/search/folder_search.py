"""Searching folders: one index for each in the cache folder, refreshed at each search, and rebuilt if damaged."""

from __future__ import annotations

import hashlib
import os
import shutil
import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from lathe.core.errors import Denied, LatheError, ToolError
from lathe.core.passages import SearchResults
from lathe.core.ranking import shortened
from lathe.search.background_job import Progress
from lathe.search.index import FILE_NAME, PassageIndex, StoredPassage
from lathe.search.indexer import Indexer, ReadAccess
from lathe.search.retrieval import retrieve
from lathe.search.scanning import is_unchanged
from lathe.system.atomic import write_atomically

if TYPE_CHECKING:
    from lathe.search.vectors import TextEncoder, Vector, VectorIndexer

KEPT_DAYS = 30
"""For how long an index that is not used is kept, unless the user asked for it."""
MOST_PASSAGES = 100
MOST_NAMED = 3

_ROOT = "folder"
_CONSENT = "agreed"
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class FolderSearch:
    """All the indexes in one cache folder. Its methods block, are safe from any thread, and take real paths."""

    def __init__(self, cache: Path) -> None:
        self._cache = cache
        self._indexers: dict[Path, Indexer] = {}
        self._embedders: dict[Path, VectorIndexer] = {}
        self._lock = threading.Lock()

    def search(
        self,
        query: str,
        root: Path,
        access: ReadAccess,
        limit: int = 5,
        *,
        encoder: TextEncoder | None = None,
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
        rebuilt, cancelled = False, cancelled or threading.Event()
        while True:
            try:
                indexer = self._refresh(root, access, cancelled, progress)
                if indexer.huge:
                    return _unagreed(root, "is very large")
                notes = [] if indexer.complete else [f"{indexer.status} A later search may find more."]
                vector = None
                if encoder:
                    vector, pending = self._embed(query, root, encoder, cancelled, progress)
                    notes += pending
                return self._answer(query, vector, root, access, limit, notes, indexer.passed_over)
            except sqlite3.DatabaseError as error:
                if rebuilt or getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 255 not in _DAMAGED:
                    raise ToolError(f"The search index in {self._cache} cannot be used: {error}.") from None
                rebuilt = True
                self._discard(root)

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

    def erase(self, root: Path, denied: Callable[[Path], bool]) -> None:
        """Take some files out of one index, without reading the folder."""
        try:
            with PassageIndex.open(self._directory(root)) as index:
                if paths := list(filter(denied, map(Path, index.stamps()))):
                    self._stop(root)
                    index.erase(paths)
        except sqlite3.DatabaseError:
            self._discard(root)

    def delete_unused(self) -> None:
        """Also the indexes that another version of Lathe made."""
        for root in self.indexed():
            directory = self._directory(root)
            with suppress(OSError):  # another process is using it, or has deleted it
                if time.time() - directory.stat().st_mtime > KEPT_DAYS * 86400 and not self.has_consent(root):
                    self.delete(root)
                for file in directory.glob("index-*"):
                    if not file.name.startswith(FILE_NAME):
                        file.unlink()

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
            if not indexer.wait(cancelled, progress):
                return indexer
            if indexer.started > asked:
                if indexer.error:
                    raise indexer.error
                return indexer

    def _embed(
        self, query: str, root: Path, encoder: TextEncoder, cancelled: threading.Event, progress: Progress | None
    ) -> tuple[Vector | None, list[str]]:
        """The query's vector, and notes. Whatever goes wrong with the model, the search goes on by keywords."""
        from lathe.search.vectors import VectorIndexer

        with PassageIndex.open(self._made(root)) as index:
            missing, size = index.use_embedder(encoder.model), index.size()
        try:
            vector = encoder.encode(shortened(query)) if size and query.strip() else None
            if missing:
                with self._lock:
                    if not (job := self._embedders.get(root)) or job.ended.is_set():
                        job = self._embedders[root] = VectorIndexer(self._directory(root), encoder, missing)
                if not job.wait(cancelled, progress):
                    return vector, [job.status]
                if job.error:
                    raise job.error
        except LatheError as error:
            return None, [f"Searched by words alone. {error}"]
        return vector, []

    def _answer(
        self,
        query: str,
        vector: Vector | None,
        root: Path,
        access: ReadAccess,
        limit: int,
        notes: list[str],
        passed_over: list[Path],
    ) -> SearchResults:
        def usable(passage: StoredPassage) -> bool:
            return is_unchanged(passage.path, passage.stamp) and access.allowed(passage.path)

        with PassageIndex.open(self._made(root)) as index:
            found = retrieve(index, query, limit, usable, vector)
            if leaky := {it.path for it in found if access.redact(it.text) != it.text}:  # a key that is new to Lathe
                index.erase(leaky)
            problems = [note for path, note in index.notes() if access.allowed(path)]
        notes += problems[:MOST_NAMED]
        if len(problems) > MOST_NAMED:
            notes.append(f"{len(problems) - MOST_NAMED:,} more files were left out in part or in whole.")
        if passed := sorted(filter(access.allowed, passed_over[:100])):
            names = [path.relative_to(root).as_posix() for path in passed[:MOST_NAMED]]
            more = len(passed_over) - len(names)
            notes.append(
                f"Not searched (hidden, linked or not text): {', '.join(names)}{f' and {more:,} more' * bool(more)}."
            )
        return SearchResults(
            tuple(replace(it, text=access.redact(it.text), place=access.redact(it.place)) for it in found),
            tuple(map(access.redact, notes)),
        )

    def _stop(self, root: Path) -> None:
        for job in filter(None, (self._indexers.pop(root, None), self._embedders.pop(root, None))):
            job.stop()

    def _discard(self, root: Path) -> None:
        self._stop(root)
        for file in self._directory(root).glob("index-*"):
            file.unlink(missing_ok=True)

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
