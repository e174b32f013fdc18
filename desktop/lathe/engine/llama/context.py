"""llama.cpp's model and context, as two small classes. Only the worker thread may use them."""

import ctypes
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lathe.core.errors import ModelError
from lathe.engine.cancellation import Stop, Stopped
from lathe.engine.errors import ComputeError
from lathe.engine.llama.binding import complaint, ggml_base, llama
from lathe.engine.llama.devices import call
from lathe.engine.llama.state_layout import FILE_HEADER, HEADER, State, transpose_values
from lathe.engine.loading.placement import EXPERT_TENSORS, Tuning

Logits = NDArray[np.float32]
Snapshot = bytes | memoryview

MOST_OUTPUTS = 33
"""Rows of logits from one pass. Each row reserves memory for the whole vocabulary."""

_PLAIN_BATCH = 128
"""Without flash attention a larger pass is no quicker, and needs a score for each of its tokens and each key."""

LEAST_CELLS = 256
"""llama.cpp pads a cache to this, and attends to the padding too unless it has flash attention."""

_KV_TYPES = {"f16": llama.GGML_TYPE_F16, "q8_0": llama.GGML_TYPE_Q8_0, "q4_0": llama.GGML_TYPE_Q4_0}
_FLASH = {
    None: llama.LLAMA_FLASH_ATTN_TYPE_AUTO,
    True: llama.LLAMA_FLASH_ATTN_TYPE_ENABLED,
    False: llama.LLAMA_FLASH_ATTN_TYPE_DISABLED,
}
_PARTIAL = llama.LLAMA_STATE_SEQ_FLAGS_PARTIAL_ONLY
_ABORTED = 2
_SECTIONED_ROPES = (llama.LLAMA_ROPE_TYPE_MROPE, llama.LLAMA_ROPE_TYPE_IMROPE)
_BYTES = ctypes.POINTER(ctypes.c_uint8)
_NO_CONTEXT = llama.llama_context_p(0)
_NO_DEVICES = (ctypes.c_void_p * 1)()
_SKIP_GRAPH = llama.ggml_backend_sched_eval_callback(lambda tensor, ask, _: ask)

# llama.cpp asks whether to abort after every operation of a pass. A Python callback would wait for the GIL
# each time, so C's strlen answers instead, from the flag in a Stop.
_LIBC = ctypes.CDLL("msvcrt" if sys.platform == "win32" else None)
_IS_SET = ctypes.cast(_LIBC.strlen, llama.ggml_abort_callback)


class _TensorOverride(ctypes.Structure):
    _fields_ = (("pattern", ctypes.c_char_p), ("buft", ctypes.c_void_p))


class Weights:
    """A GGUF model loaded by llama.cpp (``llama_model``), with its vocabulary."""

    def __init__(
        self,
        path: Path,
        gpu_layers: int | None,
        progress: Callable[[float], bool] = lambda fraction: True,
        *,
        repack: bool = True,
        cpu_experts: Sequence[int] = (),
    ) -> None:
        """With ``gpu_layers`` of ``None``, no GPU is touched. ``progress`` returns whether to go on.

        ``repack`` lets llama.cpp copy the weights into the layout that the processor is fastest with.
        ``cpu_experts`` are the layers whose experts stay on the CPU even if the rest is on a GPU.
        """
        params = llama.llama_model_default_params()
        params.n_gpu_layers = gpu_layers or 0
        params.use_extra_bufts = repack
        if gpu_layers is None:
            params.devices = ctypes.addressof(_NO_DEVICES)
        if cpu_experts:
            pattern = rf"blk\.({'|'.join(map(str, cpu_experts))}){EXPERT_TENSORS}".encode()
            cpu = call(ggml_base.ggml_backend_cpu_buffer_type, ctypes.c_void_p)
            self._overrides = (_TensorOverride * 2)(_TensorOverride(pattern, cpu))  # llama.cpp keeps the address
            params.tensor_buft_overrides = ctypes.addressof(self._overrides)
        params.progress_callback = llama.llama_progress_callback(lambda fraction, _: progress(fraction))
        complaint()
        pointer = llama.llama_model_load_from_file(os.fsencode(path), params)
        if not pointer:
            raise ModelError(
                f"{path.name} cannot be loaded: {complaint()}. The file is damaged or incomplete, is of a kind "
                "that this release cannot run, or does not fit in memory."
            )
        self.pointer = pointer
        self.path = path
        self.on_gpu = bool(gpu_layers)
        vocabulary, count = llama.llama_model_get_vocab(pointer), ctypes.c_int32()
        self.vocabulary_size = llama.llama_vocab_n_tokens(vocabulary)
        suppressed = llama.llama_vocab_get_suppress_tokens(vocabulary, ctypes.pointer(count))
        self.suppressed = [suppressed[index] for index in range(count.value)]
        """Tokens that the file says must never be written."""
        self.recurrent = llama.llama_model_is_recurrent(pointer) or llama.llama_model_is_hybrid(pointer)
        self.window = llama.llama_model_n_swa(pointer)
        """How far back the sliding-window layers see, or 0 if there are none."""

    def metadata(self, key: str) -> str | None:
        size = llama.llama_model_meta_val_str(self.pointer, key.encode(), ctypes.create_string_buffer(1), 1)
        if size < 0:
            return None
        buffer = ctypes.create_string_buffer(size + 1)
        llama.llama_model_meta_val_str(self.pointer, key.encode(), buffer, size + 1)
        return buffer.value.decode(errors="replace")

    def least_cells(self, size: int) -> int:
        """Of a context that stands in for one of ``size``. Phi-3 encodes positions otherwise past its original size."""
        original = int(
            self.metadata(f"{self.metadata('general.architecture')}.rope.scaling.original_context_length")
            or llama.llama_model_n_ctx_train(self.pointer)
        )
        return original + 1 if size > original else 1

    def transpose(self, state: State, *, partial: bool = False) -> None:
        """Change a state of this model, without its header, from one kind of attention's layout to the other's."""
        sectioned = llama.llama_model_rope_type(self.pointer) in _SECTIONED_ROPES
        transpose_values(state, bool(self.window) + (not partial), sectioned=sectioned)

    def close(self) -> None:
        llama.llama_model_free(self.pointer)


