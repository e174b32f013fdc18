import json
import random
from dataclasses import replace

import jsonschema
import numpy as np
import pytest

from lathe.core.errors import ModelError
from lathe.core.events import Notice
from lathe.core.messages import Call, Message
from lathe.core.model import Named
from lathe.core.tools import Definition
from tests.engine.formats.families import STRING, WEATHER, WRITE, ask, call, family, tool

NOTATIONS = ["ibm-granite-granite-4.0", "Qwen3-Coder", "google-gemma-4-31B-it", "LFM2.5-8B-A1B"]
NOTATIONS += ["GLM-4.6", "deepseek-ai-DeepSeek-V4"]
NODE = {"type": "object", "properties": {"kids": {"type": "array", "items": {"$ref": "#/$defs/Node"}}}}
INTEGER = {"type": "integer"}
# name: a schema, values that fit it, and values that do not
SCHEMAS = {
    "recursive $ref": ({"$ref": "#/$defs/Node"}, [{}, {"kids": [{"kids": []}, {}]}], [{"kids": [1]}, {"other": 1}]),
    "anyOf and null": ({"anyOf": [INTEGER, {"type": "null"}]}, [3, -1, None], ["a", 1.5]),
    "list of types": ({"type": ["boolean", "number"]}, [True, 2.5, 2], [None, [1]]),
    "allOf": ({"allOf": [{"type": "number"}, {**INTEGER, "maximum": 5}]}, [5], [6, 1.5]),
    "range": ({**INTEGER, "minimum": 1, "maximum": 20}, [1, 20], [0, 21]),
    "enum": ({"enum": ["a", "ab", 'q"', 1, None, [1]]}, ["a", "ab", 'q"', 1, None, [1]], ["b", 2]),
    "pattern": ({**STRING, "pattern": r"^[A-Z]{2}/\d+$"}, ["AB/12"], ["ab/12", "AB/12x"]),
    "unanchored pattern": ({**STRING, "pattern": r"\d"}, ["a1b"], ["ab"]),
    "length": ({**STRING, "minLength": 2, "maxLength": 3}, ["ab", "é\nc"], ["a", "abcd"]),
    "date": ({**STRING, "format": "date"}, ["2025-02-28"], ["tomorrow", "2025-13-01"]),
    "unknown format": ({**STRING, "format": "file-path"}, ["C:\\a b", ""], []),
    "array": (
        {"type": "array", "items": STRING, "minItems": 1, "maxItems": 2},
        [["a"], ["a", "b"]],
        [[], [1], list("abc")],
    ),
    "tuple": ({"type": "array", "prefixItems": [INTEGER, STRING]}, [[1, "a"]], [["a", 1]]),
    "map": ({"type": "object", "additionalProperties": INTEGER}, [{}, {"a b": 1, "c": 2}], [{"a": "x"}]),
    "free object": ({"type": "object"}, [{}, {"a": [1, {"b": None}]}], [[1]]),
    "open object": (
        {"type": "object", "properties": {"a": INTEGER}, "additionalProperties": True},
        [{"a": 1, "ab": "x"}, {"ab": 2}],
        [{"a": "x"}],
    ),
    "tagged union": (
        {"oneOf": [tool("", ["k", "v"], k={"const": k}, v=v).parameters for k, v in [("n", INTEGER), ("s", STRING)]]},
        [{"k": "n", "v": 1}, {"k": "s", "v": "x"}],
        [{"k": "n", "v": "x"}, {"k": "n"}],
    ),
    "anything": ({}, ["text", 1, [None], {"a": 1}], []),
}


def taking(schema):
    definition = tool("f", ["x"], x=schema)
    return replace(definition, parameters=definition.parameters | {"$defs": {"Node": NODE}})


