import asyncio
import json

import openai
import pytest
from openai.types.chat import ChatCompletion, ChatCompletionChunk

from lathe.core.errors import ContextError, LatheError, ModelError
from lathe.core.events import Step
from lathe.core.messages import Call, Text, Thinking
from lathe.core.model import Named
from lathe.server.guard import LARGEST_BODY
from lathe.server.queue import MOST_REQUESTS
from lathe.server.service import ApiServer
from tests.support.scripted import call, say

HELLO = {"model": "scripted", "messages": [{"role": "user", "content": "Hello"}]}
CITY = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
WEATHER = {"type": "function", "function": {"name": "weather", "description": "Forecast.", "parameters": CITY}}


async def test_a_reply_fits_the_official_types_and_carries_usage(client, model):
    model.replies = [[Thinking("Hm."), Text("Hi "), Text("there."), Step(10, 4, 3, 0.1)]]
    raw = await client.chat.completions.with_raw_response.create(**HELLO, temperature=0, max_completion_tokens=9)
    reply = ChatCompletion.model_validate_json(raw.text)
    assert (reply.choices[0].message.content, reply.choices[0].finish_reason) == ("Hi there.", "stop")
    assert (reply.usage.total_tokens, reply.usage.prompt_tokens_details.cached_tokens) == (13, 4)
    assert (model.requests[0].options.temperature, model.requests[0].options.max_tokens) == (0, 9)
    assert [listed.id async for listed in client.models.list()] == ["scripted"]


async def test_a_stream_fits_the_official_types(http, model):
    model.replies = [say("One\n\n") + say("two") + call("weather", city="Oslo")]
    body = {**HELLO, "tools": [WEATHER], "stream": True, "stream_options": {"include_usage": True}}
    *events, done, _ = (await http.post("/chat/completions", json=body)).text.split("\n\n")
    *chunks, usage = [ChatCompletionChunk.model_validate_json(event.removeprefix("data: ")) for event in events]
    assert done == "data: [DONE]"
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == "One\n\ntwo"
    assert chunks[-1].choices[0].finish_reason == "tool_calls"
    assert (usage.choices, usage.usage.completion_tokens) == ([], 3)


async def test_a_clients_own_tools_make_a_round_trip(client, model):
    model.replies = [call("weather", city="Oslo") + call("weather", city="Lima"), say("Cold, then warm.")]
    choice = {"type": "function", "function": {"name": "weather"}}
    async with client.chat.completions.stream(**HELLO, tools=[WEATHER], tool_choice=choice) as stream:
        message = (await stream.get_final_completion()).choices[0].message
    assert [json.loads(it.function.arguments)["city"] for it in message.tool_calls] == ["Oslo", "Lima"]
    assert model.requests[0].tool_choice == Named("weather")
    results = [{"role": "tool", "tool_call_id": it.id, "content": it.function.arguments} for it in message.tool_calls]
    messages = [*HELLO["messages"], message, *reversed(results), {"role": "developer", "content": "Be brief."}]
    await client.chat.completions.create(model="default", messages=messages, tools=[WEATHER])
    assert [message.role for message in model.requests[1].messages] == ["system", "user", "assistant", "tool"]
    assert [answer.text for answer in model.answers] == ['{"city": "Oslo"}', '{"city": "Lima"}']


async def test_a_cut_call_is_not_handed_over(client, model):
    model.replies = [[Call("a", "weather", {}, problem="Cut."), Step(1, 0, 1, 0.1, finish="length")]]
    (choice,) = (await client.chat.completions.create(**HELLO, tools=[WEATHER])).choices
    assert (choice.message.tool_calls, choice.finish_reason) == (None, "length")


@pytest.mark.parametrize(("pieces", "expected"), [(["a E", "N", "D b"], "a "), (["a E", "N"], "a EN")])
@pytest.mark.parametrize("stream", [False, True])
async def test_stop_sequences_hold_across_pieces(client, model, pieces, expected, stream):
    model.replies = [list(map(Text, pieces))]
    reply = await client.chat.completions.create(**HELLO, stop="END", stream=stream)
    texts = [it.choices[0].delta.content or "" async for it in reply] if stream else [reply.choices[0].message.content]
    assert "".join(texts) == expected


async def test_response_format_reaches_the_model(client, model):
    model.replies = [say("{}"), say("{}")]
    await client.chat.completions.create(**HELLO, response_format={"type": "json_object"})
    shaped = {"type": "json_schema", "json_schema": {"name": "city", "schema": CITY}}
    await client.chat.completions.create(**HELLO, response_format=shaped)
    assert [request.response_schema for request in model.requests] == [{"type": "object"}, CITY]


