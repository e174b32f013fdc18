"""Timing a model on this machine, in the throwaway process, to choose how to run it."""

import math
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lathe.core.errors import ModelError
from lathe.engine.cache.kv_cache import KVCache
from lathe.engine.decoding.pass_costs import PassCosts
from lathe.engine.llama.binding import llama
from lathe.engine.llama.context import LlamaContext, Weights
from lathe.engine.llama.flash_attention import can_switch, flash
from lathe.engine.llama.tensors import tensor_sizes
from lathe.engine.loading.model_files import model_files
from lathe.engine.loading.placement import EXPERT_TENSORS, Shape, Tuning
from lathe.engine.loading.profile import Profile
from lathe.system import hardware
from lathe.system.settings import ModelSettings

BUDGET_SECONDS = 10
"""No trial starts that is expected to end after this."""
DEPTH = 1024
"""Tokens already in the context, as they are once tools are defined. Attention's share of a pass grows with it."""
MARGIN = 0.92
"""A setting must win clearly, since one timing is noisy."""
RUN = 8
SMALL_BATCH, LARGE_BATCH = 128, 512
"""A second context is new each time, and a small batch has less fresh memory to touch."""


class Timing(NamedTuple):
    """A benchmark of forward passes. In seconds."""

    single: float
    run: float
    """A pass over ``RUN`` tokens."""
    prompt_token: float

    @property
    def batches(self) -> float:
        return 6 * self.run + 150 * self.prompt_token

    @property
    def turn(self) -> float:
        """A typical tool turn: a call, its result, and a short answer."""
        return 50 * self.single + self.batches


def first_choice() -> Tuning:
    cores = hardware.cores()
    return Tuning(cores, cores)


def for_processor(weights: Weights) -> Tuning:
    """Both kinds of attention, for a model that can switch between them."""
    tuning = replace(first_choice(), batch_size=SMALL_BATCH, flash_attention=False, flash_prompts=True)
    with closing(LlamaContext(weights, 256, tuning)) as context:
        context.process([0, 1, 2])
        return tuning if can_switch(context) else first_choice()


def measure_shape(weights: Weights) -> Shape:
    """Reads the cache's size off two real states, so it holds for every architecture."""
    cores = hardware.cores()
    with closing(LlamaContext(weights, 256, Tuning(cores, cores, batch_size=1))) as context:
        sizes = []
        for _ in range(2):
            context.process([0])
            sizes.append((context.state_size(partial=False), context.state_size(partial=True)))
    (whole, partial), (next_whole, next_partial) = sizes
    window_per_token = next_partial - partial
    layers = llama.llama_model_n_layer(weights.pointer) + llama.llama_model_n_layer_nextn(weights.pointer) + 1
    tensors = {name: size for file in model_files(weights.path) for name, size in tensor_sizes(file).items()}
    experts = [0] * llama.llama_model_n_layer(weights.pointer)
    for name, size in tensors.items():
        if (found := re.match(rf"blk\.(\d+){EXPERT_TENSORS}", name)) and int(found[1]) < len(experts):
            experts[int(found[1])] += size
    # Without an output layer of its own, a model uses the input embeddings for that too, which is GPU work.
    inputs = ["per_layer_token_embd.weight", *["token_embd.weight"] * ("output.weight" in tensors)]
    return Shape(
        layers=layers,
        embeddings=sum(tensors.get(name, 0) for name in inputs),
        experts=tuple(experts) if any(experts) else (),
        weights=llama.llama_model_size(weights.pointer),
        trained_context=llama.llama_model_n_ctx_train(weights.pointer),
        cache_per_token=next_whole - whole - window_per_token,
        cache_fixed=partial + window_per_token * (weights.window + 512),
    )


def tuned(weights: Weights, profile: Profile, settings: ModelSettings, *, on_gpu: bool) -> Profile:
    """Try one change at a time, the most promising first, and keep each that wins twice."""

    def trial(tuning: Tuning) -> Timing:
        with _deep(weights, tuning, on_gpu) as memory:
            return _time(memory, prompt=1024 if on_gpu else 64)

    started = time.monotonic()
    best = profile.tuning.overridden(settings)
    timing = trial(best)
    trial_seconds = time.monotonic() - started
    for change in _changes(on_gpu):
        rival = change(best).overridden(settings)
        if rival == best or time.monotonic() + trial_seconds > started + BUDGET_SECONDS:
            continue
        try:
            challenge = trial(rival)
        except ModelError:  # this model or device does not support it
            continue
        if _winner(best, timing, rival, challenge) != best:
            timing = Timing(*map(min, timing, trial(best)))  # a pause during the first timing must not decide
            if (winner := _winner(best, timing, rival, challenge)) != best:
                best, timing = winner, Timing(*map(min, timing, challenge))
    seconds_left = started + BUDGET_SECONDS - time.monotonic()
    if not (on_gpu or settings.batch_size) and 4 * LARGE_BATCH * timing.prompt_token < seconds_left:
        best = _with_batch_size(weights, best)
    with _deep(weights, best, on_gpu) as memory:
        return replace(profile, tuning=best, costs=_costs(memory), tuned=True, turn_seconds=timing.turn)


