import asyncio
import base64
import shutil
import sys
import uuid

import psutil
import pytest

import lathe
from lathe.app.chats.run_spec import TurnOptions
from lathe.core.events import Progress
from lathe.system import processes, sandbox
from lathe.system.processes import LONGEST_OUTPUT
from tests.support.portable import WINDOWS, make_link, needs
from tests.support.scripted import ScriptedModel, call

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="


@pytest.fixture(params=["sandboxed", "bare"])
def either_way(request, monkeypatch):
    if request.param == "bare":
        monkeypatch.setattr(sandbox, "state", lambda: sandbox.SandboxStatus(False, "none", "There is no sandbox."))


@pytest.fixture
def nap():
    """A length of sleep that marks one test's processes."""
    return f"300.{uuid.uuid4().int % 10**9}"


def sleepers(nap):
    return [it for it in psutil.process_iter(["cmdline"]) if it.info["cmdline"] == ["sleep", nap]]


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.02)


def streamed(user):
    return "".join(event.text for event in user.events if isinstance(event, Progress))


@needs("echo")
async def test_arguments_never_reach_a_shell(user, workspace):
    words = ["$HOME", "*", "; touch x", "`id`"]
    assert await user.output("run_command", name="echo", arguments=words) == " ".join(words)
    assert user.questions[0].effects == (lathe.Run(("echo", *words), workspace),)
    assert "rest as arguments" in await user.error("run_command", name="echo hi > x")
    assert not list(workspace.iterdir())


async def test_a_failure_gives_the_exit_code_and_both_streams(user):
    assert (await user.shell("echo out; printf 'bad \\377' >&2; exit 3")).error == "Exit code 3.\nout\nbad \ufffd"


@needs("cat")
async def test_only_windows_own_programs_are_read_in_the_console_code_page(tmp_path, monkeypatch):
    monkeypatch.setattr(processes, "CONSOLE_ENCODING", "cp866")
    monkeypatch.setenv("SYSTEMROOT", str(tmp_path / "Windows"))
    for folder, encoding in (("Windows", "cp866"), ("Windows Tools", "utf-8")):
        (program := tmp_path / folder / "cat").parent.mkdir()
        make_link(program, shutil.which("cat"))
        (tmp_path / "text").write_text("Отчёт", encoding)
        assert (await processes.run_process([str(program), str(tmp_path / "text")])).output == "Отчёт"


@pytest.mark.skipif(WINDOWS, reason="needs scripts that start with #!")
async def test_a_version_managers_program_runs_when_lathe_starts_from_the_desktop(user, user_home, monkeypatch):
    monkeypatch.delenv("NVM_DIR", raising=False)
    (folder := user_home / ".nvm/versions/node/v22.1.0/bin").mkdir(parents=True)
    for name, script in (("launcher", "exec runtime"), ("runtime", "echo found")):
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    assert await user.output("run_command", name="launcher") == "found"


async def test_children_get_no_keys_and_no_input(user, monkeypatch, either_way):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-abcdefgh12345678")
    monkeypatch.setenv("DATABASE_URL", "private")
    seen = (await user.shell("env; cat; echo ended")).output
    assert "PATH=" in seen and seen.endswith("ended")
    assert "OPENAI" not in seen and "DATABASE_URL" not in seen and "LATHE_HOME" not in seen


async def test_output_is_capped_and_keeps_both_ends(user):
    output = (await user.shell("echo first; yes | head -c 20000000; echo last")).output
    assert output.startswith("first") and output.endswith("last") and "left out" in output
    assert len(output) < LONGEST_OUTPUT + 100 and len(streamed(user)) <= LONGEST_OUTPUT


@needs("sh", "setsid")
async def test_a_timeout_ends_the_whole_tree_and_keeps_the_output(user, nap, either_way):
    result = await user.shell(f"echo began; (sleep {nap} &); setsid sleep {nap} & sleep {nap}", timeout=2)
    assert result.error == "Timed out, and was stopped.\nbegan"
    assert not sleepers(nap)


async def test_a_program_that_ends_leaves_nothing_running(user, nap, either_way):
    assert (await user.shell(f"sleep {nap} & echo done")).output == "done"
    assert not sleepers(nap)


@needs("bwrap")  # without which a process that detaches itself is missed
async def test_stop_leaves_no_child_process_behind(user, nap):
    before = psutil.Process().children(recursive=True)
    line = f"trap '' TERM; (setsid sleep {nap} >/dev/null 2>&1 &); sleep {nap}"
    user.chat.model = ScriptedModel(call("run_command", name="sh", arguments=["-c", line]))
    user.chat.start("Go", TurnOptions(user.approver))
    await until(lambda: len(sleepers(nap)) == 2)
    await user.chat.stop()
    assert not sleepers(nap)
    assert set(psutil.Process().children(recursive=True)) <= set(before)


async def test_stop_ends_javascript(user):
    before = set(psutil.Process().children())
    user.chat.model = ScriptedModel(call("run_javascript", code="while(1){}"))
    user.chat.start("Go")
    await until(lambda: set(psutil.Process().children()) - before)
    await user.chat.stop()
    assert set(psutil.Process().children()) <= before
    assert await user.output("run_javascript", code="6 * 7") == "42"


