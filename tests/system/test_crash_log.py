import json
import subprocess
import sys

import pytest

from lathe.system import crash_log
from lathe.system.crash_log import CrashLog
from lathe.system.paths import Paths

SECRET = "my diagnosis and sk-private"


def lathe(*arguments, patch="", doctor=None):
    """Runs the program, with ``doctor`` as the body of a function that the command calls."""
    body = "".join(f"    {line}\n" for line in (doctor or "").splitlines())
    if doctor:
        patch = f"import lathe.app.doctor as it\nasync def faulty(app):\n{body}    return []\nit.examine = faulty"
    code = f"import ctypes, logging, sys, threading\nsecret = sys.stdin.read()\n{patch}\n"
    code += "from lathe.__main__ import main\nmain()"
    return subprocess.run([sys.executable, "-c", code, *arguments], input=SECRET, capture_output=True, encoding="utf-8")


@pytest.fixture
def log(home):
    return CrashLog(Paths.under(home))


def test_failures_are_logged_by_type_and_place_with_nothing_of_the_users(log, home):
    done = lathe(
        "doctor",
        doctor="""
logging.getLogger("lathe.x").warning("Could not read %s", secret)
logging.getLogger("library").error(f"Request failed: {secret}")
thread = threading.Thread(target=lambda: int(secret))
thread.start(), thread.join()
try:
    open(secret)
except OSError as error:
    raise ExceptionGroup(secret, [KeyError(secret)]) from error
""",
    )
    text = log.read()
    for expected in ("Could not read %s", "ValueError", "CRASH", "KeyError", "FileNotFoundError ENOENT", "in faulty"):
        assert expected in text
    assert not any(word in text for word in ("diagnosis", "sk-private", sys.prefix))
    assert f"Could not read {SECRET}" in done.stderr and "Traceback" in done.stderr
    assert log.has_unseen_crash()


def test_a_native_crash_leaves_a_traceback_that_the_doctor_points_to(log):
    assert lathe("doctor", doctor="ctypes.string_at(0)").returncode != 0
    (finding,) = [it for it in json.loads(lathe("doctor", "--json").stdout) if it["subject"] == "Crash log"]
    assert (finding["detail"], finding["state"]) == (str(log.path), "note")
    assert "in faulty" in log.read() and sys.base_prefix not in log.read()


def test_a_refused_command_is_no_crash(log):
    assert lathe("nonesuch").returncode == 2
    assert (log.read(), log.has_unseen_crash()) == ("", False)


def test_the_log_rotates(log, monkeypatch):
    monkeypatch.setattr(crash_log, "LARGEST_FILE", 1000)
    log.path.parent.mkdir()
    for number in range(200):
        log.write(f"line {number}")
    assert 1000 < len(log.read()) < 2200 and log.read().endswith("line 199\n")


def test_the_doctor_reports_a_missing_llama_cpp():
    absent = """
import importlib.metadata as metadata
installed = metadata.version
metadata.version = lambda name: installed("not-installed" if name == "llama-cpp-python" else name)
sys.modules["llama_cpp"] = None
"""
    done = lathe("doctor", patch=absent)
    assert (done.returncode, done.stderr) == (1, "")
    assert "llama-cpp-python missing" in done.stdout and "llama.cpp does not load" in done.stdout
