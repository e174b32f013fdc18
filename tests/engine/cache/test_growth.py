"""A cache that is allocated as it fills must give what a whole one gives."""

from contextlib import closing
from dataclasses import replace

import pytest

from lathe.core.errors import ModelError
from lathe.core.messages import Message
from lathe.engine.cache.kv_cache import cells_used
from lathe.engine.errors import ComputeError
from lathe.engine.llama.context import LlamaContext
from lathe.engine.loading.loader import load
from lathe.engine.loading.placement import Shape
from lathe.engine.loading.profile import Profile
from lathe.system import hardware
from lathe.system.settings import ModelSettings
from tests.engine.decoding.test_scheduler import BOTH, assert_states_are_right, caches, together, tuning_for
from tests.engine.rig import GPU_LAYERS, TUNING, Rig, ask, words

pytestmark = pytest.mark.skipif(bool(GPU_LAYERS), reason="a GPU's cache is allocated whole")


def plain(text, chat_id="chat", **options):
    return replace(ask(text, chat_id, **options), tools=())


def test_a_reply_goes_on_unchanged_while_the_cache_doubles_under_it(any_kind, tmp_path):
    request = plain("Go on", max_tokens=600, temperature=1, seed=3)
    with (
        Rig(any_kind, tmp_path / "a", grow=False) as whole,
        Rig(any_kind, tmp_path, tuning=tuning_for(any_kind)) as rig,
    ):
        assert (whole.context.cells, rig.context.cells) == (4096, 256)
        outcome = rig.run(request)
        assert outcome.output == whole.run(request).output
        assert (outcome.step.output_tokens, rig.context.cells) == (600, 1024)


def test_only_a_short_chat_keeps_flash_attention_and_its_state_serves_a_long_one(tiny, tmp_path):
    with Rig(tiny, tmp_path, tuning=BOTH) as rig:
        short = rig.run(plain(words(20, 1), "short", max_tokens=10))
        assert rig.context.tuning.flash_attention
        rig.run(plain(words(100, 2), "long", max_tokens=10))
        assert not rig.context.tuning.flash_attention
        rig.run(plain("Hello", "new", max_tokens=10))
        assert (rig.context.cells, rig.context.tuning.flash_attention) == (256, True)
        assert rig.run(short.then(words(100, 3))).step.cached_tokens > 100


def test_a_saved_chat_with_a_long_new_message_allocates_its_cache_once(tiny, tmp_path, monkeypatch):
    with Rig(tiny, tmp_path, tuning=TUNING) as rig:
        before = rig.run(plain(words(80, 1), max_tokens=10))
    with Rig(tiny, tmp_path, tuning=TUNING) as rig:
        sizes, reopen = [], LlamaContext.reopen
        monkeypatch.setattr(LlamaContext, "reopen", lambda *given: sizes.append(given[-1]) or reopen(*given))
        step = rig.run(before.then(words(200, 2))).step
        assert 256 < step.cached_tokens < step.prompt_tokens / 2
        assert len(sizes) == 1


def test_a_start_that_replies_share_stays_shared_as_the_cache_grows(tiny, tmp_path):
    system = Message.of("system", words(140, 9))
    requests = [plain(str(index), "", max_tokens=200, temperature=1, seed=index) for index in range(4)]
    with Rig(tiny, tmp_path, tuning=BOTH, cap_mb=0) as rig:
        together(rig, [replace(each, messages=(system, *each.messages)) for each in requests])
        assert sum(len(cache.tokens) for cache in caches(rig)) > rig.context.cells == 2048
        assert cells_used(caches(rig)) > 1024
        assert_states_are_right(rig)


def test_a_cache_that_cannot_grow_is_an_error_and_the_model_still_closes(tiny, tmp_path, monkeypatch):
    def no_memory(context, sequences):
        raise ModelError("Out of memory.")

    with Rig(tiny, tmp_path) as rig:
        monkeypatch.setattr(LlamaContext, "_open", no_memory)
        with pytest.raises(ComputeError, match="Out of memory"):
            rig.run(plain("Go on", max_tokens=400, temperature=1, seed=3))


@pytest.mark.parametrize(("tuning", "grows"), [(BOTH, True), (TUNING, False)])
def test_memory_that_a_cache_has_yet_to_take_is_not_offered_to_another_model(tiny, monkeypatch, tuning, grows):
    machine = hardware.psutil.virtual_memory()._replace(total=2**36, available=2**35)
    monkeypatch.setattr(hardware.psutil, "virtual_memory", lambda: machine)
    before = hardware.memory().available
    profile = Profile(Shape(3, 10**6, 4096, cache_per_token=1000, cache_fixed=0), tuning)
    context, _ = load(tiny, ModelSettings(), profile, use_gpu=False)
    with closing(context.weights), closing(context):
        assert before - hardware.memory().available == grows * (4096 - 256) * 1000
        context.reserve(1000)
        assert before - hardware.memory().available == grows * (4096 - 1024) * 1000
    assert hardware.memory().available == before
