import json
import subprocess
import sys

import pytest

COUNT = '''
def count_letter(word: str, letter: str) -> int:
    """Count how many times a letter occurs in a word."""
    print("counting")
    return word.count(letter)
'''


@pytest.fixture
def lathe(workspace):
    def run(*arguments, stdin=""):
        command = [sys.executable, "-m", "lathe", *map(str, arguments)]
        done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8")
        assert "Traceback" not in done.stderr
        return done

    return run


def events(done, kind=None):
    return [event for event in map(json.loads, done.stdout.splitlines()) if kind in (None, event["type"])]


def test_tools_list_gives_definitions_and_its_options_replace_the_selection(lathe):
    groups = {tool["group"] for tool in json.loads(lathe("tools", "list", "--json").stdout)}
    assert groups >= {"core", "files", "display"}
    listed = json.loads(lathe("tools", "list", "--json", "-T", "calculate", "--functions", COUNT).stdout)
    assert [tool["name"] for tool in listed] == ["calculate", "count_letter"]
    assert list(listed[1]) == ["name", "group", "description", "parameters"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nonesuch", "{}"], "nonesuch"),
        (["calculate", "{"], "not valid JSON"),
        (["calculate", "[]"], "must be a JSON object"),
        (["calculate", "{}"], "'expression' is a required property"),
        (["f", "{}", "--functions", "def f(:"], "SyntaxError"),
        (["write_file", '{"path": "a", "content": ""}'], "no one to ask"),
    ],
)
def test_a_failed_run_prints_the_cause_and_exits_1(lathe, workspace, arguments, cause):
    done = lathe("tools", "run", *arguments)
    assert done.returncode == 1
    assert cause in json.loads(done.stdout)["error"]
    assert list(workspace.iterdir()) == []


def test_a_functions_file_runs_without_asking_and_its_prints_stay_out_of_the_result(lathe, workspace):
    (workspace / "mine.py").write_text(COUNT, encoding="utf-8-sig", newline="\r\n")
    done = lathe("tools", "run", "count_letter", '{"word": "strawberry", "letter": "r"}', "--functions", "mine.py")
    assert (done.returncode, json.loads(done.stdout), done.stderr) == (0, {"ok": True, "output": 3}, "counting\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["Hi"], "no model yet"),
        (["Hi", "-c"], "no chat to continue"),
        (["Hi", "-o", "temperature", "warm"], "Option temperature"),
        ([" "], "prompt is empty"),
    ],
)
def test_ask_reports_a_mistake_as_events(lathe, arguments, cause):
    done = lathe("ask", "--json", *arguments)
    error, end = events(done)
    assert (done.returncode, end["type"]) == (1, "done")
    assert cause in error["message"]


def test_a_damaged_model_gets_a_clear_error(lathe, workspace):
    (workspace / "bad.gguf").write_bytes(b"GGUF" + b"\xff" * 200)
    done = lathe("ask", "Hi", "-m", "bad.gguf")
    assert done.returncode == 1
    assert "bad" in done.stderr


def test_the_doctor_reports_a_missing_llama_cpp_as_a_finding(lathe, tmp_path, monkeypatch):
    (tmp_path / "llama_cpp.py").write_text("raise ModuleNotFoundError('No module named llama_cpp')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    (finding,) = [each for each in json.loads(lathe("doctor", "--json").stdout) if each["state"] == "problem"]
    assert finding["subject"] == "Back end" and "reinstall-package llama-cpp-python" in finding["advice"]


def test_the_doctor_says_what_to_do_and_shows_no_secret(lathe, home, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-very-secret")
    assert lathe("doctor").returncode == 0
    (home / "settings.toml").write_text('"sk-very-secret" = 1\n')
    done = lathe("doctor", "--json")
    findings = json.loads(done.stdout)
    assert done.returncode == 1
    assert {finding["subject"] for finding in findings} >= {
        "Versions",
        "Back end",
        "GPU",
        "Keychain",
        "Sandbox",
        "Data",
    }
    assert all(finding["advice"] for finding in findings if finding["state"] != "ok")
    assert "sk-very-secret" not in done.stdout


@pytest.mark.model
class TestOnARealModel:
    @pytest.fixture
    def ask(self, lathe, granite):
        return lambda *arguments: lathe("ask", "-m", granite, "-o", "temperature", "0", "--json", *arguments)

    def test_the_sum_is_answered_by_way_of_calculate_with_no_token_processed_twice(self, ask, lathe):
        done = ask("What is 1234 * 4346?")
        assert [call["name"] for call in events(done, "tool_call")] == ["calculate"]
        assert "5362964" in "".join(event["text"] for event in events(done, "text")).replace(",", "")
        first, second = events(done, "step")
        unread = 2  # a required call ends without a pass over its last sampled token and the forced closer
        assert second["cached_tokens"] >= first["prompt_tokens"] + first["output_tokens"] - unread
        again = lathe("ask", "-c", "--json", "-o", "max_tokens", "4", "What is 1234 * 4347?")  # given the same tool
        assert events(again, "step")[0]["prompt_tokens"] > second["prompt_tokens"]

    def test_a_write_is_denied_without_a_terminal_and_made_with_yes(self, ask, workspace):
        request = ('Write the text "hello" to the file note.txt', "-T", "write_file")
        assert events(ask(*request), "approval")[0]["decision"] == "deny"
        assert list(workspace.iterdir()) == []
        ask(*request, "--yes")
        assert (workspace / "note.txt").read_text().strip() == "hello"

    def test_dictated_text_keeps_its_spelling_with_no_quotation_marks(self, ask, workspace):
        ask("Write the text hello to the file note.txt", "--yes")
        assert (workspace / "note.txt").read_text().strip() == "hello"

    def test_a_function_counts_the_rs_in_strawberry(self, ask):
        done = ask("How many r's are in the word strawberry?", "--functions", COUNT)
        assert events(done, "tool_result")[0]["output"] == 3
