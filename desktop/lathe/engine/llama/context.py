"""llama.cpp's model and context, as two small classes. Only the worker thread may use them."""

import ctypes
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lathe.core.errors import ModelError
from lathe.engine.cancellation import Stop, Stopped
from lathe.engine.errors import ComputeError
from lathe.engine.llama.binding import complaint, ggml_base, llama
from lathe.engine.llama.devices import call
from lathe.engine.loading.placement import EXPERT_TENSORS, Tuning

Logits = NDArray[np.float32]
State = NDArray[np.uint8]
Snapshot = bytes | memoryview

MOST_OUTPUTS = 33
"""Rows of logits from one pass. Each row reserves memory for the whole vocabulary."""

_PLAIN_BATCH = 128
"""Without flash attention a larger pass is no quicker, and needs a score for each of its tokens and each key."""

_KV_TYPES = {"f16": llama.GGML_TYPE_F16, "q8_0": llama.GGML_TYPE_Q8_0, "q4_0": llama.GGML_TYPE_Q4_0}
_FLASH = {
    None: llama.LLAMA_FLASH_ATTN_TYPE_AUTO,
    True: llama.LLAMA_FLASH_ATTN_TYPE_ENABLED,
    False: llama.LLAMA_FLASH_ATTN_TYPE_DISABLED,
}
_PARTIAL = llama.LLAMA_STATE_SEQ_FLAGS_PARTIAL_ONLY
_ABORTED = 2
_BYTES = ctypes.POINTER(ctypes.c_uint8)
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

    def close(self) -> None:
        llama.llama_model_free(self.pointer)


