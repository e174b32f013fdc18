"""``ask``, ``chat``, ``run`` and completion, against a provider on a loopback port."""

import csv
import json
import os
import select
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from click.testing import CliRunner

from lathe.cli import cli
from lathe.documents.reader import extract
from tests.plugins.support import MODERN_SERVER
from tests.providers.apis import Chat
from tests.providers.support import Server
from tests.support.portable import needs_pty

LATHE = [sys.executable, "-m", "lathe"]


class Responder(list):
    """Stands in for a ``Server``'s requests and replies, to answer each request by what it says."""

    def __init__(self):
        self._thread = threading.local()
        self.respond = lambda text: {"text": f"Heard {text.splitlines()[-1]}"}

    def append(self, received):
        self._thread.text = received.body["messages"][-1]["content"]
        super().append(received.body)

    def pop(self, _):
        return Chat().stream(Chat().events(**self.respond(self._thread.text)))


@pytest.fixture
def model(home, workspace):
    """The default model. It is the list of the requests that it has had."""
    with Server() as server:
        server.requests = server.replies = Responder()
        provider = f'[providers.work]\nkind = "openai"\nbase_url = "{server.url}/v1"\n'
        (home / "settings.toml").write_text(f'default_model = "work/m"\n{provider}')
        yield server.requests


def lathe(*arguments, **more):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False, prog_name="lathe", **more)


def said(request):
    return [message["content"] for message in request["messages"]]


def test_piped_text_and_an_attachment_join_the_prompt_and_a_schema_gives_json_alone(model, workspace):
    (workspace / "terms.txt").write_text("Net 30", encoding="utf-16")
    model.respond = lambda _: {"thinking": "Hm", "text": '{\n"shop": "Café", "total": 2}'}
    command = [*LATHE, "ask", "Read it", "-a", "terms.txt", "--schema", "shop, total float"]
    done = subprocess.run(command, input="Café 2.00\r\n".encode("utf-8-sig"), capture_output=True, check=True)
    assert done.stdout.decode().splitlines() == ['{"shop": "Café", "total": 2}']
    assert "Net 30\n\nCafé 2.00\n\nRead it" in said(model[0])[-1]
    assert "response_format" in model[0] and not model[0].get("tools")


def test_an_answer_that_does_not_fit_the_schema_is_an_error(model):
    model.respond = lambda _: {"text": '{"total": "a lot"}'}
    done = lathe("ask", "Guess", "--schema", "total float")
    assert (done.exit_code, done.stdout) == (1, "")
    assert "does not fit the schema" in done.stderr


def test_each_prints_rows_in_order_and_a_second_run_redoes_only_the_failure(model, workspace):
    for name in "abc":
        (workspace / f"{name}.txt").write_text(f"receipt {name}")

    def respond(text):
        time.sleep(0.2 * ("receipt a" in text))
        return {"text": "?" if "receipt b" in text else json.dumps({"shop": "=Ö,\n1", "total": None})}

    model.respond, command = respond, ("ask", "Read", "--each", "*.txt", "--schema", "shop, total float")
    done = lathe(*command, "--csv")
    rows = [["file", "shop", "total"], ["a.txt", "'=Ö,\n1", ""], ["b.txt", "", ""], ["c.txt", "'=Ö,\n1", ""]]
    assert (done.exit_code, list(csv.reader(done.stdout.splitlines(keepends=True)))) == (1, rows)
    assert "b.txt: The answer is not whole JSON" in done.stderr
    model.respond = lambda _: {"text": '{"shop": "Bric", "total": 2}'}
    done = lathe(*command)
    assert (done.exit_code, len(model)) == (0, 4)
    assert json.loads(done.stdout.splitlines()[1]) == {"file": "b.txt", "shop": "Bric", "total": 2}
    assert lathe(*command, "--output", "out.xlsx").stdout == ""
    assert "Bric" in extract(workspace / "out.xlsx").text
    assert "neither" in lathe(*command, "--redo", "--output", "out.pdf").stderr and len(model) == 4


def test_each_with_no_schema_gives_each_answer(model, workspace):
    (workspace / "a.txt").write_text("one")
    assert lathe("ask", "Sum up", "--each", ".").stdout == "a.txt: Heard Sum up\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["Go", "--csv"], "--csv needs --each"),
        (["Go", "--each", "*", "-T", "files"], "--tool does not go with --each"),
        (["Go", "--each", "a.txt", "b.txt"], "in quotes"),
        (["--each", "a.txt", "b.txt"], "in quotes"),
        (["Go", "--each", "*.pdf"], "No file matches *.pdf"),
        (["Go", "--each", "*", "--schema", "file"], "always there"),
        (["Go", "--each", "*.csv", "--output", "c.csv"], "one of the files to read"),
        (["Go", "--save", "Job", "--yes"], "not kept"),
        (["Go", "on"], "extra argument"),
    ],
)
def test_a_mistake_is_refused_before_any_request(model, workspace, arguments, cause):
    for name in ("b.txt", "c.csv"):
        (workspace / name).write_text("one")
    done = lathe("ask", *arguments)
    assert done.exit_code and cause in done.stderr and model == []


