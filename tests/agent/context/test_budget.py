import json
import re

from lathe.agent.context.history import ANSWER_NOW, DROPPED
from lathe.app.chats.run_spec import TurnOptions
from lathe.core.events import Cut, Done, Error, ToolResult
from tests.support.chats import chat_with, of_type, run
from tests.support.scripted import ScriptedModel, call, say

BOOK = "".join(f"Line {number} of the book.\n" for number in range(400))


def book() -> str:
    return BOOK


def filler(label: str) -> str:
    return label + "." * 600


class Reader(ScriptedModel):
    """Follows each result's note until there is no next part."""

    def stream(self, request):
        answers = [answer for message in request.messages for answer in message.answers]
        more = answers and re.search(r"call read_more with (\{.*\})", answers[-1].text)
        self.replies = [call("read_more", **json.loads(more[1])) if more else say("End.") if answers else call("book")]
        return super().stream(request)


async def test_a_big_result_is_kept_whole_and_the_model_can_page_through_all_of_it(app):
    model = Reader(context_size=4000)
    chat = chat_with(app, model, book)
    assert await chat.start("Read it") == Done("answered")
    assert of_type(chat.turns(0, 1)[0], ToolResult)[0].result.output == BOOK
    pages = [request.messages[-1].answers[0].text for request in model.requests[1:]]
    assert len(pages) > 2
    assert all([await model.count(page) < 800 for page in pages])
    assert "".join(re.sub(r"\n\[\d+ more characters.*\]$", "", page) for page in pages) == BOOK
    assert [tool.name for tool in model.requests[-1].tools] == ["book"], "listing read_more would rewrite the prompt"
    assert [[tool.name for tool in request.unlisted_tools] for request in model.requests[:2]] == [[], ["read_more"]]


async def test_many_big_results_in_one_step_still_fit(app):
    model = ScriptedModel([c for _ in range(8) for c in call("book")], say("Read."), context_size=4000)
    events = await run(app, model, book)
    assert events[-1] == Done("answered")
    assert await model.count(model.requests[-1]) <= 3000


async def test_old_results_go_first_then_old_turns_in_few_large_steps(app):
    turns = 40
    replies = [reply for n in range(turns) for reply in (call("filler", label=f"r{n}"), say("Noted. " * 30))]
    model = ScriptedModel(*replies, context_size=4000)
    chat = chat_with(app, model, filler, system="Be brief.")
    for number in range(turns):
        assert await chat.start(f"Request {number}") == Done("answered")
    cuts = of_type(chat.events, Cut)
    assert cuts[0].turns == 0 < cuts[0].results
    assert cuts[-1].turns > 0
    assert len(cuts) <= turns // 4
    for index, request in enumerate(model.requests):
        assert await model.count(request) <= 3000
        assert request.messages[0].text == "Be brief."
        assert request.messages[1].role == "user"
        assert [tool.name for tool in request.tools] == ["filler"]
        assert [m.text for m in request.messages if m.role == "user"][-1] == f"Request {index // 2}"
        assert all(answer.text != DROPPED for answer in request.messages[-1].answers)
    pairs = zip(model.requests, model.requests[1:], strict=False)
    rewrites = sum(later.messages[: len(earlier.messages)] != earlier.messages for earlier, later in pairs)
    assert rewrites == len(cuts), "between cuts the prompt only grows, so the cache survives"


async def test_a_long_turn_drops_its_own_old_results_but_not_its_request(app):
    model = ScriptedModel(*(call("filler", label=f"r{n}") for n in range(9)), say("Done."), context_size=1600)
    events = await run(app, model, filler)
    assert events[-1] == Done("answered")
    assert model.requests[-1].messages[0].text == "Go"
    assert model.answers[0].text == DROPPED
    assert model.answers[-1].text.startswith("r8")


async def test_definitions_that_cannot_fit_are_reported_before_anything_is_sent(app):
    def wordy() -> None: ...

    wordy.__doc__ = "Does a thing. " * 400
    model = ScriptedModel(context_size=1000)
    events = await run(app, model, wordy)
    assert "tool definitions" in of_type(events, Error)[0].message
    assert model.requests == []


async def test_a_prompt_that_cannot_fit_is_refused_and_does_not_block_the_next(app):
    model = ScriptedModel(say("Hello."), context_size=1000)
    chat = chat_with(app, model)
    assert await chat.start("word " * 2000) == Done("error")
    assert "Shorten it" in of_type(chat.events, Error)[0].message
    assert await chat.start("Hi") == Done("answered")
    assert [message.text for message in model.requests[0].messages] == ["Hi"]


async def test_a_larger_model_reads_what_a_smaller_one_dropped_or_paged(app):
    replies = [reply for n in range(9) for reply in (call("filler", label=f"r{n}"), say("Noted. " * 60))]
    chat = chat_with(app, ScriptedModel(call("book"), say("Read."), *replies, context_size=1200), book, filler)
    for number in range(10):
        await chat.start(f"Request {number}")
    assert of_type(chat.events, Cut)[-1].turns > 0
    chat.model = ScriptedModel(say("All of it."), context_size=100_000)
    await chat.start("Sum up")
    assert chat.model.requests[0].messages[0].text == "Request 0"
    assert chat.model.answers[0].text == BOOK
    assert DROPPED not in [answer.text for answer in chat.model.answers]


async def test_the_order_to_stop_calling_tools_lasts_for_one_step(app):
    model = ScriptedModel(call("filler", label="a"), say("Out of steps."), say("Hello."))
    chat = chat_with(app, model, filler)
    assert await chat.start("Go", TurnOptions(max_steps=1)) == Done("step_limit")
    assert model.answers[0].text.endswith(ANSWER_NOW)
    await chat.start("Again")
    assert ANSWER_NOW not in model.answers[0].text


async def test_a_result_can_still_be_paged_by_its_number(app):
    model = ScriptedModel(
        call("book"), call("read_more", result=1, start=len(BOOK) - 6), say("End."), context_size=4000
    )
    await run(app, model, book)
    assert model.answers[-1].text == "book.\n"
