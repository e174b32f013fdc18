import json
from pathlib import Path

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from lathe.core.messages import Call, Message
from lathe.engine.formats import FORMATS
from lathe.engine.formats.parser import Parser

CASES = list(map(json.loads, (Path(__file__).parents[2] / "data/call_cases.jsonl").read_text("utf-8").splitlines()))
TOOLS = {"save": {"type": "object", "properties": {"text": {"type": "string"}, "data": {"type": "array"}}}}
formats = pytest.mark.parametrize("format", [family() for family in FORMATS.values()], ids=FORMATS)


def parse(format, chunks, tools=TOOLS, cut=False, thinking=False):
    parser = Parser(format, tools, thinking=thinking)
    return Message("assistant", (*(piece for chunk in chunks for piece in parser.feed(chunk)), *parser.finish(cut)))


def summary(message):
    calls = [{"name": call.name, "arguments": call.arguments} for call in message.calls if not call.problem]
    return json.dumps({"text": message.text, "thinking": message.thinking, "calls": calls}, sort_keys=True)


def fragments(format):
    """Text that is dense in what could confuse this format's parser."""
    whole = format.write([Call("a1b2c3d4e", "save", {"text": "x", "data": [1]})])
    bits = [*format.markers, whole, whole[:20], whole[-20:], *"\n {}[]\"'\\<é", "word", "</parameter>", "😀"]
    return st.sampled_from(bits)


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_each_recorded_case_parses_whole_and_letter_by_letter(case):
    tools = {tool["name"]: tool["parameters"] for tool in case["tools"]}
    for chunks in ([case["output"]], case["output"]):
        for cut in {False, "_cut" in case["name"]}:
            message = parse(FORMATS[case["format"]](), chunks, tools, cut, case.get("thinking_open", False))
            assert summary(message) == json.dumps(case["expect"], sort_keys=True)


@formats
@given(data=st.data(), cut=st.booleans(), thinking=st.booleans())
def test_any_split_of_the_stream_gives_the_same_result(format, data, cut, thinking):
    chunks = data.draw(st.lists(fragments(format) | st.sampled_from(["`", "\n```\n"]), max_size=12))
    text = "".join(chunks)
    results = [parse(format, split, cut=cut, thinking=thinking) for split in ([text], chunks, text)]
    assert len({repr((result.text, result.thinking, result.calls)) for result in results}) == 1


@formats
@given(data=st.data())
def test_no_marker_leaks_into_shown_text(format, data):
    shown = parse(format, data.draw(st.lists(fragments(format), max_size=12))).text
    assert not [marker for marker in format.markers if marker in shown]


@formats
@given(data=st.data())
def test_strings_come_back_exactly_even_with_markers_in_them(format, data):
    text = "".join(data.draw(st.lists(fragments(format) | st.text(max_size=5), max_size=6)))
    text = data.draw(st.sampled_from([text, "123", "true", "None", '"quoted"', " padded \n", "[1]"]))
    text = text.replace('<|"|>', "").replace("\n</parameter>", "").removeprefix("</parameter>")  # inexpressible
    text = text.replace({"glm": "</arg_value>", "minimax": "</parameter>"}.get(format.name, "\n</parameter>"), "")
    assume(format.name != "dsml" or f"</{format.prefix}parameter>" not in text)
    arguments = {"text": text, "data": [text, {"key": -1.5, "none": None}]}
    message = parse(format, format.write([Call("a1b2c3d4e", "save", arguments)]))
    assert (message.text, [call.arguments for call in message.calls]) == ("", [arguments])


@formats
@pytest.mark.parametrize("frame", ["See:\n```\n{}\n```\nThat is all.", "~~~json\n{}\n~~~", "````\n```\n{}\n````"])
def test_a_call_in_a_code_fence_is_only_text(format, frame):
    text = frame.format(format.write([Call("a1b2c3d4e", "save", {"text": "x"})]))
    message = parse(format, text)
    assert (message.text, message.calls) == (text, [])


@pytest.mark.parametrize("code", ["```\nx = 1\n```\n", "```\nx = 1\n```", "Use `x`. ", "```x``` and\n"])
def test_a_call_after_code_counts(code):
    assert len(parse(FORMATS["hermes"](), [code, '<tool_call>\n{"name": "save"}\n</tool_call>']).calls) == 1


@formats
def test_a_call_cut_at_any_point_never_runs_with_less_than_all_of_its_arguments(format):
    arguments = {"text": "hello", "data": [12, 34]}
    text = format.write([Call("a1b2c3d4e", "save", arguments)])
    for stop in range(1, len(text)):
        message = parse(format, text[:stop], cut=True)
        assert all(call.problem or call.arguments == arguments for call in message.calls)
        assert "save" not in message.text
    (cut,) = parse(format, text[: text.index("llo")], cut=True).calls
    assert (cut.name, "cut off" in cut.problem) == ("save", True)


