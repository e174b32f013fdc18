"""Using both of llama.cpp's kinds of attention on a processor, each for the passes that it is quicker at.

There, flash attention works in tiles only from 64 tokens up, and is then much the quicker. In a smaller pass it
goes key by key, and is much the slower. A context is made for one kind, so a long prompt is read in a second
context, and the state is handed there and back.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import replace

import numpy as np

from lathe.core.errors import ModelError
from lathe.engine.llama.binding import complaint, llama
from lathe.engine.llama.context import LlamaContext
from lathe.engine.llama.state_layout import HEADER
from lathe.engine.loading.placement import Tuning

TILE = 64
_ALWAYS_WORTH = 512


def worth_flash(context: LlamaContext, count: int) -> bool:
    """Whether to read so many tokens that way. The gain is shared among the threads, but one thread hands over."""
    return context.tuning.flash_prompts and count >= min(TILE * context.tuning.batch_threads, _ALWAYS_WORTH)


def flash(context: LlamaContext, length: int) -> AbstractContextManager[None]:
    """Inside, ``context`` uses flash attention, and can grow to ``length``. Its logits and snapshots stay inside."""
    return _as_tuned(context, 0, length, replace(context.tuning, flash_attention=True, flash_prompts=False))


def widened(context: LlamaContext, sequence: int, length: int, batch_size: int) -> AbstractContextManager[None]:
    """The same, for one pass that is larger than ``context`` was made for."""
    return _as_tuned(context, sequence, length, replace(context.tuning, batch_size=batch_size, flash_prompts=False))


@contextmanager
def _as_tuned(context: LlamaContext, sequence: int, length: int, tuning: Tuning) -> Iterator[None]:
    transpose = tuning.flash_attention != context.tuning.flash_attention
    size = max(length, context.weights.least_cells(context.size))
    with closing(LlamaContext(context.weights, size, tuning, sequences=context.sequences)) as other:
        _hand_over(context, other, sequence, transpose)
        context.exchange(other)
        try:
            yield
        finally:
            context.exchange(other)
            _hand_over(other, context, sequence, transpose)


def can_switch(context: LlamaContext) -> bool:
    """Whether this model's state, which must not be empty, is of a layout that survives the trip."""
    if llama.llama_model_is_recurrent(context.weights.pointer):  # it has no attention
        return False
    before = context.state()
    try:
        with flash(context, context.size):
            pass
    except ModelError:
        return False
    return np.array_equal(before, context.state())


def _hand_over(source: LlamaContext, target: LlamaContext, sequence: int, transpose: bool) -> None:
    state = source.state(sequence)
    if transpose:
        source.weights.transpose(state[HEADER:])
    target.clear(sequence)
    if not target.take_up(state, sequence):
        raise ModelError(f"This model's state cannot be handed over: {complaint()}.")
