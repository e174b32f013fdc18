"""Requests that overlap. Each must get the reply that it would get alone, and leave the state of a cold run."""

from dataclasses import replace

import numpy as np
import pytest

from lathe.core.errors import ModelError
from lathe.core.events import Status
from lathe.core.messages import Call, Message, Text
from lathe.engine.cache.kv_cache import cells_used
from lathe.engine.cancellation import Stop, Stopped
from lathe.engine.decoding import scheduler
from lathe.engine.decoding.pass_costs import PassCosts
from lathe.engine.llama.context import LlamaContext
from tests.engine.rig import TUNING, Outcome, Rig, ask, assert_state_is_right, calling, words
from tests.engine.test_pictures import PAIRS, noise, showing
from tests.engine.tiny import write_projector

BOTH = replace(TUNING, flash_prompts=True)


def tuning_for(model):
    return TUNING if model.stem == "recurrent" else BOTH


class Started(Outcome):
    def __init__(self, rig, request):
        super().__init__(request, [])
        self.stop = Stop()
        self.job = rig.runner.reply(request, self.stop, self.events.append)


def together(rig, requests):
    outcomes = [Started(rig, request) for request in requests]
    for outcome in outcomes:
        rig.finish(outcome.job)
    return outcomes


def advance_until(rig, condition):
    while not condition():
        rig.runner.scheduler.advance(lambda: True)


def caches(rig):
    return [slot.kv_cache for slot in rig.runner.slots.all if slot.kv_cache.tokens]


def assert_states_are_right(rig):
    for cache in caches(rig):
        if rig.runner.slots.make_room(1) and cache.tokens:
            assert_state_is_right(cache)


def record_passes(rig):
    passes, decode = [], rig.context.decode
    rig.context.decode = lambda spans, stop=None: passes.append(spans) or decode(spans, stop)
    return passes


def test_replies_share_passes_and_each_keeps_its_own_grammar_drafts_and_sampling(any_kind, tmp_path):
    narrow = {"paint": {"properties": {"colour": {"enum": ["green"]}}, "required": ["colour"]}}
    requests = [
        ask(words(30, 1), "one"),
        ask(words(10, 2), "two", temperature=0.8, seed=5),
        replace(calling(ask(words(20, 3), "")), argument_schemas=narrow, max_calls=1),
        ask(words(5, 4), "", presence_penalty=0.5),
        calling(ask("Paint it", "five")),
    ]
    with Rig(any_kind, tmp_path / "a") as alone, Rig(any_kind, tmp_path / "b") as rig:
        passes, outcomes = record_passes(rig), together(rig, requests)
        assert [outcome.output for outcome in outcomes] == [alone.run(request).output for request in requests]
        assert max(map(len, passes)) >= 3
        assert any(len(spans) > 1 and len(span.outputs) > 1 for spans in passes for span in spans)
        assert outcomes[2].only(Call)[0].arguments == {"colour": "green"}
        assert_states_are_right(rig)


def test_a_shared_start_is_read_and_stored_once(any_kind, tmp_path):
    with Rig(any_kind, tmp_path, size=1024, cap_mb=0, speculate=False, tuning=tuning_for(any_kind)) as rig:
        system, passes = Message.of("system", words(50, 9)), record_passes(rig)
        requests = [ask(str(index), "", max_tokens=40) for index in range(4)]
        outcomes = together(rig, [replace(each, messages=(system, *each.messages)) for each in requests])
        assert [outcome.new_tokens < 30 for outcome in outcomes] == [False, True, True, True]
        assert max(map(len, passes)) == 4
        assert sum(len(cache.tokens) for cache in caches(rig)) > 2 * 1024 > 2 * cells_used(caches(rig))
        assert_states_are_right(rig)


def test_short_prompts_that_arrive_together_are_read_in_one_pass(tiny, tmp_path):
    with Rig(tiny, tmp_path / "a") as alone, Rig(tiny, tmp_path / "b", tuning=replace(TUNING, batch_size=128)) as rig:
        requests = [replace(ask(word, "", max_tokens=5), tools=()) for word in ("one", "two", "six")]
        passes, outcomes = record_passes(rig), together(rig, requests)
        assert [len(span.tokens) for span in passes[0]] == [outcome.step.prompt_tokens for outcome in outcomes]
        assert [outcome.output for outcome in outcomes] == [alone.run(request).output for request in requests]


