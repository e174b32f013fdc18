"""Secret redaction: masking API keys in a call's arguments, progress and result."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from lathe.core.results import Result

Redact = Callable[[str], str]
HOLD_SECONDS = 0.3
LONGEST_HELD = 65_536


def masked(value: Any, redact: Redact) -> Any:
    """Any JSON value, with every string in it redacted."""
    text = json.dumps(value, default=str)
    return value if redact(text) == text else _mask_strings(json.loads(text), redact)


def masked_result(result: Result, redact: Redact) -> Result:
    data = result.to_json()
    clean = masked(data, redact)
    return result if clean is data else Result.from_json(clean)


def _mask_strings(value: Any, redact: Redact) -> Any:
    if isinstance(value, dict):
        return {redact(key): _mask_strings(item, redact) for key, item in value.items()}
    if isinstance(value, list):
        return [_mask_strings(item, redact) for item in value]
    return redact(value) if isinstance(value, str) else value


class ProgressStream:
    """Text that ends mid-word is held back for a moment, since the next piece may complete a key."""

    def __init__(self, show: Callable[[str], None], redact: Redact) -> None:
        self._show = show
        self._redact = redact
        self._loop = asyncio.get_running_loop()
        self._held = ""
        self._timer: asyncio.TimerHandle | None = None
        self._open = True

    def write(self, text: str) -> None:
        """Safe from any thread, even one that outlives its call."""
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._add, text)

    def close(self) -> None:
        self._open = False
        self._flush()

    def _add(self, text: str) -> None:
        if not self._open:
            return
        redact, held = self._redact, self._held
        if held and text.split() != [text] and redact(held + text) == redact(held) + redact(text):
            self._flush()
        self._held += text
        if text[-1:].isspace() or len(self._held) > LONGEST_HELD:
            self._flush()
        else:
            if self._timer:
                self._timer.cancel()
            self._timer = self._loop.call_later(HOLD_SECONDS, self._flush)

    def _flush(self) -> None:
        if self._timer:
            self._timer.cancel()
        text, self._held = self._held, ""
        if text:
            self._show(self._redact(text))