def wander(family, request, seed):
    """A reply from a model that picks at random among the tokens that it may write, short ones mostly."""
    reply, events, chance = family.codec.reply(request), [], random.Random(seed)
    closers = [family.tokens(text) for text in ['"', "'", "]", "}", ")", '<|"|>', "\n</parameter>\n", "</think>"]]
    planned = []
    while not reply.finished:
        mask = reply.mask()
        planned = planned or (list(chance.choice(closers)) if chance.random() < 0.6 else [])
        token = planned.pop(0) if planned and mask[planned[0]] else None
        if token is None:
            planned, token = [], int(chance.choice(np.flatnonzero(mask)))
        assert reply.allows(token)
        events += reply.accept(token)
        if any(isinstance(event, Call) for event in events):
            break
    return Message("assistant", (*events, *reply.finish(cut=False)))


@pytest.mark.parametrize("name", NOTATIONS)
@pytest.mark.parametrize("kind", SCHEMAS)
def test_the_grammar_takes_what_fits_a_schema_and_refuses_the_rest(name, kind):
    schema, good, bad = SCHEMAS[kind]
    assert [value for value in good + bad if family(name).accepts(taking(schema), x=value)] == good


@pytest.mark.parametrize(
    "name", [*NOTATIONS[:2], NOTATIONS[3], "openai-gpt-oss-120b", "unsloth-mistral-Devstral-Small-2507"]
)
def test_whatever_the_model_picks_a_finished_call_fits_its_schema(name):
    for seed, (schema, _, _) in enumerate(SCHEMAS.values()):
        definition = taking(schema)
        (made,) = wander(family(name), ask(definition, tool_choice="required"), seed).calls
        assert made.problem is None
        jsonschema.validate(made.arguments, definition.parameters)


def test_only_offered_tools_and_their_own_arguments_can_be_called(each):
    def says(made):
        return each.says(ask(WEATHER, unlisted_tools=(WRITE,)), each.format.write([made]))

    assert says(call("write_file", path="a", content="b")).calls[0].name == "write_file"
    assert says(call("weather")) is None
    assert says(call("weather", city="Oslo", colour="red")) is None
    if each.format.name != "llama3":  # which has no marker to say that this is a call until the name is out
        assert says(call("weather_2", city="Oslo")) is None


def test_optional_arguments_may_be_left_out_or_come_in_any_order(each):
    for optional in [{}, {"days": 2}, {"unit": "C", "days": 2}, {"days": 2, "unit": "C"}]:
        assert each.accepts(WEATHER, city="Oslo", **optional)


def test_an_argument_cannot_come_twice():
    qwen = family("Qwen3-Coder")
    days = "<parameter=days>\n2\n</parameter>\n"
    text = qwen.format.write([call("weather", city="Oslo", days=2)])
    assert qwen.says(ask(WEATHER), text) and qwen.says(ask(WEATHER), text.replace(days, days * 2)) is None


def test_a_tool_may_have_no_arguments_or_a_great_many(each):
    assert each.accepts(Definition("now", "", {}))
    assert not each.accepts(tool("now"), zone="UTC")
    assert each.accepts(tool("wide", ["a0"], **{f"a{n}": INTEGER for n in range(80)}), a0=1, a79=2, a8=3)


def test_markers_and_code_pass_through_an_argument(each):
    content = f"if a < b:\n\tprint(\"\\n\", 'é😀')\n```\n{each.format.openers[0]} {each.format.closer} </function>\n"
    assert each.accepts(WRITE, path="123", content=content)


@pytest.mark.parametrize("name", NOTATIONS)
@pytest.mark.parametrize(
    "awkward",
    [
        {**STRING, "pattern": "^(?=a)a$"},
        {"$ref": "https://example.org/s"},
        {**STRING, "enum": [1]},
        {**STRING, "not": STRING},
    ],
    ids=["look-ahead", "remote $ref", "impossible enum", "not"],
)
def test_a_schema_that_cannot_compile_loosens_only_itself_and_says_so_once(name, awkward):
    model = family(name)
    odd = tool("odd", ["a", "b"], a=awkward, b=INTEGER)
    request = ask(odd, WEATHER)
    first, second = (model.says(request, model.format.write([call("odd", a="a", b=1)])) for _ in range(2))
    (notice,) = [part for part in first.parts if isinstance(part, Notice)]
    assert "odd" in notice.text and len(second.parts) == 1
    assert model.says(request, model.format.write([call("odd", a="a", b="x")])) is None
    assert model.says(request, model.format.write([call("weather", city="Oslo", unit="K")])) is None