class Span(NamedTuple):
    """One sequence's part of a batch."""

    sequence: int
    position: int
    """The first token's."""
    tokens: Sequence[int]
    outputs: Sequence[int]
    """The indexes of the tokens after which logits are wanted."""


class LlamaContext:
    """A ``llama_context``: one sequence of processed tokens, or several that share its ``size`` cells (unified KV).

    Where ``tuning`` allows both kinds of attention, flash attention serves the smallest cache, and several sequences,
    since the other kind makes each token attend to every sequence's cells. Snapshots and files keep the other's layout.
    """

    batch_size: int
    cells: int
    """How many of its ``size`` are allocated."""
    _memory: llama.llama_memory_t

    def __init__(
        self,
        weights: Weights,
        size: int,
        tuning: Tuning,
        *,
        sequences: int = 1,
        pretend: bool = False,
        grow_from: int | None = None,
    ) -> None:
        """A pretend context takes note of tokens but computes nothing: a quick way to a long state, for timing.

        With ``grow_from``, it starts with room for only so many tokens, and its user must ``reserve`` more.
        """
        self.weights = weights
        self.size = size
        self.tuning = self.given_tuning = tuning
        self.grows = grow_from is not None
        self._pretend, self._switches = pretend, tuning.flash_prompts
        self.pointer = _NO_CONTEXT
        self.cells = self._cells_for(grow_from or 0)
        self._open(sequences)
        self._tokens = np.zeros(tuning.batch_size, np.int32)
        self._wanted = np.zeros(tuning.batch_size, np.int8)
        self._positions = np.zeros(tuning.batch_size, np.int32)
        self._ones = np.ones(tuning.batch_size, np.int32)
        self._numbers = np.arange(MOST_OUTPUTS, dtype=np.int32)
        self._addresses = [self._numbers[number:].ctypes.data for number in range(MOST_OUTPUTS)]
        self._owners = np.zeros(tuning.batch_size, np.uintp)
        """For each token, the address of its sequence's number."""
        self._batch = llama.llama_batch(
            token=self._tokens.ctypes.data_as(llama.llama_token_p),
            pos=self._positions.ctypes.data_as(ctypes.POINTER(llama.llama_pos)),
            n_seq_id=self._ones.ctypes.data_as(ctypes.POINTER(ctypes.c_int32)),
            seq_id=self._owners.ctypes.data_as(ctypes.POINTER(ctypes.POINTER(llama.llama_seq_id))),
            logits=self._wanted.ctypes.data_as(ctypes.POINTER(ctypes.c_int8)),
        )

    def process(self, tokens: Sequence[int], outputs: Sequence[int] = ()) -> Logits:
        """``decode`` for the first sequence alone, where it holds only text."""
        return self.decode([Span(0, llama.llama_memory_seq_pos_max(self._memory, 0) + 1, tokens, outputs)])

    def decode(self, spans: Sequence[Span], stop: Stop | None = None) -> Logits:
        """One forward pass. Gives a row of logits for each of the spans' outputs, valid until the next pass.

        If ``stop`` cuts the pass short, recurrent state is left half changed.
        """
        self._wanted.fill(0)
        end = rows = 0
        for sequence, position, tokens, outputs in spans:
            start, end = end, end + len(tokens)
            self._tokens[start:end] = tokens
            self._positions[start:end] = range(position, position + len(tokens))
            self._owners[start:end] = self._addresses[sequence]
            for index in outputs:
                self._wanted[start + index] = 1
            rows += len(outputs)
        self._batch.n_tokens = end
        if stop:
            llama.llama_set_abort_callback(self.pointer, _IS_SET, ctypes.c_void_p(stop.address))
        status = llama.llama_decode(self.pointer, self._batch)
        if stop:
            llama.llama_set_abort_callback(self.pointer, llama.ggml_abort_callback(), ctypes.c_void_p())
        if status == _ABORTED:
            raise Stopped
        if status:
            raise ComputeError(f"The model failed while computing: {complaint()}.")
        shape = (rows, self.weights.vocabulary_size)
        if not rows:
            llama.llama_synchronize(self.pointer)
            return np.empty(shape, np.float32)
        logits: Logits = np.ctypeslib.as_array(llama.llama_get_logits(self.pointer), shape)
        if self.weights.suppressed:
            logits[:, self.weights.suppressed] = -np.inf
        return logits

    def reopen(self, sequences: int, keep: int, tokens: int = 0) -> bool:
        """Make room for so many sequences, or for one if memory is short. Says if ``keep`` is kept, as the first.

        ``tokens`` sizes a cache that grows, and includes those kept. The old context is freed first, so two never have
        to fit. After a ``ComputeError`` there is none.
        """
        state, was_transposed = self.state(keep), self._transposed
        self.close()
        self.cells = self._cells_for(tokens) if tokens else self.cells
        for count in dict.fromkeys((sequences, 1)):
            try:
                self._open(count)
                break
            except ModelError as error:
                if count == 1:
                    raise ComputeError(str(error)) from None
        if self._transposed != was_transposed:
            self.weights.transpose(state[HEADER:])
        return self.take_up(state)

    def reserve(self, tokens: int, *, shrink: bool = False) -> None:
        """Grow the cache to hold so many tokens, keeping those that it has. After a ``ComputeError`` it is closed.

        ``shrink`` lets a single sequence go back to the smallest cache, where that is quicker.
        """
        shrinks = (
            shrink and self.grows and self._switches and self.sequences == 1 and tokens <= LEAST_CELLS < self.cells
        )
        if (min(tokens, self.size) <= self.cells and not shrinks) or self._cells_for(tokens) == self.cells:
            return
        if not (self.reopen(1, 0, tokens) if self.sequences == 1 else self._grow_shared(tokens)):
            self.close()
            raise ComputeError(f"This model's state cannot be moved to a context of another size: {complaint()}.")

    def use_threads(self, threads: int, batch_threads: int) -> None:
        self.tuning = replace(self.tuning, threads=threads, batch_threads=batch_threads)
        llama.llama_set_n_threads(self.pointer, threads, batch_threads)

    def exchange(self, other: "LlamaContext") -> None:
        """Swap llama.cpp's contexts, with the tokens that they hold."""
        self.pointer, other.pointer = other.pointer, self.pointer
        self._memory, other._memory = other._memory, self._memory
        self.batch_size, other.batch_size = other.batch_size, self.batch_size
        self.use_threads(self.tuning.threads, self.tuning.batch_threads)

    def cut(self, position: int, sequence: int = 0) -> bool:
        """Drop the tokens from ``position`` on. Says yes even if a sliding window has lost what came before."""
        return bool(llama.llama_memory_seq_rm(self._memory, sequence, position, -1))

    def share(self, source: int, target: int) -> None:
        """Give an empty sequence the same cells as another. Nothing is copied."""
        llama.llama_memory_seq_cp(self._memory, source, target, -1, -1)

    def clear(self, sequence: int = 0) -> None:
        if self.sequences == 1:
            llama.llama_memory_clear(self._memory, False)
        else:
            self.cut(-1, sequence)

    def oldest(self, sequence: int = 0) -> int:
        """The first position that every layer still holds."""
        return int(llama.llama_memory_seq_pos_min(self._memory, sequence))

    def state_size(self, sequence: int = 0, *, partial: bool) -> int:
        return int(llama.llama_state_seq_get_size_ext(self.pointer, sequence, _PARTIAL if partial else 0))

    def state(self, sequence: int = 0, *, partial: bool = False) -> State:
        state = np.empty(self.state_size(sequence, partial=partial), np.uint8)
        data, flags = state.ctypes.data_as(_BYTES), _PARTIAL if partial else 0
        llama.llama_state_seq_get_data_ext(self.pointer, data, state.size, sequence, flags)
        return state

    def take_up(self, state: State, sequence: int = 0, *, partial: bool = False) -> bool:
        data, flags = state.ctypes.data_as(_BYTES), _PARTIAL if partial else 0
        return bool(llama.llama_state_seq_set_data_ext(self.pointer, data, state.size, sequence, flags))

    def snapshot(self, sequence: int = 0) -> Snapshot:
        """The part of the state that cannot be cut back: recurrent state and sliding windows."""
        state = self.state(sequence, partial=True)
        if self._transposed:
            self.weights.transpose(state[HEADER:], partial=True)
        return state.data

    def restore(self, snapshot: Snapshot, sequence: int = 0) -> bool:
        state = np.frombuffer(snapshot, np.uint8)
        if self._transposed and self.weights.window:
            state = state.copy()
            self.weights.transpose(state[HEADER:], partial=True)
        return self.take_up(state, sequence, partial=True)

    def save(self, path: Path, sequence: int = 0) -> bool:
        none = (llama.llama_token * 1)()
        if not llama.llama_state_seq_save_file(self.pointer, os.fsencode(path), sequence, none, 0):
            return False
        if self._transposed:
            state = np.fromfile(path, np.uint8)
            self.weights.transpose(state[FILE_HEADER:])
            state.tofile(path)
        return True

    def load(self, path: Path, sequence: int = 0) -> bool:
        """Into an empty sequence."""
        if not self._transposed:
            none, count = (llama.llama_token * 1)(), ctypes.pointer(ctypes.c_size_t())
            return bool(llama.llama_state_seq_load_file(self.pointer, os.fsencode(path), sequence, none, 0, count))
        state = np.fromfile(path, np.uint8, offset=FILE_HEADER - HEADER)
        state[:HEADER] = self.state(sequence)[:HEADER]
        self.weights.transpose(state[HEADER:])
        return self.take_up(state, sequence)

    def close(self) -> None:
        llama.llama_free(self.pointer)
        self.pointer = _NO_CONTEXT

    @property
    def _transposed(self) -> bool:
        return self._switches and (self.sequences > 1 or (self.grows and self.cells <= LEAST_CELLS))

    def _cells_for(self, tokens: int) -> int:
        """Doubling, so that a long chat is copied only a few times."""
        if not self.grows:
            return self.size
        least = max(tokens, LEAST_CELLS, self.weights.least_cells(self.size))
        return min(self.size, 1 << (least - 1).bit_length())

    def _grow_shared(self, tokens: int) -> bool:
        """Only the state of the whole context keeps a cell that several sequences share as one."""
        state = np.empty(llama.llama_state_get_size(self.pointer), np.uint8)
        size = llama.llama_state_get_data(self.pointer, state.ctypes.data_as(_BYTES), state.size)
        self.close()
        self.cells = self._cells_for(tokens)
        try:
            self._open(self.sequences)
        except ModelError as error:
            raise ComputeError(str(error)) from None
        return bool(llama.llama_state_set_data(self.pointer, state.ctypes.data_as(_BYTES), size))

    def _open(self, sequences: int) -> None:
        self.sequences = sequences
        if self._switches:
            self.tuning = replace(self.tuning, flash_attention=self._transposed, flash_prompts=not self._transposed)
        tuning, params = self.tuning, llama.llama_context_default_params()
        if self._pretend:
            params.cb_eval = _SKIP_GRAPH
        params.n_ctx = self.cells
        params.n_seq_max, params.kv_unified = sequences, sequences > 1
        params.n_batch = params.n_ubatch = min(tuning.batch_size, _PLAIN_BATCH if tuning.flash_prompts else self.size)
        params.n_outputs_max = MOST_OUTPUTS
        params.n_threads, params.n_threads_batch = tuning.threads, tuning.batch_threads
        params.flash_attn_type = _FLASH[tuning.flash_attention]
        params.type_k = params.type_v = _KV_TYPES[tuning.kv_type]
        params.swa_full = False
        params.no_perf = True
        pointer = llama.llama_init_from_model(self.weights.pointer, params)
        if not pointer:
            raise ModelError(f"A context of {self.cells} tokens cannot be made: {complaint()}.")
        self.pointer = pointer
        memory = llama.llama_get_memory(pointer)
        if not memory:
            self.close()
            raise ModelError(
                "This model cannot chat: it is an embedding model, or of another kind that keeps no state."
            )
        self._memory = memory
        self.batch_size = llama.llama_n_ubatch(pointer)