def _with_batch_size(weights: Weights, best: Tuning) -> Tuning:
    """Only a trial as long as the larger batch can tell the two apart."""
    rival = replace(best, batch_size=LARGE_BATCH if best.batch_size == SMALL_BATCH else SMALL_BATCH)

    def seconds(tuning: Tuning) -> float:
        with _deep(weights, tuning, on_gpu=False) as memory:
            return _time_prompt(memory, LARGE_BATCH)

    return rival if all(seconds(rival) < MARGIN * seconds(best) for _ in range(2)) else best


def _winner(best: Tuning, timing: Timing, rival: Tuning, challenge: Timing) -> Tuning:
    if rival.threads == best.threads:
        return rival if challenge.turn < MARGIN * timing.turn else best
    # One token is bound by memory, and a batch by arithmetic, so each has its own best number of threads.
    if challenge.single < MARGIN * timing.single:
        best = replace(best, threads=rival.threads)
    if challenge.batches < MARGIN * timing.batches:
        best = replace(best, batch_threads=rival.batch_threads)
    return best


def _changes(on_gpu: bool) -> Iterator[Callable[[Tuning], Tuning]]:
    """Only what costs no quality, and no memory that grows with the context."""

    def to(**values: object) -> Callable[[Tuning], Tuning]:
        return lambda tuning: replace(tuning, **values)  # type: ignore[arg-type]

    if on_gpu:
        yield to(batch_size=1024)
    cores = hardware.cores()
    for threads in sorted({cores - 1, cores // 2} - {0}):
        yield to(threads=threads, batch_threads=threads)
    if not on_gpu:
        yield to(flash_attention=None, flash_prompts=False)


@contextmanager
def _deep(weights: Weights, tuning: Tuning, on_gpu: bool) -> Iterator[KVCache]:
    """A memory that holds ``DEPTH`` tokens. A processor would take long to read them, so it only pretends to."""
    with closing(LlamaContext(weights, 3 * DEPTH, tuning)) as context, tempfile.TemporaryDirectory() as folder:
        memory, state = KVCache(context), Path(folder, "state")
        if on_gpu:
            _read(memory, DEPTH)
        else:
            with closing(LlamaContext(weights, DEPTH, tuning, pretend=True)) as pretence:
                _read(KVCache(pretence), DEPTH)
                if not (pretence.save(state) and memory.load(state, [0] * DEPTH, {})):
                    raise ModelError("There is no room for a temporary file.")
        yield memory


def _read(memory: KVCache, count: int, outputs: int = 0) -> None:
    tokens = [(7919 * index) % memory.context.weights.vocabulary_size for index in range(count)]
    size = memory.context.batch_size
    for start in range(0, count, size):
        piece = tokens[start : start + size]
        memory.process(piece, range(len(piece))[:outputs])


def _fastest(repeats: int, *jobs: Callable[[], object]) -> list[float]:
    """Each job's best time. They take turns, so that a slow moment does not fall on one alone."""
    best = [math.inf] * len(jobs)
    for _ in range(repeats):
        for index, job in enumerate(jobs):
            started = time.perf_counter()
            job()
            best[index] = min(best[index], time.perf_counter() - started)
    return best


def _time(memory: KVCache, prompt: int) -> Timing:
    single, run = _fastest(3, lambda: _read(memory, 1, 1), lambda: _read(memory, RUN, 1))
    return Timing(single, run, _time_prompt(memory, prompt) / prompt)


def _time_prompt(memory: KVCache, count: int) -> float:
    """As part of a long prompt, so without the time that a change of attention takes."""
    context = memory.context
    with flash(context, len(memory.tokens) + count) if context.tuning.flash_prompts else nullcontext():
        return _fastest(1, lambda: _read(memory, count))[0]


def _costs(memory: KVCache) -> PassCosts:
    single, pair, three, run, checked, long, snapshot = _fastest(
        3,
        lambda: _read(memory, 1, 1),
        lambda: _read(memory, 2, 1),
        lambda: _read(memory, 3, 1),
        lambda: _read(memory, RUN, 1),
        lambda: _read(memory, RUN, RUN),
        lambda: _read(memory, 2 * RUN, 1),
        lambda: memory.context.weights.recurrent and memory.context.snapshot(),
    )
    in_run = max(0.01, (run - pair) / single / (RUN - 2))
    token = max(in_run, (three - single) / single / 2)
    four = min((token - in_run) * (RUN - 2) / (RUN // 4), 3.9 * token)
    output = max(0.0, (checked - run) / single / (RUN - 1))
    costs = PassCosts(max(1.0, pair / single), token, output, snapshot / single, four)
    return replace(costs, sixteen=max(0.0, costs.of(2 * RUN) - max(long, run) / single))
