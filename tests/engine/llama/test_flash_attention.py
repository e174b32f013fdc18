from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from lathe.engine.cache.kv_cache import KVCache
from lathe.engine.cancellation import Stop, Stopped
from lathe.engine.llama import flash_attention
from lathe.engine.llama.binding import llama
from lathe.engine.llama.context import LlamaContext, Weights
from lathe.engine.loading import tuning
from lathe.system.settings import ModelSettings
from tests.engine.rig import TOLERANCE, TUNING, Rig, ask, calling, cold_logits, words
from tests.engine.tiny import KINDS, write_model

BOTH = replace(TUNING, flash_prompts=True)


@pytest.fixture(params=[kind for kind in KINDS if kind != "recurrent"])
def attending(request, tiny_models):
    return tiny_models[request.param]


@pytest.fixture
def memory(attending):
    with closing(Weights(attending, None)) as weights, closing(LlamaContext(weights, 4096, BOTH)) as context:
        yield KVCache(context)


def read(memory, count, seed):
    tokens = np.random.default_rng(seed).integers(0, 256, count).tolist()
    with memory.reading(count):
        for start in range(0, count, 64):
            memory.process(tokens[start : start + 64])


def error_of(memory):
    logits = memory.process([7], [0])[0].copy()
    return np.abs(logits - cold_logits(memory.context.weights, memory.tokens)).max()


def test_long_and_short_reads_in_any_order_leave_the_state_of_a_cold_run(memory):
    for seed, count in enumerate([200, 5, 70, 30, 300, 1]):
        read(memory, count, seed)
        assert error_of(memory) < TOLERANCE


def test_the_tolerance_is_too_small_to_hide_one_wrong_token(memory):
    read(memory, 100, 0)
    memory.tokens[-3] ^= 1
    assert error_of(memory) > TOLERANCE


def test_a_read_that_is_stopped_keeps_the_passes_that_it_finished(memory):
    read(memory, 100, 0)
    stop = Stop()
    stop.set()
    with pytest.raises(Stopped), memory.reading(128):
        memory.process([3] * 64)
        memory.process([4] * 64, stop=stop)
    assert memory.tokens[100:] == [3] * 64
    assert error_of(memory) < TOLERANCE


def test_a_chat_read_both_ways_is_saved_and_gone_back_in(attending, tmp_path):
    request = calling(ask(words(60, 1)))
    with Rig(attending, tmp_path, tuning=BOTH) as rig:
        first = rig.run(request)
        second = rig.run(first.then(words(40, 2)))
        assert second.step.cached_tokens >= first.step.prompt_tokens
    with Rig(attending, tmp_path, tuning=BOTH) as rig:
        again = rig.run(request)
    assert again.output == first.output
    assert again.new_tokens < 30


def test_every_kind_with_attention_starts_with_both(any_kind):
    with closing(Weights(any_kind, None)) as weights:
        assert tuning.for_processor(weights).flash_prompts == (any_kind.stem != "recurrent")


def test_a_state_of_unknown_layout_keeps_to_flash_attention(tiny):
    with closing(Weights(tiny, None)) as weights:
        weights.window = 8  # so a second cache is expected, which is not there
        assert tuning.for_processor(weights) == tuning.first_choice()


@pytest.mark.parametrize("setting", [{"flash_attention": False}, {"flash_attention": True}, {"kv_type": "q8_0"}])
def test_a_setting_that_needs_one_kind_gets_only_that(setting):
    assert BOTH.overridden(ModelSettings(threads=3)).flash_prompts
    assert not BOTH.overridden(ModelSettings(**setting)).flash_prompts


@pytest.mark.parametrize(("size", "expected"), [(1024, 512), (2048, 1280)])
def test_the_second_context_encodes_positions_as_the_first_does(tmp_path, size, expected):
    path = write_model(tmp_path / "model.gguf", "full", metadata={"llama.rope.scaling.original_context_length": 1024})
    with closing(Weights(path, None)) as weights, closing(LlamaContext(weights, size, BOTH)) as context:
        context.process([0])
        with flash_attention.flash(context, 300):
            assert llama.llama_n_ctx(context.pointer) == expected
        with closing(LlamaContext(weights, size, BOTH, grow_from=1)) as growing:
            assert (growing.cells > 1024) == (size > 1024)
