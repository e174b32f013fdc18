"""What is particular to one API."""

import pytest

from lathe.core.errors import ModelError
from lathe.core.messages import Answer, Call, Message, Text, Thinking
from lathe.core.model import Named, Options, Request
from lathe.providers.gemini import UNSIGNED
from lathe.providers.portable_messages import portable
from lathe.providers.schemas import closed, is_strict
from tests.providers.apis import SIGNATURE
from tests.providers.support import CLOCK, WEATHER, as_json, text_of
from tests.support.chats import of_type

OSLO = ("weather", '{"city": "Oslo"}')
FOREIGN = (
    Message.of("user", "Hi"),
    Message("assistant", (Thinking("Hm"), Text("\n"), Call("toolu_01A", "clock", {}), Call("toolu_01B", "clock", {}))),
    Message("tool", (Answer("toolu_01A", "clock", ""), Answer("toolu_01B", "clock", "Broken", ok=False))),
)


async def tool_turn(work):
    work.reply(thinking="Hm.", text="Looking.", calls=[OSLO])
    work.reply(text="Hail.")
    await work.turn()
    return work.sent


def deltas(work, *each):
    work.server.replies.append(work.api.stream([{"choices": [{"delta": delta}]} for delta in each]))


async def test_anthropic_gets_its_thinking_blocks_back_whole_and_in_order(provider):
    assert (await tool_turn(provider("anthropic")))["messages"][1]["content"] == [
        {"type": "thinking", "thinking": "Hm.", "signature": SIGNATURE},
        {"type": "redacted_thinking", "data": "hidden"},
        {"type": "text", "text": "Looking."},
        {"type": "tool_use", "id": "call_0", "name": "weather", "input": {"city": "Oslo"}},
    ]


async def test_anthropic_gets_no_blank_or_unsigned_blocks(provider):
    work = provider("anthropic")
    work.reply(text="Fine")
    await work.ask(*FOREIGN, tools=(CLOCK,))
    _, reply, results = work.sent["messages"]
    assert [block["type"] for block in reply["content"]] == ["tool_use", "tool_use"]
    assert [(block.get("content"), block["is_error"]) for block in results["content"]] == [
        (None, False),
        ("Broken", True),
    ]


@pytest.mark.parametrize(("adaptive", "expected"), [(True, "adaptive"), (False, "enabled")])
async def test_anthropic_is_asked_to_think_in_the_way_that_the_model_supports(provider, adaptive, expected):
    work = provider("anthropic")
    capabilities = {"thinking": {"types": {"adaptive": {"supported": adaptive}}}}
    work.server.pages["/v1/models/m"] = as_json(
        {"max_input_tokens": 9000, "max_tokens": 4096, "capabilities": capabilities}
    )
    work.reply(text="Fine")
    events = await work.ask(options=Options(thinking=True))
    assert (work.sent["thinking"]["type"], work.sent["max_tokens"], events[-1].context_size) == (expected, 4096, 9000)


async def test_openai_gets_its_encrypted_reasoning_back_and_stores_nothing(provider):
    sent = await tool_turn(provider("responses"))
    _, reasoning, message, call, result = sent["input"]
    assert (reasoning["encrypted_content"], message["phase"], sent["store"]) == (SIGNATURE, "commentary", False)
    assert call["call_id"] == result["call_id"] == "call_0"


async def test_gemini_gets_each_signature_back_on_its_own_part(provider):
    work = provider("gemini")
    assert (await tool_turn(work))["contents"][1]["parts"] == [
        {"text": "Looking."},
        {"functionCall": {"name": "weather", "args": {"city": "Oslo"}}, "thoughtSignature": SIGNATURE},
    ]
    work.reply(thinking="Hm.", text="Yes.")
    work.reply(text="Quite.")
    await work.turn("Sure?", work.chat)
    await work.turn("Really?", work.chat)
    assert work.sent["contents"][-2]["parts"] == [{"text": "Yes."}, {"text": "", "thoughtSignature": SIGNATURE}]


async def test_gemini_gets_a_stand_in_signature_for_another_models_call(provider):
    work = provider("gemini")
    work.reply(text="Fine")
    await work.ask(*FOREIGN, tools=(CLOCK,))
    _, reply, results = work.sent["contents"]
    assert [part.get("thoughtSignature") for part in reply["parts"]] == [None, UNSIGNED, None]
    assert [part["functionResponse"]["response"] for part in results["parts"]] == [{"output": ""}, {"error": "Broken"}]


