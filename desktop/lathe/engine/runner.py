"""A loaded model at work. Everything here but ``render`` and ``vocabulary`` is for the worker thread alone."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from lathe.core.errors import ContextError, ModelError
from lathe.core.events import ModelEvent, Notice, Step, Trace
from lathe.core.messages import Message, Picture
from lathe.core.model import Request
from lathe.engine.cache.kv_cache import KVCache, shared_length
from lathe.engine.cache.prefill import Prefill, TokenPrompt
from lathe.engine.cache.prompt_cache import PromptCache
from lathe.engine.cancellation import Stop
from lathe.engine.decoding.decoder import Decoder
from lathe.engine.decoding.pass_costs import PassCosts
from lathe.engine.decoding.prompt_lookup import AcceptanceRates, PromptLookup
from lathe.engine.decoding.sampler import Sampler, recommended
from lathe.engine.decoding.scoring import score_choices
from lathe.engine.decoding.speculation import Drafter
from lathe.engine.llama.context import LlamaContext, Logits
from lathe.engine.llama.projector import Projector
from lathe.engine.llama.threads import ThreadBalancer
from lathe.engine.loading.placement import Tuning
from lathe.engine.prompt.chat_codec import ChatCodec, Rendered
from lathe.engine.prompt.picture_tokens import pictures_in
from lathe.engine.prompt.vocabulary import Vocabulary
from lathe.system.settings import ModelSettings

_OPEN_TURNS = 16
_ROOM_TO_REPLY = 256
_SIDE_CONTEXT = 1024
_SIDE_BATCH = 128
_STAND_IN = "\N{OBJECT REPLACEMENT CHARACTER}"


@dataclass(frozen=True, slots=True)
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
    """The inference loop of a loaded model: renders a prompt, prefills the KV cache, and decodes the reply."""

    def __init__(
        self,
        name: str,
        context: LlamaContext,
        settings: ModelSettings,
        tuning: Tuning,
        costs: PassCosts,
        saved: PromptCache,
        projector: Path | None = None,
    ) -> None:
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
        """The estimated bytes that it takes, as it was placed."""
        self.kv_cache = KVCache(context)
        self._name, self._settings, self._costs = name, settings, costs
        self._threads = ThreadBalancer(context, tuning, fixed=settings.threads is not None)
        self._prefill = Prefill(self.kv_cache, saved, self.projector, self._threads.adjust)
        self._saved = saved
        self._side: Prefill | None = None
        self._sampling = recommended(weights)
        self._trust = AcceptanceRates()
        self._open_turns: dict[str, OpenTurn] = {}
        self._rendered: tuple[Request, Rendered] | None = None
        self._codec.warm()

    def render(self, request: Request) -> Rendered:
        """The loop counts a request just before it runs it, so the last one is remembered."""
        last = self._rendered
        if last is None or last[0] is not request:
            self._rendered = last = (request, self._codec.prompt(request))
        return last[1]

    def step(
        self,
        request: Request,
        stop: Stop,
        emit: Callable[[ModelEvent], None],
        name: str | None = None,
        settings: ModelSettings | None = None,
    ) -> None:
        """One reply. ``name``, and ``speculate`` in ``settings``, replace those that it loaded with."""
        name = name or self._name
        started = time.perf_counter()
        while self.notices:
            emit(self.notices.pop(0))
        size = self.kv_cache.context.size
        pictures = self._visible(request, name, emit)
        prompt = replace(self._appended(request) or self._whole(request), pictures=pictures)
        self._check_room(len(prompt.tokens), name)
        self._open_turns.pop(request.chat_id, None)
        self._threads.resume()
        cached = self._prefill.recall(prompt)
        logits = self._prefill.read(prompt, stop, emit)
        prefill_seconds = time.perf_counter() - started
        decoder = self._decode(request, settings or self._settings, logits, stop, emit)
        step = Step(
            prompt_tokens=len(prompt.tokens),
            cached_tokens=cached,
            output_tokens=len(decoder.tokens),
            seconds=time.perf_counter() - started,
            prefill_seconds=prefill_seconds,
            finish="length" if decoder.cut else "stop",
            model=name,
            context_size=size,
            passes=decoder.passes,
        )
        if decoder.called:
            self._open_turns[request.chat_id] = OpenTurn(request, prompt, decoder.tokens)
            if len(self._open_turns) > _OPEN_TURNS:
                del self._open_turns[next(iter(self._open_turns))]
        emit(self._trace(step, request, prompt, decoder.tokens))
        emit(step)

    def score(self, request: Request, choices: Sequence[str], stop: Stop) -> list[float]:
        request = replace(request, options=replace(request.options, thinking=False))
        pictures = self._visible(request, self._name, lambda notice: None)
        rendered = self._codec.prompt(request)
        tokens = rendered.tokens + self._codec.answer_opening(request)
        starts = [self.vocabulary.tokenize(choice, joined=True) for choice in choices]
        length = len(tokens) + max(map(len, starts), default=0)
        self._check_room(length, self._name)
        prefill = self._side_prefill() if length <= _SIDE_CONTEXT and not pictures else self._prefill
        prompt = TokenPrompt("", tokens, rendered.turn_start, rendered.turn_start, pictures)
        self._threads.resume()
        prefill.recall(prompt)
        return score_choices(prefill.kv_cache, prefill.read(prompt, stop, lambda status: None), starts)

    def warm(self, request: Request, stop: Stop) -> None:
        """Process what will start the prompt, whatever the tools return or the user goes on to type."""
        ahead = self._before_answers(request) if request.messages[-1].answers else self._before_draft_ends(request)
        if ahead and len(ahead.prompt.tokens) < self.kv_cache.context.size:
            self._threads.resume()
            self._prefill.recall(ahead.prompt)
            self._prefill.read_ahead(ahead.prompt, ahead.certain, ahead.likely, stop)

    def rest(self) -> None:
        """Save the chat while nothing waits. Only once it has grown by a good part, to spare the disk."""
        self._prefill.save_chat(least_share=0.2)

    def close(self) -> None:
        self._prefill.save_chat()
        self.projector.close()
        if self._side:
            self._side.kv_cache.context.close()
        self.kv_cache.context.close()
        self.kv_cache.context.weights.close()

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
        if length >= (size := self.kv_cache.context.size):
            raise ContextError(f"The prompt has {length} tokens, and {name}'s context holds {size}.")

    def _side_prefill(self) -> Prefill:
        """A small context of its own for scoring, which leaves the chat's KV cache alone, if there is memory for it."""
        main = self.kv_cache.context

        def follow_threads() -> None:
            self._threads.adjust()
            side.use_threads(main.tuning.threads, main.tuning.batch_threads)

        if self._side is None:
            with suppress(ModelError):
                tuning = replace(main.tuning, batch_size=min(main.tuning.batch_size, _SIDE_BATCH))
                side = LlamaContext(main.weights, _SIDE_CONTEXT, tuning)
                self._side = Prefill(KVCache(side), self._saved, self.projector, follow_threads)
        return self._side or self._prefill

    def _decode(
        self, request: Request, settings: ModelSettings, logits: Logits, stop: Stop, emit: Callable[[ModelEvent], None]
    ) -> Decoder:
        def before_pass() -> None:
            stop.check()
            self._threads.adjust()

        context, drafter = self.kv_cache.context, None
        reply = self._codec.reply(request)
        if settings.speculate is not False:
            lookup = PromptLookup(self.vocabulary, self.render(request).text)
            drafter = Drafter(reply, lookup, self._trust, self._costs, replays=context.weights.recurrent)
        max_tokens = min(request.options.max_tokens or context.size, context.size - len(self.kv_cache.tokens))
        with closing(Sampler(request.options, self._sampling, self.vocabulary.size)) as sampler:
            decoder = Decoder(self.kv_cache, reply, sampler, drafter, emit, max_tokens)
            decoder.run(logits, before_pass)
        return decoder

    def _before_answers(self, request: Request) -> Ahead | None:
        *earlier, last = request.messages
        waiting = next((answer for answer in last.answers if not answer.text), last.answers[-1])
        answers = tuple(replace(answer, text=_STAND_IN) if answer is waiting else answer for answer in last.answers)
        one = self._appended(request)
        other = self._appended(replace(request, messages=(*earlier, Message("tool", answers))))
        if not (one and other and self._prefill.chat_id == request.chat_id):
            return None
        turn = self._open_turns[request.chat_id]
        certain = min(len(self.kv_cache.tokens), len(turn.prompt.tokens) + len(turn.generated))
        return Ahead(one, certain, shared_length(one.tokens, other.tokens) - 1)

    def _before_draft_ends(self, request: Request) -> Ahead | None:
        *earlier, draft = request.messages
        if self._prefill.chat_id in self._open_turns and self._prefill.chat_id != request.chat_id:
            return None  # another chat waits for a tool, and keeps its place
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

    def _appended(self, request: Request) -> TokenPrompt | None:
        """The tokens of the chat's last step, exactly as they were, and then the results of its calls."""
        turn = self._open_turns.get(request.chat_id)
        if not turn or (results := self._codec.continuation(turn.request, turn.generated, request)) is None:
            return None
        tokens = [*turn.prompt.tokens, *turn.generated, *results]
        size = self.kv_cache.context.size
        if len(tokens) + _ROOM_TO_REPLY > size and len(self.render(request).tokens) + _ROOM_TO_REPLY <= size:
            return None  # the template drops thinking that we had kept
        return replace(turn.prompt, tokens=tokens)

    def _trace(self, step: Step, request: Request, prompt: TokenPrompt, generated: list[int]) -> Trace:
        decode = self.vocabulary.decode
        cached, new = decode(prompt.tokens[: step.cached_tokens]), decode(prompt.tokens[step.cached_tokens :])
        seconds = {"prefill": step.prefill_seconds, "decode": step.seconds - step.prefill_seconds}
        text = decode(prompt.tokens) if cached.endswith("\N{REPLACEMENT CHARACTER}") else cached + new
        return Trace(step.id, text, decode(generated), len(cached), self.render(request).tokens_by_part, seconds)
