"""Chats and processes that write in the same folders."""

import asyncio
import json
import sys

import pytest

from lathe import Context
from lathe.app.chats.run_spec import TurnOptions
from lathe.core.effects import Reach, Write
from lathe.core.events import Notice, ToolResult
from lathe.core.results import Result
from tests.agent.permissions.helpers import GROUPS, Person, allow, fake_tool, new_chat, set_rules, turn
from tests.support.chats import of_type
from tests.support.scripted import ScriptedModel, call, say

UNTIL_TOLD = ["-c", "touch started; until [ -e go ]; do sleep 0.02; done"]
EDITOR = """
import asyncio, sys
from lathe.app import App

async def main():
    async with App() as app:
        chat = app.chats.new(tools=["files"], workspace=".")
        print("ready", flush=True)
        sys.stdin.readline()
        for number in range(30):
            change = {"path": "list", "before": f"<{sys.argv[1]}{number}>", "after": "done"}
            assert (await chat.run_tool("edit_file", change)).error is None

asyncio.run(main())
"""


async def until(ready):
    async with asyncio.timeout(60):
        while not ready():
            await asyncio.sleep(0.01)


def start(chat, *replies, person=None):
    chat.model = ScriptedModel(*replies, say("Done."))
    return chat.start("Go", TurnOptions(person or Person()))


async def busy_chat(app, workspace):
    """Runs a program until a file named go appears."""
    chat = new_chat(app)
    done = start(chat, call("run_command", name="sh", arguments=UNTIL_TOLD))
    await until((workspace / "started").exists)
    return chat, done


async def waiting(chat):
    await until(lambda: any("Waiting for" in notice.text for notice in of_type(chat.events, Notice)))


async def test_two_chats_that_edit_one_file_lose_no_edit(app, workspace):
    set_rules(app, allow())
    (workspace / "list").write_text("".join(f"<a{n}>\n<b{n}>\n" for n in range(15)))

    async def edit(chat, name):
        for number in range(15):
            await chat.run_tool("edit_file", {"path": "list", "before": f"<{name}{number}>", "after": "done"})

    await asyncio.gather(edit(new_chat(app), "a"), edit(new_chat(app), "b"))
    assert (workspace / "list").read_text() == "done\n" * 30
    assert [path.name for path in (app.paths.data / "locks").iterdir()] in ([], ["queue.lock"])


async def test_two_processes_that_edit_one_file_lose_no_edit(app, workspace):
    set_rules(app, allow())
    (workspace / "list").write_text("".join(f"<a{n}>\n<b{n}>\n" for n in range(30)))
    pipes = dict.fromkeys(("stdin", "stdout"), asyncio.subprocess.PIPE)
    editors = [await asyncio.create_subprocess_exec(sys.executable, "-c", EDITOR, name, **pipes) for name in "ab"]
    for editor in editors:
        await editor.stdout.readline()
    await asyncio.gather(*(editor.communicate(b"\n") for editor in editors))
    assert [editor.returncode for editor in editors] == [0, 0]
    assert (workspace / "list").read_text() == "done\n" * 60


@pytest.mark.parametrize("folder", [".", "inner", "../elsewhere"])
async def test_undo_of_a_program_leaves_what_another_chat_wrote_meanwhile(app, workspace, sandboxed, folder):
    (workspace / "inner").mkdir()
    (workspace / folder).mkdir(exist_ok=True)
    first, first_done = await busy_chat(app, workspace)
    app.paths.settings.write_text("[limits]\ntimeout_seconds = 1")
    second, target = app.chats.new(tools=GROUPS, workspace=str(workspace / folder)), workspace / "inner" / "b.txt"
    second_done = start(second, call("write_file", path=str(target), content="b"))
    await waiting(second)
    assert (await new_chat(app).run_tool("list_dir", {})).error is None
    await asyncio.sleep(1 if folder == "." else 0)
    (workspace / "go").touch()
    await asyncio.gather(first_done, second_done)
    await app.control.undo(first.events[0].id)
    assert target.read_text() == "b" and not (workspace / "started").exists()


@pytest.mark.parametrize("declared", [True, False])
async def test_stop_ends_a_wait_and_gives_up_its_position(app, workspace, sandboxed, declared):
    def save(context: Context):
        context.files.write(workspace / "b", b"")

    set_rules(app, allow())
    _, done = await busy_chat(app, workspace)
    chat = new_chat(app, save)
    start(chat, call("write_file", path="b", content="") if declared else call("save"))
    await waiting(chat)
    await chat.stop()
    (workspace / "go").touch()
    await done
    await turn(chat, call("run_command", name="true"))
    assert not (workspace / "b").exists()


async def test_an_undo_waits_for_another_chats_program(app, workspace, sandboxed):
    turn_id = (await turn(new_chat(app), call("write_file", path="a", content=""), person=Person()))[0].id
    chat, done = await busy_chat(app, workspace)
    app.control.undo_waits.connect(lambda text: (workspace / "go").touch())
    await app.control.undo(turn_id)
    await done
    assert app.control.changed_files(chat.events[0].id) == [workspace / "go", workspace / "started"]


@pytest.mark.parametrize("midway", [False, True])
async def test_a_call_that_waits_for_a_person_blocks_nobody_and_overwrites_nothing(app, workspace, midway):
    async def fetch(context):
        await context.scope.require(Reach("example.test"))
        context.files.write(workspace / "a", b"first")
        return Result("ran")

    async def meanwhile(question):
        await turn(new_chat(app), call("write_file", path="a", content="second"), person=Person())
        return "once"

    (workspace / "a").write_text("old")
    chat = new_chat(app)
    chat.functions = [fake_tool("fetch", Write(workspace / "a"), run=fetch)]
    person = Person("once", meanwhile) if midway else Person(meanwhile)
    (outcome,) = of_type(await turn(chat, call("fetch"), person=person), ToolResult)
    assert "the file changed" in outcome.result.error and (workspace / "a").read_text() == "second"


async def test_calls_that_want_each_others_files_do_not_deadlock(app, workspace):
    set_rules(app, allow())
    both, chats = asyncio.Barrier(2), [new_chat(app), new_chat(app)]
    for chat, (own, other) in zip(chats, ("ab", "ba"), strict=True):

        async def reach_over(context, other=other):
            await both.wait()
            await context.scope.require(Write(workspace / other))
            return Result("ran")

        chat.functions = [fake_tool("both", Write(workspace / own), run=reach_over)]
    await asyncio.wait_for(asyncio.gather(*(turn(chat, call("both")) for chat in chats)), 30)
    assert [chat.model.answers[0].text for chat in chats] == ["ran", "ran"]


async def test_a_killed_process_leaves_no_lock_and_claims_no_later_write(app, workspace, sandboxed):
    set_rules(app, allow())
    command = ("-m", "lathe", "tools", "run", "run_command", json.dumps({"name": "sh", "arguments": UNTIL_TOLD}))
    other = await asyncio.create_subprocess_exec(sys.executable, *command)
    try:
        await until((workspace / "started").exists)
        chat = new_chat(app)
        done = start(chat, call("write_file", path="b", content="b"))
        await waiting(chat)
    finally:
        other.kill()
        await other.wait()
    await done
    changed = [app.control.changed_files(past.id) for past in await app.control.undoable_turns(5)]
    assert changed == [[workspace / "b"], [workspace / "started"]]
