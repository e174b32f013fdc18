from contextlib import closing

import numpy as np
import pytest

from lathe.engine.cache.kv_cache import KVCache
from lathe.engine.cancellation import Stop, Stopped
from lathe.engine.llama.context import LlamaContext, Weights
from tests.engine.rig import GPU_LAYERS, TOLERANCE, TUNING, assert_state_is_right, cold_logits
from tests.engine.tiny import WINDOW


@pytest.fixture
def memory(any_kind):
    with closing(Weights(any_kind, GPU_LAYERS)) as weights, closing(LlamaContext(weights, 4096, TUNING)) as context:
        yield KVCache(context)


def read(memory, tokens):
    for start in range(0, len(tokens), 64):
        memory.process(tokens[start : start + 64])


def some(random, count):
    return random.integers(0, 256, count).tolist()


def test_the_check_against_a_cold_run_notices_one_wrong_token(memory):
    tokens = some(np.random.default_rng(0), 100)
    altered = [*tokens[:80], tokens[80] ^ 1, *tokens[81:]]
    weights = memory.context.weights
    assert np.abs(cold_logits(weights, tokens) - cold_logits(weights, altered)).max() > TOLERANCE


@pytest.mark.parametrize("seed", range(2))
def test_any_history_of_reads_and_rewinds_leaves_the_state_of_a_cold_run(memory, seed):
    random = np.random.default_rng(seed)
    read(memory, some(random, 300))
    for _ in range(25):
        length = len(memory.tokens)
        match random.integers(5):
            case 0:
                memory.checkpoint(spare=bool(random.integers(2)))
                read(memory, some(random, random.integers(1, 150)))
            case 1:
                read(memory, some(random, random.integers(1, 150)))
            case 2:
                memory.process(some(random, 12), tentative=True)
                memory.retract(length + int(random.integers(1, 13)))
                assert len(memory.tokens) >= length
            case _:
                wanted = memory.tokens[: max(0, length - random.choice([1, 9, 100, 240]))] + some(random, 20)
                memory.rewind(wanted)
                read(memory, wanted[len(memory.tokens) :])
                assert memory.tokens == wanted
        assert_state_is_right(memory)


def test_going_back_past_a_checkpoint_reads_only_what_follows_it(memory):
    tokens = some(np.random.default_rng(1), 900)
    read(memory, tokens[:400])
    memory.checkpoint()
    read(memory, tokens[400:])
    memory.rewind(tokens[:410])
    assert len(memory.tokens) == (400 if memory.needs_checkpoints else 410)
    assert_state_is_right(memory)


def test_without_a_checkpoint_lost_state_is_read_again(memory):
    tokens = some(np.random.default_rng(2), 900)
    read(memory, tokens)
    memory.rewind(tokens[:400])
    assert len(memory.tokens) == (0 if memory.needs_checkpoints else 400)
    assert_state_is_right(memory)


def test_a_sliding_window_is_cut_back_exactly_as_far_as_it_reaches(tiny_models):
    with (
        closing(Weights(tiny_models["sliding"], GPU_LAYERS)) as weights,
        closing(LlamaContext(weights, 4096, TUNING)) as context,
    ):
        memory = KVCache(context)
        tokens = some(np.random.default_rng(3), 900)
        read(memory, tokens)
        reach = context.oldest() + WINDOW
        assert (memory.reusable(tokens[: reach - 1]), memory.reusable(tokens[:reach])) == (0, reach)
        memory.rewind(tokens[:reach])
        assert_state_is_right(memory)


def test_a_pass_that_is_stopped_leaves_no_trace(memory):
    tokens = some(np.random.default_rng(4), 400)
    read(memory, tokens)
    stop = Stop()
    stop.set()
    with pytest.raises(Stopped):
        memory.process(tokens[:60], stop=stop)
    assert memory.tokens == tokens
    assert_state_is_right(memory)
