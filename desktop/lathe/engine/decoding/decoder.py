"""Writing one reply in as few forward passes as possible.

Tokens are chosen one at a time, always in the same way: those that the grammar forces, else one sample. Forced
and drafted tokens only change how many share a pass, so they cannot change what the model writes.
"""

from collections.abc import Callable, Iterable

import numpy as np

from lathe.core.events import ModelEvent, Notice
from lathe.core.messages import Call
from lathe.engine.cache.kv_cache import KVCache, shared_length
from lathe.engine.decoding.constraints import ConstrainedReply
from lathe.engine.decoding.repetition import is_looping
from lathe.engine.decoding.sampler import Sampler
from lathe.engine.decoding.speculation import Draft, Drafter
from lathe.engine.llama.context import Logits


class Decoder:
    """The decode loop: samples a reply's tokens, and verifies the drafts of speculative decoding in batches."""

    def __init__(
        self,
        kv_cache: KVCache,
        reply: ConstrainedReply,
        sampler: Sampler,
        drafter: Drafter | None,
        emit: Callable[[ModelEvent], None],
        max_tokens: int,
    ) -> None:
        self._kv_cache, self._reply, self._sampler, self._drafter = kv_cache, reply, sampler, drafter
        self._emit = emit
        self._max_tokens = max_tokens
        self._start = len(kv_cache.tokens)
        self.tokens: list[int] = []
        self._unrepeated = 0
        """From where to look for a loop."""
        self.passes = 0
        self.called = False
        self.cut = False
        """Whether the token limit, or a loop, ended the reply."""

    def run(self, logits: Logits, before_pass: Callable[[], None]) -> None:
        """``logits`` follow the prompt. Afterwards the memory holds all but the reply's last few tokens."""
        self._force()
        if not self.tokens:
            self._choose(logits[0])
        replay = False
        while not self._over:
            before_pass()
            replay = self._pass()
        self.cut = not self._reply.finished
        self._send(self._reply.finish(self.cut))
        if replay:
            self._catch_up()

    @property
    def _over(self) -> bool:
        return self._reply.finished or len(self.tokens) >= self._max_tokens

    @property
    def _pending(self) -> list[int]:
        return self.tokens[len(self._kv_cache.tokens) - self._start :]

    def _pass(self) -> bool:
        """Process what is pending and a draft, and choose all the tokens that this allows. Says if it was undone."""
        batch_size = self._kv_cache.context.batch_size
        if len(self._pending) > batch_size:
            self._catch_up()
        pending, known = self._pending, len(self.tokens)
        room = min(batch_size - len(pending), self._max_tokens - known - 1)
        draft = self._drafter.draft(len(pending), room) if self._drafter else Draft()
        outputs = [len(pending) - 1 + choice for choice in draft.choices]
        rows = self._kv_cache.process(pending + draft.tokens, outputs, tentative=bool(draft.tokens))
        self.passes += 1
        for choice, row in zip(draft.choices, rows, strict=True):
            if not self._over and self.tokens[known:] == draft.tokens[:choice]:
                self._choose(row)
        # The last token always stays pending: the next choice needs the logits that follow it.
        kept = self._start + known + shared_length(self.tokens[known:-1], draft.tokens)
        self._kv_cache.retract(kept)
        return len(self._kv_cache.tokens) < kept

    def _catch_up(self) -> None:
        while piece := self._pending[:-1][: self._kv_cache.context.batch_size]:
            self._kv_cache.process(piece)
            self.passes += 1

    def _choose(self, logits: Logits) -> None:
        token = self._sampler.pick(logits)
        if not self._reply.allows(token):
            token = self._sampler.pick(np.where(self._reply.mask(), logits, np.float32("-inf")))
        self._accept(token, forced=False)
        self._force()

    def _force(self) -> None:
        while not self._over and (forced := self._reply.forced()):
            for token in forced:
                if not self._over:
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
