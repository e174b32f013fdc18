"""Scoring a few possible starts of a reply by log-probability, to use a chat model as a classifier."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from lathe.engine.cache.kv_cache import KVCache
from lathe.engine.llama.context import MOST_OUTPUTS, Logits


def score_choices(kv_cache: KVCache, logits: Logits, choices: Sequence[list[int]]) -> list[float]:
    """Each choice's log-probability, up to the token that tells it from the others. ``logits`` follow the prompt.

    Only starts that several choices share are read, and those that extend one another in the same pass.
    """
    prompt, scores = kv_cache.tokens.copy(), [0.0] * len(choices)
    waiting = _going_on_from(choices)

    def add(start: tuple[int, ...], row: Logits) -> None:
        total = float(top := row.max()) + float(np.log(np.exp(row - top).sum(dtype=np.float64)))
        for index in waiting.pop(start, ()):
            scores[index] += float(row[choices[index][len(start)]]) - total

    add((), logits[0])
    if waiting:
        kv_cache.checkpoint(spare=True)
    while waiting:
        path = max(waiting)  # depth first, so the start that it shares with the last is still in the cache
        first = min(length for length in range(1, len(path) + 1) if path[:length] in waiting)
        for length, row in enumerate(_logits_from(kv_cache, [*prompt, *path], len(prompt) + first - 1), first):
            add(path[:length], row)
    return scores


def _going_on_from(choices: Sequence[list[int]]) -> dict[tuple[int, ...], list[int]]:
    """For no start, and for each that is shared, the indexes of the choices that go on from it."""
    counts = Counter(tuple(choice[:length]) for choice in choices for length in range(len(choice) + 1))
    found = defaultdict(list)
    for index, choice in enumerate(choices):
        for length in range(len(choice)):
            if not length or counts[tuple(choice[:length])] > 1:
                found[tuple(choice[:length])].append(index)
    return found


def _logits_from(kv_cache: KVCache, tokens: list[int], first: int) -> Iterator[Logits]:
    """The row after each token from index ``first`` on."""
    kv_cache.rewind(tokens[:first])
    most = min(kv_cache.context.batch_size, MOST_OUTPUTS)
    for at in range(len(kv_cache.tokens), len(tokens), most):
        piece = tokens[at : at + most]
        yield from kv_cache.process(piece, range(max(0, first - at), len(piece)))
