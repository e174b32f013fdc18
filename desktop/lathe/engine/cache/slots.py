"""The sequences of a model's context, which requests take turns in. llama-server calls them slots."""

from collections.abc import Callable

from lathe.engine.cache.kv_cache import KVCache, cells_used, shared_length
from lathe.engine.cache.prefill import LEAST_SAVED, Prefill, TokenPrompt
from lathe.engine.errors import ComputeError
from lathe.engine.llama.context import LEAST_CELLS, LlamaContext

ROOM_TO_START = 64
"""The cache is sized for a prompt and so many tokens of its reply, and grows if the reply goes on."""


class Slots:
    """Gives a prompt the slot that suits it, and evicts idle ones when the context's cells run out.

    There is one until requests overlap, since a context for one sequence is the quickest and smallest for it.
    """

    def __init__(self, context: LlamaContext, most: int, make: Callable[[KVCache], Prefill]) -> None:
        self.context, self._make = context, make
        self.most = min(most, context.batch_size)
        self.all = [make(KVCache(context))]
        """The most recently used is last."""
        self.busy: set[Prefill] = set()

    def choose(self, prompt: TokenPrompt) -> Prefill:
        """Of the idle slots: the chat's own, or the best of those with little to lose, or the least recently used."""

        def cost(slot: Prefill) -> tuple[bool, bool, int]:
            tokens = slot.kv_cache.tokens
            loses = len(tokens) - (shared := shared_length(tokens, prompt.tokens)) >= LEAST_SAVED
            return not prompt.chat_id or slot.chat_id != prompt.chat_id, loses, 0 if loses else -shared

        idle = [slot for slot in self.all if slot not in self.busy]
        return min(idle, key=cost) if len(idle) > 1 else idle[0]

    def recall(self, slot: Prefill, prompt: TokenPrompt) -> int:
        """Bring a slot as near to a prompt as memory, the other slots and the disk can. Gives how near."""
        self.all.remove(slot)
        others = [other.kv_cache for other in self.all]
        self.all.append(slot)
        cells = len(prompt.tokens) + ROOM_TO_START

        def room_for(length: int) -> bool:
            self._reserve(max(length, cells))  # or the state would be loaded, only to be moved to a larger cache
            return self._evict_for(length, others, slot)

        recalled = slot.recall(prompt, others, room_for)
        self._reserve(cells, shrink=True)
        return recalled

    def release(self, slot: Prefill) -> None:
        self.busy.remove(slot)
        self.all.sort(key=lambda each: each is slot)

    def make_room(self, cells: int, keep: Prefill | None = None) -> bool:
        """Whether so many more cells are free, once idle slots have given way and the cache has grown."""
        return self._evict_for(cells, [slot.kv_cache for slot in self.all], keep)

    def widen(self) -> bool:
        """Whether there are several slots now. If there is no memory for them, it is not tried again."""
        if len(self.all) < self.most:
            self._reopen(self.most)
            self.most = len(self.all)
        return len(self.all) > 1

    def narrow(self) -> None:
        """Keep only the slot that is busy, or else the latest."""
        if len(self.all) > 1:
            self._reopen(1)

    def save_chats(self, least_share: float = 0.0) -> None:
        for slot in self.all:
            slot.save_chat(least_share)

    def _evict_for(self, cells: int, caches: list[KVCache], keep: Prefill | None) -> bool:
        idle = (slot for slot in self.all if slot not in self.busy and slot is not keep)
        while cells_used(caches) + cells > self.context.size and (slot := next(idle, None)):
            slot.evict()
        used = cells_used(caches)
        copies = sum(len(cache.tokens) for cache in caches) if self.context.weights.window else 0  # no window is shared
        self._reserve(max(used, copies) + cells)
        return used + cells <= self.context.size

    def _reserve(self, cells: int, *, shrink: bool = False) -> None:
        slots, self.all = self.all, []  # if it fails, there is nothing left to save
        self.context.reserve(cells, shrink=shrink)
        self.all = slots

    def _reopen(self, count: int) -> None:
        kept = next(iter(self.busy), self.all[-1])
        for slot in self.all:
            if slot is not kept:
                slot.evict()
        self.all = []  # if it fails, there is nothing left to save
        cells = max(self.context.cells, count * LEAST_CELLS)
        whole = self.context.reopen(count, kept.kv_cache.sequence, cells)
        kept.kv_cache.sequence, kept.kv_cache.sharing = 0, {}
        self.all = [*(self._make(KVCache(self.context, at)) for at in range(1, self.context.sequences)), kept]
        if not whole:
            kept.kv_cache.clear()
            raise ComputeError(
                "This model's state cannot be moved to a context for several requests. Set parallel = 1."
            )
