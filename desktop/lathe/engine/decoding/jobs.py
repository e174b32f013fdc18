"""The requests that the scheduler serves: each reads a prompt in a slot, and then replies or scores."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from typing import Generic, TypeVar

from lathe.core.events import Status, Step
from lathe.engine.cache.prefill import Prefill, TokenPrompt
from lathe.engine.cache.slots import Slots
from lathe.engine.cancellation import Stop
from lathe.engine.decoding.decoder import Decoder
from lathe.engine.decoding.scoring import score_choices
from lathe.engine.llama.context import Logits

T = TypeVar("T")


class Job(Generic[T]):
    """A request in the scheduler. It may lose its slot for a time (preemption), and then reads its tokens again."""

    slot: Prefill
    """Only while it runs."""

    def __init__(self, name: str, prompt: TokenPrompt, more: int, stop: Stop, report: Callable[[Status], None]) -> None:
        """``name`` is the model's, and ``more`` the most tokens that may follow the prompt."""
        self.name, self.prompt, self.stop, self.report = name, prompt, stop, report
        self.limit = len(prompt.tokens) + more
        self.interactive = bool(prompt.chat_id)
        """A saved chat, which a person is likely to be watching."""
        self.waited = False
        self.reading = True
        self.future: Future[T] = Future()
        self.future.set_running_or_notify_cancel()  # only ``stop`` ends it

    @property
    def over(self) -> bool:
        return not self.reading

    def reach(self, ahead: int) -> int:
        """The length of its sequence after so many more tokens of its own choosing."""
        return self.limit

    def start(self, slots: Slots) -> int:
        """Recall the prompt in its slot, and give how many tokens that saves."""
        self.reading, self.slot.awaits_results = True, False
        return slots.recall(self.slot, self.prompt)

    def prefilled(self, logits: Logits) -> None:
        raise NotImplementedError

    def preempt(self) -> None:
        """Prepare to go on in another slot."""

    def finish(self) -> T:
        raise NotImplementedError


class ScoreJob(Job[list[float]]):
    """Scores the choices that may follow a prompt."""

    def __init__(self, name: str, prompt: TokenPrompt, choices: Sequence[list[int]], stop: Stop) -> None:
        super().__init__(name, prompt, max(map(len, choices), default=0), stop, lambda status: None)
        self._choices = choices
        self._scores: list[float] = []

    def prefilled(self, logits: Logits) -> None:
        self._scores, self.reading = score_choices(self.slot.kv_cache, logits, self._choices), False

    def finish(self) -> list[float]:
        return self._scores


class ReplyJob(Job[None]):
    """Decodes the reply to a prompt, and times it."""

    def __init__(
        self,
        name: str,
        prompt: TokenPrompt,
        max_tokens: int,
        stop: Stop,
        report: Callable[[Status], None],
        decoder: Decoder,
        render_seconds: float,
        conclude: Callable[[Step], None],
    ) -> None:
        super().__init__(name, prompt, max_tokens, stop, report)
        self.decoder, self._conclude = decoder, conclude
        self._length = len(prompt.tokens)
        self._render_seconds = render_seconds
        self._started = self._prefill_seconds = 0.0
        self._cached = 0

    @property
    def over(self) -> bool:
        return not self.reading and self.decoder.over

    def reach(self, ahead: int) -> int:
        return min(self.limit, self._length + len(self.decoder.tokens) + ahead)

    def start(self, slots: Slots) -> int:
        began = time.perf_counter()
        cached = super().start(slots)
        if not self._started:
            self._started, self._cached = began - self._render_seconds, cached
        return cached

    def prefilled(self, logits: Logits) -> None:
        self.reading = False
        if not self.decoder.tokens:
            self._prefill_seconds = time.perf_counter() - self._started
            self.decoder.begin(logits)

    def preempt(self) -> None:
        self.prompt = replace(self.prompt, tokens=self.prompt.tokens[: self._length] + self.decoder.tokens[:-1])

    def finish(self) -> None:
        decoder = self.decoder
        decoder.finish(self.slot.kv_cache)
        self.slot.awaits_results = decoder.called
        step = Step(
            prompt_tokens=self._length,
            cached_tokens=self._cached,
            output_tokens=len(decoder.tokens),
            seconds=time.perf_counter() - self._started,
            prefill_seconds=self._prefill_seconds,
            finish="length" if decoder.cut else "stop",
            model=self.name,
            context_size=self.slot.kv_cache.context.size,
            passes=decoder.passes,
        )
        self._conclude(step)
