"""Several calls in one step, and their time limits."""

import asyncio

from lathe import Context
from lathe.agent.permissions import timeout
from lathe.core.effects import Read, Write
from lathe.core.events import ToolResult
from lathe.core.results import Result
from tests.agent.permissions.helpers import Person, allow, fake_tool, new_chat, set_rules, turn
from tests.support.chats import of_type
from tests.support.scripted import call


async def test_calls_on_one_path_keep_the_models_order(app):
    chat, person = new_chat(app), Person()
    calls = call("write_file", path="a", content="one") + call("read_file", path="./a")
    calls += call("edit_file", path="a", before="one", after="two") + call("read_file", path="a") + call("list_dir")
    await turn(chat, calls, person=person)
    assert [answer.text for answer in chat.model.answers] == ["Wrote a", "one", "Edited a\n-one\n+two", "two", "a"]
    assert "-one\n+two" in person.questions[1].preview.diff


async def test_a_call_after_change_dir_starts_from_the_new_folder(app, workspace):
    calls = call("make_dir", path="sub") + call("change_dir", path="sub") + call("write_file", path="a", content="")
    await turn(new_chat(app), calls, person=Person())
    assert (workspace / "sub" / "a").exists()


async def test_other_calls_run_together_within_the_limit(app, workspace):
    app.paths.settings.write_text('[limits]\nmax_concurrent_calls = 2\n[[rules]]\naction = "allow"')
    pair, running, peak = asyncio.Barrier(2), [], []

    async def meet(context):
        running.append(context)
        await pair.wait()
        await asyncio.sleep(0.01)
        peak.append(len(running))
        running.pop()
        return Result("met")

    chat = new_chat(app)
    chat.functions = [fake_tool(name, Read(workspace / "shared"), Write(workspace / name), run=meet) for name in "abcd"]
    await turn(chat, [part for name in "abcd" for part in call(name)])
    assert [answer.text for answer in chat.model.answers] == ["met"] * 4 and max(peak) == 2


async def test_questions_come_one_at_a_time_in_call_order_and_hold_up_no_allowed_call(app):
    summed = asyncio.Event()

    async def after_the_sum(question):
        await summed.wait()
        return "once"

    person = Person(after_the_sum)
    calls = [part for name in "cab" for part in call("write_file", path=name, content=name)] + call(
        "calculate", expression="1"
    )
    chat = new_chat(app)
    chat.happened.connect(lambda event: isinstance(event, ToolResult) and summed.set())
    await turn(chat, calls, person=person)
    assert [(it.call.arguments["path"], it.waiting) for it in person.questions] == [("c", 2), ("a", 1), ("b", 0)]


async def test_nothing_is_written_before_the_reply_has_ended(app, workspace):
    set_rules(app, allow())

    async def still_writing():
        await asyncio.sleep(0.1)
        assert not (workspace / "a").exists()

    await turn(new_chat(app), [*call("write_file", path="a", content=""), still_writing])
    assert (workspace / "a").exists()


async def test_waiting_for_a_person_does_not_count_against_the_time_limit(app, workspace):
    app.paths.settings.write_text("[limits]\ntimeout_seconds = 0.5")

    async def slowly(question):
        await asyncio.sleep(0.6)
        return "once"

    async def needs_more(context):
        await context.scope.require(Write(workspace / "b"))
        return Result("ran")

    chat = new_chat(app)
    chat.functions = [fake_tool("more", Write(workspace / "a"), run=needs_more)]
    (outcome,) = of_type(await turn(chat, call("more"), person=Person(slowly)), ToolResult)
    assert outcome.result.output == "ran" and outcome.seconds < 0.5


async def test_a_tool_may_ask_for_longer_up_to_the_longest_limit(app, monkeypatch):
    monkeypatch.setattr(timeout, "GRACE_SECONDS", 0)
    app.paths.settings.write_text("[limits]\ntimeout_seconds = 0.2\nlongest_timeout_seconds = 1.5")

    async def wait(context: Context, seconds: float, timeout: float):
        context.scope.extend(timeout)
        await asyncio.sleep(seconds)
        return "waited"

    chat = new_chat(app, wait)
    calls = [part for pair in ((0.3, 60), (60, 0), (60, 99)) for part in call("wait", seconds=pair[0], timeout=pair[1])]
    await turn(chat, calls)
    assert [answer.text for answer in chat.model.answers] == [
        "waited",
        "Error: The call timed out after 0.2 seconds.",
        "Error: The call timed out after 1.5 seconds.",
    ]
