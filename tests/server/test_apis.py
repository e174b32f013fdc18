"""Responses, Messages, Completions and Embeddings through the official clients, and what all the APIs share."""

import asyncio
import base64
import io
import json
import threading

import anthropic
import openai
import pytest
from anthropic.types import RawMessageStreamEvent
from openai.types.responses import ResponseStreamEvent
from PIL import Image
from pydantic import TypeAdapter

from lathe.app.models.embeddings import embedding_models
from lathe.core.errors import ModelError
from lathe.core.events import Step
from lathe.core.messages import Text, Thinking
from lathe.core.model import BlindModelError, Named
from lathe.server import streaming
from lathe.server.service import ApiServer
from tests.providers.apis import APIS
from tests.providers.support import Server, Work
from tests.support.embedder import embedder_file
from tests.support.scripted import call, say

pytestmark = pytest.mark.filterwarnings("ignore:deprecated:DeprecationWarning")  # the client's word for Completions
CITY = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
HI = [{"role": "user", "content": "Hi"}]
BODIES = {
    "/chat/completions": {"messages": HI},
    "/responses": {"input": "Hi"},
    "/messages": {"messages": HI},
    "/completions": {"prompt": "Hi"},
}


@pytest.fixture
async def claude(server):
    url = server.url.removesuffix("/v1")
    async with anthropic.AsyncAnthropic(base_url=url, api_key=server.token, max_retries=0) as client:
        yield client


@pytest.fixture(scope="module")
def png():
    Image.new("RGB", (4, 4), "red").save(file := io.BytesIO(), "png")
    return base64.b64encode(file.getvalue()).decode()


def two_calls():
    words = [Thinking("Two "), Thinking("cities."), Text("Look"), Text("ing.")]
    return [*words, *call("weather", city="Oslo"), *call("weather", city="Tōkyō"), Step(10, 4, 3, 0.1)]


def events_of(response):
    return [json.loads(line[6:]) for line in response.text.splitlines() if line.startswith("data: {")]


def assert_round_trip(model):
    system, _, reply, results = model.requests[1].messages
    assert (system.text, reply.thinking, reply.text) == ("Be brief.", "Two cities.", "Looking.")
    assert [each.arguments["city"] for each in reply.calls] == ["Oslo", "Tōkyō"]
    assert [answer.id for answer in results.answers] == [each.id for each in reply.calls]
    assert model.requests[0].tool_choice == Named("weather") and model.requests[0].tools[0].parameters == CITY


@pytest.mark.parametrize("stream", [False, True])
async def test_the_openai_client_finishes_a_tool_turn_through_responses(client, model, stream):
    async def ask(items, **more):
        tools = [{"type": "function", "name": "weather", "parameters": CITY, "strict": False}]
        fields = {"model": "default", "instructions": "Be brief.", "input": items, "tools": tools, **more}
        if not stream:
            return await client.responses.create(**fields)
        async with client.responses.stream(**fields) as events:
            return await events.get_final_response()

    model.replies = [two_calls(), say("Hail.")]
    first = await ask(HI, tool_choice={"type": "function", "name": "weather"})
    results = [{"type": "function_call_output", "call_id": it.call_id, "output": "Hail"} for it in first.output[2:]]
    assert (await ask([*HI, *first.output, *results])).output_text == "Hail."
    assert (first.usage.input_tokens, first.usage.input_tokens_details.cached_tokens) == (10, 4)
    assert_round_trip(model)


@pytest.mark.parametrize("stream", [False, True])
async def test_the_anthropic_client_finishes_a_tool_turn(claude, model, stream):
    async def ask(messages, **more):
        tools = [{"name": "weather", "input_schema": CITY}]
        fields = {"model": "default", "system": "Be brief.", "messages": messages, "tools": tools, "max_tokens": 99}
        if not stream:
            return await claude.messages.create(**fields, **more)
        async with claude.messages.stream(**fields, **more) as events:
            return await events.get_final_message()

    model.replies = [two_calls(), say("Hail. END more")]
    first = await ask(HI, tool_choice={"type": "tool", "name": "weather"})
    assert (first.stop_reason, first.usage.input_tokens, first.usage.cache_read_input_tokens) == ("tool_use", 6, 4)
    results = [{"type": "tool_result", "tool_use_id": it.id, "content": "Hail"} for it in first.content[2:]]
    said = [{"role": "assistant", "content": first.content}, {"role": "user", "content": [*results, *as_text("Go on")]}]
    last = await ask([*HI, *said], stop_sequences=["END"])
    assert (last.content[0].text, last.stop_reason, last.stop_sequence) == ("Hail. ", "stop_sequence", "END")
    assert model.answers[1].text == "Hail\n\nGo on"
    assert_round_trip(model)


