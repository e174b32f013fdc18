"""What a call will do to the world. Rules match these; a call with none is pure."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Read:
    """Reads a file, or anything under a folder."""

    path: Path


@dataclass(frozen=True, slots=True)
class Write:
    """Creates or changes a file, or anything under a folder."""

    path: Path
    follow: bool = True
    """False if a link at ``path`` is itself what changes, as in a move or a deletion."""


@dataclass(frozen=True, slots=True)
class Reach:
    """Makes a request to a host, whose name is lower-case ASCII with no final dot."""

    host: str
    url: str = ""
    method: str = "GET"
    private: bool = False
    """The host is, or resolves to, a loopback or private address."""


@dataclass(frozen=True, slots=True)
class Run:
    """Starts a program: exactly this argument list, in this folder."""

    command: tuple[str, ...]
    folder: Path
    network: bool = False
    writes: bool = True
    """False when the sandbox holds the workspace read-only."""


@dataclass(frozen=True, slots=True)
class Foreign:
    """Runs a plugin's or an MCP server's code, which Lathe cannot see into."""

    source: str


Effect = Read | Write | Reach | Run | Foreign