async def test_tools_mode_runs_lathes_tools_and_cannot_approve_its_own_calls(client, model, workspace):
    model.replies = [call("calculate", expression="6 * 7") + call("write_file", path="a", content="x"), say("42.")]
    reply = await client.chat.completions.create(**HELLO, extra_body={"mode": "tools", "yes": True})
    assert reply.choices[0].message.content == "42."
    assert [(it["name"], it["decision"], it["ok"]) for it in reply.calls] == [
        ("calculate", "allow", True),
        ("write_file", "deny", False),
    ]
    assert str(reply.calls[0]["output"]) == "42"
    assert list(workspace.iterdir()) == []


@pytest.mark.parametrize(
    ("change", "status", "cause"),
    [
        ({"messages": []}, 400, "messages"),
        ({"messages": [{"role": "tool", "tool_call_id": "x", "content": ""}]}, 400, "No open call"),
        ({"messages": [{"role": "user", "content": [{"type": "input_audio"}]}]}, 400, "should be 'text'"),
        (
            {"messages": [{"role": "user", "content": [{"type": "image_url", "image_url": "http://a.test"}]}]},
            400,
            "no URL",
        ),
        ({"temperature": -1}, 400, "temperature"),
        ({"n": 2}, 400, "support n."),
        ({"mode": "tools", "tools": [WEATHER]}, 400, "send no tools"),
        ({"tool_choice": "required"}, 400, "no tools"),
        ({"tools": [{"type": "function", "function": {"name": "f", "parameters": {"type": 5}}}]}, 400, "JSON Schema"),
        ({"model": "../other.gguf"}, 404, "no model"),
    ],
)
async def test_a_bad_request_names_the_cause(http, change, status, cause):
    response = await http.post("/chat/completions", json=HELLO | change)
    assert response.status_code == status
    assert cause in response.json()["error"]["message"]


async def test_model_failures_are_errors_before_and_during_a_stream(client, model):
    model.replies = [[ContextError("Too long.")], [Text("So"), ModelError("Out of memory.")]]
    with pytest.raises(openai.BadRequestError) as refused:
        await client.chat.completions.create(**HELLO, stream=True)
    assert refused.value.code == "context_length_exceeded"
    with pytest.raises(openai.APIError, match="Out of memory"):
        _ = [chunk async for chunk in await client.chat.completions.create(**HELLO, stream=True)]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": ""}, 401),
        ({"Authorization": b"Bearer wr\xf6ng"}, 401),
        ({"Host": "localhost.example.org"}, 403),
        ({"Origin": "http://127.0.0.1.example.org"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:8080", "Origin": "http://localhost:3000"}, 200),
    ],
)
async def test_the_token_host_and_origin_are_checked(http, headers, status):
    response = await http.get("/models", headers=headers)
    assert response.status_code == status
    assert ("error" in response.json()) == (status != 200)


async def test_bodies_are_capped_and_must_be_json(http):
    async def endless():
        for _ in range(LARGEST_BODY // 2**20 + 1):
            yield b" " * 2**20

    assert (await http.post("/chat/completions", content=endless())).status_code == 413
    assert "Invalid JSON" in (await http.post("/chat/completions", content=b"{")).json()["error"]["message"]
    assert (await http.get("/nothing")).json()["error"]["type"] == "invalid_request_error"


@pytest.mark.parametrize("extra", [{}, {"stream": True}, {"mode": "tools"}])
async def test_a_client_that_leaves_stops_its_work(http, model, extra):
    started, stopped = asyncio.Event(), asyncio.Event()

    async def forever():
        started.set()
        try:
            await asyncio.Future()
        finally:
            stopped.set()

    model.replies = [[forever], say("Next.")]
    asking = asyncio.create_task(http.post("/chat/completions", json=HELLO | extra))
    await started.wait()
    asking.cancel()
    await asyncio.wait_for(stopped.wait(), 20)
    assert (await http.post("/chat/completions", json=HELLO)).status_code == 200


async def test_requests_reach_the_model_together_and_a_full_queue_answers_429(http, model):
    release = asyncio.Event()
    model.replies = [[release.wait, Text("Done.")] for _ in range(MOST_REQUESTS)]
    asking = [http.post("/chat/completions", json=HELLO, timeout=60) for _ in range(MOST_REQUESTS + 1)]
    first, *rest = asyncio.as_completed(asking)
    refused = await first
    assert (refused.status_code, refused.json()["error"]["code"]) == (429, "queue_full")
    async with asyncio.timeout(60):
        while len(model.requests) < MOST_REQUESTS:
            await asyncio.sleep(0.01)
    release.set()
    assert {(await response).status_code for response in rest} == {200}


async def test_a_port_in_use_is_named(app, server):
    with pytest.raises(LatheError, match=f"Cannot listen on port {server.port}"):
        await ApiServer(app, port=server.port).start()
