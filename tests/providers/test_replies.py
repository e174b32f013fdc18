"""What every API does alike."""

import asyncio
import itertools
import json
import time
from dataclasses import replace

import pytest

from lathe.core.events import Done, Step, Trace
from lathe.core.messages import Answer, Call, Message, Text, Thinking
from lathe.core.model import Named, Options, Request
from tests.providers.apis import APIS, SIGNATURE
from tests.providers.support import CLOCK, KEY, WEATHER, Response, Work, as_json, text_of
from tests.support.chats import of_type

TWO_CALLS = [("weather", '{"city": "Oslo"}'), ("weather", '{"city": "Tōkyō"}')]
STREAMS_ARGUMENTS = ["chat", "responses", "anthropic"]


async def test_a_reply_streams_in_pieces_and_ends_with_its_trace_and_cost(work):
    work.reply(thinking="Let me see.", text="Hello there")
    *parts, trace, step = await work.ask()
    assert [part.text for part in of_type(parts, Text)] == ["Hello", " there"]
    assert text_of(parts, Thinking) == "Let me see."
    assert (step.prompt_tokens, step.output_tokens, step.finish, step.model) == (100, 7, "stop", "work/m")
    assert step.cached_tokens == (0 if work.api.kind == "ollama" else 60)
    assert trace.id == step.id and json.loads(trace.prompt) == work.sent and '" there"' in trace.output


async def test_text_survives_being_split_at_every_byte(work):
    text = "naïve 🐼 a\u2028b\u0085c\n\ndata: x"
    whole = work.api.stream(work.api.events(text=text))
    work.server.replies.append(replace(whole, chunks=[bytes([byte]) for byte in b"".join(whole.chunks)]))
    assert text_of(await work.ask(), Text) == text


async def test_parallel_calls_run_and_their_results_and_thinking_go_back(work):
    work.reply(thinking="Two cities.", text="Looking.", calls=TWO_CALLS)
    work.reply(text="Hail in both.")
    events = await work.turn()
    assert [call.arguments for call in of_type(events, Call)] == [{"city": "Oslo"}, {"city": "Tōkyō"}]
    assert events[-1] == Done("answered")
    sent = json.dumps(work.sent, ensure_ascii=False)
    assert sent.index("Looking.") < sent.index("Hail in Oslo") < sent.index("Hail in Tōkyō")
    assert "Be brief." in sent
    assert (SIGNATURE if work.api.kind == "gemini" else "Two cities.") in sent


@pytest.mark.parametrize(("first", "second"), list(itertools.permutations(APIS, 2)))
async def test_a_chat_can_switch_provider_midway(app, server, first, second):
    before, after = Work(app, server, APIS[first], "before"), Work(app, server, APIS[second], "after")
    before.reply(thinking="Private.", calls=TWO_CALLS)
    before.reply(thinking="Private.", text="Hail.")
    await before.turn()
    after.reply(text="Yes.")
    assert (await after.turn("Sure?", before.chat))[-1] == Done("answered")
    sent = json.dumps(after.sent)
    assert "Hail in Oslo" in sent and SIGNATURE not in sent


async def test_names_and_ids_that_an_api_would_refuse_are_changed_and_changed_back(work):
    tool = replace(WEATHER, name="météo.now")
    call = Call("functions.météo:0", tool.name, {"city": "Oslo"})
    answer = Answer(call.id, call.name, "Hail")
    history = (Message.of("user", "Hi"), Message("assistant", (call,)), Message("tool", (answer,)))
    work.reply(text="Hail")
    await work.ask(*history, tools=(tool,))
    sent = json.dumps(work.sent, ensure_ascii=False)
    assert "météo" not in sent
    work.reply(calls=[(next(word for word in sent.split('"') if word.startswith("_m_t_o")), "{}")])
    assert [call.name for call in of_type(await work.ask(tools=(tool,)), Call)] == ["météo.now"]


async def test_unlisted_tools_are_sent_and_a_call_may_have_no_arguments(work):
    work.reply(calls=[("clock", "")])
    [call] = of_type(await work.ask(tools=(WEATHER,), unlisted_tools=(CLOCK,)), Call)
    assert (call.name, call.arguments, call.problem) == ("clock", {}, None)
    assert '"weather"' in json.dumps(work.sent["tools"]) and '"clock"' in json.dumps(work.sent["tools"])


