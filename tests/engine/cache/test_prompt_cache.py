import numpy as np
import pytest

from lathe.engine.cache.prompt_cache import forget_chat
from tests.engine.rig import Rig, ask, words


def files(cache, pattern="*"):
    return [path for path in cache.rglob(pattern) if path.is_file()]


def one_turn(model, cache, **settings):
    with Rig(model, cache, **settings) as rig:
        return rig.run(ask(words(40, 1), max_tokens=10))


def test_a_chat_is_not_read_again_after_a_restart(any_kind, tmp_path):
    first = one_turn(any_kind, tmp_path)
    with Rig(any_kind, tmp_path) as rig:
        assert rig.run(first.then("more")).step.cached_tokens >= first.step.prompt_tokens - 20


def test_tool_definitions_are_not_read_again_after_a_restart(any_kind, tmp_path):
    one_turn(any_kind, tmp_path)
    with Rig(any_kind, tmp_path) as rig:
        assert rig.run(ask("hello", chat_id="new")).new_tokens < 30


def test_a_chat_is_saved_while_idle_and_so_survives_a_kill(tiny, tmp_path):
    with Rig(tiny, tmp_path) as killed, Rig(tiny, tmp_path) as restarted:
        first = killed.run(ask(words(40, 1), max_tokens=10))
        killed.runner.rest()
        assert restarted.run(first.then("more")).step.cached_tokens >= first.step.prompt_tokens - 20


def test_state_of_another_model_build_or_setting_is_not_used(tiny, tmp_path):
    first = one_turn(tiny, tmp_path)
    with Rig(tiny, tmp_path, key="other") as rig:
        assert rig.run(first.then("more")).step.cached_tokens == 0


def test_state_that_llama_cpp_refuses_is_dropped(tiny_models, tmp_path):
    first = one_turn(tiny_models["recurrent"], tmp_path)
    with Rig(tiny_models["full"], tmp_path) as rig:
        assert rig.run(first.then("more")).step.cached_tokens == 0


def flip_a_byte(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 64]) + data[middle + 1 :]


@pytest.mark.parametrize("pattern", ["*.state", "*.json"])
@pytest.mark.parametrize("damage", [flip_a_byte, lambda data: data[:-100], lambda data: b"", lambda data: b"junk" * 99])
def test_a_damaged_file_is_dropped(tiny_models, tmp_path, pattern, damage):
    model = tiny_models["hybrid-delta"]
    first = one_turn(model, tmp_path)
    for path in files(tmp_path, pattern):
        path.write_bytes(damage(path.read_bytes()))
    with Rig(model, tmp_path) as rig:
        assert rig.run(first.then("more")).step.cached_tokens == 0


def test_notes_with_any_one_byte_wrong_never_raise(tiny, tmp_path):
    request = one_turn(tiny, tmp_path).then("more")
    (notes,) = files(tmp_path, "chat-*/*.json")
    state = notes.with_suffix(".state")
    good_notes, good_state = notes.read_bytes(), state.read_bytes()
    with Rig(tiny, tmp_path) as rig:
        for at in np.r_[0:30:3, len(good_notes) - 50 : len(good_notes) : 5]:
            notes.write_bytes(good_notes[:at] + bytes([good_notes[at] ^ 1]) + good_notes[at + 1 :])
            state.write_bytes(good_state)
            rig.runner.kv_cache.clear()
            assert rig.run(request).step.output_tokens == 10


def test_deleting_a_chat_deletes_its_state_even_while_the_model_holds_it(tiny, tmp_path):
    first = one_turn(tiny, tmp_path)
    assert files(tmp_path, "chat-*/*")
    with Rig(tiny, tmp_path) as rig:
        rig.run(first.then(words(100, 2)))
        forget_chat(tmp_path, "chat")
    assert not files(tmp_path, "chat-*/*")


def test_the_cap_holds_and_the_latest_chat_is_the_one_kept(tiny, tmp_path):
    with Rig(tiny, tmp_path, cap_mb=1) as rig:
        outcomes = [rig.run(ask(words(100, index), f"../{index}", max_tokens=10)) for index in range(5)]
    assert 0 < sum(path.stat().st_size for path in files(tmp_path)) <= 2**20
    with Rig(tiny, tmp_path, cap_mb=1) as rig:
        assert rig.run(outcomes[-1].then("more")).new_tokens < 150
        assert rig.run(outcomes[0].then("more")).new_tokens > 500


def test_a_cache_folder_that_cannot_be_written_costs_only_speed(tiny, tmp_path):
    (tmp_path / "file").touch()
    assert one_turn(tiny, tmp_path / "file").step.output_tokens == 10