def test_a_job_is_saved_and_runs_in_its_own_folder_from_anywhere(model, workspace, tmp_path, monkeypatch):
    (workspace / "May.txt").write_text("The rent for May was 900.")
    lathe("ask", "What was the rent for {month}?", "--save", "rent", "-s", "Be brief", "-T", "files")
    monkeypatch.chdir(tmp_path)
    assert [(it["name"], it["blanks"]) for it in json.loads(lathe("run", "--json").stdout)] == [("rent", ["month"])]
    assert "needs a value for: month" in lathe("run", "rent").stderr and model == []
    for value in ("month=May", "May"):
        assert lathe("run", "rent", value).exit_code == 0
        system, request = said(model[-1])
        assert system == "Be brief" and "What was the rent for May?" in request and "900" in request
    lathe("run", "rent", "--delete")
    assert "no saved job 'rent'" in lathe("run", "rent").stderr


def test_chat_remembers_takes_several_lines_and_files_and_can_be_continued(model, workspace):
    (workspace / "a b.txt").write_text("inside")
    done = lathe("chat", "-T", "calculate", input="one\n\n!attach a b.txt\n!multi\ntwo\nthree\n!end\nexit\nnever\n")
    assert (done.exit_code, done.stdout) == (0, "Heard one\nHeard three\n")
    lathe("chat", "-c", input="four\n")
    assert said(model[-1]) == [
        "one",
        "Heard one",
        "Attached file a b.txt:\ninside\n\ntwo\nthree",
        "Heard three",
        "four",
    ]


@needs_pty
def test_in_a_terminal_ctrl_c_stops_only_the_turn_and_a_servers_question_is_answered(model, workspace):
    import pty
    import signal

    lathe("mcp", "add", "modern", "--", *MODERN_SERVER)
    calls = {"write": ("write_file", '{"path": "a.txt", "content": "x"}'), "book": ("book", "{}")}
    model.respond = lambda text: {"calls": [calls[text[-5:].strip()]]} if text[-5:].strip() in calls else {"text": text}
    terminal, child_end = pty.openpty()
    command = [*LATHE, "chat", "-T", "write_file", "-T", "modern"]
    child = subprocess.Popen(command, stdin=child_end, stdout=child_end, stderr=child_end)

    def after(wanted, typed=""):
        seen = b""
        while wanted.encode() not in seen:
            assert select.select([terminal], [], [], 60)[0], seen
            seen += os.read(terminal, 1)
        os.write(terminal, typed.encode())

    try:
        after("> ", "write\n")
        after("modify the rule\r\n> ")
        child.send_signal(signal.SIGINT)
        after("Stopped.")
        after("> ", "book\n")
        after("modify the rule\r\n> ", "y\n")
        after("decline\r\n> ", "y\n")
        after("Guests: ", "3\n")
        after("(optional): ", "\n")
        after("decline\r\n> ", "s\n")
        after("> ", "exit\n")
        assert child.wait(60) == 0
    finally:
        child.kill()
        os.close(terminal)
        os.close(child_end)
    assert "3" in said(model[-1])[-1] and not (workspace / "a.txt").exists()


def test_tab_completes_commands_tools_jobs_blanks_and_files(model):
    def completed(line):
        place = len(line.split(" ")) - 1
        environment = {"_LATHE_COMPLETE": "bash_complete", "COMP_WORDS": line, "COMP_CWORD": str(place)}
        return lathe(env=environment).stdout.split()

    lathe("ask", "In {month}", "--save", "rent")
    assert completed("lathe ch") == ["plain,chat"]
    assert completed("lathe ask -T calc") == ["plain,calculate"]
    assert completed("lathe run r") == ["plain,rent"]
    assert completed("lathe run rent ") == ["plain,month="]
    assert completed("lathe ask -a no") == ["file,no"]


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("bash"), reason="needs bash 4.4")
def test_the_completion_script_works_in_bash():
    script = lathe("completion", "bash").stdout
    script += '\nCOMP_WORDS=(lathe ask --sch); COMP_CWORD=2; _lathe_completion lathe; echo "${COMPREPLY[@]}"'
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-c", script], env=os.environ | {"PATH": path}, capture_output=True, encoding="utf-8"
    )
    assert done.stdout == "--schema\n"
