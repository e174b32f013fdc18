"""The full-text (inverted) index of one folder, in SQLite FTS5, with its passages' vectors."""

import math
import os
import sqlite3
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from lathe.core.words import FTS5_TOKENIZER, term_string
from lathe.search.chunking import Chunk

FILE_NAME = f"index-2-{unicodedata.unidata_version}.db"
"""Raise the number whenever passages or terms would come out differently: a row is deleted by its terms."""
WEIGHTS = (1.0, 1.0)
"""Of a passage's title, which is its file's path and its heading, and of its text."""
COMMON = 1000
"""A term in so many passages is slow to count, and its count hardly changes until the index's size does."""

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS files (
    id INTEGER PRIMARY KEY, path BLOB UNIQUE, stamp TEXT, is_table INTEGER, note TEXT,
    passages INTEGER, embedded INTEGER
);
CREATE INDEX IF NOT EXISTS files_to_embed ON files (id) WHERE embedded < passages;
CREATE TABLE IF NOT EXISTS passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, file INTEGER, page INTEGER, place TEXT, title TEXT, text TEXT
);
CREATE INDEX IF NOT EXISTS passages_by_file ON passages (file);
CREATE VIRTUAL TABLE IF NOT EXISTS terms USING fts5(title, text, content='', tokenize="{FTS5_TOKENIZER}");
CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab(terms, row);
CREATE TABLE IF NOT EXISTS vectors (file INTEGER, data BLOB);
CREATE INDEX IF NOT EXISTS vectors_by_file ON vectors (file);
CREATE TABLE IF NOT EXISTS embedder (id INTEGER PRIMARY KEY, model TEXT);
INSERT INTO terms (terms, rank) VALUES ('hashsize', 8000000);
PRAGMA user_version = 1;
COMMIT;
"""


@dataclass(frozen=True, slots=True)
class IndexedFile:
    """A file as it goes into the index."""

    path: Path
    stamp: str
    title: str = ""
    chunks: Sequence[Chunk] = ()
    is_table: bool = False
    note: str = ""
    """What was left out of it, or why it cannot be read."""


@dataclass(frozen=True, slots=True)
class StoredPassage:
    """A passage as it comes out of the index."""

    id: int
    path: Path
    stamp: str
    is_table: bool
    page: int | None
    place: str
    title: str
    text: str

    @property
    def fields(self) -> tuple[str, str]:
        return term_string(self.title), term_string(self.text)


class PassageIndex:
    """One connection to an index. Each change is a transaction, so processes can share it, and be killed."""

    def __init__(self, connection: sqlite3.Connection, directory: Path) -> None:
        self._db = connection
        self._directory = directory

    @classmethod
    @contextmanager
    def open(cls, directory: Path) -> Iterator["PassageIndex"]:
        with closing(sqlite3.connect(directory / FILE_NAME, timeout=30, isolation_level=None)) as db:
            db.execute("PRAGMA synchronous = NORMAL")
            db.execute("PRAGMA secure_delete = ON")
            if not db.execute("PRAGMA user_version").fetchone()[0]:
                from filelock import FileLock

                with FileLock(directory / "create.lock"):  # the switch to WAL does not wait for a busy database
                    db.execute("PRAGMA page_size = 16384")
                    db.execute("PRAGMA journal_mode = WAL")
                    db.executescript(_SCHEMA)
            yield cls(db, directory)

    @contextmanager
    def transaction(self, mode: str = "DEFERRED") -> Iterator[None]:
        self._db.execute(f"BEGIN {mode}")
        with self._db:
            yield

    def stamps(self) -> dict[str, str]:
        """By path."""
        return {os.fsdecode(path): stamp for path, stamp in self._db.execute("SELECT path, stamp FROM files")}

    def notes(self) -> list[tuple[Path, str]]:
        """Those on files that gave no text at all come first."""
        rows = self._db.execute("SELECT path, note FROM files WHERE note != '' ORDER BY passages > 0, path")
        return [(Path(os.fsdecode(path)), note) for path, note in rows]

    def put(self, files: Iterable[IndexedFile]) -> None:
        """Add or replace them."""
        with self.transaction("IMMEDIATE"):
            for file in files:
                self._remove(file.path)
                facts = (os.fsencode(file.path), file.stamp, file.is_table, file.note, len(file.chunks))
                file_id = self._db.execute("INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, 0)", facts).lastrowid
                for chunk in file.chunks:
                    title = f"{file.title}\n{chunk.heading}".strip()
                    row = (file_id, chunk.page, chunk.place, title, chunk.text)
                    row_id = self._db.execute("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid
                    terms = (row_id, term_string(title), term_string(chunk.text))
                    self._db.execute("INSERT INTO terms (rowid, title, text) VALUES (?, ?, ?)", terms)

    def remove(self, paths: Iterable[Path]) -> None:
        with self.transaction("IMMEDIATE"):
            for path in paths:
                self._remove(path)

    def erase(self, paths: Iterable[Path]) -> None:
        """Remove them, and leave nothing of them on disk. FTS5 keeps a deleted row's terms until it merges."""
        self.remove(paths)
        self._db.execute("INSERT INTO terms (terms) VALUES ('optimize')")
        self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def size(self) -> int:
        """In passages."""
        return int(self._db.execute("SELECT total(passages) FROM files").fetchone()[0])

    def frequency(self, term: str, size: int) -> int:
        """How many passages hold it, in this index of ``size`` passages."""
        known = _common_terms(self._directory, round(50 * math.log(size + 1)))
        if term in known:
            return min(known[term], size)
        count: int = (self._db.execute("SELECT doc FROM vocabulary WHERE term = ?", (term,)).fetchone() or [0])[0]
        if count >= COMMON:
            known[term] = count
        return count

    def shortlist(self, terms: Sequence[str], limit: int) -> list[int]:
        """The ids of the passages that FTS5 ranks highest for any of the terms."""
        sql = "SELECT rowid FROM terms WHERE terms MATCH ? ORDER BY bm25(terms, ?, ?), rowid LIMIT ?"
        query = " OR ".join(f'"{term}"' for term in terms)
        return [row for (row,) in self._db.execute(sql, (query, *WEIGHTS, limit))] if terms else []

    def passages(self, ids: Iterable[int]) -> dict[int, StoredPassage]:
        rows = self._db.execute(
            "SELECT passages.id, path, stamp, is_table, page, place, title, text FROM passages "
            "JOIN files ON files.id = file WHERE passages.id IN (SELECT value FROM json_each(?))",
            (str(list(ids)),),
        )
        return {row: StoredPassage(row, Path(os.fsdecode(path)), *rest) for row, path, *rest in rows}

    def use_embedder(self, model: str) -> int:
        """Drop the vectors of any other model. Returns how many passages have none."""
        if not self._embeds_with(model):
            with self.transaction("IMMEDIATE"):
                self._db.execute("DELETE FROM vectors")
                self._db.execute("UPDATE files SET embedded = 0")
                self._db.execute("REPLACE INTO embedder VALUES (1, ?)", (model,))
        sql = "SELECT total(passages - embedded) FROM files WHERE embedded < passages"
        return int(self._db.execute(sql).fetchone()[0])

    def without_vectors(self, limit: int) -> dict[int, str]:
        """The next texts to embed, by id. All are of one file."""
        with self.transaction():
            file = self._db.execute("SELECT id, embedded FROM files WHERE embedded < passages LIMIT 1").fetchone()
            sql = "SELECT id, title || char(10) || text FROM passages WHERE file = ? ORDER BY id LIMIT ?, ?"
            return dict(self._db.execute(sql, (*file, limit))) if file else {}

    def put_vectors(self, model: str, ids: Sequence[int], data: bytes) -> bool:
        """False if the index has gone over to another model. Left out if the passages are gone, or have vectors."""
        with self.transaction("IMMEDIATE"):
            if not self._embeds_with(model):
                return False
            file = self._db.execute(
                "SELECT file FROM passages JOIN files ON files.id = file WHERE passages.id = ?1 "
                "AND embedded = ?1 - (SELECT min(id) FROM passages WHERE file = files.id)",
                (ids[0],),
            ).fetchone()
            if file:
                self._db.execute("INSERT INTO vectors VALUES (?, ?)", (*file, data))
                self._db.execute("UPDATE files SET embedded = embedded + ? WHERE id = ?", (len(ids), *file))
            return True

    def vectors(self) -> Iterator[bytes]:
        return (data for (data,) in self._db.execute("SELECT data FROM vectors"))

    def _embeds_with(self, model: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM embedder WHERE model = ?", (model,)).fetchone())

    def _remove(self, path: Path) -> None:
        if not (file := self._db.execute("SELECT id FROM files WHERE path = ?", (os.fsencode(path),)).fetchone()):
            return
        rows = self._db.execute("SELECT id, title, text FROM passages WHERE file = ?", file)
        self._db.executemany(
            "INSERT INTO terms (terms, rowid, title, text) VALUES ('delete', ?, ?, ?)",
            ((row, term_string(title), term_string(text)) for row, title, text in rows),
        )
        self._db.execute("DELETE FROM passages WHERE file = ?", file)
        self._db.execute("DELETE FROM vectors WHERE file = ?", file)
        self._db.execute("DELETE FROM files WHERE id = ?", file)


@lru_cache(maxsize=4)
def _common_terms(directory: Path, size_step: int) -> dict[str, int]:
    """The counts that are remembered for an index, while its size stays within one step of 2%."""
    return {}