@pytest.mark.skipif(WINDOWS, reason="needs scripts that start with #!")
async def test_a_file_in_the_workspace_never_stands_in_for_a_program(user, workspace, monkeypatch):
    (workspace / "echo").write_text("#!/bin/sh\nprintf planted")
    (workspace / "echo").chmod(0o755)
    monkeypatch.setenv("PATH", f".:{workspace}:/usr/bin:/bin")
    assert await user.output("run_command", name="echo", arguments=["real"]) == "real"
    assert await user.output("run_command", name="./echo") == "planted"
    assert (await user.output("which", name="echo")).endswith("bin/echo")
    assert "not installed" in await user.output("which", name="no-such-program")


async def test_python_starts_afresh_and_shows_its_last_value(user, workspace):
    (workspace / "helper.py").write_text("WORD = 'é→'")
    assert await user.output("run_python", code="import helper\nx = 6\nprint(helper.WORD)\nx * 7") == "é→\n42"
    assert user.questions[0].preview.language == "python"
    error = await user.error("run_python", code="print('so far')\nx")
    assert "so far" in error and "line 2" in error and "NameError" in error and "lathe_tools" not in error
    assert "SyntaxError" in await user.error("run_python", code="def")
    assert [path.name for path in workspace.iterdir()] == ["helper.py"]


@pytest.mark.skipif(WINDOWS, reason="needs scripts that start with #!")
async def test_python_runs_through_the_app_itself_when_frozen(user, monkeypatch, tmp_path):
    program = tmp_path / "Lathe"
    program.write_text(
        f'#!/bin/sh\n[ "$1" = --run-module ] && exec "{sys.executable}" -P -m "$2" "$3"\necho opened the window'
    )
    program.chmod(0o755)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(program))
    assert await user.output("run_python", code="6 * 7") == "42"


@pytest.mark.parametrize(
    ("tool", "code"),
    [
        ("run_python", "import os, time\nprint('early')\nwhile not os.path.exists('go'): time.sleep(0.02)\nprint('é')"),
        pytest.param(
            "run_ruby",
            "puts 'early'\nsleep 0.02 until File.exist?('go')\nputs 'é' if __FILE__ == $0",
            marks=needs("ruby"),
        ),
    ],
)
async def test_output_streams_while_a_script_runs(user, workspace, tool, code):
    running = asyncio.create_task(user.output(tool, code=code))
    await until(lambda: "early" in streamed(user) or running.done())
    assert not running.done(), running.result()
    (workspace / "go").touch()
    assert await running == "early\né"


async def test_a_picture_that_the_code_saves_is_shown(user, workspace, user_home):
    (workspace / "old.png").write_bytes(base64.b64decode(PIXEL))
    (user_home / "private.png").write_bytes(b"private")
    code = f"""import base64, os
open("plot.png", "wb").write(base64.b64decode("{PIXEL}"))
if os.name == "posix":
    os.symlink({str(user_home / "private.png")!r}, "link.png")
    os.mkfifo("pipe.png")"""
    result = await user.call("run_python", code=code)
    assert result.views == (lathe.Image(PIXEL),) and "plot.png" in result.output


async def test_javascript_keeps_its_state_through_a_chat_only(new_user):
    one, other = new_user(), new_user()
    await one.output("run_javascript", code="const xs = [1, 2]; let n = 3; function f(x) { return x * n } class A {}")
    assert await one.output("run_javascript", code="console.log('got', xs.map(f), {a: 1n})") == 'got [3,6] {"a":"1"}'
    assert (
        await one.output("run_javascript", code="const xs = 'const y'; class A { b = 1 } xs + new A().b") == "const y1"
    )
    assert "ReferenceError" in await other.error("run_javascript", code="xs")


@pytest.mark.parametrize(
    ("code", "output"),
    [
        ("return 6 * 7", "42"),
        ("console.log(await Promise.resolve('é'))", "é"),
        ("(async () => 2n ** 70n)()", str(2**70)),
        ("const fs = []; for (let i = 0; i < 2; i++) fs.push(() => i); fs.map(f => f())", "[0,1]"),
        ("[typeof require, typeof fetch, typeof std, typeof os].join()", ",".join(["undefined"] * 4)),
    ],
)
async def test_javascript_takes_what_models_write_and_reaches_nothing(user, code, output):
    assert await user.output("run_javascript", code=code) == output


async def test_javascript_has_time_and_memory_limits_and_survives_them(user, monkeypatch):
    await user.output("run_javascript", code="var kept = 'still here'")
    assert "memory" in await user.error("run_javascript", code="{ let a = []; for (;;) a.push(new ArrayBuffer(1e7)) }")
    assert "stack" in await user.error("run_javascript", code="function f() { f() } f()")
    monkeypatch.setattr("lathe_tools._javascript.SECONDS", 0.3)
    for code in ("while(1){}", "for(;;) try { for(;;); } catch {}", "/(a+)+$/.test('a'.repeat(60) + 'b')"):
        assert "Timed out" in await user.error("run_javascript", code=code)
    assert await user.output("run_javascript", code="kept") == "still here"
    assert "Timed out" in await user.error("run_javascript", code="(async () => { for (;;) await 0 })()")
    assert await user.output("run_javascript", code="6 * 7") == "42"
