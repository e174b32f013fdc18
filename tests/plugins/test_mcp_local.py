"""MCP servers that run on this machine."""

import asyncio
import json
import os
import subprocess
import sys

import pytest

from lathe import Image, LatheError
from lathe.core.effects import Foreign
from tests.plugins.support import SAMPLE_SERVER, User, add_server, everything_server, is_gone, python_servers, until
from tests.support.portable import needs


@pytest.fixture
async def sample(app):
    return await add_server(app, "sample", *SAMPLE_SERVER, env={"API_TOKEN": "token-of-the-sample"})


def test_the_time_server_from_the_command_line(lathe):
    added = lathe(
        "mcp", "add", "time", "--env", f"PYTHONPATH={python_servers()}", "--", sys.executable, "-m", "mcp_server_time"
    )
    assert added.stdout == "time: get_current_time, convert_time\n"
    arguments = {"source_timezone": "UTC", "time": "12:00", "target_timezone": "Asia/Tokyo"}
    assert "T21:00" in lathe("tools", "run", "convert_time", json.dumps(arguments), "--yes").stdout
    assert lathe("mcp", "remove", "time").returncode == 0
    assert lathe("mcp", "list", "--json").stdout == "[]\n"


@needs("git")
async def test_the_git_server(app, workspace):
    subprocess.run(["git", "init", "--quiet"], check=True)
    (workspace / "new.txt").touch()
    await add_server(app, "git", sys.executable, "-m", "mcp_server_git", env={"PYTHONPATH": str(python_servers())})
    user = User(app, "git")
    assert "new.txt" in await user.output("git_status", repo_path=str(workspace))
    assert not (await user.call("git_status", repo_path=str(workspace / "missing"))).ok


async def test_the_everything_server(app):
    source = await add_server(app, "everything", *everything_server())
    user = User(app, "everything")
    assert "42" in await user.output("get-sum", a=40, b=2)
    assert [type(view) for view in (await user.call("get-tiny-image")).views] == [Image]
    assert "temperature" in (await user.output("get-structured-content", location="Chicago")).keys()  # noqa: SIM118
    assert "[Link: " in await user.output("get-resource-links", count=1)
    await user.output("trigger-long-running-operation", duration=0.2, steps=4)
    assert user.progress[0] == "1 of 4\n"
    assert "Starting" in source.log


async def test_every_page_of_tools_is_read_and_a_hint_grants_nothing(app, sample):
    user = User(app, "sample")
    assert await user.names() == ["echo", "pid", "die", "hang", "fail", "refuse", "change", "variable", "a_b_c"]
    assert await user.output("a_b_c", text="é\u2028") == "é\u2028"
    assert user.questions[0].effects == (Foreign("MCP server sample"),)
    assert (await user.call("fail", text="It broke")).error == "It broke"
    assert (await user.call("refuse")).error == "Not today"


async def test_it_gets_its_own_secrets_and_no_others(app, sample, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "not-for-servers")
    user = User(app, "sample")
    assert await user.output("variable", text="OPENAI_API_KEY") == "unset"
    assert await user.output("variable", text="API_TOKEN") == "[key hidden]"
    await until(lambda: "starting with [key hidden]" in sample.log)


async def test_a_changed_list_is_followed_and_a_changed_tool_asks_again(app, sample):
    user = User(app, "sample", choice="always")
    await user.output("echo", text="a")
    await user.output("echo", text="a")
    assert len(user.questions) == 1
    stale = User(app)
    stale.chat.functions = await user.chat.tools()

    await user.output("change")
    await until(lambda: any(tool.name == "fresh" for tool in sample.contents.tools))
    assert "just changed" in (await stale.call("echo", text="a")).error
    await user.output("echo", text="a")
    assert [question.call.name for question in user.questions] == ["echo", "change", "echo"]
    assert "fresh" in await user.names()
    assert any("broken was left out" in problem for problem in app.tools.problems())


async def test_stop_cancels_the_call_on_the_server(app, sample):
    user = User(app, "sample")
    task = asyncio.create_task(user.call("hang"))
    await until(lambda: "hanging" in sample.log)
    task.cancel()
    await until(lambda: "cancelled" in sample.log)
    assert await user.output("echo", text="still here") == "still here"


async def test_one_that_dies_is_restarted_whether_busy_or_idle_and_ends_with_lathe(app, sample):
    user = User(app, "sample")
    assert "stopped during the call" in (await user.call("die")).error
    first = int(await user.output("pid"))
    assert "dying on request" in sample.log
    os.kill(first, 9)
    await until(lambda: sample.log.count("starting with") == 3 and sample.state == "running")
    assert sample.problem == "It exited. It was restarted."
    last = int(await user.output("pid"))
    await app.close()
    assert is_gone(last)


async def test_one_that_cannot_start_says_why_and_the_rest_go_on(app, sample):
    missing = await add_server(app, "missing", "no-such-program")
    quits = await add_server(app, "quits", sys.executable, "-c", "import sys; sys.exit('no licence')")
    silent = await add_server(app, "silent", sys.executable, "-c", "import sys; sys.stdin.read()")
    silent.start_seconds = 1
    assert "echo" in [tool.name for tool in await app.tools.all()]
    assert missing.problem == "Its program, no-such-program, was not found."
    assert (quits.problem, quits.log) == ("It exited.", "no licence\n")
    assert "did not start" in silent.problem
    with pytest.raises(LatheError, match="MCP server silent failed"):
        await User(app, "silent").names()