class LlamaContext:
    """One sequence of tokens, processed."""

    def __init__(self, weights: Weights, size: int, tuning: Tuning, *, pretend: bool = False) -> None:
        """A pretend context takes note of tokens but computes nothing: a quick way to a long state, for timing."""
        params = llama.llama_context_default_params()
        if pretend:
            params.cb_eval = _SKIP_GRAPH
        params.n_ctx = size
        params.n_batch = params.n_ubatch = min(tuning.batch_size, _PLAIN_BATCH if tuning.flash_prompts else size)
        params.n_outputs_max = MOST_OUTPUTS
        params.n_threads, params.n_threads_batch = tuning.threads, tuning.batch_threads
        params.flash_attn_type = _FLASH[tuning.flash_attention]
        params.type_k = params.type_v = _KV_TYPES[tuning.kv_type]
        params.swa_full = False
        params.no_perf = True
        pointer = llama.llama_init_from_model(weights.pointer, params)
        if not pointer:
            raise ModelError(f"A context of {size} tokens cannot be made: {complaint()}.")
        self.pointer = pointer
        memory = llama.llama_get_memory(pointer)
        if not memory:
            self.close()
            raise ModelError(
                "This model cannot chat: it is an embedding model, or of another kind that keeps no state."
            )
        self._memory = memory
        self.weights = weights
        self.size = size
        self.tuning = tuning
        self.batch_size = llama.llama_n_ubatch(pointer)
        self._tokens = np.zeros(tuning.batch_size, np.int32)
        self._wanted = np.zeros(tuning.batch_size, np.int8)
        self._positions = np.zeros(tuning.batch_size, np.int32)
        self._batch = llama.llama_batch(
            token=self._tokens.ctypes.data_as(llama.llama_token_p),
            logits=self._wanted.ctypes.data_as(ctypes.POINTER(ctypes.c_int8)),
        )

    def process(
        self, tokens: Sequence[int], outputs: Sequence[int] = (), stop: Stop | None = None, position: int | None = None
    ) -> Logits:
        """One forward pass. Gives a row of logits for each index in ``outputs``, valid until the next pass.

        ``position`` is the first token's, which after a picture llama.cpp cannot always tell by itself.
        If ``stop`` cuts the pass short, recurrent state is left half changed.
        """
        self._batch.n_tokens = len(tokens)
        self._tokens[: len(tokens)] = tokens
        self._positions[: len(tokens)] = np.arange(len(tokens)) + (position or 0)
        positions = self._positions.ctypes.data_as(ctypes.POINTER(llama.llama_pos))
        self._batch.pos = None if position is None else positions  # type: ignore[assignment]
        self._wanted.fill(0)
        self._wanted[list(outputs)] = 1
        if stop:
            llama.llama_set_abort_callback(self.pointer, _IS_SET, ctypes.c_void_p(stop.address))
        status = llama.llama_decode(self.pointer, self._batch)
        if stop:
            llama.llama_set_abort_callback(self.pointer, llama.ggml_abort_callback(), ctypes.c_void_p())
        if status == _ABORTED:
            raise Stopped
        if status:
            raise ComputeError(f"The model failed while computing: {complaint()}.")
        shape = (len(outputs), self.weights.vocabulary_size)
        if not outputs:
            llama.llama_synchronize(self.pointer)
            return np.empty(shape, np.float32)
        logits: Logits = np.ctypeslib.as_array(llama.llama_get_logits(self.pointer), shape)
        logits[:, self.weights.suppressed] = -np.inf
        return logits

    def use_threads(self, threads: int, batch_threads: int) -> None:
        self.tuning = replace(self.tuning, threads=threads, batch_threads=batch_threads)
        llama.llama_set_n_threads(self.pointer, threads, batch_threads)

    def exchange(self, other: "LlamaContext") -> None:
        """Swap llama.cpp's contexts, with the tokens that they hold."""
        self.pointer, other.pointer = other.pointer, self.pointer
        self._memory, other._memory = other._memory, self._memory
        self.batch_size, other.batch_size = other.batch_size, self.batch_size
        self.use_threads(self.tuning.threads, self.tuning.batch_threads)

    def cut(self, position: int) -> bool:
        """Drop the tokens from ``position`` on. Says yes even if a sliding window has lost what came before."""
        return bool(llama.llama_memory_seq_rm(self._memory, 0, position, -1))

    def clear(self) -> None:
        llama.llama_memory_clear(self._memory, False)

    def oldest(self) -> int:
        """The first position that every layer still holds."""
        return int(llama.llama_memory_seq_pos_min(self._memory, 0))

    def state_size(self, *, partial: bool) -> int:
        return int(llama.llama_state_seq_get_size_ext(self.pointer, 0, _PARTIAL if partial else 0))

    def state(self, *, partial: bool = False) -> State:
        state = np.empty(self.state_size(partial=partial), np.uint8)
        data, flags = state.ctypes.data_as(_BYTES), _PARTIAL if partial else 0
        llama.llama_state_seq_get_data_ext(self.pointer, data, state.size, 0, flags)
        return state

    def take_up(self, state: State, *, partial: bool = False) -> bool:
        data, flags = state.ctypes.data_as(_BYTES), _PARTIAL if partial else 0
        return bool(llama.llama_state_seq_set_data_ext(self.pointer, data, state.size, 0, flags))

    def snapshot(self) -> Snapshot:
        """The part of the state that cannot be cut back: recurrent state and sliding windows."""
        return self.state(partial=True).data

    def restore(self, snapshot: Snapshot) -> bool:
        return self.take_up(np.frombuffer(snapshot, np.uint8), partial=True)

    def save(self, path: Path) -> bool:
        return bool(llama.llama_state_seq_save_file(self.pointer, os.fsencode(path), 0, (llama.llama_token * 1)(), 0))

    def load(self, path: Path) -> bool:
        none, count = (llama.llama_token * 1)(), ctypes.pointer(ctypes.c_size_t())
        return bool(llama.llama_state_seq_load_file(self.pointer, os.fsencode(path), 0, none, 0, count))

    def close(self) -> None:
        llama.llama_free(self.pointer)
