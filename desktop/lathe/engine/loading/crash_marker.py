"""Noticing that Lathe died while llama.cpp was computing, which no exception can report."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from lathe.engine.cache.prompt_cache import digest

SAFE_SETTINGS = {
    "gpu_layers": 0,
    "context_size": 4096,
    "batch_size": 128,
    "flash_attention": False,
    "kv_type": "f16",
    "parallel": 1,
}
"""Overrides that need no GPU and little memory."""


class CrashMarker:
    """Native crash detection.

    A marker file lasts as long as the model computes. One whose process is gone is a crash.
    """

    def __init__(self, cache: Path, model: Path) -> None:
        self._folder = cache / "engine" / "running"
        self._name = digest(str(model.resolve()))

    def count(self) -> int:
        """How many times Lathe has died with this model since it last finished a reply."""
        return len(self._stale())

    def forgive(self) -> None:
        for marker in self._stale():
            marker.unlink(missing_ok=True)

    @contextmanager
    def watching(self) -> Iterator[None]:
        marker = self._folder / f"{self._name}-{secrets.token_hex(4)}.{os.getpid()}"
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            marker.touch()
        try:
            yield
        finally:
            with suppress(OSError):
                marker.unlink()

    def _stale(self) -> list[Path]:
        markers = self._folder.glob(f"{self._name}-*.*")
        return [path for path in markers if path.suffix[1:].isdigit() and not psutil.pid_exists(int(path.suffix[1:]))]
