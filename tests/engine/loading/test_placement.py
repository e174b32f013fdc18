import logging
from contextlib import closing, nullcontext
from dataclasses import replace
from itertools import chain, repeat

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lathe.engine.decoding.pass_costs import PassCosts
from lathe.engine.llama.context import Weights
from lathe.engine.llama.devices import Device, devices, gpus
from lathe.engine.loading import tuning
from lathe.engine.loading.placement import (
    RESERVE,
    Placement,
    Shape,
    Tuning,
    context_notice,
    most_sequences,
    place,
    within_memory,
)
from lathe.engine.loading.profile import Profile
from lathe.system import hardware
from lathe.system.settings import ModelSettings
from tests.engine.rig import cold_logits
from tests.engine.tiny import FEED, WIDTH, write_model

GIB = 2**30
EIGHT_B = Shape(layers=33, weights=5 * GIB, trained_context=131072, cache_per_token=2**17, cache_fixed=0)
AUTO = ModelSettings()


@pytest.mark.parametrize(
    ("ram", "free", "expected"),
    [
        (32, [24], Placement(33, 32768)),
        (32, [8], Placement(33, 16384)),
        (32, [4, 5], Placement(33, 16384)),
        (32, [4], Placement(16, 9216)),
        (32, [0.5], Placement(0, 16384)),
        (32, [], Placement(0, 16384)),
        (8, [], Placement(0, 8192)),
        (2, [], Placement(0, 4096)),
    ],
)
def test_layers_and_context_are_fitted_to_free_memory(ram, free, expected):
    assert place(EIGHT_B, "f16", AUTO, ram * GIB, [int(size * GIB) for size in free]) == expected


@given(st.integers(0, 64 * GIB), st.integers(1, 40 * GIB), st.integers(0, 2**19), st.integers(0, GIB))
def test_what_is_put_on_the_gpu_fits_there(free, weights, per_token, fixed):
    shape = Shape(41, weights, 262144, per_token, fixed)
    placement = place(shape, "f16", AUTO, 16 * GIB, [free])
    needed = placement.gpu_layers / shape.layers * (weights + shape.cache(placement.context_size, "f16"))
    assert needed <= max(0, free - RESERVE) + 1


@pytest.mark.parametrize(("free", "context"), [(2.5, 4096), (3.2, 5120), (3.3, 8192), (3.9, 8192)])
def test_the_usual_context_is_kept_where_the_estimate_fits_and_a_smaller_one_is_said(free, context):
    shape = Shape(33, 2_700_000_000, 262144, 2**15, 0)
    assert place(shape, "f16", AUTO, int(free * GIB), []).context_size == context
    notice = context_notice("4B", shape, "f16", AUTO, context)
    assert (notice is None) == (shape.needed(8192, "f16") <= free * GIB)
    assert notice is None or f"{context:,} tokens" in notice


@pytest.mark.parametrize(("ram", "context"), [(0.3, 4096), (7, 8192), (24, 32768)])
def test_shared_memory_is_counted_once(ram, context):
    assert place(EIGHT_B, "f16", AUTO, int(ram * GIB), [24 * GIB], shared=True) == Placement(33, context)


def test_overrides_are_kept_and_the_rest_is_fitted_around_them():
    assert place(EIGHT_B, "f16", ModelSettings(context_size=65536), 32 * GIB, [8 * GIB]) == Placement(17, 65536)
    assert place(EIGHT_B, "f16", ModelSettings(gpu_layers=999), 32 * GIB, [4 * GIB]) == Placement(33, 4096)
    assert place(EIGHT_B, "f16", ModelSettings(gpu_layers=10), 32 * GIB, []).gpu_layers == 0


def test_a_smaller_cache_type_buys_context_up_to_what_the_model_was_trained_for():
    assert place(EIGHT_B, "q8_0", AUTO, 32 * GIB, [8 * GIB]).context_size == 30720
    assert place(replace(EIGHT_B, trained_context=2048), "f16", AUTO, 32 * GIB, []).context_size == 2048


def test_tuning_gives_way_to_a_setting_that_it_would_clash_with():
    assert Tuning(4, 4, flash_attention=False).overridden(ModelSettings(kv_type="q8_0")).flash_attention is None
    assert Tuning(4, 4, kv_type="q8_0").overridden(ModelSettings(flash_attention=False)).kv_type == "f16"


def test_attention_is_changed_only_where_the_copies_fit():
    both = Tuning(4, 4, flash_attention=False, flash_prompts=True)
    assert within_memory(both, EIGHT_B, 8192, 16 * GIB) == both
    assert within_memory(both, EIGHT_B, 8192, 8 * GIB) == Tuning(4, 4)


def test_an_integrated_gpu_is_used_only_where_there_is_no_other():
    card, built_in = Device("Vulkan", "card", "gpu", 1, 1), Device("Vulkan", "built in", "integrated gpu", 1, 1)
    assert (gpus([built_in, card]), gpus([built_in])) == ([card], [built_in])


def test_the_processor_is_always_a_device():
    (cpu,) = [device for device in devices() if device.kind == "cpu"]
    assert cpu.description
    assert 0 < cpu.free <= cpu.total


