"""Each way of reusing state, on trained weights with a sliding window of 512 tokens."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.workloads import prose
from lathe.engine.cache.kv_cache import Feed, KVCache, process_together
from lathe.engine.llama.context import LlamaContext, Weights
from lathe.engine.loading import tuning
from lathe.engine.prompt.vocabulary import Vocabulary
from tests.support.cache import gemma_file


def read(cache, tokens):
    rest = tokens[len(cache.tokens) :]
    with cache.reading(len(rest)):
        for start in range(0, len(rest), 128):
            cache.process(rest[start : start + 128])


def divergence(logits, expected):
    """Kullback-Leibler. Quantised weights round differently in each size of batch, so logits cannot be compared."""
    one, other = (row - np.logaddexp.reduce(row, dtype=np.float64) for row in (expected, logits))
    return float(np.sum(np.exp(one) * (one - other)))


@pytest.mark.model
def test_gemma_predicts_as_in_a_cold_run_after_each_kind_of_reuse(tmp_path):
    with closing(Weights(gemma_file(), None)) as weights:
        both = replace(tuning.for_processor(weights), threads=1, batch_threads=1)
        assert (weights.window, both.flash_prompts) == (512, True)
        vocabulary = Vocabulary(weights.pointer)
        start = [vocabulary.bos, *vocabulary.tokenize(f"{prose(1, 380)} The password is marzipan. {prose(2, 120)}")]
        *asked, last = [*start, *vocabulary.tokenize(" To repeat: The password is")]
        other = [*start, *vocabulary.tokenize(f" The password is now trombone. {prose(3, 300)}")]
        assert 512 < len(start) < 768 < len(other)  # the window's ring of cells comes round
        found = {}
        with closing(LlamaContext(weights, 2048, both)) as context:
            cache = KVCache(context)

            def predict(cache):
                read(cache, asked)
                return cache.process([last], [0])[0].copy()

            read(cache, start)
            cache.checkpoint()
            cold = predict(cache)
            cache.rewind(asked[:-3])
            assert len(cache.tokens) == len(asked) - 3
            found["cut within the window"] = predict(cache)
            cache.rewind(other)
            read(cache, other)
            assert context.save(tmp_path / "state")
            checkpoints = cache.checkpoints
            cache.rewind(asked)
            assert cache.tokens == start
            found["a checkpoint"] = predict(cache)

            assert context.reopen(2, 0)
            assert cache.load(tmp_path / "state", other.copy(), checkpoints)
            borrower = KVCache(context, 1)
            borrower.borrow(cache, cache.lendable(asked))
            assert borrower.tokens == start
            read(borrower, asked)
            question = [*asked[len(start) :], last]
            rows = process_together([Feed(cache, question, [len(question) - 1]), Feed(borrower, [last], [0])])
            elsewhere, found["from disk, borrowed, in a shared pass"] = (row[0].copy() for row in rows)

        assert vocabulary.decode([int(cold.argmax())]).strip() in ("mar", "marzipan")
        assert {way: divergence(logits, cold) < 0.02 for way, logits in found.items()} == dict.fromkeys(found, True)
        assert divergence(elsewhere, cold) > 0.2
