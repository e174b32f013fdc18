"""Everything that release 0.1.0 made public is still there, and programs written for it still run."""

import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import lathe
from tests.release.surface import breaks, describe
from tests.support.scripted import ScriptedModel, call, say

RELEASED = json.loads(Path(__file__).with_name("surface-0.1.0.json").read_bytes())


@pytest.mark.parametrize("section", RELEASED)
def test_everything_released_is_still_there(format1, section):
    broken = breaks(RELEASED[section], describe(section))
    if not shutil.which("ruby"):  # its tool has always been offered only where it is installed
        broken = [line for line in broken if "run_ruby" not in line]
    assert not broken, "\n  ".join(["This would break users of 0.1.0:", *broken])


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        ({"f() a": {"position": 0, "required": False}, "f() b": {"required": False}, "g() a": {"required": True}}, []),
        ({}, ["f() a is gone"]),
        ({"f() a": {"position": 1}}, ["f() a: position was 0, and is now 1"]),
        ({"f() a": {"position": 0, "required": True}}, ["f() a: required was False, and is now True"]),
        ({"f() a": {"position": 0}, "f() b": {"required": True}}, ["f() b is new, so it must be optional"]),
    ],
)
def test_additions_pass_and_breaks_are_named(now, expected):
    assert breaks({"f()": {}, "f() a": {"position": 0, "required": False}}, {"f()": {}} | now) == expected


def upper(text: str) -> str:
    """Convert text to upper case."""
    return text.upper()


async def allow(question):
    return lathe.Decision("once")


def test_a_chain_with_tools_hooks_and_history(workspace):
    script, seen = ScriptedModel(call("upper", text="panda"), say("KO") + say("ALA"), say("Again.")), []
    with lathe.get_model(script, temperature=0) as model:
        reply = model.chain(
            "Shout",
            system="Be loud.",
            tools=[upper, "core"],
            before_call=lambda tool, call: replace(call, arguments={"text": "koala"}),
            after_call=lambda tool, call, result: seen.append((tool.name, result.output)),
            max_steps=3,
        )
        assert list(reply) == ["KO", "ALA"]
        assert model.chain("Once more", history=reply.history).text() == "Again."
        assert model.name == "scripted"
    assert seen == [("upper", "KOALA")]
    assert [message.text for message in script.requests[-1].messages if message.text] == ["Shout", "KOALA", "Once more"]


async def test_the_manual_loop_of_the_async_api(workspace):
    script = ScriptedModel(call("upper", text="a") + call("upper", text="b"), say("Done."))
    async with lathe.get_async_model(script) as model:
        reply = model.chain("Shout", tools=[upper])
        async for pending in reply.steps():
            if pending.arguments["text"] == "a":
                pending.supply("mine")
            else:
                pending.deny("No.")
        assert await reply.text() == "Done."
    assert [answer.text for answer in script.answers] == ["mine", "Error: The call was denied. No."]


def test_a_tool_that_uses_its_context(workspace):
    @lathe.tool(effects=lambda path: [lathe.Write(path)])
    def note(context: lathe.Context, path: lathe.ResolvedPath) -> lathe.Result:
        """Write a note."""
        context.progress("Writing")
        context.files.make_dir(path.parent)
        context.files.write(path, b"A note")
        context.memory.put("last", context.workspace.name(path))
        context.state["count"] = context.state.get("count", 0) + 1
        output = {
            "memory": context.memory.all(),
            "count": context.state["count"],
            "resolved": context.workspace.resolve("notes/a.txt") == path,
            "at root": context.workspace.current == context.workspace.root,
            "allowed": context.scope.allowed(lathe.Write(path)),
            "user": isinstance(context.user, str),
            "found": context.programs.find(sys.executable) is not None,
            "unset": [context.secrets.get("openai"), context.searxng_url, context.cancelled],
        }
        return lathe.Result(output, views=(lathe.Code("A note"),))

    script = ScriptedModel(call("note", path="notes/a.txt"), say("Done."))
    with lathe.get_model(script) as model:
        model.chain("Note it", tools=[note], approver=allow).text()
    assert json.loads(script.answers[0].text) == {
        "memory": {"last": "notes/a.txt"},
        "count": 1,
        "unset": [None, None, False],
    } | dict.fromkeys(("resolved", "at root", "allowed", "user", "found"), True)
    assert (workspace / "notes" / "a.txt").read_bytes() == b"A note"


def test_a_toolbox_and_a_tool_error(workspace):
    class Jar(lathe.Toolbox):
        def __init__(self, biscuits: int):
            self.biscuits = biscuits

        def take(self) -> str:
            """Take a biscuit."""
            if not self.biscuits:
                raise lathe.ToolError("The jar is empty.")
            self.biscuits -= 1
            return "A biscuit."

    script = ScriptedModel(call("jar_take"), call("jar_take"), say("Done."))
    with lathe.get_model(script) as model:
        model.chain("Eat", tools=[Jar(1)]).text()
    assert [answer.text for answer in script.answers] == ["A biscuit.", "Error: The jar is empty."]
