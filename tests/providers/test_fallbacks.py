"""What a provider may refuse or get wrong without ending the chat: pictures, schemas, forced calls and thinking."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from lathe.core.errors import ModelError
from lathe.core.events import Notice, Trace
from lathe.core.messages import Answer, Call, Document, Message, Opaque, Picture, Text, Thinking
from lathe.core.model import Named, Options, Request
from lathe.core.tools import Definition
from lathe.providers.schemas import tool_schema
from lathe.providers.think_tags import TAGS, ThinkTagParser
from tests.providers.apis import SIGNATURE
from tests.providers.support import CLOCK, WEATHER, as_json, error, text_of
from tests.support.chats import of_type

PHOTO = Picture.from_bytes("cat.jpg", b"a photograph" * 9000, "image/jpeg")
CHART = Picture.from_bytes("chart", b"a chart, drawn")
ASKED = Message("user", (Document("a.txt", "Lunch is at noon."), PHOTO, Text("What is this?")))
CALLED = (
    Message("assistant", (Call("one", "clock", {}), Call("two", "clock", {}))),
    Message("tool", (Answer("one", "clock", "Drawn.", pictures=(CHART,)), Answer("two", "clock", "Noon."))),
)
HI = Message.of("user", "Hi")


async def test_attachments_and_a_tools_picture_are_sent_but_not_kept_in_the_trace(work):
    work.reply(text="A cat.")
    events = await work.ask(ASKED, *CALLED, tools=(CLOCK,))
    sent = json.dumps(work.sent)
    assert all(sent.count(each) == 1 for each in (PHOTO.base64, CHART.base64, "Lunch is at noon.", "What is this?"))
    assert len(of_type(events, Trace)[0].prompt) < 5000
    assert 1000 < await work.model.count(Request((ASKED,))) < 2000


@pytest.mark.parametrize(
    "refusal",
    [error(400, "content must be a string"), error(500, "image input is not supported"), error(404, "No image input")],
)
async def test_a_tools_picture_never_ends_a_chat_with_a_model_that_cannot_see(work, refusal):
    work.server.replies.append(refusal)
    work.reply(text="Drawn.")
    work.reply(text="Still drawn.")
    events = [*await work.ask(HI, *CALLED), *await work.ask(HI, *CALLED)]
    assert of_type(events, Notice) == [Notice("work/m does not accept a picture (chart), and goes on without it.")]
    assert CHART.base64 not in str(work.sent) and "cannot see it" in str(work.sent)


async def test_a_refused_attachment_is_an_error_once_and_the_chat_goes_on(work):
    work.server.replies += [error(400, "unknown variant `image_url`")] * 2
    with pytest.raises(ModelError, match=r"did not accept a picture.*a model that can see.*cat\.jpg"):
        await work.ask(ASKED)
    work.reply(text="Hello")
    assert text_of(await work.ask(ASKED, Message.of("assistant", "Sorry."), HI), Text) == "Hello"


async def test_a_model_that_is_known_not_to_see_is_sent_no_picture(provider):
    work = provider("ollama")
    work.server.pages["/api/show"] = as_json({"capabilities": ["completion", "tools"]})
    with pytest.raises(ModelError, match="cannot see pictures"):
        await work.ask(ASKED)
    work.reply(text="Drawn.")
    await work.ask(HI, *CALLED)
    assert len(work.server.requests) == 1 and "images" not in str(work.sent)


async def test_a_guess_that_did_not_help_is_forgotten(provider):
    work = provider("chat")
    work.server.replies += [error(400, "Something else")] * 2
    with pytest.raises(ModelError, match="Something else"):
        await work.ask(HI, *CALLED)
    work.reply(text="A chart.")
    await work.ask(HI, *CALLED)
    assert CHART.base64 in str(work.sent)


async def test_an_empty_reply_is_tried_again_and_then_is_an_error(work):
    work.reply(thinking="Hm.", text=" \n")
    work.reply(text="Hello")
    events = await work.ask()
    assert text_of(events, Text) == "Hello" and SIGNATURE not in str(of_type(events, Opaque))
    work.reply()
    work.reply()
    with pytest.raises(ModelError, match="gave no answer, twice"):
        await work.ask()


async def test_thinking_left_in_the_text_is_not_the_answer(work):
    work.reply(text="<think>\nTwo and two.\n</think>\n\nFour, not <think>five</think>.")
    events = await work.ask()
    assert text_of(events, Thinking).strip() == "Two and two."
    assert text_of(events, Text) == "Four, not <think>five</think>."


@given(st.sampled_from(list(TAGS.items())), st.integers(1, 9), st.booleans())
def test_tags_are_found_however_the_text_is_split(tags, size, cut_off):
    text = f"\n{tags[0]}a < b" + ("" if cut_off else f"{tags[1]}\n<b>Yes</b>")
    parser = ThinkTagParser()
    parts = [*parser.split(Text(text[at : at + size]) for at in range(0, len(text), size)), *parser.rest(cut_off)]
    assert (text_of(parts, Thinking), text_of(parts, Text)) == ("a < b", "" if cut_off else "<b>Yes</b>")


async def test_a_template_that_opens_the_thinking_is_learnt_from_one_reply(provider):
    work = provider("chat")
    for text in ("Hm.\n</think>\nOne", "Well, well.\n</think>\nTwo", "Three"):
        work.reply(text=text)
    await work.ask()
    assert [text_of(await work.ask(), Text) for _ in range(2)] == ["Two", "Three"]


@pytest.mark.parametrize("text", ["Hm.\n</think>\nOne", "<think>Hm.</think>One", "One"])
async def test_a_family_whose_template_opens_the_thinking_is_right_from_its_first_reply(provider, text):
    work = provider("chat")
    work.name = "work/DeepSeek-R1-Distill-Qwen-7B"
    work.reply(text=text)
    assert text_of(await work.ask(), Text) == "One"


@pytest.mark.parametrize(
    "delta",
    [
        {"reasoning_text": "Hm."},
        {"reasoning_details": [{"type": "reasoning.summary", "summary": "Hm."}]},
        {"content": [{"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}]},
        {"content": [{"type": "thinking", "thinking": "Hm."}]},
        {"content": [{"type": "reasoning", "text": "Hm."}]},
        {"content": [{"type": "reasoning", "summary": [{"type": "summary_text", "text": "Hm."}]}]},
    ],
)
async def test_thinking_is_known_in_each_servers_field(provider, delta):
    work = provider("chat")
    work.server.replies.append(work.api.stream([{"choices": [{"delta": it}]} for it in (delta, {"content": "Yes"})]))
    events = await work.ask()
    assert (text_of(events, Thinking), text_of(events, Text)) == ("Hm.", "Yes")


ODD = {
    "$schema": "http://json-schema.org/draft-07/schema#",
    "properties": {"at": {"type": "array", "items": [{"type": "number"}, {"type": "string", "pattern": r"\p{L}"}]}},
    "anyOf": [
        {"properties": {"id": {"type": "string"}, "page": {"type": "string"}}, "required": ["id", "page"]},
        {"$ref": "#/definitions/row"},
    ],
    "definitions": {"row": {"properties": {"id": {"type": "integer"}}, "required": ["id"]}},
}


def test_an_odd_schema_becomes_one_object_that_takes_the_same_arguments():
    fitted = tool_schema(ODD)
    Draft202012Validator.check_schema(fitted)
    assert (fitted["type"], fitted["required"], "anyOf" in fitted) == ("object", ["id"], False)
    fits = Draft202012Validator(fitted).is_valid
    assert fits({"id": 1, "at": [1, "é"]}) and fits({"id": "a", "page": "b"}) and not fits({"id": 1, "at": ["x"]})
    assert tool_schema(WEATHER.parameters) == WEATHER.parameters


@pytest.mark.parametrize(
    "complaint",
    [
        "tools.1.custom.input_schema: JSON schema is invalid",
        "Invalid schema for function 'odd': 'seed' is not valid",
        "GenerateContentRequest.tools[0].function_declarations[1].parameters: unknown type",
    ],
)
async def test_a_tool_that_is_refused_is_simplified_and_then_left_out(provider, complaint):
    work = provider("anthropic")
    work.server.replies += [error(400, complaint)] * 2
    work.reply(text="Hello")
    events = await work.ask(tools=(WEATHER, Definition("odd", "Odd.", ODD)))
    simplified = work.server.requests[1].body["tools"][1]
    assert simplified["input_schema"]["properties"]["id"] == {} and "prefixItems" in simplified["description"]
    assert [tool["input_schema"] for tool in work.sent["tools"]] == [WEATHER.parameters]
    assert all("odd" in notice.text for notice in of_type(events, Notice)) and text_of(events, Text) == "Hello"


async def test_a_model_that_refuses_a_forced_call_is_asked_for_it(provider):
    work = provider("anthropic")
    work.server.replies.append(error(400, "tool_choice forces tool use is not compatible with this model"))
    work.reply(calls=[("clock", "{}")])
    assert of_type(await work.ask(tools=(WEATHER, CLOCK), tool_choice=Named("clock")), Call)
    assert work.sent["tool_choice"] == {"type": "auto"} and "the tool clock" in str(work.sent["messages"])


async def test_the_token_limit_takes_the_name_that_the_model_wants(provider):
    work = provider("chat")
    work.server.replies.append(error(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead."))
    work.reply(text="Hello")
    await work.ask(options=Options(max_tokens=9))
    assert (work.sent.get("max_tokens"), work.sent["max_completion_tokens"]) == (None, 9)


@pytest.mark.parametrize(
    ("name", "value", "shown"),
    [
        ("presence_penalty", 0.375, "0.375"),
        ("frequency_penalty", 0.625, "0.625"),
        ("min_p", 0.125, "0.125"),
        ("reasoning_effort", "high", "'high'"),
        ("thinking_budget", 2345, "2345"),
        ("template_variables", {"mood": "calm"}, "calm"),
    ],
)
async def test_an_option_is_either_sent_or_said_to_be_left_out(work, name, value, shown):
    work.reply(text="Hello")
    said = name in text_of(await work.ask(options=Options(**{name: value})), Notice)
    assert said != (shown in str(work.sent).lower())