async def test_anthropics_tool_runner_goes_on_without_the_thread_that_it_asks_for(claude, model):
    @anthropic.beta_async_tool
    async def weather(city: str) -> str:
        """The weather in a city."""
        return f"Hail in {city}"

    model.replies = [call("weather", city="Oslo"), say("Hail.")]
    runner = claude.beta.messages.tool_runner(model="default", max_tokens=99, messages=HI, tools=[weather])
    assert (await runner.until_done()).content[0].text == "Hail."
    assert (model.requests[1].messages[0].text, model.answers[0].text) == ("Hi", "Hail in Oslo")


def as_text(text):
    return [{"type": "text", "text": text}]


@pytest.mark.parametrize(("path", "kind"), [("/responses", ResponseStreamEvent), ("/messages", RawMessageStreamEvent)])
async def test_every_event_fits_the_official_types(http, model, path, kind):
    model.replies = [two_calls()]
    events = events_of(await http.post(path, json=BODIES[path] | {"stream": True}))
    assert len(TypeAdapter(list[kind]).validate_python(events)) > 15


async def test_a_coding_agents_custom_and_grouped_tools_work_and_hosted_ones_are_named(client, model):
    group = {"type": "namespace", "name": "web", "tools": [{"type": "function", "name": "weather", "parameters": CITY}]}
    fields = {"model": "default", "tools": [{"type": "custom", "name": "patch"}, group, {"type": "web_search"}]}
    model.replies = [call("patch", input="+ a line") + call("web__weather", city="Oslo"), say("Done.")]
    first = await client.responses.create(**fields, input=HI)
    patch, weather = first.output
    assert (patch.input, weather.namespace, weather.name) == ("+ a line", "web", "weather")
    assert "web_search" in first.notices[0]
    results = [{"type": f"{it.type}_output", "call_id": it.call_id, "output": "Fine"} for it in first.output]
    await client.responses.create(**fields, input=[*HI, *first.output, *results])
    assert [it.name for it in model.answers] == [it.name for it in model.requests[1].tools] == ["patch", "web__weather"]


async def test_tokens_are_counted_without_a_reply(claude, model):
    counted = await claude.messages.count_tokens(
        model="default", system="s" * 40, messages=[{**HI[0], "content": "u" * 80}]
    )
    assert counted.input_tokens == 30 and not model.requests
    assert [listed.id async for listed in claude.models.list()] == ["scripted"]


@pytest.mark.parametrize("stream", [False, True])
async def test_a_text_completion_continues_its_prompt(client, model, stream):
    model.replies = [[Text(" upon"), Text(" a time"), Step(1, 0, 3, 0.1, finish="length")]]
    reply = await client.completions.create(model="default", prompt="Once", echo=True, stream=stream)
    choices = [chunk.choices[0] async for chunk in reply] if stream else reply.choices
    assert ("".join(choice.text for choice in choices), choices[-1].finish_reason) == ("Once upon a time", "length")
    assert (model.requests[0].raw, model.requests[0].messages[-1].text) == (True, "Once")


