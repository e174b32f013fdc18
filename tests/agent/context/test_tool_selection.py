"""Many tools and a small context."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lathe
from lathe.agent.context.tool_search import best_tools
from lathe.core.events import Aside, Shortlist, Step, ToolResult
from lathe.plugins.functions import as_tool
from tests.support.chats import chat_with, of_type
from tests.support.scripted import ScriptedModel, call, say


def get_weather(city: str):
    """Get the weather forecast."""
    return "Sunny."


def convertCurrency(amount: float):
    """Change money at today's exchange rates."""
    return amount * 2


def filler(number):
    return lathe.tool(lambda: None, definition={"name": f"machine_{number}", "description": "Oil one gear. " * 8})


FUNCTIONS = [*map(filler, range(100)), get_weather, convertCurrency]


def names(definitions):
    return [definition.name for definition in definitions]


async def ask(chat, prompt):
    return [event async for event in chat.ask(prompt)]


async def test_tools_that_fit_are_all_listed(app):
    model = ScriptedModel(say("Hi."), context_size=100_000)
    await ask(chat_with(app, model, *FUNCTIONS), "Weather?")
    assert len(model.requests[0].tools) == len(FUNCTIONS)


async def test_too_many_become_a_shortlist_that_later_turns_never_rewrite(app):
    model = ScriptedModel(say("Sunny."), call("convertCurrency", amount=2), say("4."), say("Yes."), context_size=4096)
    chat = chat_with(app, model, *FUNCTIONS, tools=["calculate"])
    first = await ask(chat, "What is the forecast for Oslo?")
    assert of_type(first, Shortlist) == [Shortlist(["get_weather", "calculate"])]

    second = await ask(chat, "Now convert 2 into another currency")
    assert "convertCurrency" in of_type(second, Aside)[0].text
    assert of_type(second, ToolResult)[0].result.output == 4
    assert not of_type(await ask(chat, "Is that currency right?"), Aside)

    assert {tuple(names(request.tools)) for request in model.requests} == {("get_weather", "calculate", "find_tools")}
    assert names(model.requests[-1].unlisted_tools) == ["convertCurrency"]
    for earlier, later in zip(model.requests, model.requests[1:], strict=False):
        assert later.messages[: len(earlier.messages)] == earlier.messages


async def test_find_tools_makes_the_rest_known(app):
    replies = [
        call("find_tools", query="zebra"),
        call("find_tools", query="rain forecasts"),
        call("get_weather", city="Oslo"),
    ]
    model = ScriptedModel(*replies, say("No."), context_size=4096)
    await ask(chat_with(app, model, *FUNCTIONS), "Brauche ich einen Schirm?")
    assert [names(request.unlisted_tools) for request in model.requests] == [[], [], ["get_weather"], ["get_weather"]]
    assert "No tool matches" in model.answers[0].text
    assert model.answers[2].text == "Sunny."


async def test_a_tool_that_is_switched_off_leaves_the_shortlist(app):
    model = ScriptedModel(say("a"), call("get_weather", city="Oslo"), say("b"), context_size=4096)
    chat = chat_with(app, model, *FUNCTIONS)
    await ask(chat, "Weather?")
    chat.functions = [tool for tool in chat.functions if tool.name != "get_weather"]
    await ask(chat, "Weather?")
    assert names(model.requests[-1].tools) == ["find_tools"]
    assert not model.answers[0].ok


TOOLS = [as_tool(function) for function in FUNCTIONS[-8:]]


def test_each_part_of_a_request_gets_its_best_tool():
    request = "Oil the gear of each machine, and then tell me the forecast."
    assert "get_weather" in [tool.name for tool in best_tools(TOOLS, request, 4)]


@pytest.mark.parametrize(
    ("description", "request_"),
    [
        ("查询城市的天气预报", "请查询北京的天气预报"),
        ("ดูพยากรณ์อากาศของเมือง", "พรุ่งนี้อากาศเป็นอย่างไร"),
        ("शहर का मौसम बताता है", "दिल्ली में मौसम कैसा है?"),
        ("Прогноз погоды для города", "Какая погода в Москве?"),
        ("Die Wettervorhersage einer Stadt", "Wie wird das Wetter?"),
    ],
)
def test_a_tool_is_found_in_any_language(description, request_):
    wanted = as_tool(lambda: None, definition={"name": "wanted", "description": description})
    assert best_tools([*map(as_tool, FUNCTIONS[-41:]), wanted], request_, 5) == [wanted]


@given(st.text() | st.sampled_from(['"', "a OR", "NEAR(x", "name:*", "\ud800", "word " * 5000]))
def test_any_request_can_be_searched_for(text):
    assert len(best_tools(TOOLS, text, 3)) <= 3


@pytest.mark.model
async def test_a_real_model_uses_the_shortlist_and_later_tools_leave_its_cache_whole(app, granite):
    options = {"temperature": 0, "context_size": 4096, "max_tokens": 60}
    chat = app.chats.new(model=str(granite), tools=(), workspace=".", options=options)
    chat.functions = app.tools.own(FUNCTIONS)
    first = await ask(chat, "What is the weather in Oslo?")
    second = await ask(chat, "Convert an amount of 21 into the other currency.")
    assert of_type(first, ToolResult)[0].result.output == "Sunny."
    assert "convertCurrency" in of_type(second, Aside)[0].text
    assert all(step.cached_tokens >= of_type(first, Step)[0].prompt_tokens for step in of_type(second, Step))
