from dataclasses import replace

import pytest

from lathe.core.messages import Answer, Call, Message
from lathe.core.model import Request
from lathe.core.tools import Definition
from lathe.engine.decoding.pass_costs import PassCosts
from lathe.engine.decoding.tool_guess import ToolGuess
from tests.engine.rig import Rig, ask, calling

TOOLS = (
    Definition("get_tides", "The times of high water at a harbour.", {}),
    Definition("get_ferries", "Die Abfahrten der Fähre.", {}),
    Definition("book_berth", "预订泊位", {}),
)
OPEN = b'Sure.<tool_call>\n{"name": "'


def guess(text, tail, *later):
    found = ToolGuess(Request((Message.of("user", text), *later), TOOLS), ["<tool_call>"]).after(tail)
    return found and found[0]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("When is high water?", "get_tides"),
        ("Wann geht die Fähre?", "get_ferries"),
        ("请帮我预订泊位", "book_berth"),
        ("Hello", None),
    ],
)
def test_the_guess_is_the_tool_that_shares_words_with_the_request(text, name):
    assert guess(text, OPEN) == name


@pytest.mark.parametrize(
    ("tail", "rest"), [(OPEN + b"get_", "tides"), (OPEN + b'book_berth", "arguments": {"', None), (b"Sure.", None)]
)
def test_only_what_is_missing_of_a_name_is_guessed(tail, rest):
    assert guess("When is high water?", tail) == rest


def test_a_tool_that_was_called_gives_way_to_the_next():
    done = Message("assistant", (Call("1", "get_tides", {}),)), Message("tool", (Answer("1", "get_tides", "noon"),))
    text = "The times of high water at the harbour, and the ferries"
    assert (guess(text, OPEN), guess(text, OPEN, *done)) == ("get_tides", "get_ferries")


def test_a_guessed_name_is_drafted_with_what_it_forces_and_changes_nothing(tiny, tmp_path):
    short = {"type": "object", "properties": {"c": {"enum": ["a", "b"]}}, "required": ["c"]}
    tools = (Definition("wax", "Polish the hull.", short), Definition("oil", "Grease the winch.", short))
    request = replace(calling(ask("Polish the hull")), tools=tools, max_calls=1)
    with Rig(tiny, tmp_path / "a", speculate=False) as plain, Rig(tiny, tmp_path, costs=PassCosts(1.1, 0.1)) as rig:
        passes, decode = [], rig.context.decode
        rig.context.decode = lambda spans, stop: passes.append(list(spans[0].tokens)) or decode(spans, stop)
        assert rig.run(request).output == plain.run(request).output
        texts = list(map(rig.runner.vocabulary.decode, passes))
    assert any(text.startswith("<tool_call>") and 'wax", "arguments"' in text for text in texts)
