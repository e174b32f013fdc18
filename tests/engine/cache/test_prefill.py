"""Each ``Rig.run`` also checks the state that it leaves against a cold run."""

from dataclasses import replace

import pytest

from lathe.core.errors import ContextError
from lathe.core.events import Status, Trace
from lathe.core.messages import Call, Message
from lathe.engine.cancellation import Stop, Stopped
from tests.engine.rig import Rig, ask, calling, words


@pytest.fixture
def rig(any_kind, tmp_path):
    with Rig(any_kind, tmp_path, speculate=False) as rig:
        yield rig


def typed(request, text):
    return replace(request, messages=(*request.messages[:-1], Message.of("user", text)))


def test_no_token_is_processed_twice_within_a_turn(rig):
    outcome = rig.run(calling(ask(words(40, 1))))
    for index in range(3):
        assert outcome.only(Call)[0].problem is None
        before = outcome.step
        outcome = rig.run(calling(outcome.then(words(30, index))))
        assert outcome.step.cached_tokens == before.prompt_tokens + before.output_tokens - 1
    assert rig.context.processed == outcome.step.prompt_tokens + outcome.step.output_tokens - 1


def test_a_new_turn_never_reads_the_earlier_turns_again(rig):
    outcome = rig.run(ask(words(100, 1), max_tokens=300))
    for index in range(4):
        before = outcome.step
        outcome = rig.run(outcome.then(words(20, index)))
        assert outcome.step.cached_tokens >= before.prompt_tokens - len("\n<assistant\n(now)\n")


def test_asking_again_reads_almost_nothing_and_gives_the_same_reply(rig):
    request = ask(words(100, 1), max_tokens=300)
    first, again = rig.run(request), rig.run(request)
    assert again.new_tokens < 20
    assert again.output == first.output


def test_a_new_chat_keeps_the_tool_definitions_without_a_disk_cache(any_kind, tmp_path):
    with Rig(any_kind, tmp_path, cap_mb=0) as rig:
        outcome = rig.run(ask(words(60, 1)))
        for index in range(4):
            outcome = rig.run(outcome.then(words(20, index)))
        assert rig.run(ask("hello", chat_id="other")).new_tokens < 30
    assert not list(tmp_path.iterdir())


def test_two_chats_can_take_turns_in_the_middle_of_their_tool_steps(rig):
    first = rig.run(calling(ask(words(60, 1), chat_id="one")))
    rig.run(calling(ask(words(60, 2), chat_id="two")))
    assert rig.run(first.then("done")).step.cached_tokens == first.step.prompt_tokens + first.step.output_tokens - 1


def test_what_was_typed_is_read_ahead(rig):
    request = rig.run(ask(words(60, 1))).then(words(60, 2))
    text = request.messages[-1].text
    rig.warm(typed(request, text[:100]))
    before = rig.context.processed - len(rig.runner.kv_cache.tokens)
    rig.warm(typed(request, text[:-2]))
    outcome = rig.run(request)
    assert outcome.new_tokens < 30
    assert rig.context.processed - len(rig.runner.kv_cache.tokens) == before


def test_rewriting_a_draft_costs_only_the_draft(rig):
    request = rig.run(ask(words(100, 1))).then("something else")
    rig.warm(typed(request, words(100, 2)))
    assert rig.run(request).new_tokens < 40


@pytest.mark.parametrize("result", ["done", "\n\nspaced", ""])
def test_reading_ahead_of_a_result_never_costs_a_token_twice(rig, result):
    first = rig.run(calling(ask(words(60, 1))))
    rig.warm(first.then(""))
    rig.warm(first.then(""))
    step = rig.run(first.then(result)).step
    assert step.cached_tokens > first.step.prompt_tokens + first.step.output_tokens
    assert rig.context.processed == step.prompt_tokens + step.output_tokens - 1


def test_typing_elsewhere_does_not_disturb_a_turn_that_waits_for_a_tool(any_kind, tmp_path):
    with Rig(any_kind, tmp_path, cap_mb=0) as rig:
        first = rig.run(calling(ask(words(60, 1))))
        rig.warm(ask(words(60, 2), chat_id="other"))
        assert rig.run(first.then("done")).step.cached_tokens > first.step.prompt_tokens


def test_a_prefill_that_is_stopped_goes_on_from_where_it_was(rig):
    request, stop = ask(words(200, 1)), Stop()

    def stop_halfway(event):
        if isinstance(event, Status) and event.fraction > 0.5:
            stop.set()

    with pytest.raises(Stopped):
        rig.finish(rig.runner.reply(request, stop, stop_halfway))
    step = rig.run(request).step
    assert step.prompt_tokens / 2 < step.cached_tokens < step.prompt_tokens - 100


def test_the_trace_shows_what_was_cached(tiny, tmp_path):
    with Rig(tiny, tmp_path) as rig:
        first = rig.run(calling(ask("Paint it")))
        (trace,) = rig.run(first.then("all done")).only(Trace)
    assert trace.prompt[: trace.cached_characters].endswith("</tool_call>")
    assert "all done" in trace.prompt[trace.cached_characters :]


def test_a_full_context_ends_the_reply_and_a_longer_prompt_is_refused(tiny, tmp_path):
    with Rig(tiny, tmp_path, size=512) as rig:
        step = rig.run(ask("Go on", max_tokens=None)).step
        assert (step.finish, step.prompt_tokens + step.output_tokens) == ("length", 512)
        with pytest.raises(ContextError, match="holds 512"):
            rig.run(ask(words(200, 1)))


def test_limits_on_the_grammar_do_not_disturb_the_cache(rig):
    outcome = rig.run(replace(calling(ask(words(40, 1))), max_calls=1))
    assert outcome.output.endswith("</tool_call>")
    for colour in ("green", "white"):
        narrow = {"properties": {"colour": {"enum": [colour]}}, "required": ["colour"]}
        request = replace(calling(outcome.then("done")), argument_schemas={"paint": narrow}, callable_tools=("paint",))
        outcome = rig.run(request)
        assert outcome.only(Call)[0].arguments == {"colour": colour}
    assert rig.context.processed == len(rig.runner.kv_cache.tokens)
