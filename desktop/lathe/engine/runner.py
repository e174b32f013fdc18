"""A loaded model at work. Everything here but ``render`` and ``vocabulary`` is for the worker thread alone."""

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace

from lathe.core.errors import ContextError
from lathe.core.events import ModelEvent, Notice, Step, Trace
from lathe.core.messages import Answer, Message
from lathe.core.model import Request
from lathe.engine.costs import Costs
from lathe.engine.decode import Decoder
from lathe.engine.dialect import Dialect, Rendered
from lathe.engine.draft import Drafter, Trust
from lathe.engine.fit import Tuning
from lathe.engine.memory import Memory, shared_length
from lathe.engine.native import Context
from lathe.engine.prefill import Prefill, Prompt
from lathe.engine.sampler import Sampler, recommended
from lathe.engine.saved import Saved
from lathe.engine.stop import Stop
from lathe.engine.vocabulary import Vocabulary
from lathe.system import hardware
from lathe.system.settings import ModelSettings

_OPEN_TURNS = 16
_ROOM_TO_REPLY = 256
_STAND_IN = "\N{OBJECT REPLACEMENT CHARACTER}"


@dataclass(frozen=True, slots=True)
class OpenTurn:
    """A step that ended in calls, whose results are still to come."""

    request: Request
    prompt: Prompt
    generated: list[int]


