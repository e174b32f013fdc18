"""Processed prompts kept on disk, so that a restart or a change of chat does not mean reading them again.

This is a cache: anything in it may be deleted at any time. Each entry is llama.cpp's state (``.state``) and
our notes on it (``.npz``), in a folder for its chat. Both are checksummed.
"""

import hashlib
import secrets
import shutil
import time
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import BadZipFile

if TYPE_CHECKING:
    from lathe.engine.memory import Memory

DEFAULT_CAP_MB = 4096
_DAMAGE = (OSError, ValueError, KeyError, EOFError, BadZipFile, RuntimeError, zlib.error)
_ABANDONED_SECONDS = 24 * 3600


def forget_chat(cache: Path, chat_id: str) -> None:
    """Delete a chat's state, for every model. A model that has the chat in memory will not save it again."""
    shutil.rmtree(_chat_folder(cache, chat_id), ignore_errors=True)


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:24]


def _root(cache: Path) -> Path:
    return cache / "engine" / "states"


def _chat_folder(cache: Path, chat_id: str) -> Path:
    return _root(cache) / f"chat-{digest(chat_id)}"


@dataclass(frozen=True, slots=True)
class Entry:
    state: Path

    @property
    def notes(self) -> Path:
        return self.state.with_suffix(".npz")

    def drop(self) -> None:
        for path in (self.notes, self.state):
            with suppress(OSError):
                path.unlink()


class Saved:
    def __init__(self, cache: Path, key: str, cap_mb: int) -> None:
        """``key`` stands for everything that a state depends on: the model, the build and the settings."""
        self._cache = cache
        self._key = key
        self._cap = cap_mb * 2**20
        self.enabled = cap_mb > 0

    def chat(self, chat_id: str) -> Entry:
        return Entry(_chat_folder(self._cache, chat_id) / f"{self._key}.state")

    def prefix(self, tokens: Sequence[int]) -> Entry:
        return Entry(_root(self._cache) / "prefixes" / f"{digest((self._key, tokens))}.state")

    def open(self, entry: Entry) -> None:
        """Let an entry be written. Deleting its folder takes that back."""
        if self.enabled:
            with suppress(OSError):
                entry.state.parent.mkdir(mode=0o700, parents=True, exist_ok=True)

    def peek(self, entry: Entry) -> tuple[list[int], list[int]]:
        """The tokens in an entry, and where its checkpoints are. Nothing if it is missing or damaged."""
        import numpy as np

        if self.enabled and entry.notes.exists():
            try:
                with entry.notes.open("rb") as file, np.load(file) as notes:
                    return notes["tokens"].tolist(), notes["checkpoints"].tolist()
            except _DAMAGE:
                entry.drop()
        return [], []

    def load(self, entry: Entry, memory: "Memory") -> bool:
        """Replace what ``memory`` holds. An entry that is damaged is dropped."""
        import numpy as np

        try:
            with entry.notes.open("rb") as file, np.load(file) as notes:
                if notes["checksum"] != _checksum(entry.state):
                    raise ValueError("the state is not the one that the notes describe")
                tokens = notes["tokens"].tolist()
                checkpoints = {at: notes[f"at{at}"] for at in notes["checkpoints"].tolist()}
            entry.state.touch()
        except _DAMAGE:
            entry.drop()
            return False
        memory.clear()
        if not memory.context.load(entry.state):
            memory.clear()
            entry.drop()
            return False
        memory.adopt(tokens, checkpoints)
        return True

    def save(self, entry: Entry, memory: "Memory") -> None:
        """Does nothing if the entry is not open, would not fit under the cap, or cannot be written."""
        import numpy as np

        size = memory.context.state_size(partial=False) + sum(data.size for data in memory.checkpoints.values())
        if size > self._cap or not entry.state.parent.exists():
            return
        draft = Entry(entry.state.with_name(f"{secrets.token_hex(6)}.state"))
        with suppress(OSError):
            if memory.context.save(draft.state):
                np.savez(
                    draft.notes,
                    allow_pickle=False,
                    tokens=np.array(memory.tokens, np.int32),
                    checksum=_checksum(draft.state),
                    checkpoints=np.array(list(memory.checkpoints), np.int32),
                    **{f"at{at}": data for at, data in memory.checkpoints.items()},
                )
                draft.state.replace(entry.state)
                draft.notes.replace(entry.notes)
        draft.drop()
        with suppress(OSError):
            self._trim()

    def _trim(self) -> None:
        """Drop the entries that were used longest ago, until the rest fit."""
        room = self._cap
        for state in sorted(_root(self._cache).glob("*/*.state"), key=lambda path: -path.stat().st_mtime):
            entry = Entry(state)
            room -= sum(path.stat().st_size for path in (entry.state, entry.notes) if path.exists())
            if room < 0:
                entry.drop()
        for folder in _root(self._cache).iterdir():
            if folder.stat().st_mtime < time.time() - _ABANDONED_SECONDS and not any(folder.iterdir()):
                folder.rmdir()


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb", buffering=0) as file:
        while block := file.read(2**18):
            checksum = zlib.crc32(block, checksum)
    return checksum
