"""What does a job. A runner is an async context manager that loads the model once and yields an ``Attempt``."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Conditions:
    """What both runners are given."""

    model: Path
    threads: int
    max_tokens: int
    """For one reply."""
    options: dict[str, str] = field(default_factory=dict)
    settings: Path | None = None
    llama_server: Path | None = None


@dataclass
class Transcript:
    """Filled in as a job runs, so that one which is cut short keeps what it had."""

    events: list[dict[str, Any]] = field(default_factory=list)
    """In the form of ``lathe ask --json``."""
    answer: str = ""
    ended: str = ""
    read: int = 0
    """Prompt tokens that were not cached."""
    cached: int = 0
    written: int = 0
    outside: list[str] = field(default_factory=list)
    """What was refused because it reached out of the job's folder."""

    def count(self, prompt: int, cached: int, written: int) -> None:
        self.read += prompt - cached
        self.cached += cached
        self.written += written


Attempt = Callable[[Sequence[str], Path, Transcript], Awaitable[None]]
"""Says each turn in one chat, in a folder."""
