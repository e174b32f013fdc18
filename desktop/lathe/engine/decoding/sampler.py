"""Picking one token from a row of logits, with llama.cpp's own samplers."""

import ctypes
from collections import Counter
from dataclasses import asdict, replace

import numpy as np

from lathe.core.model import Options
from lathe.engine.llama.binding import llama
from lathe.engine.llama.context import Logits, Weights

DEFAULTS = Options(temperature=0.6, top_p=0.95, top_k=40, min_p=0.05, repeat_penalty=1.0)
"""No repeat penalty: a tool call has to repeat names and quote text exactly."""

_RECOMMENDED = {
    "temperature": "temp",
    "top_p": "top_p",
    "top_k": "top_k",
    "min_p": "min_p",
    "repeat_penalty": "penalty_repeat",
}
_PENALTY_WINDOW = 64
_CANDIDATE = np.dtype([("id", np.int32), ("logit", np.float32), ("p", np.float32)])


def recommended(weights: Weights) -> Options:
    """The settings that the model's file recommends, over the defaults."""
    options = DEFAULTS
    for name, key in _RECOMMENDED.items():
        try:
            value = float(weights.metadata(f"general.sampling.{key}") or "")
        except ValueError:
            continue
        options = replace(options, **{name: value})  # type: ignore[arg-type]
    return options


class Sampler:
    """Token sampling: temperature, top-k, top-p, min-p and the repeat, presence and frequency penalties."""

    def __init__(self, options: Options, defaults: Options, vocabulary_size: int) -> None:
        chosen = asdict(defaults) | {name: value for name, value in asdict(options).items() if value is not None}
        self._greedy = chosen["temperature"] == 0 and chosen["repeat_penalty"] == 1
        self._presence, self._frequency = options.presence_penalty or 0, options.frequency_penalty or 0
        self._counts: Counter[int] = Counter()
        self._penalties = np.zeros(vocabulary_size, np.float32) if self._presence or self._frequency else None
        """As OpenAI defines them: over the whole reply, and not the prompt."""
        self._ids = np.arange(vocabulary_size, dtype=np.int32)
        self._candidates = np.zeros(vocabulary_size, _CANDIDATE)
        self._chain = llama.llama_sampler_chain_init(llama.llama_sampler_chain_default_params())
        for stage in (
            llama.llama_sampler_init_penalties(vocabulary_size, _PENALTY_WINDOW, chosen["repeat_penalty"], 0, 0),
            llama.llama_sampler_init_top_k(min(int(chosen["top_k"]), vocabulary_size)),
            llama.llama_sampler_init_top_p(chosen["top_p"], 1),
            llama.llama_sampler_init_min_p(chosen["min_p"], 1),
            llama.llama_sampler_init_temp(chosen["temperature"]),
            llama.llama_sampler_init_dist(llama.LLAMA_DEFAULT_SEED if options.seed is None else options.seed),
        ):
            llama.llama_sampler_chain_add(self._chain, stage)

    def pick(self, logits: Logits) -> int:
        if self._penalties is not None:
            logits = logits - self._penalties
        if self._greedy:
            return int(logits.argmax())
        self._candidates["id"] = self._ids
        self._candidates["logit"] = logits
        data = self._candidates.ctypes.data_as(llama.llama_token_data_p)
        array = llama.llama_token_data_array(data=data, size=len(logits), selected=-1, sorted=False)
        llama.llama_sampler_apply(self._chain, ctypes.byref(array))
        return int(array.data[array.selected].id)

    def accept(self, token: int) -> None:
        llama.llama_sampler_accept(self._chain, token)
        if self._penalties is not None:
            self._counts[token] += 1
            self._penalties[token] = self._presence + self._frequency * self._counts[token]

    def close(self) -> None:
        llama.llama_sampler_free(self._chain)
