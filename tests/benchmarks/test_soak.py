"""The soak's crash trials still run, at their smallest."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from lathe.system import sandbox


@pytest.mark.skipif(sys.platform != "linux" or not sandbox.state().available, reason="needs bubblewrap")
def test_one_kill_of_each_kind_and_one_run_of_the_undo_model_lose_nothing():
    command = [sys.executable, "-m", "benchmarks.soak", "kills", "undo", "--share", "0.001"]
    output = subprocess.check_output(command, cwd=Path(__file__).parents[2], encoding="utf-8")
    kills, undo = (json.loads(line.partition(" ")[2]) for line in output.splitlines())
    assert kills["kills"] == 5 and kills["events_shown_and_kept"] and undo["undos"]
