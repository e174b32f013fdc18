import numpy as np
import pytest

from lathe.core.messages import Message
from lathe.core.model import Request
from tests.engine.rig import Rig, ask, cold_logits, words


def question(text):
    return Request((Message.of("system", words(80, 7)), Message.of("user", text)))


@pytest.mark.parametrize("length", [3, 200], ids=["in the side context", "too long for that"])
def test_scores_are_the_log_probabilities_up_to_where_choices_differ(any_kind, tmp_path, length):
    request = question(words(length, 1))
    with Rig(any_kind, tmp_path) as rig:
        scores = rig.score(request, ["cab", "abcd", "abdd", "ba", "bb", "b"])
        prompt = rig.runner.render(request).tokens

        def chance(text):
            rows = [cold_logits(rig.context.weights, [*prompt, *text[:at]]) for at in range(len(text))]
            return sum(row[token] - np.log(np.exp(row).sum()) for row, token in zip(rows, text, strict=True))

        assert scores == pytest.approx(list(map(chance, [b"c", b"abc", b"abd", b"ba", b"bb", b"b"])), abs=0.02)


def test_a_start_that_choices_share_is_read_in_as_few_passes_as_its_logits_fit(tiny, tmp_path, monkeypatch):
    lead = "abcd" * 10
    with Rig(tiny, tmp_path) as rig:
        passes, context = [], type(rig.context).__base__
        decode = context.decode
        monkeypatch.setattr(context, "decode", lambda *given: passes.append(len(given[1][0].tokens)) or decode(*given))
        first, same, _ = rig.score(question("one"), [f"{lead}ba", f"{lead}ba", f"{lead}c"])
    assert passes[-2:] == [33, 8]
    assert first == same < 0


def test_scoring_reads_its_fixed_start_once_and_leaves_the_chat_in_memory(any_kind, tmp_path, monkeypatch):
    with Rig(any_kind, tmp_path, cap_mb=0) as rig:
        first = rig.run(ask(words(100, 1)))
        rig.score(question("one"), ["a", "b"])
        passes, context = [], type(rig.context).__base__
        decode = context.decode
        monkeypatch.setattr(context, "decode", lambda *given: passes.append(len(given[1][0].tokens)) or decode(*given))
        rig.score(question("two"), ["a", "b"])
        assert len(passes) == 1
        assert passes[0] < 30
        assert rig.run(first.then("more")).step.cached_tokens > first.step.prompt_tokens - 20