async def test_geminis_malformed_call_is_a_problem_and_its_blocked_prompt_an_error(provider):
    work = provider("gemini")
    work.server.replies.append(work.api.stream([{"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL"}]}]))
    assert "malformed" in of_type(await work.ask(), Call)[0].problem
    work.server.replies.append(work.api.stream([{"promptFeedback": {"blockReason": "SAFETY"}}]))
    with pytest.raises(ModelError, match="SAFETY"):
        await work.ask()


async def test_ollama_is_held_to_a_required_call_by_its_format(provider):
    work = provider("ollama")
    work.reply(text='{"name": "weather", "arguments": {"city": "Oslo"}}')
    events = await work.ask(tools=(WEATHER, CLOCK), tool_choice=Named("weather"))
    assert [call.arguments for call in of_type(events, Call)] == [{"city": "Oslo"}] and not of_type(events, Text)
    assert [choice["properties"]["name"] for choice in work.sent["format"]["anyOf"]] == [{"const": "weather"}]


@pytest.mark.parametrize(("parameters", "expected"), [("", 16_384), ("stop x\nnum_ctx      65536", 65_536)])
async def test_ollama_is_asked_for_the_context_that_lathe_keeps_within(provider, parameters, expected):
    work = provider("ollama")
    work.server.pages["/api/show"] = as_json({"parameters": parameters, "model_info": {"a.context_length": 131_072}})
    work.reply(text="Fine")
    await work.ask()
    assert work.sent["options"]["num_ctx"] == await work.model.context_size() == expected


@pytest.mark.parametrize("index", [{}, {"index": 0}])
async def test_calls_that_share_an_index_are_told_apart(provider, index):
    work = provider("chat")
    calls = [{**index, "id": city, "function": {"name": "weather", "arguments": {"city": city}}} for city in "AB"]
    deltas(work, {"tool_calls": calls})
    events = await work.ask()
    assert [call.arguments for call in of_type(events, Call)] == [{"city": "A"}, {"city": "B"}]
    assert events[-1].prompt_tokens > 0 and events[-1].output_tokens > 0  # estimated


async def test_interleaved_calls_are_kept_apart(provider):
    work = provider("chat")
    pieces = [(0, "weather", '{"city":'), (1, "weather", '{"city":'), (0, None, '"A"}'), (1, None, '"B"}')]
    deltas(work, *({"tool_calls": [{"index": i, "function": {"name": n, "arguments": a}}]} for i, n, a in pieces))
    assert [call.arguments for call in of_type(await work.ask(), Call)] == [{"city": "A"}, {"city": "B"}]


async def test_signed_thinking_goes_back_through_a_compatible_server(provider):
    work = provider("chat")
    detail = {"type": "reasoning.text", "index": 0}
    extra = {"google": {"thought_signature": SIGNATURE}}
    deltas(
        work,
        {"reasoning": "H", "reasoning_details": [{**detail, "text": "H", "signature": ""}]},
        {"reasoning": "m", "reasoning_details": [{**detail, "text": "m", "signature": SIGNATURE}]},
        {"tool_calls": [{"id": "a", "function": {"name": OSLO[0], "arguments": OSLO[1]}, "extra_content": extra}]},
    )
    work.reply(text="Hail.")
    assert text_of(await work.turn(), Thinking) == "Hm"
    reply = work.server.requests[-1].body["messages"][2]
    assert reply["reasoning_details"] == [{**detail, "text": "Hm", "signature": SIGNATURE}]
    assert reply["tool_calls"][0]["extra_content"] == extra


async def test_a_server_that_does_not_stream_works_too(provider):
    work = provider("chat")
    work.server.replies.append(as_json({"choices": [{"message": {"content": "Whole"}, "finish_reason": "stop"}]}))
    assert text_of(await work.ask(), Text) == "Whole"


async def test_a_compatible_servers_context_size_is_found(provider):
    work = provider("chat")
    work.server.pages["/v1/models"] = as_json(work.api.listing[1])
    assert await work.model.context_size() == 9000


async def test_mistral_gets_nine_character_ids(app):
    _, reply, results = portable(Request(FOREIGN), "work/devstral", app.keychain).messages
    ids = [call.id for call in reply.calls]
    assert ids == [answer.id for answer in results.answers] and len(set(ids)) == 2
    assert all(len(each) == 9 and each.isalnum() for each in ids)


def test_a_schema_is_closed_without_touching_properties_named_like_keywords():
    schema = {"type": "object", "properties": {"minimum": {"type": "integer", "maximum": 5}}, "required": ["minimum"]}
    assert closed(schema)["properties"] == {"minimum": {"type": "integer", "description": '{"maximum": 5}'}}
    assert is_strict(closed(schema)) and not is_strict(schema)
