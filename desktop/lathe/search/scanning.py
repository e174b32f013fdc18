"""Crawling a folder for the files to index, and telling when one has changed."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from lathe.documents.reader import can_extract
from lathe.tables.schema import is_table

_GENERATED = {"node_modules", "__pycache__", "site-packages"}


@dataclass(frozen=True, slots=True)
class ScannedFile:
    """A file, or a folder that is not entered."""

    path: Path
    size: int = 0
    stamp: str = ""
    """Changes whenever the file does. Empty for what is passed over."""


def scan(root: Path, allowed: Callable[[Path], bool]) -> Iterator[ScannedFile]:
    """What may be read under a real path. Links, hidden files, installed packages and media are passed over."""
    if not root.is_dir():
        yield current(root)
        return
    folders = [root]
    while folders:
        folder = folders.pop()
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    if not allowed(path := folder / entry.name):
                        continue
                    if entry.name.startswith((".", "~$")) or entry.name in _GENERATED:
                        yield ScannedFile(path)
                    elif entry.is_dir(follow_symlinks=False):
                        folders.append(path)
                    elif entry.is_file(follow_symlinks=False) and _has_text(path.suffix):
                        yield current(path)
                    else:
                        yield ScannedFile(path)
        except OSError:
            yield ScannedFile(folder)


def current(path: Path) -> ScannedFile:
    try:
        facts = path.lstat()
    except OSError:
        return ScannedFile(path)
    return ScannedFile(path, facts.st_size, f"{facts.st_size} {facts.st_mtime_ns} {facts.st_ctime_ns}")


def is_unchanged(path: Path, stamp: str) -> bool:
    """Whether it is the file that was scanned, with no link since put in its way."""
    return current(path).stamp == stamp and os.path.realpath(path) == str(path)


@lru_cache(maxsize=256)
def _has_text(suffix: str) -> bool:
    return can_extract(sample := Path(f"file{suffix}")) or is_table(sample)
