"""Commands that each keep a log, share a deadline, and are not repeated once they have passed."""

import math
import os
import subprocess
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from enum import StrEnum
from pathlib import Path

from lathe.system.processes import DETACHED, kill_tree

LINES_SHOWN = 12


class Outcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    UNFINISHED = "unfinished"


class Steps:
    def __init__(self, directory: Path, logs: Path, seconds: float | None, parallel: int) -> None:
        self._directory, self._logs, self.parallel = directory, logs, parallel
        self._deadline = time.monotonic() + (math.inf if seconds is None else seconds)
        self.outcomes: set[Outcome] = set()

    def log(self, name: str) -> Path:
        return self._logs / f"{name}.log"

    def run(self, name: str, command: Sequence[str | Path], environment: Mapping[str, str] | None = None) -> bool:
        """Whether it passed, now or earlier. ``name`` is a path under the logs."""
        log, started = self.log(name), time.monotonic()
        mark = log.with_suffix(".passed")
        if mark.exists():
            print(f"{name}: passed earlier", flush=True)
            return True
        outcome = self._run(log, command, environment or {}) if started < self._deadline else Outcome.UNFINISHED
        self.outcomes.add(outcome)
        lines = [f"{name}: {outcome} ({time.monotonic() - started:.0f} s)"]
        if outcome is Outcome.PASSED:
            mark.touch()
        elif outcome is Outcome.FAILED:
            lines += [*log.read_text(errors="replace").splitlines()[-LINES_SHOWN:], f"See {log}"]
        print("\n    ".join(lines), flush=True)
        return outcome is Outcome.PASSED

    def run_all(self, commands: Mapping[str, Sequence[str | Path]], environment: Mapping[str, str]) -> bool:
        """Several at a time."""
        with ThreadPoolExecutor(self.parallel) as pool:
            try:
                return all(list(pool.map(lambda name: self.run(name, commands[name], environment), commands)))
            except KeyboardInterrupt:
                self._deadline = time.monotonic()  # start no more
                raise

    def _run(self, log: Path, command: Sequence[str | Path], environment: Mapping[str, str]) -> Outcome:
        log.parent.mkdir(parents=True, exist_ok=True)
        with (
            log.open("wb") as output,
            subprocess.Popen(
                command,
                cwd=self._directory,
                env={**os.environ, "PYTHONUNBUFFERED": "1", **environment},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                **DETACHED,
            ) as process,
        ):
            try:
                status = process.wait(None if math.isinf(self._deadline) else self._deadline - time.monotonic())
            except subprocess.TimeoutExpired:
                return Outcome.UNFINISHED
            finally:
                if process.poll() is None:
                    kill_tree(process.pid)
        return Outcome.FAILED if status else Outcome.PASSED