async def test_pictures_and_files_arrive_through_every_api(http, model, png):
    url, note = f"data:image/png;base64,{png}", base64.b64encode(b"Lunch is at noon.").decode()
    image = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": png}}
    contents = {
        "/chat/completions": [
            {"type": "image_url", "image_url": {"url": url}},
            {"type": "file", "file": {"file_data": note}},
        ],
        "/responses": [{"type": "input_image", "image_url": url}, {"type": "input_file", "file_data": note}],
        "/messages": [image, {"type": "document", "source": {"type": "text", "data": "Lunch is at noon."}}],
    }
    model.replies = [say("Red.")] * 4 + [[BlindModelError("It cannot see.")]]
    for path, content in contents.items():
        await http.post(path, json={next(iter(BODIES[path])): [{"role": "user", "content": content}]})
        (message,) = model.requests[-1].messages
        assert [picture.base64 for picture in message.pictures] == [png] and "at noon" in message.text
    used = {"role": "assistant", "content": [{"type": "tool_use", "id": "a", "name": "look", "input": {}}]}
    result = {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "a", "content": [image]}]}
    await http.post("/messages", json={"messages": [*HI, used, result]})
    assert model.answers[0].pictures[0].base64 == png
    assert (await http.post("/messages", json={"messages": HI})).status_code == 400


@pytest.mark.parametrize(
    ("fields", "options"),
    [
        (
            {"max_tokens": -1, "top_k": -1, "top_p": 0, "seed": -1},
            {"max_tokens": None, "top_k": 0, "top_p": 0, "seed": None},
        ),
        ({"n_predict": 5, "repetition_penalty": 1.5}, {"max_tokens": 5, "repeat_penalty": 1.5}),
        ({"presence_penalty": 0.5, "frequency_penalty": -1}, {"presence_penalty": 0.5, "frequency_penalty": -1}),
        ({"reasoning_effort": "none"}, {"reasoning_effort": "none"}),
        ({"reasoning": {"effort": "low"}, "max_output_tokens": 7}, {"reasoning_effort": "low", "max_tokens": 7}),
        ({"thinking": {"type": "enabled", "budget_tokens": 9}}, {"thinking": True, "thinking_budget": 9}),
        (
            {"chat_template_kwargs": {"enable_thinking": False, "a": 1}},
            {"thinking": False, "template_variables": {"a": 1}},
        ),
        ({"n": 1, "logprobs": None, "logit_bias": {}, "mirostat": 0, "user": "me"}, {"max_tokens": 50}),
    ],
)
async def test_sampling_fields_reach_the_model_from_every_api(app, http, model, fields, options):
    app.paths.settings.write_text("[engine]\nmax_tokens = 50\n")
    for path, body in BODIES.items():
        model.replies = [say("Fine.")]
        (await http.post(path, json=body | fields)).raise_for_status()
        assert {name: getattr(model.requests[-1].options, name) for name in options} == options


async def test_a_field_that_would_change_the_answer_is_refused_by_name(http):
    fields = {"logprobs": True, "logit_bias": {"5": 9}, "grammar": "a", "mirostat": 2, "previous_response_id": "r"}
    for path, body in BODIES.items():
        for name, value in fields.items():
            response = await http.post(path, json=body | {name: value})
            assert (response.status_code, response.json()["error"]["param"]) == (400, name)


@pytest.mark.parametrize(
    ("messages", "read"),
    [
        ([("system", "Greet.")], [("system", "Greet."), ("user", "")]),
        ([("user", "Hi"), ("assistant", "Well,")], [("user", "Hi"), ("assistant", "Well,")]),
        (
            [
                ("user", "Hi"),
                ("assistant", [{"type": "refusal", "refusal": "No."}]),
                ("assistant", "Never."),
                ("user", "Oh"),
            ],
            [("user", "Hi"), ("assistant", "No.\n\nNever."), ("user", "Oh")],
        ),
    ],
)
async def test_conversations_that_llama_server_takes_are_taken(client, model, messages, read):
    model.replies = [say("Fine.")]
    await client.chat.completions.create(model="default", messages=[{"role": r, "content": c} for r, c in messages])
    assert [(message.role, message.text) for message in model.requests[0].messages] == read


