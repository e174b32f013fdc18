"""Real llama-server and real Ollama, running a real model."""

import json
import shutil
from importlib.metadata import version

import pytest

from benchmarks import peers
from lathe.app.chats.run_spec import TurnOptions
from lathe.core.errors import ModelError
from lathe.core.events import Done, Step
from lathe.core.messages import Call, Message, Text
from lathe.core.model import Named, Options, Request
from lathe.system.settings import Provider
from tests.providers.support import CLOCK, WEATHER, text_of, weather
from tests.support.cache import CACHE, model_file
from tests.support.chats import chat_with, of_type

pytestmark = [pytest.mark.peer, pytest.mark.model]

GRANITE_FOR_OLLAMA = """{{ if .Tools }}<|start_of_role|>system<|end_of_role|>You may call these tools.
<tools>
{{ range .Tools }}{{ . }}
{{ end }}</tools>

Write each call as JSON inside <tool_call></tool_call> tags:
<tool_call>
{"name": <function-name>, "arguments": <args-json-object>}
</tool_call><|end_of_text|>
{{ end }}{{ range .Messages }}<|start_of_role|>{{ if eq .Role "tool" }}user<|end_of_role|>
<tool_response>
{{ .Content }}
</tool_response>{{ else }}{{ .Role }}<|end_of_role|>{{ .Content }}{{ end }}{{ if .ToolCalls }}<tool_call>
{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}
</tool_call>{{ end }}<|end_of_text|>
{{ end }}<|start_of_role|>assistant<|end_of_role|>"""
GREEDY = Options(temperature=0, max_tokens=80)


@pytest.fixture(scope="module")
def llama_server():
    if not (CACHE / f"llama.cpp-peers-{version('llama-cpp-python')}").exists():
        pytest.skip("needs llama-server, which the benchmarks build")
    with peers.llama_server(model_file(), threads=1, context=2048) as server:
        yield server


@pytest.fixture(scope="module")
def ollama():
    if not (shutil.which("ollama") or (CACHE / "ollama").exists()):
        pytest.skip("needs Ollama")
    with peers.ollama(model_file(), threads=1, context=2048, template=GRANITE_FOR_OLLAMA) as server:
        yield server


@pytest.fixture
def connect(app, request):
    """Names a peer's model, reached through one of the APIs that the peer serves."""

    def connect(peer, api):
        url = request.getfixturevalue(peer).url
        if api in ("chat", "responses"):
            app.models.providers.save("peer", Provider(kind="openai", api=api, base_url=f"{url}/v1"))
        else:
            app.models.providers.save("peer", Provider(kind=api, base_url=url))
        return "peer/local:latest" if peer == "ollama" else "peer/local"

    return connect


@pytest.fixture(params=[("llama_server", "chat"), ("ollama", "ollama")], ids=lambda pair: pair[0])
def model(app, connect, request):
    return app.models.providers.model(connect(*request.param))


async def ask(model, prompt, **fields):
    return [event async for event in model.stream(Request((Message.of("user", prompt),), options=GREEDY, **fields))]


@pytest.mark.parametrize(
    ("peer", "api"),
    [
        *(("llama_server", api) for api in ("chat", "responses", "anthropic")),
        *(("ollama", api) for api in ("ollama", "chat")),
    ],
)
async def test_a_real_model_calls_tools_and_answers_from_their_results(app, connect, peer, api):
    name = connect(peer, api)
    assert name in await app.models.providers.list_models("peer")
    chat = app.chats.new(model=name, tools=(), workspace=".", options={"temperature": 0, "max_tokens": 80})
    chat.functions = app.tools.own([weather])
    events = [event async for event in chat.ask("What is the weather in Oslo and in Lima?")]
    assert {call.arguments["city"] for call in of_type(events, Call)} == {"Oslo", "Lima"}, events
    assert "hail" in text_of(events, Text).lower() and events[-1] == Done("answered")
    first, *_, last = of_type(events, Step)
    assert 0 < first.prompt_tokens < last.prompt_tokens


async def test_a_real_server_reports_its_context_size(model):
    assert await model.context_size() == 2048


async def test_a_real_server_is_held_to_a_named_tool(model):
    events = await ask(
        model, "What are the time and the weather in Oslo?", tools=(CLOCK, WEATHER), tool_choice=Named("weather")
    )
    assert {(call.name, call.problem) for call in of_type(events, Call)} == {("weather", None)}, events


@pytest.mark.parametrize("tools", [[], [weather]], ids=["alone", "beside tools"])
async def test_a_real_server_is_held_to_an_answers_schema(app, model, tools):
    schema = {"type": "object", "properties": {"hail": {"type": "boolean"}}, "required": ["hail"]}
    chat = chat_with(app, model, *tools, options={"temperature": 0, "max_tokens": 80})
    events = [
        event async for event in chat.ask("Is it hailing in Oslo?", TurnOptions(max_steps=1, response_schema=schema))
    ]
    assert isinstance(json.loads(text_of(events, Text))["hail"], bool), events
    assert not any(call.problem for call in of_type(events, Call))


async def test_real_ollama_names_a_model_that_it_lacks(app, connect):
    connect("ollama", "ollama")
    with pytest.raises(ModelError, match=r"404.*'absent' not found"):
        await ask(app.models.providers.model("peer/absent"), "Hi")
