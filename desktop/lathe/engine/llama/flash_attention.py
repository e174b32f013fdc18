"""Using both of llama.cpp's kinds of attention on a processor, each for the passes that it is quicker at.

There, flash attention works in tiles only from 64 tokens up, and is then much the quicker. In a smaller pass it
goes key by key, and is much the slower. A context is made for one kind, so a long prompt is read in a second
context, and the state is handed there and back.
"""

import struct
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import replace

import numpy as np

from lathe.core.errors import ModelError
from lathe.engine.llama.binding import complaint, llama
from lathe.engine.llama.context import LlamaContext, State, Weights
from lathe.engine.loading.placement import Tuning

_TILE = 64
_ALWAYS_WORTH = 512
_SECTIONED_ROPES = (llama.LLAMA_ROPE_TYPE_MROPE, llama.LLAMA_ROPE_TYPE_IMROPE)


def worth_flash(context: LlamaContext, count: int) -> bool:
    """Whether to read so many tokens that way. The gain is shared among the threads, but one thread hands over."""
    return context.tuning.flash_prompts and count >= min(_TILE * context.tuning.batch_threads, _ALWAYS_WORTH)


def flash(context: LlamaContext, length: int) -> AbstractContextManager[None]:
    """Inside, ``context`` uses flash attention, and can grow to ``length``. Its logits and snapshots stay inside."""
    return _as_tuned(context, length, replace(context.tuning, flash_attention=True, flash_prompts=False))


def widened(context: LlamaContext, length: int, batch_size: int) -> AbstractContextManager[None]:
    """The same, for one pass that is larger than ``context`` was made for."""
    return _as_tuned(context, length, replace(context.tuning, batch_size=batch_size, flash_prompts=False))


@contextmanager
def _as_tuned(context: LlamaContext, length: int, tuning: Tuning) -> Iterator[None]:
    transpose = tuning.flash_attention != context.tuning.flash_attention
    with closing(LlamaContext(context.weights, _size_for(context, length), tuning)) as other:
        _hand_over(context, other, transpose)
        context.exchange(other)
        try:
            yield
        finally:
            context.exchange(other)
            _hand_over(other, context, transpose)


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


def _size_for(context: LlamaContext, length: int) -> int:
    """Some models, such as Phi-3, encode positions differently in any context longer than their original one."""
    weights = context.weights
    original = int(
        weights.metadata(f"{weights.metadata('general.architecture')}.rope.scaling.original_context_length")
        or llama.llama_model_n_ctx_train(weights.pointer)
    )
    return max(length, original + 1) if context.size > original else length


def _hand_over(source: LlamaContext, target: LlamaContext, transpose: bool) -> None:
    state = source.state()
    try:
        if transpose:
            _transpose_values(state, source.weights)
    except (struct.error, ValueError):
        raise ModelError("This model's state has a layout that Lathe does not know.") from None
    target.clear()
    if not target.take_up(state):
        raise ModelError(f"This model's state cannot be handed over: {complaint()}.")


def _transpose_values(state: State, weights: Weights) -> None:
    """Flash attention keeps a row of values for each token, and the other kind a column. Changes one to the other.

    The layout is that of ``llama_kv_cache::state_write``: a cache for the full layers, then one for any sliding
    layers. Recurrent state follows them, and is the same for both kinds.
    """
    at = 8  # a magic number, and the sequence's

    def read(layout: str) -> tuple[int, ...]:
        nonlocal at
        at += struct.calcsize(layout)
        return struct.unpack_from(layout, state.data, at - struct.calcsize(layout))

    def rewrite(layout: str, *values: int) -> None:
        struct.pack_into(layout, state.data, at - struct.calcsize(layout), *values)

    for _ in range(2 if weights.window else 1):
        _streams, cells = read("=II")
        if not cells:
            continue
        at += cells * (24 if llama.llama_model_rope_type(weights.pointer) in _SECTIONED_ROPES else 12)
        by_column, layers, *rotations = read("=IIII")
        rewrite("=IIII", not by_column, layers, *rotations)
        for _ in range(layers):
            _type, key_bytes = read("=iQ")
            at += cells * key_bytes
        for _ in range(layers):
            if by_column:
                kind, _bytes, width = read("=iII")
                rewrite("=iQ", kind, 2 * width)
            else:
                kind, row_bytes = read("=iQ")
                rewrite("=iII", kind, 2, width := row_bytes // 2)
            values = state[at : at + 2 * width * cells].view(np.uint16)
            values[:] = values.reshape((width, cells) if by_column else (cells, width)).T.ravel()
            at += values.nbytes