@pytest.mark.parametrize(
    "body",
    [
        '{"name": "save", "arguments": {"text": unquoted}}',
        '{"name": "save", "text": "arguments left outside"}',
        '{"name": "save", "arguments": {"data": 1e999}}',
        '{"name": "save", "arguments": {"text": "\\ud83d"}}',
        '{"name": "save", "arguments": {"data": ' + "[" * 5000 + "}}",
    ],
    ids=["bare word", "no arguments key", "infinite", "half a character", "too deep"],
)
def test_a_malformed_call_is_a_problem_that_shows_the_right_form(body):
    message = parse(FORMATS["hermes"](), [f"One.\n<tool_call>\n{body}\n</tool_call>\nTwo."])
    (call,) = message.calls
    assert message.text.split() == ["One.", "Two."]
    assert call.name == "save"
    assert '<tool_call>\n{"name": "save", "arguments": {' in call.problem


def test_a_call_without_its_tags_or_with_quoted_arguments_still_counts():
    for text in [
        '{"name": "save", "arguments": {"text": "x"}}',
        '<tool_call>{"name": "save", "arguments": "{\\"text\\": \\"x\\"}"}',
    ]:
        assert [call.arguments for call in parse(FORMATS["generic"](), text).calls] == [{"text": "x"}]


def test_a_result_that_the_model_invents_is_dropped():
    text = '<tool_call>{"name": "save"}</tool_call>\n<tool_response>Saved.</tool_response>It is saved.'
    message = parse(FORMATS["generic"](), text)
    assert (message.text, len(message.calls)) == ("", 1)


def xml(text):
    return f"<tool_call>\n<function=save>\n<parameter=text>\n{text}\n</parameter>\n</function>\n</tool_call>"


@pytest.mark.parametrize(
    ("output", "ran", "text"),
    [
        (f"Maybe\n{xml('draft')}\n</think>\n\nNo need.", [], "No need."),
        (f"Maybe\n{xml('draft')}\n</think>\n\n{xml('real')}", ["real"], ""),
        (f"Maybe\n{xml('draft')}\nOr rather\n{xml('real')}", ["real"], ""),
        (f"Both:\n{xml('one')}\n{xml('two')}\n", ["one", "two"], ""),
        ("Maybe <tool_call>\n<function=save>\n<parameter=text>\ndraft, or no.\n</think>\nNo need.", [], "No need."),
    ],
    ids=["then an answer", "then a call", "then more thought", "parallel", "abandoned"],
)
def test_a_call_in_the_thinking_counts_only_if_it_ends_the_reply(output, ran, text):
    message = parse(FORMATS["qwen_xml"](), output, thinking=True)
    assert ([call.arguments["text"] for call in message.calls], message.text) == (ran, text)
    assert ("draft" in message.thinking) == ("draft" in output)


@pytest.mark.parametrize(
    ("schema", "written", "value"),
    [
        ({"$ref": "#/$defs/Count"}, "3", 3),
        ({"type": ["string", "null"]}, "None", None),
        ({"type": ["string", "null"]}, "123", "123"),
        ({"type": ["string", "integer"]}, "123", "123"),
        ({"anyOf": [{"type": "integer"}, {"enum": ["auto"], "type": "string"}]}, "123", 123),
        ({"anyOf": [{"type": "string"}, {"type": "array"}]}, '["a"]', ["a"]),
        ({"enum": ["1", "2"]}, "1", "1"),
        ({"enum": [1, 2]}, "1", 1),
        ({"enum": ["None", "Some"], "type": ["string", "null"]}, "None", "None"),
        ({"type": "array"}, "['a', True]", ["a", True]),
        ({}, "plain words", "plain words"),
        ({}, "007", "007"),
        ({}, '{"a": 1}', {"a": 1}),
    ],
)
def test_the_schema_gives_a_bare_value_its_type(schema, written, value):
    tools = {"save": {"properties": {"text": schema}, "$defs": {"Count": {"type": "integer"}}}}
    (call,) = parse(FORMATS["qwen_xml"](), xml(written), tools).calls
    assert repr(call.arguments) == repr({"text": value})


def test_text_is_shown_as_it_arrives_and_a_call_as_soon_as_it_is_whole():
    parser = Parser(FORMATS["lfm"](), TOOLS)
    assert [piece.text for piece in parser.feed("One moment <|tool")] == ["One moment"]
    assert [piece.arguments for piece in parser.feed("_call_start|>[save(text='a'), save(")] == [{"text": "a"}]