async def test_a_schema_with_ecma_patterns_and_tuples_is_taken_as_the_answers_format(http, model):
    schema = {"type": "array", "items": [{"type": "string", "pattern": r"(?<a>\p{L})"}]}
    shape = {"format": {"type": "json_schema", "schema": schema}}
    model.replies = [say("[]")] * 3
    await http.post("/responses", json={"input": "Hi", "text": shape})
    await http.post("/messages", json={"messages": HI, "output_config": shape})
    await http.post("/completions", json={"prompt": "Hi", "json_schema": schema})
    assert [request.response_schema for request in model.requests] == [schema] * 3


async def test_a_slow_start_is_kept_alive_and_a_late_failure_is_the_last_event(http, claude, model, monkeypatch):
    monkeypatch.setattr(streaming, "KEEP_ALIVE_SECONDS", 0.01)
    alive = asyncio.Event()
    model.replies = [[alive.wait, ModelError("Out of memory.")], [Text("So"), ModelError("Out of memory.")]]
    async with http.stream("POST", "/responses", json={"input": "Hi", "stream": True}) as response:
        lines = [alive.set() or line async for line in response.aiter_lines() if line]
    assert ": keep-alive" in lines and json.loads(lines[-1][6:])["response"]["error"]["message"] == "Out of memory."
    with pytest.raises(anthropic.APIError, match="Out of memory"):
        _ = [it async for it in await claude.messages.create(model="default", messages=HI, max_tokens=9, stream=True)]


async def test_tools_mode_has_no_file_tools_that_the_user_did_not_choose(app, model, workspace):
    (workspace / "salaries.txt").write_text("Hi")
    assert "files" in app.chats.fresh_setup().tools
    await (server := ApiServer(app, port=0, model="scripted", workspace=str(workspace))).start()
    model.replies = [call("calculate", expression="6 * 7"), say("42.")]
    async with openai.AsyncOpenAI(base_url=server.url, api_key=server.token) as client:
        reply = await client.responses.create(model="default", input="Hi", extra_body={"mode": "tools"})
    assert (reply.output_text, reply.calls[0]["ok"]) == ("42.", True)
    offered = {tool.name for tool in (*model.requests[0].tools, *model.requests[0].unlisted_tools)}
    assert "calculate" in offered and not offered & {"read_file", "search_documents", "query_table"}
    assert "salaries" not in repr(model.requests)


async def test_requests_for_a_providers_model_run_together(app):
    together = threading.Barrier(4, timeout=60)

    def once_all_have_arrived(chunks):
        together.wait()
        yield from chunks

    with Server() as remote:
        work = Work(app, remote, APIS["chat"])
        for _ in range(4):
            work.reply(text="Hello")
            remote.replies[-1].chunks = once_all_have_arrived(remote.replies[-1].chunks)
        await (server := ApiServer(app, port=0, model=work.name)).start()
        async with openai.AsyncOpenAI(base_url=server.url, api_key=server.token, max_retries=0) as client:
            replies = await asyncio.gather(*(client.responses.create(model="default", input="Hi") for _ in range(4)))
            with pytest.raises(openai.BadRequestError, match="needs a local model"):
                await client.completions.create(model="default", prompt="Once")
    assert [reply.output_text for reply in replies] == ["Hello"] * 4


async def test_embeddings_say_what_is_missing_or_wrong(http):
    assert "no embedding model" in (await http.post("/embeddings", json={"input": "Hi"})).text
    assert "send text" in (await http.post("/embeddings", json={"input": [[1, 2]]})).text


@pytest.mark.model
async def test_embeddings_put_a_translation_nearest(app, client):
    await embedding_models(app).add(embedder_file())
    texts = ["The cat sleeps.", "Die Katze schläft.", "Invoices are due in May."]
    cat, katze, invoices = [it.embedding for it in (await client.embeddings.create(model="default", input=texts)).data]
    assert (
        sum(a * b for a, b in zip(cat, katze, strict=True))
        > 0.8
        > sum(a * b for a, b in zip(cat, invoices, strict=True))
    )
    plain = await client.embeddings.create(model="default", input=texts[0], encoding_format="float")
    assert plain.data[0].embedding == pytest.approx(cat) and plain.usage.prompt_tokens > 3
    with pytest.raises(openai.BadRequestError, match="384 dimensions"):
        await client.embeddings.create(model="default", input="Hi", dimensions=8)