@pytest.mark.parametrize(
    ("timings", "expected"),
    [
        ([(9, 9, 1), (5, 5, 0.5), (9, 9, 1)], Tuning(1, 1)),
        ([(90, 9, 1), (9, 9, 1), (9, 9, 1), (9, 9, 1), (9, 9, 1)], Tuning(2, 2)),
        ([(9, 9, 1), (5, 20, 2), (9, 9, 1), (9, 9, 1)], Tuning(1, 2)),
    ],
    ids=["a clear win is kept", "one slow moment decides nothing", "threads are chosen for each kind of pass"],
)
def test_tuning_keeps_only_what_wins_twice(monkeypatch, timings, expected):
    script = chain(timings, repeat((9, 9, 1)))
    monkeypatch.setattr(hardware, "cores", lambda: 2)
    monkeypatch.setattr(tuning, "_deep", lambda *_: nullcontext())
    monkeypatch.setattr(tuning, "_time", lambda memory, prompt: tuning.Timing(*next(script)))
    monkeypatch.setattr(tuning, "_costs", lambda memory: PassCosts())
    assert tuning.tuned(None, Profile(EIGHT_B, tuning.first_choice()), AUTO, on_gpu=False).tuning == expected


@pytest.mark.parametrize(("seconds", "expected"), [([8, 10, 8, 10], 128), ([8, 10, 10, 10], 512)])
def test_a_processor_with_time_to_spare_also_tries_another_batch_size(monkeypatch, seconds, expected):
    script = iter(seconds)
    monkeypatch.setattr(tuning, "_deep", lambda *_, **__: nullcontext())
    monkeypatch.setattr(tuning, "_time", lambda memory, prompt: tuning.Timing(0.01, 0.02, 0.001))
    monkeypatch.setattr(tuning, "_time_prompt", lambda memory, count: next(script))
    monkeypatch.setattr(tuning, "_costs", lambda memory: PassCosts())
    profile = tuning.tuned(None, Profile(EIGHT_B, tuning.first_choice()), AUTO, on_gpu=False)
    assert profile.tuning.batch_size == expected


@pytest.mark.parametrize("on_gpu", [False, True])
def test_tuning_never_trades_quality_or_memory_for_time(on_gpu):
    rivals = [change(tuning.first_choice()) for change in tuning._changes(on_gpu)]
    assert {(rival.kv_type, rival.flash_attention) for rival in rivals} == {("f16", None)}


MIXTURE = Shape(41, 22 * GIB, 262144, 20 * 1024, 0, embeddings=GIB // 2, experts=(GIB // 2,) * 40)


@pytest.mark.parametrize(("free", "layers", "spilled"), [(24, 41, 0), (8, 41, 30), (3, 41, 40), (2, 24, 40), (1, 0, 0)])
def test_the_dense_parts_of_a_mixture_go_to_the_gpu_first(free, layers, spilled):
    placement = place(MIXTURE, "f16", AUTO, 32 * GIB, [free * GIB])
    assert (placement.gpu_layers, len(set(placement.cpu_experts))) == (layers, spilled)
    assert placement.context_size >= 8192
    assert sum(layer < 20 for layer in placement.cpu_experts) == spilled // 2


def test_input_embeddings_take_no_gpu_memory():
    assert place(EIGHT_B, "f16", AUTO, 32 * GIB, [6 * GIB]).gpu_layers == 27
    assert place(replace(EIGHT_B, embeddings=GIB), "f16", AUTO, 32 * GIB, [6 * GIB]).gpu_layers == 33


def test_a_real_mixture_is_measured_and_llama_cpp_moves_just_the_experts_named(tmp_path, caplog):
    path = write_model(tmp_path / "mixture.gguf", "full", experts=4)
    with closing(Weights(path, None)) as weights:
        shape, expected = tuning.measure_shape(weights), cold_logits(weights, [1, 2, 3])
    assert shape.experts == (4 * 3 * FEED * WIDTH * 4,) * 2
    assert shape.embeddings == weights.vocabulary_size * WIDTH * 4
    room = shape.weights - shape.embeddings - shape.experts[0] + shape.cache(4096, "f16")
    placement = place(shape, "f16", AUTO, 8 * GIB, [RESERVE + int(room)])
    assert placement == Placement(3, 4096, (0,))
    with caplog.at_level(logging.DEBUG, "lathe.llama"), closing(Weights(path, 3, cpu_experts=(0,))) as weights:
        np.testing.assert_allclose(cold_logits(weights, [1, 2, 3]), expected, atol=1e-3)
    moved = {message.split()[1] for message in caplog.messages if "overridden" in message}
    assert moved == {f"blk.0.ffn_{name}_exps.weight" for name in ("gate", "up", "down")}


def test_sequences_are_limited_only_by_the_state_that_each_has_for_itself():
    windowed = replace(EIGHT_B, cache_fixed=GIB // 4)
    assert most_sequences(EIGHT_B, AUTO, -GIB, on_gpu=False) == 4
    assert [most_sequences(windowed, AUTO, ram * GIB, on_gpu=False) for ram in (-1, 1, 2, 64)] == [1, 1, 2, 4]
    assert most_sequences(windowed, AUTO, 64 * GIB, on_gpu=True) == 3
    assert most_sequences(windowed, ModelSettings(parallel=8), 0, on_gpu=True) == 8