def test_stopping_one_leaves_the_others_as_they_were(any_kind, tmp_path):
    requests = [ask(words(20, index), str(index)) for index in range(3)]
    with Rig(any_kind, tmp_path / "a") as alone, Rig(any_kind, tmp_path / "b") as rig:
        kept, stopped, last = (Started(rig, request) for request in requests)
        advance_until(rig, lambda: len(stopped.only(Text)) > 10)
        stopped.stop.set()
        for outcome in (kept, last):
            rig.finish(outcome.job)
            assert outcome.output == alone.run(outcome.request).output
        assert isinstance(stopped.job.exception(), Stopped)


def test_one_that_fails_leaves_the_others_as_they_were(tiny, tmp_path):
    def broken(event):
        if isinstance(event, Text):
            raise ValueError("no reader")

    with Rig(tiny, tmp_path) as rig:
        good = Started(rig, ask("Hello", "good"))
        with pytest.raises(ValueError, match="no reader"):
            rig.finish(rig.runner.reply(ask("Hello", "bad"), Stop(), broken))
        rig.finish(good.job)
        assert good.step.output_tokens == 100


def test_a_chat_is_answered_in_the_middle_of_a_long_prefill_and_ahead_of_the_queue(tiny, tmp_path):
    with Rig(tiny, tmp_path, tuning=BOTH, parallel=2) as rig:
        long = Started(rig, ask(words(300, 1), "", max_tokens=1))
        advance_until(rig, lambda: any(status.fraction > 0.2 for status in long.only(Status)))
        queued, chat = Started(rig, ask("Later", "")), Started(rig, ask("Now", max_tokens=3))
        rig.finish(chat.job)
        assert (long.only(Text), queued.events) == ([], [Status("Waiting for tiny")])
        rig.finish(long.job)
        fractions = [status.fraction for status in long.only(Status)]
        assert fractions == sorted(fractions)
        assert_states_are_right(rig)


@pytest.mark.parametrize("kind", ["full", "sliding", "hybrid-convolution"])
def test_replies_that_outgrow_the_context_together_take_turns(tiny_models, tmp_path, kind):
    requests = [
        replace(ask(words(10, index), chat, max_tokens=520, temperature=1, seed=index), tools=())
        for index, chat in enumerate(("", "saved", ""))
    ]
    model, options = tiny_models[kind], {"size": 1024, "speculate": False}
    with Rig(model, tmp_path / "a", **options) as alone, Rig(model, tmp_path / "b", **options) as rig:
        passes, outcomes = record_passes(rig), together(rig, requests)
        assert max(map(len, passes)) == 3
        assert [bool(outcome.only(Status).count(Status("Waiting for tiny"))) for outcome in outcomes] == [
            True,
            False,
            True,
        ]
        for outcome in outcomes:
            assert outcome.output == alone.run(outcome.request).output


def test_conversations_without_a_chat_each_go_on_from_their_own_calls(any_kind, tmp_path):
    with Rig(any_kind, tmp_path, cap_mb=0) as rig:
        firsts = together(rig, [calling(ask(words(30, index), "", max_tokens=90)) for index in range(3)])
        seconds = together(rig, [first.then("done") for first in reversed(firsts)])
    for first, second in zip(reversed(firsts), seconds, strict=True):
        assert second.step.cached_tokens == first.step.prompt_tokens + first.step.output_tokens - 1


def test_saved_state_and_checkpoints_serve_one_sequence_and_several_alike(any_kind, tmp_path):
    with Rig(any_kind, tmp_path, tuning=tuning_for(any_kind)) as rig:
        old = rig.run(ask(words(40, 1), "old", max_tokens=10))
        rig.run(ask("Elsewhere", "other", max_tokens=1))
        outcomes = together(rig, [ask(words(40, 2), "new", max_tokens=10), old.then(words(30, 3))])
        assert outcomes[1].step.cached_tokens > old.step.prompt_tokens - 20
        assert_states_are_right(rig)
        rig.runner.rest()
        assert (rig.context.sequences, rig.context.tuning) == (1, tuning_for(any_kind))
        for outcome in outcomes:
            assert rig.run(outcome.then("more")).step.cached_tokens > outcome.step.prompt_tokens - 20


