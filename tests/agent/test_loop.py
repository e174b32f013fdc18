import asyncio
import threading

import pytest

from lathe.agent.hooks import Hooks
from lathe.agent.loop import ANSWER_NOW
from lathe.app.chats.run_spec import TurnOptions
from lathe.core.errors import Denied, LatheError, ModelError
from lathe.core.events import Done, Error, Step, ToolResult
from lathe.core.messages import Call, Text, Thinking
from tests.support.chats import chat_with, of_type, run
from tests.support.scripted import ScriptedModel, call, say


def double(number: int) -> int:
    """Twice a number."""
    return 2 * number


def fail(why: str = "") -> str:
    raise ValueError(f"no good {why}")


async def test_a_result_goes_back_to_the_model_which_then_answers(app):
    model = ScriptedModel(call("double", number=21), say("It is 42."))
    events = await run(app, model, double)
    assert [event.type for event in events if event.type != "approval"] == [
        *("tool_call", "step", "tool_result"),
        *("text", "step", "done"),
    ]
    assert [answer.text for answer in model.answers] == ['{"result": 42}']
    assert events[-1] == Done("answered")


async def test_the_model_is_told_which_failures_were_denials(app):
    def refuse_doubling(tool, call):
        if call.name == "double":
            raise Denied

    model = ScriptedModel(call("double", number=1) + call("fail"), say("Neither worked."))
    await chat_with(app, model, double, fail).start("Go", TurnOptions(hooks=Hooks(refuse_doubling)))
    assert [(answer.ok, answer.denied) for answer in model.answers] == [(False, True), (False, False)]


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (call("double", number="six"), "Argument number: 'six' is not of type 'integer'. Call it as double(number)."),
        (call("double"), "'number' is a required property. Call it as double(number)."),
        (call("double", number=1, extra=2), "'extra' was unexpected"),
        (call("doubel", number=1), "No tool named 'doubel' is switched on. Use one of: double, fail."),
        (call("fail"), "ValueError: no good"),
        ([Call("a", "double", {"number": 1}, problem="The call was cut off.")], "The call was cut off."),
    ],
)
async def test_a_bad_call_tells_the_model_how_to_put_it_right(app, reply, expected):
    model = ScriptedModel(reply, say("Sorry."))
    events = await run(app, model, double, fail)
    (answer,) = model.answers
    assert not answer.ok
    assert expected in answer.text
    assert events[-1] == Done("answered")


async def test_an_error_about_a_huge_argument_is_short(app):
    model = ScriptedModel(call("double", number="x" * 50_000), say("Sorry."))
    await run(app, model, double)
    assert len(model.answers[0].text) < 300
    assert "is not of type 'integer'" in model.answers[0].text


async def test_a_hung_tool_times_out_and_the_model_hears_of_it(app):
    app.paths.settings.write_text("[limits]\ntimeout_seconds = 0.05\n")
    release = threading.Event()

    def hang() -> None:
        release.wait()

    model = ScriptedModel(call("hang"), say("It hung."))
    await run(app, model, hang)
    release.set()
    assert not model.answers[0].ok
    assert "time" in model.answers[0].text


async def test_sync_and_async_calls_of_one_step_run_together_and_answer_in_order(app):
    together = threading.Barrier(3, timeout=20)

    def blocking(name: str) -> str:
        together.wait()
        return name

    async def awaiting(name: str) -> str:
        await asyncio.to_thread(together.wait)
        return name

    calls = call("blocking", name="a") + call("awaiting", name="b") + call("blocking", name="c")
    model = ScriptedModel(calls, say("Done."))
    await run(app, model, blocking, awaiting)
    assert [answer.text for answer in model.answers] == ["a", "b", "c"]


async def test_no_more_calls_run_at_once_than_the_limit(app):
    app.paths.settings.write_text("[limits]\nmax_concurrent_calls = 2\n")
    running, peaks = set(), []

    async def work(number: int) -> None:
        running.add(number)
        await asyncio.sleep(0.05)
        peaks.append(len(running))
        running.remove(number)

    await run(app, ScriptedModel([c for n in range(6) for c in call("work", number=n)], say("Done.")), work)
    assert (len(peaks), max(peaks)) == (6, 2)


async def test_at_the_step_limit_the_model_must_answer_without_tools(app):
    model = ScriptedModel(call("double", number=1), call("double", number=2), say("So far, 4.") + call("double"))
    events = await run(app, model, double, max_steps=2)
    last = model.requests[-1]
    assert last.tool_choice == "none"
    assert last.tools == model.requests[0].tools, "the definitions stay, or the cached prompt is lost"
    assert model.answers[-1].text == '{"result": 4}\n\n' + ANSWER_NOW
    assert len(of_type(events, Call)) == 2
    assert events[-1] == Done("step_limit")


