"""The tokens that the model has processed, and how to go back to an earlier point among them.

Full attention can be cut anywhere. Recurrent state cannot be cut at all, and a sliding window only as far as it
still reaches. Those go back to a checkpoint instead, or else to the start: never to a state that is nearly right.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lathe.core.errors import ModelError
from lathe.engine.cancellation import Stop, Stopped
from lathe.engine.llama.context import LlamaContext, Logits, Snapshot, Span
from lathe.engine.llama.flash_attention import flash, worth_flash
from lathe.engine.prompt.picture_tokens import without_position

MOST_CHECKPOINTS = 3


def shared_length(one: Sequence[int], other: Sequence[int]) -> int:
    length = min(len(one), len(other))
    differences = np.flatnonzero(np.array(one[:length]) != np.array(other[:length]))
    return int(differences[0]) if differences.size else length


def nearest(length: int, earliest_cut: int, checkpoints: Iterable[int]) -> int:
    """The longest state, of at most ``length`` tokens, that can be gone back to."""
    if length >= earliest_cut:
        return length
    return max((checkpoint for checkpoint in checkpoints if checkpoint <= length), default=0)


class Feed(NamedTuple):
    """What one sequence gives to a pass. A tentative feed may be followed by ``retract``."""

    kv_cache: "KVCache"
    tokens: Sequence[int]
    outputs: Sequence[int] = ()
    tentative: bool = False


def process_together(feeds: Sequence[Feed], stop: Stop | None = None) -> list[Logits]:
    """One pass over several sequences of a context, giving each one's logits. One that is stopped leaves no trace."""
    spans = [feed.kv_cache._extend(feed, undoable=feed.tentative or stop is not None) for feed in feeds]
    try:
        logits = feeds[0].kv_cache.context.decode(spans, stop)
    except Stopped:
        for feed in feeds:
            feed.kv_cache.retract(len(feed.kv_cache.tokens) - len(feed.tokens))
        raise
    except ModelError:
        for feed in feeds:
            feed.kv_cache.clear()
        raise
    return [logits[start:end] for start, end in pairwise(accumulate((len(feed.outputs) for feed in feeds), initial=0))]


def cells_used(caches: Sequence["KVCache"]) -> int:
    """By these sequences of one context, in which a start that several share is stored once."""
    return sum(
        len(cache.tokens) - max((cache.sharing.get(earlier, 0) for earlier in caches[:index]), default=0)
        for index, cache in enumerate(caches)
    )


