"""A loaded model at work. Everything here but ``render`` and ``vocabulary`` is for the worker thread alone."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from lathe.core.errors import ContextError, ModelError
from lathe.core.events import ModelEvent, Notice, Step, Trace
from lathe.core.messages import Message, Picture
from lathe.core.model import Request
from lathe.engine.cache.kv_cache import KVCache, shared_length
from lathe.engine.cache.prefill import Prefill, TokenPrompt
from lathe.engine.cache.prompt_cache import PromptCache
from lathe.engine.cache.slots import Slots
from lathe.engine.cancellation import Stop, Stopped
from lathe.engine.decoding.decoder import Decoder
from lathe.engine.decoding.jobs import Job, ReplyJob, ScoreJob
from lathe.engine.decoding.pass_costs import PassCosts
from lathe.engine.decoding.prompt_lookup import AcceptanceRates, PromptLookup
from lathe.engine.decoding.sampler import Sampler, recommended
from lathe.engine.decoding.scheduler import Scheduler
from lathe.engine.decoding.scoring import score_choices
from lathe.engine.decoding.speculation import Drafter
from lathe.engine.decoding.tool_guess import ToolGuess
from lathe.engine.llama.context import LlamaContext
from lathe.engine.llama.projector import Projector
from lathe.engine.llama.threads import ThreadBalancer
from lathe.engine.loading.placement import Tuning
from lathe.engine.prompt.chat_codec import ChatCodec, Rendered
from lathe.engine.prompt.picture_tokens import pictures_in
from lathe.engine.prompt.vocabulary import Vocabulary
from lathe.system.settings import ModelSettings

T = TypeVar("T")

_OPEN_TURNS = 16
_ROOM_TO_REPLY = 256
_SIDE_CONTEXT = 1536
_SIDE_BATCH = 128
_STAND_IN = "\N{OBJECT REPLACEMENT CHARACTER}"


@dataclass(frozen=True, slots=True, eq=False)
class OpenTurn:
    """A step that ended in calls, whose results are still to come."""

    request: Request
    prompt: TokenPrompt
    generated: list[int]


@dataclass(frozen=True, slots=True)
class Ahead:
    """How much of a prompt to read early, found by rendering it with two different texts in its open place.

    Each length stops one token short, since that token may yet merge with the text after it.
    """

    prompt: TokenPrompt
    certain: int
    likely: int


class ModelRunner:
    """A loaded model: renders each request's prompt into a job for the ``scheduler``, which a caller drives."""

    def __init__(
        self,
        name: str,
        context: LlamaContext,
        settings: ModelSettings,
        tuning: Tuning,
        costs: PassCosts,
        saved: PromptCache,
        projector: Path | None = None,
        parallel: int = 1,
    ) -> None:
        """``parallel`` is how many sequences may be decoded together."""
        weights = context.weights
        self.vocabulary = Vocabulary(weights.pointer)
        template = weights.metadata("tokenizer.chat_template.tool_use") or weights.metadata("tokenizer.chat_template")
        self.projector = Projector(projector, context)
        self._codec = ChatCodec(self.vocabulary, template, settings.call_format, self.projector.tokens)
        self._unseen: set[int] = set()
        """The pictures of each chat that the user has been told are left out, hashed."""
        self.notices: list[Notice] = []
        """For the user, with the next reply."""
        self.memory: int | None = None
        """The estimated bytes that it takes with one sequence, as it was placed."""
        self.sequence_memory = 0
        """What each further sequence adds."""
        self.context, self._tuning = context, tuning
        self._name, self._settings, self._costs = name, settings, costs
        self._threads = ThreadBalancer(context, tuning, fixed=settings.threads is not None)
        self.slots = Slots(context, parallel, lambda cache: Prefill(cache, saved, self.projector, self._threads.adjust))
        self.scheduler = Scheduler(self.slots, self._threads.adjust)
        self._saved = saved
        self._side: Prefill | None = None
        self._sampling = recommended(weights)
        self._trust = AcceptanceRates()
        self._open_turns: deque[OpenTurn] = deque(maxlen=_OPEN_TURNS)
        self._rendered: tuple[Request, Rendered] | None = None

    @property
    def kv_cache(self) -> KVCache:
        """That of the latest request."""
        return self.slots.all[-1].kv_cache

    def prepare_grammars(self) -> None:
        """Do now what would otherwise hold up the first call. A reply without one never needs it."""
        self._codec.warm()

    def render(self, request: Request) -> Rendered:
        """The loop counts a request just before it runs it, so the last one is remembered."""
        last = self._rendered
        if last is None or last[0] is not request:
            self._rendered = last = (request, self._codec.prompt(request))
        return last[1]

    def reply(
        self,
        request: Request,
        stop: Stop,
        emit: Callable[[ModelEvent], None],
        name: str | None = None,
        settings: ModelSettings | None = None,
    ) -> Future[None]:
        """Schedule one reply. ``name``, and ``speculate`` in ``settings``, replace those that it loaded with."""
        name, size = name or self._name, self.context.size
        started = time.perf_counter()
        while self.notices:
            emit(self.notices.pop(0))
        pictures = self._visible(request, name, emit)
        rendered = self.render(request)
        turn, prompt = self._appended(request) or (None, self._whole(request))
        prompt = replace(prompt, pictures=pictures)
        self._check_room(length := len(prompt.tokens), name)
        self._close_turns(request.chat_id, turn)
        reply, drafter = self._codec.reply(request), None
        if (settings or self._settings).speculate is not False:
            lookup = PromptLookup(self.vocabulary, rendered.text, ToolGuess(request, self._codec.format.openers))
            drafter = Drafter(reply, lookup, self._trust, self._costs, replays=self.context.weights.recurrent)
        max_tokens = min(request.options.max_tokens or size, size - length)
        sampler = Sampler(request.options, self._sampling, self.vocabulary.size)
        decoder = Decoder(reply, sampler, drafter, emit, length, max_tokens)

        def conclude(step: Step) -> None:
            if decoder.called:
                self._open_turns.append(OpenTurn(request, prompt, decoder.tokens))
            emit(self._trace(step, rendered, prompt, decoder.tokens))
            emit(step)

        job = ReplyJob(name, prompt, max_tokens, stop, emit, decoder, time.perf_counter() - started, conclude)
        job.future.add_done_callback(lambda _: sampler.close())
        return self._schedule(job)

    def score(self, request: Request, choices: Sequence[str], stop: Stop) -> Future[list[float]]:
        """A short prompt is scored at once, in a context of its own. Any other is scheduled."""
        request = replace(request, options=replace(request.options, thinking=False))
        pictures = self._visible(request, self._name, lambda notice: None)
        rendered = self._codec.prompt(request)
        tokens = rendered.tokens + self._codec.answer_opening(request)
        starts = [self.vocabulary.tokenize(choice, joined=True) for choice in choices]
        prompt = TokenPrompt("", tokens, rendered.turn_start, rendered.turn_start, pictures)
        job = ScoreJob(self._name, prompt, starts, stop)
        self._check_room(job.limit, self._name)
        if job.limit > _SIDE_CONTEXT or pictures or not (side := self._side_prefill(job.limit)):
            return self._schedule(job)
        self._wake()
        side.kv_cache.context.reserve(job.limit)
        side.recall(prompt)
        job.future.set_result(score_choices(side.kv_cache, side.read(prompt, stop, job.report), starts))
        return job.future

    def warm(self, request: Request, stop: Stop) -> None:
        """Process what will start the prompt, whatever the tools return or the user goes on to type, if all is idle."""
        if self.scheduler.busy:
            return
        if request.tools:
            self.prepare_grammars()
        answering = bool(request.messages[-1].answers)
        ahead = self._before_answers(request) if answering else self._before_draft_ends(request)
        if not ahead or len(ahead.prompt.tokens) >= self.context.size:
            return
        slot = self.slots.choose(ahead.prompt)
        if slot.chat_id != request.chat_id and (answering or slot.awaits_results):
            return  # another chat has the slot, and keeps it while it waits for a tool
        certain = min(ahead.certain, len(slot.kv_cache.tokens)) if answering else ahead.certain
        slot.awaits_results &= slot.chat_id == request.chat_id
        self._wake()
        self.slots.recall(slot, ahead.prompt)
        self.slots.make_room(len(ahead.prompt.tokens) - len(slot.kv_cache.tokens), slot)
        slot.read_ahead(ahead.prompt, certain, ahead.likely, stop)

    def rest(self) -> None:
        """While nothing waits, go back to one sequence, and save its chat once it has grown by a good part."""
        self.prepare_grammars()
        self.slots.narrow()
        self.slots.save_chats(least_share=0.2)

    def close(self) -> None:
        self.scheduler.abort(Stopped())
        self.slots.save_chats()
        self.projector.close()
        if self._side:
            self._side.kv_cache.context.close()
        self.context.close()
        self.context.weights.close()

    def _schedule(self, job: Job[T]) -> Future[T]:
        self._wake()
        self.scheduler.add(job)
        return job.future

    def _wake(self) -> None:
        if not self.scheduler.busy:
            self._threads.resume()

    def _close_turns(self, chat_id: str, continued: OpenTurn | None) -> None:
        """A chat has one open turn. Requests without a chat may be of many conversations."""
        for turn in list(self._open_turns):
            if turn is continued or (chat_id and turn.request.chat_id == chat_id):
                self._open_turns.remove(turn)

    def _visible(self, request: Request, name: str, emit: Callable[[ModelEvent], None]) -> tuple[Picture, ...]:
        """The pictures that the model can see. Any other is an error in the user's last message, or else a notice."""
        asked = next((message.pictures for message in reversed(request.messages) if message.role == "user"), [])
        visible = []
        for picture in pictures_in(request):
            try:
                self.projector.tokens(picture)
            except ModelError as error:
                if picture in asked:
                    raise type(error)(f"{name} cannot see {picture.name}. {error}") from None
                if (key := hash((request.chat_id, picture))) not in self._unseen:
                    self._unseen.add(key)
                    emit(Notice(f"{name} cannot see {picture.name}, and goes on without it. {error}"))
            else:
                visible.append(picture)
        return tuple(visible)

    def _check_room(self, length: int, name: str) -> None:
        if length >= (size := self.context.size):
            raise ContextError(f"The prompt has {length} tokens, and {name}'s context holds {size}.")

    def _side_prefill(self, tokens: int) -> Prefill | None:
        """A small context of its own for scoring, which leaves the chat's KV cache alone, if there is memory for it."""
        main = self.context

        def follow_threads() -> None:
            self._threads.adjust()
            side.use_threads(main.tuning.threads, main.tuning.batch_threads)

        if self._side is None:
            with suppress(ModelError):
                tuning = replace(self._tuning, batch_size=min(self._tuning.batch_size, _SIDE_BATCH))
                side = LlamaContext(main.weights, _SIDE_CONTEXT, tuning, grow_from=tokens if main.grows else None)
                self._side = Prefill(KVCache(side), self._saved, self.projector, follow_threads)
        return self._side

    def _before_answers(self, request: Request) -> Ahead | None:
        *earlier, last = request.messages
        waiting = next((answer for answer in last.answers if not answer.text), last.answers[-1])
        answers = tuple(replace(answer, text=_STAND_IN) if answer is waiting else answer for answer in last.answers)
        one = self._appended(request)
        other = self._appended(replace(request, messages=(*earlier, Message("tool", answers))))
        if not (one and other):
            return None
        turn, prompt = one
        certain = len(turn.prompt.tokens) + len(turn.generated)
        return Ahead(prompt, certain, shared_length(prompt.tokens, other[1].tokens) - 1)

    def _before_draft_ends(self, request: Request) -> Ahead | None:
        *earlier, draft = request.messages
        whole_words = draft.text.rpartition(" ")[0].rstrip()
        one, other = (
            self._whole(replace(request, messages=(*earlier, Message.of("user", text))))
            for text in (whole_words or ".", _STAND_IN)
        )
        start = shared_length(one.tokens, other.tokens)
        end = len(one.tokens) - shared_length(one.tokens[start:][::-1], other.tokens[start:][::-1])
        return Ahead(one, start - 1, end - 1)

    def _whole(self, request: Request) -> TokenPrompt:
        rendered = self.render(request)
        return TokenPrompt(request.chat_id, rendered.tokens, rendered.prefix_end, rendered.turn_end)

    def _appended(self, request: Request) -> tuple[OpenTurn, TokenPrompt] | None:
        """The tokens of the chat's last step, exactly as they were, and then the results of its calls."""
        for turn in reversed(self._open_turns):
            same_chat = turn.request.chat_id == request.chat_id
            if same_chat and (results := self._codec.continuation(turn.request, turn.generated, request)) is not None:
                break
        else:
            return None
        tokens, size = [*turn.prompt.tokens, *turn.generated, *results], self.context.size
        if len(tokens) + _ROOM_TO_REPLY > size and len(self.render(request).tokens) + _ROOM_TO_REPLY <= size:
            return None  # the template drops thinking that we had kept
        return turn, replace(turn.prompt, tokens=tokens)

    def _trace(self, step: Step, rendered: Rendered, prompt: TokenPrompt, generated: list[int]) -> Trace:
        decode = self.vocabulary.decode
        cached, new = decode(prompt.tokens[: step.cached_tokens]), decode(prompt.tokens[step.cached_tokens :])
        seconds = {"prefill": step.prefill_seconds, "decode": step.seconds - step.prefill_seconds}
        text = decode(prompt.tokens) if cached.endswith("\N{REPLACEMENT CHARACTER}") else cached + new
        return Trace(step.id, text, decode(generated), len(cached), rendered.tokens_by_part, seconds)
