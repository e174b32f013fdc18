"""Bringing the model's memory to a prompt with the least work: from what it holds, from disk, then in slices."""

import math
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from lathe.core.events import Status
from lathe.core.messages import Picture
from lathe.engine.cache.kv_cache import Feed, KVCache, nearest, shared_length
from lathe.engine.cache.prompt_cache import CacheEntry, PromptCache
from lathe.engine.cancellation import Stop
from lathe.engine.llama.context import Logits
from lathe.engine.llama.flash_attention import TILE
from lathe.engine.llama.projector import Projector
from lathe.engine.prompt.picture_tokens import is_picture, next_picture

LEAST_SAVED = 64
"""Fewer tokens are read again faster than they are kept."""
SLOW_SECONDS = 0.2
"""A longer pass can be cut short, and is not made ahead of need."""


@dataclass(frozen=True, slots=True)
class TokenPrompt:
    """A tokenised prompt, with the positions that are worth a KV cache checkpoint."""

    chat_id: str
    tokens: list[int]
    prefix_end: int
    """Where the system prompt and the tool definitions end."""
    turn_end: int
    """Where the last user turn ends. The next turn may rewrite what follows."""
    pictures: tuple[Picture, ...] = ()
    """Those that are among the tokens."""


def _even_pieces(tokens: list[int], most: int) -> list[list[int]]:
    """A short last pass would be too small for flash attention's tiles."""
    size = math.ceil(len(tokens) / math.ceil(len(tokens) / most))
    return [tokens[at : at + size] for at in range(0, len(tokens), size)]


