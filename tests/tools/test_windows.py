"""What people on Windows have: batch files, code pages, long paths, names in any case, and files that are held open."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest

from lathe.app.doctor import examine
from lathe.core import windows_paths
from lathe.system import processes
from tests.plugins.support import SAMPLE_SERVER, add_server, is_gone, until
from tests.support.portable import WINE, needs, windows

pytestmark = windows
TEXTS = [
    *("plain", "", "two words", "Zoë 名", "a&echo ran>ran", "a|b", "<in>", "^", "(x)", "a=b;c,d"),
    *("%PATH%", "50%", "!PATH!", 'say "hi" & go', '"', "C:\\a b\\", 'a\\"b', "https://example.org/?a=1&b=2"),
]
ORPHAN = """
import subprocess, sys
nap = [sys.executable, "-c", "import time; time.sleep(300)"]
middle = f"import subprocess as s; print(s.Popen({nap}, stdout=s.DEVNULL, stderr=s.DEVNULL).pid)"
print(subprocess.check_output([sys.executable, "-c", middle], text=True), flush=True)
"""


@pytest.fixture
def shim(tmp_path, monkeypatch):
    """Makes a batch file on PATH that hands its arguments on, as npx.cmd does."""
    (folder := tmp_path / "my tools (x86) & co").mkdir()
    monkeypatch.setenv("PATH", f"{folder};{os.environ['PATH']}")

    def make(name, code):
        (folder / "script.py").write_text(code)
        (folder / name).write_text('@echo off\r\n"%PYTHON%" "%~dp0script.py" %*\r\n')

    monkeypatch.setenv("PYTHON", sys.executable)
    monkeypatch.setattr(processes, "_INHERITED", {*processes._INHERITED, "PYTHON"})
    return make


@contextmanager
def held_open(path):
    """As Excel holds a workbook: others may read it, and do nothing else."""
    import win32file as api

    access = api.GENERIC_READ | api.GENERIC_WRITE
    handle = api.CreateFile(str(path), access, api.FILE_SHARE_READ, None, api.OPEN_EXISTING, 0, None)
    try:
        yield
    finally:
        handle.Close()


async def undo(app, user):
    return await app.control.undo(user.questions[-1].call.id)


@pytest.mark.parametrize("name", ["show.cmd", "show.BAT"])
async def test_a_batch_files_arguments_stay_text(user, workspace, shim, name):
    shim(name, "import json, sys; print(json.dumps(sys.argv[1:]))")
    assert json.loads(await user.output("run_command", name="show", arguments=TEXTS)) == TEXTS
    assert "line break" in await user.error("run_command", name="show", arguments=["a\necho ran>ran"])
    assert "at most 8,000" in await user.error("run_command", name="show", arguments=["a" * 9000])
    assert not list(workspace.iterdir())


async def test_a_server_that_a_batch_file_starts_gets_its_arguments_as_text(app, new_user, shim, tmp_path):
    seen = tmp_path / "seen.json"
    note = f"import json, sys, runpy, pathlib; pathlib.Path({str(seen)!r}).write_text(json.dumps(sys.argv[1:]))"
    shim("serve.cmd", f"{note}; runpy.run_path({SAMPLE_SERVER[1]!r})")
    await add_server(app, "sample", "serve", *TEXTS)
    assert await new_user("sample").output("echo", text="é") == "é"
    assert json.loads(seen.read_text()) == TEXTS


@needs("npx")
async def test_npx_gets_its_arguments_as_text(user, workspace):
    (programs := workspace / "node_modules" / ".bin").mkdir(parents=True)
    (programs / "show").write_text("console.log(process.argv.slice(2).join('|'))")
    (programs / "show.cmd").write_text('@node "%~dp0show" %*\r\n')
    shown = await user.output("run_command", name="npx", arguments=["--offline", "show", "Zoë 名", "a&b"])
    assert shown.endswith("Zoë 名|a&b")


async def test_the_consoles_code_page_is_read(user, workspace):
    name = "Müller.txt" if "ü".encode("oem", "ignore") else "Отчёт.txt"
    (workspace / name).touch()
    assert await user.output("run_command", name="cmd", arguments=["/c", "dir", "/b"]) == name
    (workspace / "list.bat").write_text("@dir /b *.txt\r\n")
    assert await user.output("run_command", name="./list.bat") == name


def test_the_command_line_writes_utf8_whatever_the_code_page(workspace):
    (workspace / "a.txt").write_text("名前 Отчёт")
    command = [sys.executable, "-m", "lathe", "tools", "run", "read_file", '{"path": "a.txt"}']
    assert "名前 Отчёт" in json.loads(subprocess.check_output(command).decode())["output"]


async def test_a_process_whose_parent_has_gone_ends_with_the_program(user):
    assert is_gone(int(await user.output("run_python", code=ORPHAN)))


async def test_programs_end_when_lathe_is_killed():
    program = [sys.executable, "-c", f"{ORPHAN}\nimport time; time.sleep(300)"]
    code = f"""