@pytest.mark.parametrize("api", STREAMS_ARGUMENTS)
@pytest.mark.parametrize(
    ("arguments", "cut_off", "problem"),
    [
        ('{"city": "Os', True, "cut off"),
        ("", True, "cut off"),
        ("{city: Oslo}", False, "not valid JSON"),
        ('{"city": NaN}', False, "not valid JSON"),
        ('["Oslo"]', False, "must be a JSON object"),
    ],
)
async def test_a_broken_call_carries_its_problem_and_spares_the_one_before(provider, api, arguments, cut_off, problem):
    work = provider(api)
    work.reply(calls=[TWO_CALLS[0], ("weather", arguments)], cut_off=cut_off)
    events = await work.ask(tools=(WEATHER,))
    good, bad = of_type(events, Call)
    assert good.problem is None and problem in bad.problem
    assert events[-1].finish == ("length" if cut_off else "stop")


async def test_the_token_limit_is_reported(work):
    work.reply(text="Once upon", cut_off=True)
    assert (await work.ask())[-1].finish == "length"


@pytest.mark.parametrize(
    ("api", "field", "expected"),
    [
        ("chat", "tool_choice", ["required", "none", "required"]),
        ("responses", "tool_choice", ["required", "none", {"type": "function", "name": "clock"}]),
        ("anthropic", "tool_choice", [{"type": "any"}, {"type": "none"}, {"type": "tool", "name": "clock"}]),
        (
            "gemini",
            "toolConfig",
            [
                {"functionCallingConfig": config}
                for config in ({"mode": "ANY"}, {"mode": "NONE"}, {"mode": "ANY", "allowedFunctionNames": ["clock"]})
            ],
        ),
    ],
)
async def test_tool_choice_is_sent_in_each_apis_words(provider, api, field, expected):
    work = provider(api)
    for choice, wire in zip(["required", "none", Named("clock")], expected, strict=True):
        work.reply(text="Fine")
        await work.ask(tools=(WEATHER, CLOCK), tool_choice=choice)
        assert work.sent[field] == wire
    assert ("weather" in json.dumps(work.sent)) == (api != "chat")


@pytest.mark.parametrize("thinking", [True, False])
async def test_options_and_an_answers_schema_are_sent(work, thinking):
    options = Options(0.25, 0.75, 33, 0.125, 1.5, 42, 4321, thinking)
    work.reply(text="{}")
    await work.ask(options=options, response_schema={"type": "object", "properties": {"verdict": {"type": "string"}}})
    assert all(value in json.dumps(work.sent) for value in ("0.25", "0.75", "4321", "verdict"))


async def test_models_are_listed_with_the_key_in_the_apis_own_header(work):
    work.app.keychain.set("work", KEY)
    path, page = work.api.listing
    work.server.pages[path] = as_json(page)
    assert await work.app.models.providers.list_models("work") == ["work/m"]
    [lookup] = work.server.lookups
    assert [name for name, value in lookup.headers.items() if KEY in value] == [work.api.key_header]
    assert KEY not in lookup.path


async def test_a_draft_is_never_sent_ahead(work):
    request = Request((Message.of("user", "An unsent draft " * 100),))
    await work.model.warm(request)
    assert 300 < await work.model.count(request) < 800
    assert not work.server.requests and not work.server.lookups


async def test_stopping_hangs_up_on_the_provider(work):
    first = work.api.stream(work.api.events(text="Hello there"))
    opening = list(itertools.takewhile(lambda chunk: b" there" not in chunk, first.chunks))
    waiting = (time.sleep(0.01) or b"\n" for _ in range(3000))
    work.server.replies.append(Response(itertools.chain(opening, waiting), headers=first.headers))
    stream = work.model.stream(Request((Message.of("user", "Hi"),)))
    assert await anext(stream) == Text("Hello")
    await stream.aclose()
    assert await asyncio.to_thread(work.server.hung_up.wait, 20)


async def test_a_reply_without_thinking_holds_nothing_but_its_calls(work):
    work.reply(calls=TWO_CALLS)
    events = await work.ask(tools=(WEATHER,))
    assert [type(event) for event in events] == [Call, Call, Trace, Step]
