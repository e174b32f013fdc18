"""Writing one reply in as few forward passes as possible.

Tokens are chosen one at a time, always in the same way: those that the grammar forces, else one sample. Forced
and drafted tokens only change how many share a pass, so they cannot change what the model writes.
"""

from collections.abc import Callable, Iterable

import numpy as np

from lathe.core.events import ModelEvent, Notice
from lathe.core.messages import Call
from lathe.engine.cache.kv_cache import Feed, KVCache, shared_length
from lathe.engine.decoding.constraints import ConstrainedReply
from lathe.engine.decoding.repetition import is_looping
from lathe.engine.decoding.sampler import Sampler
from lathe.engine.decoding.speculation import Draft, Drafter
from lathe.engine.llama.context import MOST_OUTPUTS, Logits


class Decoder:
    """One reply's part of the decode loop: samples its tokens, and verifies the drafts of speculative decoding."""

    def __init__(
        self,
        reply: ConstrainedReply,
        sampler: Sampler,
        drafter: Drafter | None,
        emit: Callable[[ModelEvent], None],
        start: int,
        max_tokens: int,
    ) -> None:
        """``start`` is the length of the prompt."""
        self._reply, self._sampler, self._drafter = reply, sampler, drafter
        self._emit = emit
        self._start, self._max_tokens = start, max_tokens
        self.tokens: list[int] = []
        self._draft = Draft()
        self._undone = False
        """Whether recurrent state lost the last pass, for a wrong draft."""
        self._unrepeated = 0
        """From where to look for a loop."""
        self.passes = 0
        self.called = False
        self.cut = False
        """Whether the token limit, or a loop, ended the reply."""

    @property
    def over(self) -> bool:
        return self._reply.finished or len(self.tokens) >= self._max_tokens

    def begin(self, logits: Logits) -> None:
        """``logits`` follow the prompt."""
        self._force()
        if not self.tokens:
            self._choose(logits[0])

    def feed(self, kv_cache: KVCache, sequences: int) -> Feed:
        """What is pending and a draft, for a pass that so many sequences share."""
        share = kv_cache.context.batch_size // sequences
        if len(self._pending(kv_cache)) > share:
            self._catch_up(kv_cache)
        pending = self._pending(kv_cache)
        room = min(share - len(pending), MOST_OUTPUTS // sequences - 1, self._max_tokens - len(self.tokens) - 1)
        self._draft = draft = self._drafter.draft(len(pending), room, sequences) if self._drafter else Draft()
        outputs = [len(pending) - 1 + choice for choice in draft.choices]
        return Feed(kv_cache, pending + draft.tokens, outputs, tentative=bool(draft.tokens))

    def verify(self, kv_cache: KVCache, rows: Logits) -> None:
        """Choose every token that the feed's logits allow, and take back the rest, before any other pass."""
        known, draft = len(self.tokens), self._draft
        self.passes += 1
        for choice, row in zip(draft.choices, rows, strict=True):
            if not self.over and self.tokens[known:] == draft.tokens[:choice]:
                self._choose(row)
        # The last token always stays pending: the next choice needs the logits that follow it.
        kept = self._start + known + (shared_length(self.tokens[known:-1], draft.tokens) if draft.tokens else 0)
        kv_cache.retract(kept)
        self._undone = len(kv_cache.tokens) < kept

    def finish(self, kv_cache: KVCache) -> None:
        """Afterwards the cache holds all but the reply's last few tokens."""
        self.cut = not self._reply.finished
        self._send(self._reply.finish(self.cut))
        if self._undone:
            self._catch_up(kv_cache)

    def _pending(self, kv_cache: KVCache) -> list[int]:
        return self.tokens[len(kv_cache.tokens) - self._start :]

    def _catch_up(self, kv_cache: KVCache) -> None:
        while piece := self._pending(kv_cache)[:-1][: kv_cache.context.batch_size]:
            kv_cache.process(piece)
            self.passes += 1

    def _choose(self, logits: Logits) -> None:
        token = self._sampler.pick(logits)
        if not self._reply.allows(token):
            token = self._sampler.pick(np.where(self._reply.mask(), logits, np.float32("-inf")))
        self._accept(token, forced=False)
        self._force()

    def _force(self) -> None:
        while not self.over and (forced := self._reply.forced()):
            for token in forced:
                if not self.over:
                    self._accept(token, forced=True)

    def _accept(self, token: int, *, forced: bool) -> None:
        self.tokens.append(token)
        self._sampler.accept(token)
        if self._drafter:
            self._drafter.add(token, forced=forced)
        self._send(self._reply.accept(token))
        if is_looping(self.tokens, self._unrepeated):
            self._break_loop()

    def _break_loop(self) -> None:
        if self._reply.thinking and not self._unrepeated:
            self._unrepeated = len(self.tokens)
            self._reply.end_thinking()
            self._emit(Notice("The model's thinking went round in circles, so it was made to answer."))
        else:
            self._max_tokens = len(self.tokens)
            self._emit(Notice("The model kept repeating itself, so its reply was ended."))

    def _send(self, events: Iterable[ModelEvent]) -> None:
        for event in events:
            self.called |= isinstance(event, Call)
            self._emit(event)
