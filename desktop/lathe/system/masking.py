"""Secret redaction: masking API keys in a call's arguments, progress and result."""

import asyncio
import json
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from lathe.core.errors import ToolError
from lathe.core.results import Result
from lathe.system.keychain import LONGEST_KEY, MASK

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


def with_keys_restored(path: Path, data: bytes, redact: Redact) -> bytes:
    """New content for a file that was read with its keys masked, with each key back where its mask stands.

    A mask counts as a key's if the text before it on its line is as it was. Any other new mask is refused.
    """
    if MASK.encode() in data:
        codec = "latin-1"  # which keeps every byte
    elif wide := [name for name in ("utf-16-le", "utf-32-le") if MASK.encode(name).rstrip(b"\0") in data]:
        codec = wide[0] if data.index(MASK.encode(wide[0]).rstrip(b"\0")) % 2 == 0 else wide[0].replace("le", "be")
    else:
        return data
    bom = "\ufeff".encode("utf-8" if codec == "latin-1" else codec)
    old = path.read_bytes().removeprefix(bom).decode(codec, "replace") if path.is_file() else ""
    meant: dict[str, list[str]] = {}
    for line in old.split("\n"):
        if MASK in (shown := redact(line)):
            meant.setdefault(_up_to_last_mask(shown), []).append(line.removesuffix(shown.rpartition(MASK)[2]))
    lines = data.removeprefix(bom).decode(codec).split("\n")
    masks = [(number, _up_to_last_mask(line)) for number, line in enumerate(lines) if MASK in line]
    counts = Counter(start for _, start in masks)
    for start, originals in meant.items():
        if len(set(originals)) == 1:
            meant[start] = originals[:1] * counts[start]
    for number, start in masks:
        if len(meant.get(start, ())) != counts[start]:
            raise ToolError(
                f"Not written: {MASK} on line {number + 1} stands for a key, and saving it would lose that key. "
                "Leave the lines that hold keys as they are, or copy the file rather than retype it."
            )
        counts[start] -= 1
        lines[number] = meant[start].pop(0) + lines[number].removeprefix(start)
    return bom * data.startswith(bom) + "\n".join(lines).encode(codec)


def safe_cut(text: str, at: int, redact: Redact) -> int:
    """The first position from ``at`` on that is not inside a key."""
    first = max(at - LONGEST_KEY, 0)
    near = text[first : at + LONGEST_KEY]
    whole = redact(near)
    cuts = range(at - first, len(near)) if whole != near else (at - first,)
    return first + next((cut for cut in cuts if redact(near[:cut]) + redact(near[cut:]) == whole), len(near))


def _up_to_last_mask(line: str) -> str:
    return line[: line.rindex(MASK) + len(MASK)]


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
