"""Processed prompts kept on disk, so that a restart or a change of chat does not mean reading them again.

This is a cache: anything in it may be deleted at any time. An entry is two files under one checksum:
llama.cpp's state followed by any checkpoints (``.state``), and notes on what they hold (``.json``).
"""

import hashlib
import os
import secrets
import shutil
import time
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel

if TYPE_CHECKING:
    from lathe.engine.cache.kv_cache import KVCache
    from lathe.engine.llama.context import Snapshot

DEFAULT_CAP_MB = 4096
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


class CacheMetadata(BaseModel, defer_build=True):
    """The tokens, checkpoints and checksum of a saved KV cache."""

    tokens: list[int]
    checkpoints: dict[int, int]
    """The size in bytes of the checkpoint at each length."""
    checksum: int = 0

    def checksum_with(self, state: Path) -> int:
        checksum = zlib.crc32(self.model_dump_json(exclude={"checksum"}).encode())
        with state.open("rb", buffering=0) as file:
            while block := file.read(2**18):
                checksum = zlib.crc32(block, checksum)
        return checksum


@dataclass(frozen=True, slots=True)
class CacheEntry:
    """The files of one KV cache that is saved on disk."""

    state: Path

    @property
    def notes(self) -> Path:
        return self.state.with_suffix(".json")

    def drop(self) -> None:
        for path in (self.notes, self.state):
            with suppress(OSError):
                path.unlink()


class PromptCache:
    """The prompt cache on disk: saved KV cache states of chats and shared prefixes, with LRU eviction."""

    def __init__(self, cache: Path, key: str, cap_mb: int) -> None:
        """``key`` stands for everything that a state depends on: the model, the build and the settings."""
        self._cache = cache
        self._key = key
        self._cap = cap_mb * 2**20
        self.enabled = cap_mb > 0

    def chat(self, chat_id: str) -> CacheEntry:
        return CacheEntry(_chat_folder(self._cache, chat_id) / f"{self._key}.state")

    def prefix(self, tokens: Sequence[int]) -> CacheEntry:
        return CacheEntry(_root(self._cache) / "prefixes" / f"{digest((self._key, tokens))}.state")

    def open(self, entry: CacheEntry) -> None:
        """Let an entry be written. Deleting its folder takes that back."""
        if self.enabled:
            with suppress(OSError):
                entry.state.parent.mkdir(mode=0o700, parents=True, exist_ok=True)

    def peek(self, entry: CacheEntry) -> CacheMetadata | None:
        if self.enabled and entry.notes.exists():
            try:
                return CacheMetadata.model_validate_json(entry.notes.read_bytes())
            except (OSError, ValueError):
                entry.drop()
        return None

    def load(self, entry: CacheEntry, notes: CacheMetadata, memory: "KVCache") -> bool:
        """Replace what ``memory`` holds. An entry that is damaged is dropped."""
        with suppress(OSError):
            if notes.checksum == notes.checksum_with(entry.state):
                with entry.state.open("rb") as file:
                    file.seek(-sum(notes.checkpoints.values()), os.SEEK_END)
                    checkpoints: dict[int, Snapshot] = {at: file.read(size) for at, size in notes.checkpoints.items()}
                entry.state.touch()
                if memory.load(entry.state, notes.tokens, checkpoints):
                    return True
        entry.drop()
        return False

    def save(self, entry: CacheEntry, memory: "KVCache") -> None:
        """Does nothing if the entry is not open, would not fit under the cap, or cannot be written."""
        sizes = {at: len(data) for at, data in memory.checkpoints.items()}
        if (
            memory.context.state_size(memory.sequence, partial=False) + sum(sizes.values()) > self._cap
            or not entry.state.parent.exists()
        ):
            return
        draft = CacheEntry(entry.state.with_name(f"{secrets.token_hex(6)}.state"))
        with suppress(OSError):
            if memory.context.save(draft.state, memory.sequence):
                with draft.state.open("ab") as file:
                    file.writelines(memory.checkpoints.values())
                notes = CacheMetadata(tokens=memory.tokens, checkpoints=sizes)
                notes.checksum = notes.checksum_with(draft.state)
                draft.notes.write_bytes(notes.model_dump_json().encode())
                draft.state.replace(entry.state)
                draft.notes.replace(entry.notes)
        draft.drop()
        with suppress(OSError):
            self._trim()

    def _trim(self) -> None:
        """Drop the entries that were used longest ago, until the rest fit."""
        room = self._cap
        for state in sorted(_root(self._cache).glob("*/*.state"), key=lambda path: -path.stat().st_mtime):
            entry = CacheEntry(state)
            room -= sum(path.stat().st_size for path in (entry.state, entry.notes) if path.exists())
            if room < 0:
                entry.drop()
        for folder in _root(self._cache).iterdir():
            if folder.stat().st_mtime < time.time() - _ABANDONED_SECONDS and not any(folder.iterdir()):
                folder.rmdir()
