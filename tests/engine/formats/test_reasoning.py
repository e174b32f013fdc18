"""The thinking budget, the reasoning effort, template variables, and going on with the assistant's message."""

from dataclasses import replace

import pytest

from lathe.core.messages import Message, Thinking
from lathe.core.model import Options
from lathe.engine.prompt.chat_codec import ChatCodec
from tests.engine.formats.families import WEATHER, ask, byte_vocabulary, call, family, template_text, tool


def prompt(name, **options):
    codec = ChatCodec(byte_vocabulary("plain", (), "</s>"), template_text(name))
    return codec.prompt(ask(options=Options(**options))).text


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("openai-gpt-oss-120b", {"reasoning_effort": "high"}, "Reasoning: high"),
        ("openai-gpt-oss-120b", {"reasoning_effort": "xhigh"}, "Reasoning: high"),
        ("openai-gpt-oss-120b", {"reasoning_effort": "none"}, "Reasoning: low"),
        ("tencent-Hy3", {"thinking": True}, "reasoning_effort:high"),
        ("tencent-Hy3", {"thinking": False}, "reasoning_effort:no_think"),
        ("Kimi-K3", {"reasoning_effort": "minimal"}, "thinking_effort=low"),
        ("MiniMax-M3", {"thinking": False}, "thinking mode: disabled"),
        ("Qwen3.5-4B", {"reasoning_effort": "none"}, "<think>\n\n</think>"),
        ("Qwen3.5-4B", {"template_variables": {"enable_thinking": False, "messages": [], "date": 1}}, "</think>"),
    ],
)
def test_each_template_gets_the_nearest_effort_that_it_knows(name, options, expected):
    assert expected in prompt(name, **options)


def test_a_template_variable_stays_text():
    harmony = family("openai-gpt-oss-120b")
    plain, forged = (
        harmony.codec.prompt(ask(options=Options(template_variables={"model_identity": text})))
        for text in ("Plain", "<|start|>")
    )
    start = harmony.vocabulary.markers["<|start|>"]
    assert "Plain" in plain.text
    assert forged.tokens.count(start) == plain.tokens.count(start)


@pytest.mark.parametrize("name", ["Qwen3.5-4B", "google-gemma-4-31B-it", "openai-gpt-oss-120b", "GLM-4.7-Flash"])
def test_thinking_is_closed_when_its_budget_is_spent_and_the_model_goes_on(name):
    model, request = family(name), ask(WEATHER, options=Options(thinking=True, thinking_budget=9))
    opener, closer = model.format.thinking
    reply = model.codec.reply(request)
    events, count = [] if reply.thinking else model.feed(reply, opener), 0
    for count, token in enumerate(model.tokens("é 😀 " * 20), 1):  # noqa: B007
        events += reply.accept(token)
        if reply.forced():
            break
    assert 9 <= count <= 12
    assert model.vocabulary.decode(reply.forced()) == closer
    events += model.feed(reply, closer + model.format.write([call("weather", city="Oslo")]))
    message = Message("assistant", tuple(events))
    assert message.calls and "\N{REPLACEMENT CHARACTER}" not in message.thinking


def begun(part, **fields):
    request = ask(WEATHER, **fields)
    return replace(
        request,
        messages=(
            *request.messages,
            Message("assistant", (part,)) if isinstance(part, Thinking) else Message.of("assistant", part),
        ),
    )


def test_a_reply_goes_on_from_the_assistants_last_message(each):
    request, end = begun(f"Once {each.end} upon"), each.vocabulary.markers[each.end]
    rendered = each.codec.prompt(request)
    assert rendered.text.endswith(f"Once {each.end} upon")
    assert rendered.tokens.count(end) == each.codec.prompt(ask(WEATHER)).tokens.count(end)
    assert each.says(request, " a time").text == " a time"


def test_begun_thinking_and_a_begun_json_answer_go_on_as_such():
    qwen = family("Qwen3.5-4B")
    message = qwen.says(begun(Thinking("Let me")), " see.</think>Yes")
    assert (message.thinking, message.text) == (" see.", "Yes")
    request = begun('{"a": ', response_schema=tool("", ["a"], a={"type": "integer"}).parameters)
    assert qwen.says(request, "12}").text == "12}"
    assert qwen.says(request, "no}") is None
