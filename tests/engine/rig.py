"""A runner on a tiny model, with a count of the work that it does and a check of its state against a cold run."""

import os
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from lathe.core.events import Step, Trace
from lathe.core.messages import Answer, Call, Message, Text
from lathe.core.model import Options, Request
from lathe.core.tools import Definition
from lathe.engine.cache.kv_cache import KVCache
from lathe.engine.cache.prompt_cache import PromptCache
from lathe.engine.cancellation import Stop
from lathe.engine.decoding.pass_costs import PassCosts
from lathe.engine.llama.context import LEAST_CELLS, LlamaContext, Weights
from lathe.engine.loading.placement import Tuning
from lathe.engine.runner import ModelRunner
from lathe.system.settings import ModelSettings

GPU_LAYERS = int(os.environ.get("LATHE_TEST_GPU_LAYERS", 0)) or None
"""``benchmarks.gpu`` sets it, to run these tests with offloading."""
TUNING = Tuning(1, 1, batch_size=64, flash_attention=False)
CHEAP_BATCHES = PassCosts(pair=1.0, token=0.01, output=0.0, snapshot=0.0)
TOLERANCE = 0.003
COLOURS = {"type": "string", "enum": ["amber", "blue", "coral"]}
PAINT = Definition("paint", "Paint it.", {"type": "object", "properties": {"colour": COLOURS}, "required": ["colour"]})


def words(count, seed):
    random = np.random.default_rng(seed)
    return " ".join("".join(random.choice(list("abcdefgh"), 4)) for _ in range(count))


def ask(text, chat_id="chat", **options):
    options = Options(**{"temperature": 0, "max_tokens": 100, **options})
    return Request((Message.of("user", text),), (PAINT,), options=options, chat_id=chat_id)


def calling(request):
    return replace(request, tool_choice="required")


@dataclass
class Outcome:
    request: Request
    events: list

    def only(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def step(self):
        return self.only(Step)[0]

    @property
    def output(self):
        return self.only(Trace)[0].output

    @property
    def new_tokens(self):
        return self.step.prompt_tokens - self.step.cached_tokens

    def then(self, text):
        """The next request: ``text`` answers this step's calls, or else is the user's next message."""
        answers = tuple(Answer(call.id, call.name, text) for call in self.only(Call))
        following = Message("tool", answers) if answers else Message.of("user", text)
        messages = (*self.request.messages, Message("assistant", tuple(self.only(Text | Call))), following)
        return replace(self.request, messages=messages, tool_choice="auto")


class CountingContext(LlamaContext):
    processed = 0

    def decode(self, spans, stop=None):
        self.processed += sum(len(span.tokens) for span in spans)
        return super().decode(spans, stop)


class Rig:
    def __init__(
        self,
        path,
        cache,
        *,
        cap_mb=64,
        key="key",
        costs=CHEAP_BATCHES,
        size=4096,
        tuning=TUNING,
        projector=None,
        parallel=4,
        grow=not GPU_LAYERS,
        **settings,
    ):
        self.context = CountingContext(Weights(path, GPU_LAYERS), size, tuning, grow_from=LEAST_CELLS if grow else None)
        saved = PromptCache(cache, key, cap_mb)
        self.runner = ModelRunner(
            "tiny", self.context, ModelSettings(threads=1, **settings), tuning, costs, saved, projector, parallel
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.runner.close()

    def finish(self, job):
        while not job.done():
            self.runner.scheduler.advance()
        return job.result()

    def score(self, request, choices):
        return self.finish(self.runner.score(request, choices, Stop()))

    def run(self, request):
        events = []
        self.finish(self.runner.reply(request, Stop(), events.append))
        if min(self.runner.kv_cache.tokens) >= 0:  # the tests of pictures have a check of their own
            assert_state_is_right(self.runner.kv_cache)
        return Outcome(request, events)

    def warm(self, request):
        self.runner.warm(request, Stop())


def cold_logits(weights, tokens):
    with closing(LlamaContext(weights, 4096, replace(TUNING, batch_size=512))) as context:
        for start in range(0, len(tokens), 512):
            piece = tokens[start : start + 512]
            logits = context.process(piece, [len(piece) - 1])
        return logits[0].copy()


def assert_state_is_right(memory: KVCache):
    """What follows the state that ``memory`` has reached is what follows its tokens, read from nothing."""
    length, context = len(memory.tokens), memory.context
    processed = getattr(context, "processed", 0)
    context.reserve(length + 1)
    logits = memory.process([7], [0], tentative=True)[0].copy()
    np.testing.assert_allclose(logits, cold_logits(context.weights, memory.tokens), atol=TOLERANCE)
    memory.retract(length)
    context.processed = processed
