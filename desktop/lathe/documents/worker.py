"""The parser's process. It is reused, and is killed on Stop, at a timeout or when it takes too much memory.

A request is a line of JSON and then the file's bytes. The answer is a line of JSON, never a pickle: the file may be
hostile.
"""

import atexit
import json
import os
import queue
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import psutil

from lathe.core.errors import ToolError
from lathe.system.processes import kill_tree, scrubbed_environment, start_tree
from lathe.system.relaunch import module_command

LONGEST_PARSE = 120
"""In seconds."""
MOST_MEMORY = 2 * 10**9


class WorkerPool:
    """Child processes that run one module's tasks. Calls at the same time get one each, and idle ones end."""

    def __init__(self, module: str, idle_seconds: float) -> None:
        self.idle_seconds = idle_seconds
        self._module = module
        self._idle: list[ParserProcess] = []
        atexit.register(self.close)

    def call(self, task: str, data: bytes, name: str, cancelled: threading.Event | None, **options: Any) -> Any:
        """Blocks until the task has its result."""
        process = self._take()
        try:
            answer = process.ask({"task": task, "size": len(data), "name": name, **options}, data, cancelled)
        except BaseException:
            process.close()
            raise
        process.sleep(self.idle_seconds, lambda: self._retire(process))
        self._idle.append(process)
        if "error" in answer:
            raise ToolError(answer["error"])
        return answer["result"]

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _take(self) -> "ParserProcess":
        with suppress(IndexError):
            while not (process := self._idle.pop()).wake():
                pass
            return process
        return ParserProcess(self._module)

    def _retire(self, process: "ParserProcess") -> None:
        with suppress(ValueError):  # a call has just taken it
            self._idle.remove(process)
            process.close()


PARSERS = WorkerPool("lathe.documents.parsing", idle_seconds=30)


class ParserProcess:
    """A child process that parses one file at a time."""

    def __init__(self, module: str) -> None:
        self._process = start_tree(
            module_command(module),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=scrubbed_environment(**{name: os.environ[name] for name in ["PYTHONPATH"] if name in os.environ}),
        )
        self._answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._timer: threading.Timer | None = None
        threading.Thread(target=self._listen, daemon=True).start()

    def wake(self) -> bool:
        """False if it ended while it was idle."""
        if self._timer:
            self._timer.cancel()
            if self._process.poll() is not None:
                self.close()
                return False
        return True

    def sleep(self, seconds: float, then: Callable[[], None]) -> None:
        """``then`` is called unless ``wake`` comes first."""
        self._timer = threading.Timer(seconds, then)
        self._timer.daemon = True
        self._timer.start()

    def ask(self, request: dict[str, Any], data: bytes, cancelled: threading.Event | None) -> Any:
        assert self._process.stdin
        name, deadline = request["name"], time.monotonic() + LONGEST_PARSE
        with suppress(OSError):  # it has ended, which the empty answer tells
            self._process.stdin.writelines([json.dumps(request).encode(), b"\n", data])
            self._process.stdin.flush()
        while not (cancelled and cancelled.is_set()):
            with suppress(queue.Empty):
                if (line := self._answers.get(timeout=0.05)).endswith(b"\n"):
                    return json.loads(line)
                raise ToolError(f"{name} cannot be read: the parser crashed on it. It may be damaged.")
            if time.monotonic() > deadline:
                raise ToolError(f"{name} takes too long to read. The limit is {LONGEST_PARSE} seconds.")
            if self._memory() > MOST_MEMORY:
                raise ToolError(f"{name} takes too much memory to read. The limit is {MOST_MEMORY // 10**9} GB.")
        raise ToolError(f"Reading {name} was stopped.")

    def close(self) -> None:
        assert self._process.stdin
        if self._process.poll() is None:
            kill_tree(self._process.pid)
        self._process.wait()
        with suppress(OSError):
            self._process.stdin.close()

    def _memory(self) -> int:
        with suppress(psutil.Error):
            root = psutil.Process(self._process.pid)
            # On Windows the Python of a virtual environment is a launcher, whose child does the work.
            return sum(it.memory_info().rss for it in [root, *(root.children() if psutil.WINDOWS else [])])
        return 0

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            for line in pipe:
                self._answers.put(line)
        self._answers.put(b"")