@pytest.mark.parametrize(
    "name", ["Qwen-Qwen3-0.6B", "Qwen3.5-4B", "google-gemma-4-31B-it", "meta-llama-Llama-3.2-3B-Instruct"]
)
def test_most_of_a_call_is_forced_in_the_tokens_that_the_model_would_have_chosen(name):
    model = family(name)
    reply = model.reply(ask(WRITE))
    tokens = model.tokens(model.format.write([call("write_file", path="/tmp/a", content="Hello")]))
    at = chosen = 0
    while at < len(tokens):
        batch = reply.forced()
        assert batch == tokens[at : at + len(batch)]
        chosen += not batch
        for token in batch or [tokens[at]]:
            reply.accept(token)
            at += 1
    assert chosen <= 0.65 * len(tokens)


def test_looking_ahead_foretells_the_forced_tokens_and_changes_nothing():
    granite = family("ibm-granite-granite-4.0")
    reply, (opener,) = granite.reply(ask(WEATHER)), granite.tokens("<tool_call>")
    ahead = reply.ahead()
    forced = ahead.step(opener)
    assert ahead.in_call and not reply.in_call
    reply.accept(opener)
    assert reply.forced() == forced
    assert granite.vocabulary.decode(forced) == '\n{"name": "weather", "arguments": {"city": '
    assert reply.ahead().step(granite.tokens("x")[0]) is None


def test_text_and_thinking_are_free(each):
    opener, closer = each.format.thinking
    message = each.says(ask(WEATHER), f"{opener}Is it {{odd}}?{closer}Use `{each.format.openers[0]}` [here].")
    assert (message.thinking, message.text) == ("Is it {odd}?", f"Use `{each.format.openers[0]}` [here].")


def test_no_call_can_open_when_none_is_chosen(each):
    request = ask(WEATHER, tool_choice="none")
    assert each.says(request, "It is cold.").text == "It is cold."
    reply = each.reply(request)
    for token in each.tokens(each.format.write([call("weather", city="Oslo")])):
        if not reply.allows(token):
            break
        assert not [event for event in reply.accept(token) if isinstance(event, Call)]
    assert not reply.allows(token) and not reply.mask()[token] and reply.mask().sum() > 200


def test_a_required_or_named_call_leaves_no_other_way(each):
    weather, write = (
        each.format.write([c]) for c in (call("weather", city="A"), call("write_file", path="a", content="b"))
    )
    required, named = (ask(WEATHER, WRITE, tool_choice=choice) for choice in ("required", Named("weather")))
    assert each.says(required, "No.") is None and each.says(required, "") is None
    assert each.says(required, write).calls and each.says(named, weather).calls
    assert each.says(named, write) is None


@pytest.mark.parametrize(
    ("name", "thought"),
    [
        ("Qwen-Qwen3-0.6B", "<think>\nHm.\n</think>\n\n"),
        ("Qwen3.5-4B", "Hm.\n</think>\n\n"),
        ("openai-gpt-oss-120b", "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant"),
        ("mistralai-Ministral-3-14B-Reasoning-2512", "[THINK]Hm.[/THINK]"),
    ],
)
def test_a_model_may_think_before_a_demanded_call_or_answer_but_not_stop_there(name, thought):
    model = family(name)
    schema = tool("", ["a"], a=INTEGER).parameters
    for request, rest in [
        (ask(WEATHER, tool_choice="required"), model.format.write([call("weather", city="Oslo")])),
        (ask(response_schema=schema), model.format.answer_opener + '{"a": 1}'),
    ]:
        reply = model.codec.reply(request)
        assert (
            model.feed(reply, thought[: thought.index(".")]) and not reply.mask()[model.vocabulary.markers[model.end]]
        )
        assert model.feed(model.codec.reply(request), thought + "No.") is None
        message = Message("assistant", tuple(model.feed(model.codec.reply(request), thought + rest)))
        assert message.thinking == "Hm." and (message.calls or message.text == '{"a": 1}')


