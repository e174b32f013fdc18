"""Matching a rule's tool, path and host."""

import ipaddress
import os
import re
import socket
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import urlsplit

from lathe.core.context import expanded
from lathe.core.effects import Reach
from lathe.core.rules import split_host

IGNORES_CASE = sys.platform in ("darwin", "win32")
Parts = tuple[str, ...]


def matches(pattern: str, text: str) -> bool:
    """``*`` and ``?`` are wildcards. Brackets are not, since folders have them in their names."""
    return fnmatchcase(text, pattern.replace("[", "[[]"))


def has_wildcard(text: str) -> bool:
    return "*" in text or "?" in text


def real(path: Path) -> Path:
    """Like ``Path.resolve``, but a loop of links is no error."""
    return Path(os.path.realpath(path))


def parts_of(path: Path) -> Parts:
    """In the form in which paths are compared."""
    parts = folded(path.parts)
    if sys.platform == "darwin" and parts[1:4] == ("system", "volumes", "data"):  # a firmlink, which nothing resolves
        return (parts[0], *parts[4:])
    return parts


def inside(parts: Parts, folder: Parts) -> bool:
    return parts[: len(folder)] == folder


class PathPattern:
    """A relative pattern starts at the workspace. One with no wildcard covers all that is under it.

    A ``wide`` pattern, for a rule that restricts, also covers all that is under each match, and
    starts anywhere if it begins with ``**``.
    """

    def __init__(self, given: Parts, workspace: Path, *, wide: bool) -> None:
        plain = next((index for index, part in enumerate(given) if has_wildcard(part)), len(given))
        self.base = _followed(workspace, given[:plain], inside_too=wide)
        self.start = () if wide and given[:1] == ("**",) else parts_of(self.base)
        head, self._tail = list(folded(given[plain:])), ["**"] if wide or plain == len(given) else []
        while head and not head[-1].strip("*"):
            self._tail.insert(0, head.pop())
        self._head = head
        self.literal: str = max(re.split("[*?]", "*".join(head)), key=len)
        """Text that every match holds, after ``start``."""
        self.key = (self.start, head, self._tail)

    def depth(self, path: Parts) -> int | None:
        """How far down ``path`` the pattern names it, which is how specific it is; ``None`` if it does not match."""
        if not inside(path, self.start):
            return None
        ends = _advance(self._head, path, {len(self.start)})
        return max((end for end in ends if len(path) in _advance(self._tail, path, {end})), default=None)


def path_patterns(text: str, workspace: Path, *, wide: bool) -> list[PathPattern]:
    """A bare name such as ``.env`` restricts at any depth in the workspace."""
    given = expanded(text).parts
    bare = wide and given == (text.rstrip("/\\"),) and given[0] not in ("..", "**")
    return [PathPattern(each, workspace, wide=wide) for each in ([given, ("*", "**", *given)] if bare else [given])]


def host_rank(pattern: str, reach: Reach) -> int | None:
    """How specific ``pattern`` is; ``None`` if it does not match."""
    name, port = split_host(pattern)
    if port not in (None, port_of(reach)):
        return None
    if "*" not in name:
        return 1000 + (port is not None) if _canonical(name) == _canonical(reach.host) else None
    return 2 * len(name.replace("*", "")) + (port is not None) if matches(name, _canonical(reach.host)) else None


def names_address(pattern: str) -> bool:
    """Whether a rule's host is itself an address, rather than a name that could come to point anywhere."""
    name = split_host(pattern)[0]
    return "*" not in name and (name == "localhost" or name.endswith(".localhost") or _address(name) is not None)


def port_of(reach: Reach) -> int | None:
    url = urlsplit(reach.url)
    return url.port or {"http": 80, "https": 443}.get(url.scheme)


def _advance(segments: Sequence[str], path: Parts, positions: set[int]) -> set[int]:
    """Where in ``path`` the segments can end, having started at one of ``positions``."""
    for segment in segments:
        if segment == "**":
            positions = set(range(min(positions, default=len(path) + 1), len(path) + 1))
        else:
            positions = {at + 1 for at in positions if at < len(path) and matches(segment, path[at])}
    return positions


def _followed(workspace: Path, parts: Parts, *, inside_too: bool) -> Path:
    """An allow rule follows no link inside the workspace, where a program could plant one to stretch it."""
    path = workspace
    for part in parts:
        step = path / part
        if part == "..":
            step = path.parent
        elif (inside_too or not path.is_relative_to(workspace)) and (os.name == "nt" or os.path.islink(step)):  # noqa: PTH114 (never raises)
            step = real(step)
        path = step
    return path


def folded(names: Iterable[str]) -> Parts:
    """Composed, so that a name matches however its accents are stored, and without case where the disk has none."""
    composed = [name if name.isascii() else unicodedata.normalize("NFC", name) for name in names]
    return tuple(map(str.casefold, composed) if IGNORES_CASE else composed)


def _canonical(host: str) -> str:
    return _address(host) or host


def _address(host: str) -> str | None:
    """One spelling for each address: ``2130706433`` and ``::ffff:127.0.0.1`` are both ``127.0.0.1``."""
    try:
        if re.fullmatch("[0-9][0-9a-fx.]*", host):
            return socket.inet_ntoa(socket.inet_aton(host))
        address = ipaddress.IPv6Address(host)
    except (OSError, ValueError):
        return None
    return str(address.ipv4_mapped or address)
