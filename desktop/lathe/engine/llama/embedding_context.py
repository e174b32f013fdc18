"""A llama.cpp context that gives pooled embeddings. Only one thread may use it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lathe.core.errors import ModelError
from lathe.engine.llama.binding import complaint, llama
from lathe.engine.llama.context import Weights
from lathe.system import hardware

MOST_TOKENS = 2048
"""A text goes through in one pass, whose memory grows with the square of its length."""
MOST_THREADS = 4

_POOLED = (llama.LLAMA_POOLING_TYPE_MEAN, llama.LLAMA_POOLING_TYPE_CLS, llama.LLAMA_POOLING_TYPE_LAST)


class EmbeddingContext:
    """An embedding model in memory, on the CPU."""

    def __init__(self, path: Path) -> None:
        self._weights = Weights(path, None)
        model = self._weights.pointer
        self.size: int = min(llama.llama_model_n_ctx_train(model), MOST_TOKENS)
        params = llama.llama_context_default_params()
        params.embeddings = params.no_perf = True
        params.n_ctx = params.n_batch = params.n_ubatch = self.size
        params.n_threads = params.n_threads_batch = max(1, min(hardware.cores() // 2, MOST_THREADS))
        if not (pointer := llama.llama_init_from_model(model, params)):
            self._weights.close()
            raise ModelError(f"{path.name} cannot be loaded: {complaint()}.")
        self._pointer = pointer
        if llama.llama_pooling_type(pointer) not in _POOLED:
            self.close()
            raise ModelError(f"{path.name} is not an embedding model.")

    def tokenize(self, text: str) -> list[int]:
        """With the tokens that the model wants at each end. The text itself gives no control token."""
        vocabulary, data = llama.llama_model_get_vocab(self._weights.pointer), text.encode(errors="replace")
        assert vocabulary is not None
        size = len(data) + 8
        while True:
            tokens = (llama.llama_token * size)()
            if (count := llama.llama_tokenize(vocabulary, data, len(data), tokens, size, True, False)) >= 0:
                return tokens[:count]
            size = -count

    def embed(self, tokens: Sequence[int]) -> NDArray[np.float32]:
        if not tokens:
            raise ModelError("An empty text has no embedding.")
        if memory := llama.llama_get_memory(self._pointer):
            llama.llama_memory_clear(memory, False)
        array = (llama.llama_token * len(tokens))(*tokens)
        if llama.llama_decode(self._pointer, llama.llama_batch_get_one(array, len(tokens))):
            raise ModelError(f"The embedding model failed while computing: {complaint()}.")
        width = llama.llama_model_n_embd_out(self._weights.pointer)
        pooled: NDArray[np.float32] = np.ctypeslib.as_array(llama.llama_get_embeddings_seq(self._pointer, 0), (width,))
        return pooled.copy()

    def close(self) -> None:
        llama.llama_free(self._pointer)
        self._weights.close()
