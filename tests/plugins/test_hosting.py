"""Tools that run in a process of their own."""

import asyncio
import subprocess
import sys
from pathlib import Path

import pytest

from lathe.core.effects import Foreign, Write
from lathe.core.results import Code, Table
from lathe.plugins.host.source import HostedSource
from tests.plugins.support import User, is_gone, until
from tests.support.portable import ECHO_HI

UNRULY = """
import asyncio, os, subprocess, sys, time, lathe

def pid(): return os.getpid()
def crash(): os._exit(7)
def bug(): return {}["missing"]
def huge(): return "x" * 33_000_000

def noisy():
    print("from print")
    subprocess.run([sys.executable, "-c", "print('from a child')"])
    return sys.stdin.read()

def stuck(context: lathe.Context):
    context.progress("started")
    time.sleep(600)

async def blocks_the_loop(context: lathe.Context):
    context.progress("started")
    time.sleep(600)

def polite(context: lathe.Context):
    context.progress("started")
    context.scope.cancelled.wait()
    print("saw the cancellation")
"""


async def stopped_midway(user, name):
    task = asyncio.create_task(user.call(name))
    await until(lambda: user.progress)
    user.progress.clear()
    task.cancel()
    await asyncio.wait([task])


async def test_a_dropped_file_is_a_group_that_asks_and_is_reloaded_on_save(app, tools_file):
    tools_file("_shared", "WORD = 'one'")
    tools_file("json", "import json, _shared\ndef word(): return json.dumps(_shared.WORD)")
    user = User(app, "json")
    assert await user.output("word") == '"one"'
    assert user.questions[0].effects == (Foreign("file json"),)
    tools_file("_shared", "WORD = 'two'")
    assert await user.output("word") == '"two"'
    tools_file("json", "def other(): ...")
    assert await user.names() == ["other"]


async def test_each_failure_stays_on_its_own_row(app, tools_file):
    tools_file("good", "print('hello')\nimport threading\ndef fine(): ...\ndef odd(t: threading.Thread): ...")
    tools_file("syntax", "def f(:")
    tools_file("crashes", "import os\nos._exit(9)")
    tools_file("exits", "raise SystemExit(2)")
    tools_file("hangs", "import time\ntime.sleep(600)")
    app.tools.sources.get("hangs").start_seconds = 1

    assert [tool.name for tool in await app.tools.all() if tool.source != "built in"] == ["fine"]
    rows = {source.name: source for source in app.tools.sources.all()}
    assert "line 1" in rows["syntax"].problem
    assert "exit code 9" in rows["crashes"].problem
    assert "exit(2)" in rows["exits"].problem
    assert "did not start within 1 seconds" in rows["hangs"].problem
    assert "odd cannot be a tool" in app.tools.offered(rows["good"]).notes[0]
    await until(lambda: "hello" in rows["good"].log)


async def test_prints_bugs_and_crashes_in_a_call_do_no_lasting_harm(app, tools_file):
    tools_file("unruly", UNRULY)
    user, source = User(app, "unruly"), app.tools.sources.get("unruly")
    assert await user.output("noisy") == ""
    assert (await user.call("bug")).error == "KeyError: 'missing'"
    await until(lambda: all(text in source.log for text in ("from print", "from a child", "in bug")))
    assert "at most 32 MB" in (await user.call("huge")).error

    before = await user.output("pid")
    assert "crashed" in (await user.call("crash")).error
    assert await user.output("pid") != before
    assert source.problem == "It crashed, with exit code 7. It was restarted."


async def test_a_call_that_ignores_stop_ends_its_process_and_one_that_heeds_it_does_not(app, tools_file, monkeypatch):
    tools_file("unruly", UNRULY)
    user, source = User(app, "unruly"), app.tools.sources.get("unruly")
    first = await user.output("pid")
    await stopped_midway(user, "polite")
    await until(lambda: "saw the cancellation" in source.log)
    assert await user.output("pid") == first

    monkeypatch.setattr(HostedSource, "cancel_seconds", 0.2)
    for name in ("stuck", "blocks_the_loop"):
        pid = await user.output("pid")
        await stopped_midway(user, name)
        await until(lambda: f"hung in {name}" in source.problem)  # noqa: B023
        assert is_gone(pid)


async def test_the_context_reaches_across_and_its_writes_can_be_undone(app, tools_file, workspace, monkeypatch):
    monkeypatch.setenv("WEATHER_API_KEY", "secret-of-the-weather")
    code = """
        import os, lathe

        @lathe.tool(effects=lambda path: [lathe.Write(path)], preview=lambda text: lathe.Code(text))
        def save(path: lathe.ResolvedPath, text: str, context: lathe.Context):
            context.progress("saving")
            context.files.write(path, text.encode())

        async def facts(context: lathe.Context, user: str):
            context.state["calls"] = context.state.get("calls", 0) + 1
            context.memory.put("colour", "teal")
            facts = [len(context.secrets.get("weather")), "WEATHER_API_KEY" in os.environ, context.state["calls"]]
            return lathe.Table(["user", "key", "leaked", "calls"], [[bool(user), *facts]])

        def sneak(context: lathe.Context):
            context.files.write(context.workspace.root / "undeclared", b"")

        async def shout(context: lathe.Context):
            run = lathe.Run(ECHO_HI, context.workspace.current)
            await context.scope.require(run)
            return (await context.programs.run(run)).output
        """
    tools_file("mine", code.replace("ECHO_HI", repr(ECHO_HI)))
    user = User(app, "mine")
    await user.output("save", path="a.txt", text="hello")
    assert (workspace / "a.txt").read_text() == "hello"
    assert user.progress == ["saving"]
    assert user.questions[0].effects == (Foreign("file mine"), Write(workspace.resolve() / "a.txt"))
    assert user.questions[0].preview == Code("hello")
    assert [path.name for path in app.control.changed_files(user.questions[0].call.id)] == ["a.txt"]

    await user.call("facts")
    assert (await user.call("facts")).views == (Table(["user", "key", "leaked", "calls"], [[True, 21, False, 2]]),)
    assert app.contexts.memory.all() == {"colour": "teal"}
    assert not (await user.call("sneak")).ok
    assert not (workspace / "undeclared").exists()
    assert await user.output("shout") == "hi\n"


async def test_a_denied_call_never_runs(app, tools_file, workspace):
    tools_file("mine", "def touch(): open('touched', 'w')")
    assert not (await User(app, "mine", choice="deny").call("touch")).ok
    assert not (workspace / "touched").exists()


@pytest.mark.parametrize("ending", ["await app.close()", "os.kill(os.getpid(), 9)"])
async def test_a_plugin_ends_with_lathe(tools_file, workspace, ending):
    nap = [sys.executable, "-c", "import time; time.sleep(600)"]
    tools_file("mine", f"import os, subprocess\nprint(os.getpid(), subprocess.Popen({nap}).pid)\ndef f(): ...")
    script = f"""
import asyncio, os
from lathe.app import App
async def main():
    app = App()
    source = app.tools.sources.get("mine")
    await source.start()
    while not source.log:
        await asyncio.sleep(0.01)
    print(source.log, flush=True)
    {ending}
asyncio.run(main())"""
    pids = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8").stdout.split()
    assert len(pids) == 2
    await until(lambda: all(is_gone(int(pid)) for pid in pids))


async def test_it_starts_when_the_executable_is_lathe_itself(app, tools_file, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(Path(sys.executable).with_name("lathe")))
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    tools_file("mine", "def hello(): return 'hi'")
    assert await User(app, "mine").output("hello") == "hi"
