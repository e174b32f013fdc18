from collections import Counter
from contextlib import closing

import numpy as np
import pytest

from lathe.core.events import Notice
from lathe.core.messages import Call
from lathe.core.model import Options
from lathe.engine.decoding.pass_costs import PassCosts
from lathe.engine.decoding.prompt_lookup import AcceptanceRates, Guess, PromptLookup
from lathe.engine.decoding.repetition import is_looping
from lathe.engine.decoding.sampler import DEFAULTS, Sampler, recommended
from lathe.engine.llama.context import Weights
from lathe.engine.prompt.vocabulary import Vocabulary
from tests.engine.rig import Rig, ask, calling, words
from tests.engine.tiny import write_model


@pytest.mark.parametrize("options", [{}, {"temperature": 0.8, "seed": 5, "repeat_penalty": 1.05}])
def test_drafting_saves_passes_and_changes_nothing(any_kind, tmp_path, options):
    request = ask(words(60, 1), max_tokens=150, **options)
    with Rig(any_kind, tmp_path / "a", speculate=False) as plain, Rig(any_kind, tmp_path / "b") as drafting:
        expected, outcome = plain.run(request), drafting.run(request)
        assert drafting.context.processed > plain.context.processed, "some guesses should have been wrong"
    assert outcome.output == expected.output
    assert outcome.step.passes < expected.step.passes == 149


def test_nothing_is_drafted_where_a_batch_costs_as_much_as_its_tokens(tiny, tmp_path):
    with Rig(tiny, tmp_path, costs=PassCosts(pair=2, token=1)) as rig:
        step = rig.run(ask(words(60, 1))).step
        assert rig.context.processed == step.prompt_tokens + step.output_tokens - 1


def test_a_call_takes_a_pass_only_where_the_model_has_a_choice(any_kind, tmp_path):
    with Rig(any_kind, tmp_path, speculate=False) as rig:
        outcome = rig.run(calling(ask("Paint it")))
    assert outcome.only(Call)[0].arguments["colour"] in ("amber", "blue", "coral")
    assert outcome.step.output_tokens > 50
    assert outcome.step.passes <= 6


def test_nothing_is_drafted_past_the_end_of_a_call(tiny, tmp_path):
    with Rig(tiny, tmp_path) as rig:
        passes, decode = [], rig.context.decode
        rig.context.decode = lambda spans, stop: passes.append(list(spans[0].tokens)) or decode(spans, stop)
        rig.run(calling(ask("Paint it, and end with </tool_call> as usual.")))
        closer = rig.runner.vocabulary.markers["</tool_call>"]
    assert [tokens[-1] for tokens in passes if closer in tokens][-1] == closer


def test_a_whole_block_of_tokens_costs_less_than_its_parts():
    costs = PassCosts(pair=1.25, token=0.25, output=0.125, four=0.25, sixteen=0.5)
    assert [costs.of(tokens) for tokens in (1, 2, 3, 4, 5, 15, 16)] == [1, 1.25, 1.5, 1.5, 1.75, 3.75, 3.25]
    assert costs.of(4, outputs=3) == 1.75


def test_the_token_limit_holds_among_forced_tokens(tiny, tmp_path):
    with Rig(tiny, tmp_path) as rig:
        outcome = rig.run(calling(ask("Paint it", max_tokens=30)))
    assert (outcome.step.output_tokens, outcome.step.finish) == (30, "length")
    assert all(call.problem for call in outcome.only(Call))


def picks(count=4000, **options):
    logits = np.log(np.array([0.5, 0.3, 0.15, 0.05], np.float32))
    everything = Options(temperature=1, top_p=1, top_k=0, min_p=0, repeat_penalty=1)
    with closing(Sampler(Options(seed=1, **options), everything, 4)) as sampler:
        counts = Counter(sampler.pick(logits) for _ in range(count))
    return [counts[token] / count for token in range(4)]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [0.5, 0.3, 0.15, 0.05]),
        ({"temperature": 0}, [1, 0, 0, 0]),
        ({"temperature": 0, "repeat_penalty": 1.1}, [1, 0, 0, 0]),
        ({"temperature": 0.5}, [0.685, 0.247, 0.062, 0.007]),
        ({"top_k": 2}, [0.625, 0.375, 0, 0]),
        ({"top_p": 0.9}, [0.526, 0.316, 0.158, 0]),
        ({"min_p": 0.5}, [0.625, 0.375, 0, 0]),
    ],
)
def test_sampling_settings_give_the_distribution_that_they_name(options, expected):
    assert picks(**options) == pytest.approx(expected, abs=0.025)


def test_a_model_files_own_sampling_settings_come_before_the_defaults(tmp_path):
    path = write_model(tmp_path / "model.gguf", "full", metadata={"general.sampling.temp": 0.25})
    with closing(Weights(path, None)) as weights:
        options = recommended(weights)
    assert (options.temperature, options.top_k) == (0.25, DEFAULTS.top_k)


def test_tokens_that_the_file_suppresses_are_never_written(tmp_path):
    path = write_model(tmp_path / "model.gguf", "full", metadata={"tokenizer.ggml.suppress_tokens": list(b"abc")})
    with Rig(path, tmp_path) as rig:
        assert set(rig.run(ask("Go on", temperature=1, seed=1)).output) == {"d"}


def test_a_draft_follows_a_quoted_file_into_a_json_string(tiny):
    with closing(Weights(tiny, None)) as weights:
        vocabulary = Vocabulary(weights.pointer)
        lookup = PromptLookup(vocabulary, 'Save this:\nname = "one"\nsize = "two"\n')
        written = vocabulary.tokenize('{"content": "name = \\"one')
        position = lookup.after(lookup.position, written, skeleton=False)
        for _ in range(15):
            position = lookup.after(position, [next(lookup.guesses(position, [], True)).token], skeleton=False)
    assert position.tail.endswith(rb"one\"\nsize = \"tw")


def test_trust_in_a_kind_of_guess_follows_how_often_it_is_right():
    trust, guess = AcceptanceRates(), Guess(1, ("text", 2, "word"), prior=0.9)
    for index in range(200):
        trust.learn(guess, 1 if index % 5 == 0 else 2)
    assert trust.chance(guess) == pytest.approx(0.25, abs=0.08)


@pytest.mark.parametrize("penalty", [{"presence_penalty": 30}, {"frequency_penalty": 30}])
def test_a_penalty_keeps_tokens_from_coming_again(tiny, tmp_path, penalty):
    with Rig(tiny, tmp_path) as rig:
        plain, penalised = (rig.run(ask("Go on", max_tokens=5, **each)).output for each in ({}, penalty))
    assert len(set(plain)) < len(set(penalised))
    assert all(penalised.count(letter) == 1 for letter in "abcd")


def test_a_reply_that_loops_is_ended_with_a_notice(tiny, tmp_path):
    with Rig(tiny, tmp_path) as rig:
        outcome = rig.run(ask("Go on", max_tokens=None, presence_penalty=-30))
    assert (outcome.step.finish, outcome.step.output_tokens) == ("length", 800)
    assert "repeating itself" in outcome.only(Notice)[0].text


def test_only_long_exact_repeats_are_a_loop():
    paragraph = list(range(300))
    rows = [token for number in range(400) for token in (1, 2, 3, number)]
    assert is_looping((paragraph * 6)[:1600])
    assert not is_looping((paragraph * 6)[:1280])
    assert not is_looping(rows)
    assert not is_looping(rows[:300] + [7] * 500)