import os, time
from lathe.system.processes import start_process
print(os.getpid(), int(start_process({program!r}).stdout.readline()), flush=True)
time.sleep(300)"""
    with subprocess.Popen([sys._base_executable, "-c", code], stdout=subprocess.PIPE, env=_own_packages()) as lathe:
        own, orphan = map(int, lathe.stdout.readline().split())
        psutil.Process(own).kill()
    await until(lambda: is_gone(orphan))


def _own_packages():
    """For Python without the launcher of a virtual environment, which has a job of its own."""
    return os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}


@pytest.mark.skipif(WINE, reason="Wine does not enforce a job's memory limit")
async def test_a_program_cannot_take_more_than_its_share_of_memory(user, monkeypatch):
    monkeypatch.setattr(processes, "most_program_memory", lambda: 300 * 2**20)
    assert "MemoryError" in await user.error("run_python", code="len(bytearray(600 * 2**20))")


async def test_every_program_asks_and_is_said_not_to_be_confined(user, settings):
    settings('[[rules]]\naction = "allow"\ntool = "run_python"')
    await user.output("run_python", code="1")
    assert "read, change and send any of your files" in " ".join(user.questions[0].warnings)


async def test_a_file_that_excel_holds_is_read_and_a_change_says_to_close_it(new_user, workspace):
    user = new_user("tables")
    (path := workspace / "sales.csv").write_text(text := "item,amount\nlamp,12\ndesk,30\n")
    changes = {
        "append_file": {"path": "sales.csv", "text": "rug,5"},
        "edit_file": {"path": "sales.csv", "before": "lamp", "after": "light"},
        "rename_file": {"path": "sales.csv", "name": "old.csv"},
        "delete_files": {"paths": ["sales.csv"]},
    }
    with held_open(path):
        assert "lamp" in await user.output("read_file", path="sales.csv")
        assert "42" in (await user.call("query_table", path="sales.csv", sql="SELECT SUM(amount) FROM sales")).text
        for tool, arguments in changes.items():
            assert "sales.csv is open in another program" in await user.error(tool, **arguments)
    assert (os.listdir(workspace), path.read_text()) == (["sales.csv"], text)  # noqa: PTH208
    await user.output("append_file", **changes["append_file"])


async def test_an_undo_that_a_held_file_stops_says_so_and_works_later(app, user, workspace):
    (path := workspace / "a.txt").write_text("old\n")
    await user.output("append_file", path="a.txt", text="new")
    with held_open(path):
        assert "open in another program" in repr(await undo(app, user))
    await undo(app, user)
    assert path.read_text() == "old\n"


async def test_names_that_differ_only_by_case_are_one_file(app, user, workspace, settings):
    def names():
        return sorted(path.name for path in workspace.iterdir())

    (workspace / "notes.txt").write_text("mine\n")
    (workspace / "other.txt").write_text("other\n")
    assert "already exists" in await user.error("rename_file", path="other.txt", name="NOTES.txt")
    await user.output("append_file", path="NOTES.TXT", text="more")
    assert names() == ["notes.txt", "other.txt"]
    await user.output("rename_file", path="notes.txt", name="Notes.txt")
    assert names() == ["Notes.txt", "other.txt"]
    await undo(app, user)
    assert (names(), (workspace / "notes.txt").read_text()) == (["notes.txt", "other.txt"], "mine\nmore\n")
    settings('[[rules]]\naction = "deny"\npath = "notes.txt"')
    for spelling in ("NOTES.txt", "notes.txt.", "notes.txt ", "notes.txt::$DATA"):
        assert "mine" not in await user.error("read_file", path=spelling)


@pytest.mark.skipif(not windows_paths.allows_long_paths(), reason="needs long paths to be turned on")
async def test_a_long_path_is_written_searched_moved_and_brought_back(app, user, workspace):
    path = "/".join(["a folder with a long name"] * 12) + "/note.txt"
    await user.output("write_file", path=path, content="The lease ends in March.")
    assert "note.txt" in await user.output("search_files", patterns=["lease"])
    await user.output("move_files", paths=[path], folder=".")
    await undo(app, user)
    assert "March" in await user.output("read_file", path=path)


async def test_with_long_paths_off_the_cause_is_named(app, user, workspace, monkeypatch):
    monkeypatch.setattr(windows_paths, "allows_long_paths", lambda: False)
    assert "Enable long paths" in await user.error("write_file", path="folder/" * 40 + "a.txt", content="")
    assert any("Enable long paths" in finding.advice for finding in await examine(app))
    assert not list(workspace.iterdir())


async def test_a_file_in_the_workspace_never_stands_in_for_a_program(user, workspace, shim):
    shim("show.cmd", "print('real')")
    for name in ("show.cmd", "show.exe", "cmd.exe"):
        (workspace / name).write_text("@echo planted")
    assert await user.output("run_command", name="show") == "real"


async def test_a_name_that_windows_refuses_says_why(user, workspace):
    assert "Windows allows none of" in await user.error("write_file", path="why?.txt", content="a")
    assert not list(workspace.iterdir())