def test_a_reply_that_is_left_alone_goes_on_in_a_context_for_one(any_kind, tmp_path, monkeypatch):
    monkeypatch.setattr(scheduler, "ALONE_SECONDS", 0)
    with Rig(any_kind, tmp_path / "a") as alone, Rig(any_kind, tmp_path / "b") as rig:
        passes = record_passes(rig)
        _, long = together(rig, [ask("Short", "", max_tokens=30), ask(words(20, 1), "", max_tokens=200)])
        assert (max(map(len, passes)), rig.context.sequences) == (2, 1)
        assert long.output == alone.run(long.request).output


def test_without_memory_for_several_sequences_requests_take_turns(tiny, tmp_path, monkeypatch):
    def only_one(context, sequences):
        if sequences > 1:
            raise ModelError("Out of memory.")
        open_context(context, sequences)

    open_context = LlamaContext._open
    monkeypatch.setattr(LlamaContext, "_open", only_one)
    with Rig(tiny, tmp_path, tuning=BOTH) as rig:
        first = Started(rig, ask(words(20, 1), "one"))
        advance_until(rig, lambda: first.only(Text))
        assert rig.run(ask("Next", "two")).step.output_tokens == first.step.output_tokens == 100
        assert first.output == rig.run(first.request).output


@pytest.mark.parametrize("kind", PAIRS)
def test_pictures_are_read_beside_other_replies(tiny_models, tmp_path, kind):
    requests = [showing(ask(words(10, index), "", max_tokens=40), noise(index)) for index in range(3)]
    options = {"projector": write_projector(tmp_path / "mmproj.gguf", PAIRS[kind]), "cap_mb": 0}
    with Rig(tiny_models[kind], tmp_path, **options) as alone, Rig(tiny_models[kind], tmp_path, **options) as rig:
        outputs = [outcome.output for outcome in together(rig, [ask("No picture"), *requests])[1:]]
        assert outputs == [alone.run(request).output for request in requests]


def test_scores_are_the_same_beside_a_reply(any_kind, tmp_path):
    questions, choices = [ask(words(count, 1), "") for count in (3, 200)], ["ab", "ac", "b"]
    with Rig(any_kind, tmp_path, cap_mb=0) as alone, Rig(any_kind, tmp_path, cap_mb=0, speculate=False) as rig:
        reply = Started(rig, ask("Go on", max_tokens=300))
        advance_until(rig, lambda: reply.only(Text))
        for question in questions:
            assert rig.score(question, choices) == pytest.approx(alone.score(question, choices), abs=0.02)
        assert not reply.job.done()


@pytest.mark.parametrize("seed", [0])
def test_any_traffic_stays_within_the_context_and_leaves_the_states_of_cold_runs(any_kind, tmp_path, seed):
    random, started = np.random.default_rng(seed), []
    with Rig(any_kind, tmp_path, size=1024, tuning=tuning_for(any_kind)) as rig:
        for index in range(20):
            ended = [each for each in started if each.job.done() and not each.job.exception()]
            if (short := [each for each in ended if each.step.prompt_tokens < 550]) and random.integers(2):
                request = short[random.integers(len(short))].then(words(random.integers(1, 20), index))
            else:
                chat, length = str(random.choice(["", "a", "b", "c"])), int(random.choice([5, 60, 300]))
                request = ask(words(random.integers(1, 50), random.integers(4)), chat, max_tokens=length)
            started.append(Started(rig, calling(request) if random.integers(3) == 0 else request))
            for _ in range(random.choice([0, 3, 30, 90])):
                rig.runner.scheduler.advance(lambda: True)
                assert cells_used(caches(rig)) <= 1024
            if random.integers(5) == 0:
                started[-random.integers(1, min(4, len(started)) + 1)].stop.set()
            if index % 10 == 9:
                advance_until(rig, lambda: not rig.runner.scheduler.busy)
                assert_states_are_right(rig)
                if random.integers(2):
                    rig.runner.rest()
    assert {type(each.job.exception()) for each in started} <= {type(None), Stopped}


def test_a_draft_must_be_likelier_where_a_pass_is_shared():
    costs = PassCosts(pair=1.2, token=0.2, output=0.0)
    assert costs.shared(1) == costs
    assert costs.shared(4).of(2) == pytest.approx(1.5)
