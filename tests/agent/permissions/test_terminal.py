"""The log, undo and the prompt, from the command line."""

import csv
import io
import json
import os
import select
import subprocess
import sys

import pytest
from click.testing import CliRunner

from lathe.cli import cli
from tests.support.portable import needs_pty

pytestmark = pytest.mark.usefixtures("workspace")


def lathe(*arguments):
    return CliRunner().invoke(cli, arguments, catch_exceptions=False)


def run(name, /, *flags, **arguments):
    return lathe("tools", "run", name, json.dumps(arguments), *flags)


def logged(*options):
    return json.loads(lathe("logs", "--json", *options).stdout)


def test_without_a_terminal_a_call_that_asks_is_denied_and_yes_never_beats_a_deny(workspace, home):
    (home / "settings.toml").write_text('[[rules]]\naction = "deny"\npath = "b"')
    outcomes = [
        run("write_file", *flags, path=path, content="") for path, *flags in (["a"], ["b", "--yes"], ["c", "--yes"])
    ]
    assert [it.exit_code for it in outcomes] == [1, 1, 0] and [path.name for path in workspace.iterdir()] == ["c"]
    assert [entry["by"] for entry in logged()] == ["nobody to ask", "rule 1: deny access to b", "--yes"]


def test_undo_takes_one_file_and_forgets_only_when_confirmed(workspace, sandboxed):
    for name in "ab":
        (workspace / name).write_text(name)
    run("run_command", "--yes", name="sh", arguments=["-c", "mv a moved; rm b"])
    assert lathe("undo", "--only", "a").stdout == f"Moved {workspace / 'moved'} back to {workspace / 'a'}\n"
    assert lathe("undo", "--only", "a").exit_code and lathe("undo", "--forget").exit_code
    assert "Deleted" in lathe("undo", "--diff").stdout and not (workspace / "b").exists()
    lathe("undo", "--forget", "--yes")
    assert lathe("undo").stdout == "Nothing to undo.\n"


def test_the_log_has_every_call_and_can_be_filtered_and_searched():
    assert logged() == []
    run("calculate", expression="6*7")
    run("read_file", path="missing")
    run("write_file", path="100%_é", content='say "Hi"\ud800')
    first, *_ = logged()
    assert (first["tool"], first["arguments"], first["by"]) == ("calculate", {"expression": "6*7"}, "default")
    assert first["result"]["ok"] and first["time"] and first["chat"] and first["seconds"] > 0
    for options, tools in [
        (["--outcome", "denied"], ["write_file"]),
        (["--outcome", "failed"], ["read_file"]),
        (["--tool", "calculate"], ["calculate"]),
        (["--chat", first["chat"]], ["calculate"]),
        (["--search", '%_é "hi"'], ["write_file"]),
        (["--search", "%"], ["write_file"]),
        (["--since", "2999-01-01"], []),
        (["-n", "2"], ["read_file", "write_file"]),
    ]:
        assert [entry["tool"] for entry in logged(*options)] == tools
    assert "6*7" in lathe("logs").stdout


@pytest.mark.parametrize("text", ["=1+1", " @SUM(A1)", "+1", "-1+2", "\t=1", "\n=1"])
def test_csv_holds_no_formula(workspace, text):
    (workspace / "a").write_text(f'{text}, "quoted"\nand more')
    run("read_file", path="a")
    (row,) = csv.DictReader(io.StringIO(lathe("logs", "--csv").stdout))
    assert row["result"] == f'\'{text}, "quoted"\nand more'


def test_undo_takes_back_one_turn_at_a_time(workspace):
    for content in ("one", "two"):
        run("write_file", "--yes", path="a", content=content)
    assert "-one\n+two" in lathe("undo", "--diff").stdout
    assert lathe("undo", "--list").stdout.count(str(workspace / "a")) == 2
    assert lathe("undo").exit_code == 0 and (workspace / "a").read_text() == "one"
    assert lathe("undo").exit_code == 0 and not (workspace / "a").exists()
    assert "Nothing to undo" in lathe("undo").stdout
    assert lathe("undo", "nonsense").exit_code == 1


def test_without_a_terminal_undo_refuses_a_file_changed_since(workspace):
    run("write_file", "--yes", path="a", content="one")
    (workspace / "a").write_text("mine")
    refused = lathe("undo")
    assert refused.exit_code == 1 and "--force" in refused.stderr and (workspace / "a").read_text() == "mine"
    assert lathe("undo", "--force").exit_code == 0 and not (workspace / "a").exists()


class Terminal:
    def __init__(self, *arguments):
        self._ours, theirs = os.openpty()
        os.write(self._ours, b"y\n")  # typed ahead
        command = [sys.executable, "-m", "lathe", *arguments]
        self.process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs)
        os.close(theirs)

    def answer(self, line, prompt=b"\n> "):
        """Returns what was shown before the prompt."""
        shown = b""
        while not shown.endswith(prompt):
            assert select.select([self._ours], [], [], 60)[0], shown
            shown += os.read(self._ours, 65536)
        os.write(self._ours, f"{line}\n".encode())
        return shown.decode()

    def finish(self):
        try:
            return self.process.wait(60)
        finally:
            os.close(self._ours)


@needs_pty
def test_the_prompt_shows_the_facts_and_offers_the_dialogs_choices(workspace, home, tmp_path, monkeypatch):
    editor = tmp_path / "editor.py"
    editor.write_text(
        "import pathlib, sys\nfile = pathlib.Path(sys.argv[1])\n"
        "file.write_text(file.read_text().replace('draft', 'final').replace('/**', '/*.md'))"
    )
    monkeypatch.setenv("VISUAL", f"{sys.executable} {editor}")
    terminal = Terminal("tools", "run", "write_file", json.dumps({"path": "a.md", "content": "draft\x1b[2J"}))
    shown = terminal.answer("")
    assert all(
        fact in shown for fact in (str(workspace / "a.md"), "+draft\\x1b[2J", "for this chat", f"{workspace}/**")
    )
    terminal.answer("e")
    assert not (workspace / "a.md").exists(), "neither Enter nor what was typed ahead approves"
    assert "+final" in terminal.answer("m")
    assert "/*.md" in terminal.answer("a")
    assert terminal.finish() == 0
    assert (workspace / "a.md").read_text() == "final\x1b[2J"
    assert f"{workspace}/*.md" in (home / "settings.toml").read_text()


@needs_pty
def test_the_prompt_takes_a_reason_for_a_denial():
    terminal = Terminal("tools", "run", "make_dir", '{"path": "a"}')
    terminal.answer("r")
    terminal.answer("use b", b"Reason: ")
    assert terminal.finish() == 1
    assert "use b" in logged()[0]["result"]["error"]