class Prefill:
    """Prompt processing: restores the longest cached prefix into the KV cache, and evaluates the rest in batches."""

    def __init__(
        self, kv_cache: KVCache, saved: PromptCache, projector: Projector, before_pass: Callable[[], None]
    ) -> None:
        self._projector = projector
        self.kv_cache = kv_cache
        self._saved = saved
        self._before_pass = before_pass
        self._seconds_per_token = SLOW_SECONDS / 8
        self.chat_id = ""
        """The chat whose tokens are in memory."""
        self.awaits_results = False
        """Whether its last reply ended in calls."""
        self._prefix_end = self._recalled = 0

    def recall(
        self, prompt: TokenPrompt, others: Sequence[KVCache] = (), room_for: Callable[[int], bool] = lambda length: True
    ) -> int:
        """Go to the longest state that leads to ``prompt``, short of its last token. Gives that state's length.

        ``others`` are the context's other sequences, and ``room_for`` frees its cells for a saved state, if it can.
        """
        kv_cache, wanted = self.kv_cache, prompt.tokens[:-1]
        if prompt.chat_id != self.chat_id:
            self.save_chat()
            self.chat_id = prompt.chat_id
        self._prefix_end = prompt.prefix_end
        for other in others:
            if (length := other.lendable(wanted)) > kv_cache.reusable(wanted):
                kv_cache.borrow(other, length)
        if prompt.chat_id:
            self._saved.open(self._saved.chat(prompt.chat_id))
            self._load_if_better(self._saved.chat(prompt.chat_id), wanted, room_for)
        self._load_if_better(self._saved.prefix(prompt.tokens[: prompt.prefix_end]), wanted, room_for)
        kv_cache.rewind(wanted)
        self._recalled = len(kv_cache.tokens)
        return self._recalled

    def read(self, prompt: TokenPrompt, stop: Stop, report: Callable[[Status], None]) -> Logits:
        """Process the rest of a recalled prompt, and give the logits that follow it."""
        *_, logits = self.passes(prompt, stop, report)
        return logits

    def passes(
        self, prompt: TokenPrompt, stop: Stop, report: Callable[[Status], None], *, short: bool = False
    ) -> Generator[Logits, None, None]:
        """Chunked prefill: ``read``, a pass at a time. Only the last has logits, and ``short`` ones keep others going.

        It must be closed before anything else uses the context. A new one goes on from there.
        """
        kv_cache, start, end = self.kv_cache, self._recalled, len(prompt.tokens)
        for stretch in self._slices(prompt, end, lambda: end):
            if is_picture(stretch[0]):
                stop.check()
                picture, index, tokens = self._projector.tile(stretch[0], prompt.pictures)
                report(Status(f"Looking at {picture.name}", (len(kv_cache.tokens) - start) / (end - start)))
                kv_cache.add_tile(tokens, partial(self._projector.read, picture, index))
                yield np.empty(0, np.float32)
                continue
            with kv_cache.reading(len(stretch)):
                most = kv_cache.context.batch_size
                if short:  # but no shorter than a tile of flash attention
                    most = min(most, max(self._quick_slice(), math.ceil(len(stretch) / max(1, len(stretch) // TILE))))
                for piece in _even_pieces(stretch, most):
                    stop.check()
                    done = len(kv_cache.tokens)
                    slow = len(piece) * self._seconds_per_token > SLOW_SECONDS
                    if slow or done > start:
                        report(Status("Reading the prompt", (done - start) / (end - start)))
                    yield self._process(piece, done + len(piece) == end, stop if slow else None).copy()

    def last_feed(self, prompt: TokenPrompt, most: int) -> Feed | None:
        """The rest of a recalled prompt, if that is at most so many tokens of text with no state to keep among them."""
        rest = next(self._slices(prompt, len(prompt.tokens), lambda: most))
        if len(rest) > most or is_picture(rest[0]) or len(self.kv_cache.tokens) + len(rest) < len(prompt.tokens):
            return None
        return Feed(self.kv_cache, rest, [len(rest) - 1])

    def shared_pass(self) -> int:
        """The most tokens of prompts in a pass that other replies wait for. A slice from ``passes`` is no longer."""
        return max(self._quick_slice(), 2 * TILE)

    def read_ahead(self, prompt: TokenPrompt, certain: int, likely: int, stop: Stop) -> None:
        """Process a recalled prompt up to ``likely``, able to go back to ``certain``. Stopping loses no work."""
        for end in (certain, likely):
            for piece in self._slices(prompt, end, self._quick_slice):
                stop.check()
                if is_picture(piece[0]):  # it takes long, and cannot be cut short
                    return
                self._process(piece, False, None)
            if len(self.kv_cache.tokens) == certain:
                self.kv_cache.checkpoint(spare=True)

    def save_chat(self, least_share: float = 0.0) -> None:
        """Keep the chat in memory on disk, if enough of it is in neither its own entry nor its prefix's."""
        tokens, entry = self.kv_cache.tokens, self._saved.chat(self.chat_id)
        notes = self._saved.peek(entry)
        new = len(tokens) - max(self._prefix_end, shared_length(tokens, notes.tokens if notes else []))
        if self.chat_id and new >= max(LEAST_SAVED, least_share * len(tokens)):
            self._saved.save(entry, self.kv_cache)

    def evict(self) -> None:
        """Free its cells, leaving its chat on disk."""
        self.save_chat()
        self.kv_cache.clear()
        self.chat_id, self.awaits_results = "", False

    def _load_if_better(self, entry: CacheEntry, wanted: list[int], room_for: Callable[[int], bool]) -> None:
        kv_cache, notes = self.kv_cache, self._saved.peek(entry)
        if notes and (length := len(notes.tokens)) <= kv_cache.context.size:
            earliest_cut = length if kv_cache.needs_checkpoints else 0
            saved = nearest(shared_length(notes.tokens, wanted), earliest_cut, notes.checkpoints)
            if saved - kv_cache.reusable(wanted) >= max(LEAST_SAVED // 2, length // 20) and room_for(length):
                self._saved.load(entry, notes, kv_cache)

    def _slices(self, prompt: TokenPrompt, end: int, size: Callable[[], int]) -> Iterator[list[int]]:
        """The next tokens to process, pausing to keep the state at the points that later prompts will share.

        A picture's tile is given by its first token alone.
        """
        kv_cache = self.kv_cache
        prefix = self._unsaved_prefix(prompt)
        pauses = {prompt.prefix_end} if prefix else set()
        if kv_cache.needs_checkpoints:
            pauses |= {prompt.prefix_end, min(prompt.turn_end, len(prompt.tokens) - 1)}
        while True:
            done = len(kv_cache.tokens)
            if prefix and done == prompt.prefix_end:
                self._saved.open(prefix)
                self._saved.save(prefix, kv_cache)
                prefix = None
            if done in pauses:
                kv_cache.checkpoint()
            if done >= end:
                return
            until = min(end, done + size(), *(pause for pause in pauses if pause > done))
            yield prompt.tokens[done : max(done + 1, next_picture(prompt.tokens, done, until))]

    def _unsaved_prefix(self, prompt: TokenPrompt) -> CacheEntry | None:
        entry = self._saved.prefix(prompt.tokens[: prompt.prefix_end])
        wanted = self._saved.enabled and LEAST_SAVED <= prompt.prefix_end < len(prompt.tokens)
        return entry if wanted and not entry.notes.exists() else None

    def _quick_slice(self) -> int:
        return max(1, min(int(SLOW_SECONDS / self._seconds_per_token), self.kv_cache.context.batch_size))

    def _process(self, piece: list[int], last: bool, stop: Stop | None) -> Logits:
        self._before_pass()
        started = time.perf_counter()
        logits = self.kv_cache.process(piece, [len(piece) - 1] if last else [], stop=stop)
        # A pass costs about as much as four of its tokens, before it has any.
        self._seconds_per_token = (time.perf_counter() - started) / (len(piece) + 4)
        return logits