class KVCache:
    """The KV cache of one sequence: reuses a prompt's prefix, and rewinds by truncation or to a checkpoint."""

    def __init__(self, context: LlamaContext, sequence: int = 0) -> None:
        self.context, self.sequence = context, sequence
        self.sharing: dict[KVCache, int] = {}
        """How many of its first cells it has in common with each other sequence, at the least."""
        self.tokens: list[int] = []
        self._lag = 0
        """By how much the position is behind the number of tokens."""
        self.checkpoints: dict[int, Snapshot] = {}
        self._spare: tuple[int, Snapshot] | None = None
        self._before_pass: tuple[int, Snapshot] | None = None
        self.needs_checkpoints = context.weights.recurrent or context.weights.window > 0

    def reusable(self, tokens: Sequence[int]) -> int:
        """How many of these would not have to be processed again."""
        return nearest(shared_length(self.tokens, tokens), self._earliest_cut(), self._snapshots())

    def rewind(self, tokens: Sequence[int]) -> None:
        """Keep as long a start of these as can be kept, and nothing else."""
        length = self.reusable(tokens)
        self._go_back(length, None if length >= self._earliest_cut() else self._snapshots().get(length))

    def lendable(self, tokens: Sequence[int]) -> int:
        """How many of these another sequence could ``borrow``."""
        earliest_cut = len(self.tokens) if self.needs_checkpoints else 0
        return nearest(shared_length(self.tokens, tokens), earliest_cut, self._snapshots())

    def borrow(self, lender: "KVCache", length: int) -> None:
        """Prefix sharing: start with another sequence's cells. Recurrent state and sliding windows are copied.

        A window has to be, since llama.cpp never reuses a cell that is shared, even once it is out of reach.
        """
        self.clear()
        snapshot = None
        if self.needs_checkpoints:
            snapshot = lender._snapshots().get(length) or self.context.snapshot(lender.sequence)
        self.context.share(lender.sequence, self.sequence)
        self.tokens, self.checkpoints, self._lag = lender.tokens.copy(), lender.checkpoints.copy(), lender._lag
        for other, cells in (lender.sharing | {lender: length}).items():
            self.sharing[other] = other.sharing[self] = cells
        self._cut(length, snapshot)

    def checkpoint(self, *, spare: bool = False) -> None:
        """Make this a point that can be gone back to. A spare one only replaces the last spare one."""
        length = len(self.tokens)
        if not self.needs_checkpoints or not length or length in self.checkpoints:
            return
        if spare:
            self._spare = (length, self.context.snapshot(self.sequence))
            return
        if len(self.checkpoints) == MOST_CHECKPOINTS:
            del self.checkpoints[sorted(self.checkpoints)[1]]  # the first, after the tools, serves every chat
        self.checkpoints[length] = self.context.snapshot(self.sequence)

    def process(
        self, tokens: Sequence[int], outputs: Sequence[int] = (), *, tentative: bool = False, stop: Stop | None = None
    ) -> Logits:
        """One pass over this sequence alone."""
        return process_together([Feed(self, tokens, outputs, tentative)], stop)[0]

    def add_tile(self, tokens: list[int], read: Callable[[int, int, int], None]) -> None:
        """Part of a picture, which ``read`` puts in the context, given the sequence and its length and position."""
        self._before_pass = None
        self._share_at_most(0)  # a large tile is read in another context, and all comes back as a copy
        try:
            read(self.sequence, len(self.tokens), len(self.tokens) - self._lag)
        except ModelError:
            self.clear()
            raise
        self.tokens += tokens
        self._lag += without_position(tokens)

    @contextmanager
    def reading(self, count: int) -> Iterator[None]:
        """For passes over so many more tokens, with no checkpoint among them. Logits are valid only inside."""
        try:
            with flash(self.context, len(self.tokens) + count) if worth_flash(self.context, count) else nullcontext():
                yield
        except ModelError:
            self.clear()
            raise

    def retract(self, length: int) -> None:
        """Take back the end of the last pass. Recurrent state loses the whole pass."""
        if length < len(self.tokens) and self.context.weights.recurrent:
            self._go_back(*(self._before_pass or (0, None)))
        else:  # one pass never overwrites the window that it starts from
            self._go_back(length, None)

    def load(self, state: Path, tokens: list[int], checkpoints: dict[int, Snapshot]) -> bool:
        """Take up a saved state of these tokens, or else be left empty."""
        self.clear()
        if not self.context.load(state, self.sequence):
            self.clear()
            return False
        self.tokens, self.checkpoints, self._lag = tokens, checkpoints, without_position(tokens)
        return True

    def clear(self) -> None:
        self.context.clear(self.sequence)
        self._share_at_most(0)
        self.tokens, self.checkpoints, self._lag = [], {}, 0
        self._spare = self._before_pass = None

    def _extend(self, feed: Feed, *, undoable: bool) -> Span:
        length = len(self.tokens)
        self._before_pass = None
        if undoable and self.context.weights.recurrent and length:
            self._before_pass = (length, self.context.snapshot(self.sequence))
        self.tokens += feed.tokens
        return Span(self.sequence, length - self._lag, feed.tokens, feed.outputs)

    def _share_at_most(self, length: int) -> None:
        for other, cells in self.sharing.items():
            self.sharing[other] = other.sharing[self] = min(cells, length)

    def _go_back(self, length: int, snapshot: Snapshot | None) -> None:
        if length < len(self.tokens):
            self._cut(length, snapshot)

    def _cut(self, length: int, snapshot: Snapshot | None) -> None:
        self._lag -= without_position(self.tokens[length:])
        restored = length and (snapshot is None or self.context.restore(snapshot, self.sequence))
        if not (restored and self.context.cut(length - self._lag, self.sequence)):
            self.clear()
            return
        del self.tokens[length:]
        self._share_at_most(length)
        self.checkpoints = {at: data for at, data in self.checkpoints.items() if at <= length}
        if self._spare and self._spare[0] > length:
            self._spare = None

    def _earliest_cut(self) -> int:
        weights = self.context.weights
        if weights.recurrent:
            return len(self.tokens)
        if weights.window and (oldest := self.context.oldest(self.sequence)) > 0:
            return min(len(self.tokens), oldest + weights.window + self._lag)
        return 0

    def _snapshots(self) -> dict[int, Snapshot]:
        return self.checkpoints | dict([self._spare] if self._spare else [])
