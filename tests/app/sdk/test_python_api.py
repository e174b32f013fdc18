import asyncio
import subprocess
import sys
from dataclasses import replace

import pytest

import lathe
from tests.support.scripted import ScriptedModel, call, say


def upper(text: str) -> str:
    """Convert text to upper case."""
    return text.upper()


def shouting():
    return ScriptedModel(call("upper", text="panda"), say("PAN") + say("DA"), say("Again."))


def test_a_reply_streams_calls_its_hooks_and_can_be_read_twice():
    seen = []
    with lathe.get_model(shouting()) as model:
        reply = model.chain(
            "Shout",
            tools=[upper],
            before_call=lambda tool, call: seen.append((tool.name, call.arguments)),
            after_call=lambda tool, call, result: seen.append(result.output),
        )
        assert list(reply) == ["PAN", "DA"]
        assert reply.text() == "PANDA"
    assert seen == [("upper", {"text": "panda"}), "PANDA"]


async def test_the_async_api_takes_async_hooks():
    async def change(tool, call):
        return replace(call, arguments={"text": "koala"})

    script = shouting()
    async with lathe.get_async_model(script) as model:
        assert [chunk async for chunk in model.chain("Shout", tools=[upper], before_call=change)] == ["PAN", "DA"]
    assert script.answers[0].text.startswith("KOALA")


async def test_the_blocking_api_works_inside_a_running_event_loop():
    assert lathe.get_model(shouting()).chain("Shout", tools=[upper]).text() == "PANDA"


def test_before_call_can_deny():
    def refuse(tool, call):
        raise lathe.Denied("Too loud.")

    script = shouting()
    lathe.get_model(script).chain("Shout", tools=[upper], before_call=refuse).text()
    assert script.answers[0].text == "Error: The call was denied. Too loud."


def test_a_fault_in_a_hook_reaches_the_caller_as_itself():
    reply = lathe.get_model(shouting()).chain("Shout", tools=[upper], after_call=lambda *_: 1 / 0)
    for _ in range(2):
        with pytest.raises(ZeroDivisionError):
            reply.text()


def test_the_manual_loop_can_change_supply_and_deny():
    script = ScriptedModel([c for text in "abcd" for c in call("upper", text=text)], say("Done."))
    reply = lathe.get_model(script).chain("Shout", tools=[upper])
    for pending in reply.steps():
        match pending.arguments["text"]:
            case "a":
                pending.arguments["text"] = "z"
            case "b":
                pending.supply({"mine": 1})
            case "c":
                pending.deny("No.")
    assert reply.text() == "Done."
    changed, *rest = [answer.text for answer in script.answers]
    assert changed == 'Z\nThe user changed these arguments first: {"text": "z"}'
    assert rest == ['{"mine": 1}', "Error: The call was denied. No.", "D"]


def test_history_continues_a_chat():
    script = shouting()
    model = lathe.get_model(script)
    first = model.chain("Shout", tools=[upper])
    first.text()
    assert model.chain("Once more", history=first.history).text() == "Again."
    assert [message.text for message in script.requests[-1].messages] == ["Shout", "", "", "PANDA", "Once more"]


def test_leaving_the_loop_early_stops_the_model():
    stopped = []

    async def forever():
        try:
            await asyncio.Future()
        finally:
            stopped.append(True)

    model = lathe.get_model(ScriptedModel([*say("One"), forever], say("Two")))
    chunks = iter(model.chain("Count"))
    assert next(chunks) == "One"
    assert model.chain("Meanwhile").text() == "Two"
    chunks.close()
    assert stopped == [True]


def test_built_in_tools_are_named_and_still_ask(workspace):
    script = ScriptedModel(call("write_file", path="a.txt", content="x"), say("Denied."))
    lathe.get_model(script).chain("Write", tools=["files"]).text()
    assert not script.answers[0].ok
    assert not (workspace / "a.txt").exists()


def test_mistakes_are_named():
    with pytest.raises(lathe.ModelError, match="nonesuch"):
        lathe.get_model("nonesuch")
    with pytest.raises(lathe.LatheError, match="no option 'temprature'"):
        lathe.get_model(shouting(), temprature=0)
    with pytest.raises(TypeError, match="takes no 'tool'"):
        lathe.get_model(shouting()).chain("Shout", tool=[upper])


@pytest.mark.parametrize("code", ["import lathe", "from lathe.cli import cli; cli(['--help'], standalone_mode=False)"])
def test_importing_lathe_and_asking_for_help_load_nothing_heavy(code):
    output = subprocess.check_output(
        [sys.executable, "-c", f"{code}\nimport sys; print(*sys.modules)"], encoding="utf-8"
    )
    assert not {"PySide6", "llama_cpp", "numpy", "pydantic", "httpx", "mcp", "keyring"} & set(
        output.splitlines()[-1].split()
    )


@pytest.mark.model
def test_a_real_model_calls_a_function_from_sync_and_async_code(granite):
    results = []
    arguments = {"tools": [upper], "after_call": lambda tool, call, result: results.append(result.output)}
    with lathe.get_model(granite, temperature=0) as model:
        assert "PANDA" in model.chain("Convert 'panda' to upper case", **arguments).text()
    model = lathe.get_async_model(granite, temperature=0)
    asyncio.run(model.chain("Convert 'koala' to upper case", **arguments).text())
    asyncio.run(model.close())
    assert results == ["PANDA", "KOALA"]


def test_the_model_sees_the_folder_only_if_the_chain_is_grounded(workspace):
    (workspace / "boiler.txt").write_text("The boiler service is on 9 May.")
    scripted = ScriptedModel(say("One"), say("Two"), say("Three"))
    with lathe.get_model(scripted) as model:
        for arguments in ({}, {"tools": ["files"]}, {"grounded": True}):
            model.chain("When is the boiler service?", **arguments).text()
    plain, with_tools, grounded = scripted.requests
    assert not plain.tools
    assert [message.text for message in (*plain.messages, *with_tools.messages)] == ["When is the boiler service?"] * 2
    assert "9 May" in grounded.messages[-1].text and "read_file" in [tool.name for tool in grounded.tools]
