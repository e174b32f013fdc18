"""Matching a path against many rules at once, and finding the files that rules name, under any of their names."""

import os
import stat
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Generic, TypeVar

from lathe.agent.permissions.patterns import Parts, PathPattern, folded, inside, parts_of, real
from lathe.system.listings import Listing, Walk, search, walk

T = TypeVar("T")
Inode = tuple[int, int]

MOST_FOLDERS = 5000
"""How much of a workspace is searched for links before a read or a write, the shallowest first."""
MOST_FILES = 5000
"""How much of one denied folder is searched for hard links."""


class PathIndex(Generic[T]):
    """Path patterns, each with a value. Only those that start above a path and share text with it are tried."""

    def __init__(self, patterns: Iterable[tuple[PathPattern, T]]) -> None:
        self._by_start: dict[Parts, list[tuple[str, PathPattern, T]]] = {}
        self._patterns = []
        for pattern, value in patterns:
            self._patterns.append(pattern)
            self._by_start.setdefault(pattern.start, []).append((pattern.literal, pattern, value))

    def matching(self, parts: Parts) -> dict[T, int]:
        """Each value whose pattern matches, with how specific that is."""
        found: dict[T, int] = {}
        for length in range(len(parts) + 1 if self._by_start else 0):
            if candidates := self._by_start.get(parts[:length]):
                text = "/".join(parts[length:])
                for _, pattern, value in [it for it in candidates if it[0] in text]:
                    if (depth := pattern.depth(parts)) is not None:
                        found[value] = max(depth, found.get(value, 0))
        return found

    def named(self, workspace: Path, most_folders: int | None = None, *, only_links: bool = False) -> set[Path]:
        """The outermost paths that exist and match. Wildcards are looked for only in the workspace."""
        plain = [pattern for pattern in self._patterns if pattern.depth(pattern.start) is not None and pattern.start]
        exists = os.path.islink if only_links else os.path.lexists
        found = {path for pattern in plain for path in _spellings(pattern.base) if exists(path)}

        def matches(folders: Walk) -> Iterator[Path]:
            for listing, inner in islice(folders, most_folders):
                if only_links:
                    names = listing.links and self._among(listing, listing.links)
                else:
                    names = listing.noted(self._key, lambda it: self._among(it, it.names))
                if names:
                    inner[:] = set(inner).difference(names)
                    yield from (Path(listing.path, name) for name in names)

        if len(plain) < len(self._patterns) or not all(str(pattern.base).isascii() for pattern in plain):
            found |= search(workspace, (self._key, most_folders, only_links), matches)
        return found

    @cached_property
    def _key(self) -> str:
        return repr([pattern.key for pattern in self._patterns])

    def _among(self, listing: Listing, names: list[str]) -> list[str]:
        folder = parts_of(Path(listing.path)) if names else ()
        if not names or self.matching(folder):
            return []
        return [name for name, part in zip(names, folded(names), strict=True) if self.matching((*folder, part))]


class OtherNames:
    """The restricted paths that lead to a real path: symbolic links to it or to its folder, and its hard links."""

    def __init__(
        self, restricted: PathIndex[T], workspace: Path, secrets: Iterable[Path], written: Mapping[Path, set[Path]]
    ) -> None:
        self._restricted = restricted
        self._workspace = workspace
        self._secrets = secrets
        self._written = written

    def of(self, path: Path, parts: Parts) -> list[Path]:
        names = [link.joinpath(*path.parts[len(target) :]) for link, target in self._links if inside(parts, target)]
        names += [name for name in tuple(self._written.get(path, ())) if real(name) == path]
        if inode := _shared_inode(path):
            names += self._hard_links.get(inode, ())
        return names

    @cached_property
    def _links(self) -> list[tuple[Path, Parts]]:
        links = self._restricted.named(self._workspace, MOST_FOLDERS, only_links=True)
        return [(link, parts_of(real(link))) for link in links]

    @cached_property
    def _hard_links(self) -> dict[Inode, list[Path]]:
        return _by_inode(chain(self._secrets, self._restricted.named(self._workspace, MOST_FOLDERS)))


def with_hard_links(paths: set[Path], workspace: Path) -> set[Path]:
    """With the other names in the workspace of the files at or under these paths."""
    inodes = _by_inode(paths)
    return paths | {path for path in (_files(workspace) if inodes else ()) if _shared_inode(path) in inodes}


def _by_inode(tops: Iterable[Path]) -> dict[Inode, list[Path]]:
    found = defaultdict(list)
    for top in tops:
        for path in (top, *islice(_files(top), MOST_FILES)):
            if inode := _shared_inode(real(path) if path is top else path):
                found[inode].append(path)
    return found


def _files(folder: Path) -> Iterator[Path]:
    return (Path(listing.path, name) for listing, _ in walk(folder) for name in listing.files)


def _shared_inode(path: Path) -> Inode | None:
    with suppress(OSError, ValueError):
        info = os.lstat(path)
        if info.st_nlink > 1 and stat.S_ISREG(info.st_mode):
            return info.st_dev, info.st_ino
    return None


def _spellings(path: Path) -> list[Path]:
    text = str(path)
    if text.isascii():
        return [path]
    return [path, Path(unicodedata.normalize("NFC", text)), Path(unicodedata.normalize("NFD", text))]
