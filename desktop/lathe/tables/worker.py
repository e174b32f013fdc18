"""The query process. It keeps loaded tables between calls, and is killed on Stop or when it takes too much memory."""

import atexit
import os
import queue
import subprocess
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from lathe.core.errors import ToolError
from lathe.documents.worker import ParserProcess
from lathe.system.processes import DETACHED, scrubbed_environment
from lathe.system.relaunch import module_command

IDLE_SECONDS = 300

_idle: list["QueryProcess"] = []


def run_task(task: str, path: Path | str, cancelled: threading.Event | None, **options: Any) -> Any:
    """The result of one of the tasks in ``tasks``. Calls at the same time get a process each."""
    path = Path(path).resolve()
    process = QueryProcess.take()
    request = {"task": task, "size": 0, "name": path.name, "path": str(path), **options}
    try:
        answer = process.ask(request, b"", cancelled)
    except BaseException:
        process.close()
        raise
    process.rest()
    if "error" in answer:
        raise ToolError(answer["error"])
    return answer["result"]


@atexit.register
def close_query_processes() -> None:
    while _idle:
        _idle.pop().close()


class QueryProcess(ParserProcess):
    """A document parser's process that runs the table tasks, and waits longer for the next question."""

    def __init__(self) -> None:
        inherited = {name: os.environ[name] for name in ["PYTHONPATH"] if name in os.environ}
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        command, environment = module_command("lathe.tables.tasks"), scrubbed_environment(**inherited)
        self._process = subprocess.Popen(command, env=environment, **pipes, **DETACHED)
        self._answers, self._timer = queue.SimpleQueue(), None
        threading.Thread(target=self._listen, daemon=True).start()

    @classmethod
    def take(cls) -> "QueryProcess":
        with suppress(IndexError):
            while not (process := _idle.pop()).wake():
                pass
            return process
        return cls()

    def rest(self) -> None:
        _idle.append(self)
        self._timer = threading.Timer(IDLE_SECONDS, self._retire)
        self._timer.daemon = True
        self._timer.start()

    def _retire(self) -> None:
        with suppress(ValueError):  # a call has just taken it
            _idle.remove(self)
            self.close()