async def test_a_failing_call_is_not_run_again_and_the_loop_ends_with_an_answer(app):
    runs = []

    def flaky(name: str) -> str:
        runs.append(name)
        raise OSError("no such thing")

    model = ScriptedModel(*(call("flaky", name="a") for _ in range(3)), say("I could not."))
    events = await run(app, model, flaky)
    assert runs == ["a"]
    assert "same call just failed" in model.answers[1].text
    assert "no such thing" in model.answers[1].text
    assert events[-1] == Done("repeating")


async def test_a_failed_call_may_run_again_once_something_else_has_worked(app):
    made = []

    def use() -> str:
        return made[0]

    def make() -> None:
        made.append("ready")

    model = ScriptedModel(call("use"), call("make"), call("use"), say("Done."))
    await run(app, model, use, make)
    assert [answer.ok for answer in model.answers] == [False, True, True]


async def test_a_required_call_is_required_only_once(app):
    model = ScriptedModel(call("double", number=1), say("2"))
    await run(app, model, double, tool_choice="required")
    assert [request.tool_choice for request in model.requests] == ["required", "auto"]


async def test_calls_that_reuse_an_id_keep_their_own_results(app):
    model = ScriptedModel(*([Call("0", "double", {"number": number})] for number in (1, 2)), say("Done."))
    await run(app, model, double)
    assert [answer.text for answer in model.answers] == ['{"result": 2}', '{"result": 4}']


async def test_a_reply_cut_by_the_token_limit_says_so(app):
    events = await run(app, ScriptedModel([Text("And then"), Step(1, 0, 2, 0.1, finish="length")]))
    assert events[-1] == Done("length")


async def test_a_model_error_ends_the_turn_and_the_chat_goes_on(app):
    model = ScriptedModel([*call("double", number=1), ModelError("Out of memory.")], say("Back."))
    chat = chat_with(app, model, double)
    events = [event async for event in chat.ask("One")]
    assert events[-2:] == [Error("Out of memory."), Done("error")]
    assert len(of_type(events, ToolResult)) == 1
    assert await chat.start("Two") == Done("answered")
    assert [message.role for message in model.requests[-1].messages] == [
        "user",
        "assistant",
        "tool",
        "assistant",
        "user",
    ]


async def test_stop_cancels_a_running_call_and_leaves_a_chat_that_can_go_on(app):
    started, cancelled = asyncio.Event(), asyncio.Event()

    async def forever() -> None:
        started.set()
        try:
            await asyncio.Future()
        finally:
            cancelled.set()

    model = ScriptedModel(call("forever"), say("Hello again."))
    chat = chat_with(app, model, forever)
    ended = chat.start("Go")
    await started.wait()
    with pytest.raises(LatheError, match="still answering"):
        chat.start("Again")
    await chat.stop()
    assert cancelled.is_set()
    assert await ended == Done("stopped")
    await chat.start("Are you there?")
    assert "stopped before this call finished" in model.answers[0].text


async def test_stop_before_the_turn_has_begun_still_closes_it(app):
    chat = chat_with(app, ScriptedModel())
    chat.start("Go")
    await chat.stop()
    assert chat.events[-1] == Done("stopped")
    assert not chat.running


async def test_streamed_pieces_reach_the_next_step_as_whole_parts(app):
    reply = [Thinking("Let me "), Thinking("see."), Text("One "), Text("moment."), *call("double", number=1)]
    model = ScriptedModel(reply, say("2"))
    await run(app, model, double)
    assert model.requests[-1].messages[1].parts == (Thinking("Let me see."), Text("One moment."), reply[-1])


async def test_a_pure_call_starts_while_the_model_is_still_writing(app):
    chat = chat_with(app, None, tools=("core",))
    judged = asyncio.Event()
    chat.happened.connect(lambda event: event.type == "approval" and judged.set())

    async def until_judged():
        await asyncio.wait_for(judged.wait(), 20)

    chat.model = ScriptedModel([*call("calculate", expression="1 + 1"), until_judged, Text("…")], say("2"))
    assert await chat.start("Add", TurnOptions()) == Done("answered")


async def test_the_model_reads_ahead_while_the_user_types_and_while_a_tool_runs(app):
    async def slow() -> None:
        while len(model.warmed) < 2:
            await asyncio.sleep(0.01)

    model = ScriptedModel(call("slow"), say("Done."))
    chat = chat_with(app, model, slow)
    await chat.warm("Please wa")
    await chat.start("Please wait")
    typing, waiting = model.warmed
    assert typing.messages[-1].text == "Please wa"
    assert typing.tools == model.requests[0].tools
    assert waiting.messages[:-1] == model.requests[1].messages[:-1]
