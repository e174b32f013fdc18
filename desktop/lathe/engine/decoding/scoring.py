"""Scoring a few possible starts of a reply by log-probability, to use a chat model as a classifier."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from lathe.engine.cache.kv_cache import KVCache
from lathe.engine.llama.context import Logits


def score_choices(kv_cache: KVCache, logits: Logits, choices: Sequence[list[int]]) -> list[float]:
    """Each choice's log-probability, up to the token that tells it from the others. ``logits`` follow the prompt.

    A pass is made only for a start that several choices share.
    """
    prompt, scores = kv_cache.tokens.copy(), [0.0] * len(choices)

    def walk(start: list[int], among: list[int], row: Logits) -> None:
        chances = row - np.logaddexp.reduce(row, dtype=np.float64)
        branches = defaultdict(list)
        for index in among:
            if rest := choices[index][len(start) :]:
                scores[index] += float(chances[rest[0]])
                branches[rest[0]].append(index)
        for token, sharing in branches.items():
            if len(sharing) > 1:
                if len(kv_cache.tokens) == len(prompt):
                    kv_cache.checkpoint(spare=True)
                walk([*start, token], sharing, _logits_after(kv_cache, [*prompt, *start, token]))

    walk([], list(range(len(choices))), logits[0])
    return scores


def _logits_after(kv_cache: KVCache, tokens: list[int]) -> Logits:
    kv_cache.rewind(tokens[:-1])
    for token in tokens[len(kv_cache.tokens) :]:
        logits: Logits = kv_cache.process([token], [0])[0]
    return logits