class Runner:
    def __init__(
        self, name: str, context: Context, settings: ModelSettings, tuning: Tuning, costs: Costs, saved: Saved
    ) -> None:
        weights = context.weights
        self.vocabulary = Vocabulary(weights.pointer)
        template = weights.metadata("tokenizer.chat_template.tool_use") or weights.metadata("tokenizer.chat_template")
        self._dialect = Dialect(self.vocabulary, template, settings.call_format)
        self.notices: list[Notice] = []
        """For the user, with the next reply."""
        self.memory = Memory(context)
        self._name, self._settings, self._tuning, self._costs = name, settings, tuning, costs
        self._prefill = Prefill(self.memory, saved, self._share_processors)
        self._sampling = recommended(weights)
        self._trust = Trust()
        self._open_turns: dict[str, OpenTurn] = {}
        self._rendered: tuple[Request, Rendered] | None = None
        self._crowd = hardware.Crowd()
        self._dialect.warm()

    def render(self, request: Request) -> Rendered:
        """The loop counts a request just before it runs it, so the last one is remembered."""
        last = self._rendered
        if last is None or last[0] is not request:
            self._rendered = last = (request, self._dialect.prompt(request))
        return last[1]

    def step(self, request: Request, stop: Stop, emit: Callable[[ModelEvent], None]) -> None:
        started = time.perf_counter()
        while self.notices:
            emit(self.notices.pop(0))
        size = self.memory.context.size
        prompt = self._appended(request) or self._whole(request)
        if len(prompt.tokens) >= size:
            raise ContextError(f"The prompt has {len(prompt.tokens)} tokens, and {self._name}'s context holds {size}.")
        reply = self._dialect.reply(request)
        self._open_turns.pop(request.chat_id, None)
        cached = self._prefill.recall(prompt)
        logits = self._prefill.read(prompt, stop, emit)
        prefill_seconds = time.perf_counter() - started

        def before_pass() -> None:
            stop.check()
            self._share_processors()

        made_calls = False

        def pass_on(event: ModelEvent) -> None:
            nonlocal made_calls
            made_calls |= event.type == "tool_call"
            emit(event)

        drafter = None
        if self._settings.speculate is not False:
            drafter = Drafter(
                prompt.tokens, size, self._trust, self._costs, replays=self.memory.context.weights.recurrent
            )
        max_tokens = min(request.options.max_tokens or size, size - len(prompt.tokens))
        with closing(Sampler(request.options, self._sampling, self.vocabulary.size)) as sampler:
            decoder = Decoder(self.memory, reply, sampler, drafter, pass_on, max_tokens)
            decoder.run(logits, before_pass)
        seconds = time.perf_counter() - started
        if made_calls:
            self._open_turns[request.chat_id] = OpenTurn(request, prompt, decoder.tokens)
            if len(self._open_turns) > _OPEN_TURNS:
                del self._open_turns[next(iter(self._open_turns))]
        step = Step(
            prompt_tokens=len(prompt.tokens),
            cached_tokens=cached,
            output_tokens=len(decoder.tokens),
            seconds=seconds,
            prefill_seconds=prefill_seconds,
            finish="stop" if reply.finished else "length",
            model=self._name,
            context_size=size,
            passes=decoder.passes,
        )
        emit(self._trace(step, request, prompt, decoder.tokens))
        emit(step)

    def warm(self, request: Request, stop: Stop) -> None:
        """Process what will start the prompt, whatever the user goes on to type or the tools return."""
        *earlier, last = request.messages
        busy_with = self._prefill.chat_id if self._prefill.chat_id in self._open_turns else None
        if last.role == "tool":
            one = self._appended(request)
            other = self._appended(replace(request, messages=(*earlier, _with_first_answer_changed(last))))
            if not (one and other and busy_with == request.chat_id):
                return
            turn = self._open_turns[request.chat_id]
            certain = min(len(self.memory.tokens), len(turn.prompt.tokens) + len(turn.generated))
            likely = shared_length(one.tokens, other.tokens) - 1
        else:
            if busy_with is not None and (
                busy_with != request.chat_id or (earlier and earlier[-1].role != "assistant")
            ):
                return
            whole_words = last.text.rpartition(" ")[0].rstrip()
            one, other = (
                self._whole(replace(request, messages=(*earlier, Message.of("user", text))))
                for text in (whole_words or ".", _STAND_IN)
            )
            certain = shared_length(one.tokens, other.tokens) - 1
            closing_tokens = shared_length(one.tokens[certain:][::-1], other.tokens[certain:][::-1])
            likely = len(one.tokens) - closing_tokens - 1
        # Both stop one short, since the last token may yet merge with the text after it.
        if len(one.tokens) < self.memory.context.size:
            self._prefill.recall(one)
            self._prefill.read_ahead(one, certain, likely, stop)

    def rest(self) -> None:
        """Save the chat while nothing waits. Only once it has grown by a good part, to spare the disk."""
        self._prefill.save_chat(least_share=0.2)

    def close(self) -> None:
        self._prefill.save_chat()
        self.memory.context.close()
        self.memory.context.weights.close()

    def _whole(self, request: Request) -> Prompt:
        rendered = self.render(request)
        return Prompt(request.chat_id, rendered.tokens, rendered.prefix_end, rendered.turn_end)

    def _appended(self, request: Request) -> Prompt | None:
        """The tokens of the chat's last step, exactly as they were, and then the results of its calls."""
        turn = self._open_turns.get(request.chat_id)
        if not turn or (results := self._dialect.continuation(turn.request, turn.generated, request)) is None:
            return None
        tokens = [*turn.prompt.tokens, *turn.generated, *results]
        size = self.memory.context.size
        if len(tokens) + _ROOM_TO_REPLY > size and len(self.render(request).tokens) + _ROOM_TO_REPLY <= size:
            return None  # the template drops thinking that we had kept
        return replace(turn.prompt, tokens=tokens)

    def _trace(self, step: Step, request: Request, prompt: Prompt, generated: list[int]) -> Trace:
        decode = self.vocabulary.decode
        cached, new = decode(prompt.tokens[: step.cached_tokens]), decode(prompt.tokens[step.cached_tokens :])
        seconds = {"prefill": step.prefill_seconds, "decode": step.seconds - step.prefill_seconds}
        text = decode(prompt.tokens) if cached.endswith("\N{REPLACEMENT CHARACTER}") else cached + new
        return Trace(step.id, text, decode(generated), len(cached), self.render(request).tokens_by_part, seconds)

    def _share_processors(self) -> None:
        """Use fewer threads while other programs are busy: each thread waits for all the rest, many times a pass."""
        if self._settings.threads or self._crowd.seconds < 0.5:
            return
        if self._crowd.seconds < 30:  # else the engine was idle, and the figure is old news
            free = max(1, round(self._crowd.free_processors()))
            self.memory.context.use_threads(min(free, self._tuning.threads), min(free, self._tuning.batch_threads))
        self._crowd = hardware.Crowd()


def _with_first_answer_changed(message: Message) -> Message:
    """The first answer that is still empty."""
    waiting = next((answer for answer in message.answers if not answer.text), message.answers[-1])
    changed = Answer(waiting.id, waiting.name, _STAND_IN)
    return Message("tool", tuple(changed if part is waiting else part for part in message.parts))