def test_an_answer_is_held_to_the_response_schema_but_a_call_may_come_instead(each):
    request = ask(WEATHER, response_schema=tool("", ["name"], name=STRING, age=INTEGER).parameters)
    answer = {"name": f"{each.format.openers[0]} {each.format.thinking[0]} x", "age": 3}
    assert json.loads(each.says(request, each.format.answer_opener + json.dumps(answer)).text) == answer
    assert each.says(request, each.format.answer_opener + '{"age": 3}') is None
    assert each.says(request, each.format.write([call("weather", city="Oslo")])).calls


def test_a_call_cannot_end_early_unless_the_model_has_closed_it_inside_a_value():
    qwen = family("Qwen3-Coder")
    start = "<tool_call>\n<function=weather>\n<parameter=city>\nOslo"
    assert qwen.says(ask(WEATHER), start) is None
    (broken,) = qwen.says(ask(WEATHER), start + "</parameter>\n</function>\n</tool_call>").calls
    assert "line of its own" in broken.problem


def test_the_grammar_also_holds_a_call_that_lacks_its_outer_tag():
    qwen = family("Qwen3.5-4B")
    bare = qwen.format.write([call("weather", city="Oslo", days=2)]).removeprefix("<tool_call>\n")
    assert qwen.says(ask(WEATHER), f"Checking. {bare}").calls
    assert qwen.says(ask(WEATHER), bare.replace("2", "two")) is None


def test_a_character_split_across_tokens_is_shown_whole():
    granite = family("ibm-granite-granite-4.0")
    assert [event.text for event in granite.feed(granite.reply(ask()), "😀é")] == ["😀", "é"]


def test_a_stray_control_token_is_shown_only_in_code():
    granite = family("ibm-granite-granite-4.0")
    assert granite.says(ask(), "One<|end_of_role|> `<|end_of_role|>`").text == "One `<|end_of_role|>`"


def test_naming_a_tool_that_is_not_offered_is_an_error():
    with pytest.raises(ModelError, match="nowhere"):
        family("Qwen3-Coder").reply(ask(WEATHER, tool_choice=Named("nowhere")))


def test_a_narrower_schema_binds_the_grammar_and_leaves_the_prompt_alone(each):
    paths = [f"notes/día {index}.txt" for index in range(300)]
    narrow = tool("write_file", ["path", "content"], path={"enum": paths}, content=STRING).parameters
    plain = ask(WEATHER, WRITE)
    request = ask(WEATHER, WRITE, argument_schemas={"write_file": narrow}, callable_tools=("write_file",))
    assert each.codec.prompt(request).tokens == each.codec.prompt(plain).tokens
    for path, allowed in ((paths[1], True), (paths[199], True), ("notes/día 300.txt", False)):
        said = each.says(request, each.format.write([call("write_file", path=path, content="x")]))
        assert (said and said.calls[0].arguments["path"]) == (path if allowed else None)
    other = each.format.write([call("weather", city="Oslo")])
    assert each.says(plain, other)
    assert not each.says(request, other)


def test_a_reply_ends_at_its_most_calls(each):
    reply = each.reply(ask(WEATHER, max_calls=1))
    events = each.feed(reply, each.format.write([call("weather", city="Oslo")]))
    assert reply.finished
    assert [event.arguments for event in events] == [{"city": "Oslo"}]
