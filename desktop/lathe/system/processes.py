"""Child processes that are given no keys and no input, cannot flood us, and leave nothing running."""

import asyncio
import codecs
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from lathe.core.context import Finished
from lathe.core.errors import ToolError
from lathe.system.batch_files import is_batch_file, through_cmd
from lathe.system.keychain import LONGEST_KEY
from lathe.system.masking import Redact, safe_cut
from lathe.system.threads import in_thread

LONGEST_OUTPUT = 100_000
"""In characters. Of longer output, the start and the end are kept."""

DETACHED: dict[str, Any]
"""Options for ``Popen``: a process group of its own, and no terminal or console window."""
if sys.platform == "win32":
    DETACHED = {"creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    DETACHED = {"start_new_session": True}

CONSOLE_ENCODING = "oem" if sys.platform == "win32" else "utf-8"

_INHERITED = {
    *("PATH", "HOME", "USER", "LOGNAME", "SHELL", "LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "TZ", "TMPDIR"),
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "TEMP", "TMP", "USERNAME", "USERPROFILE"),
    *("APPDATA", "LOCALAPPDATA", "PROGRAMDATA", "PROGRAMFILES", "PROCESSOR_ARCHITECTURE", "NUMBER_OF_PROCESSORS"),
    *("HOMEDRIVE", "HOMEPATH", "PROGRAMFILES(X86)", "PROGRAMW6432"),
}


def scrubbed_environment(**extra: str) -> dict[str, str]:
    """Only the variables that programs need to start. Any other might hold a key."""
    return {name: value for name, value in os.environ.items() if name.upper() in _INHERITED} | extra


def most_program_memory() -> int:
    """What a program and all that it starts may commit on Windows: half of the machine's memory."""
    return psutil.virtual_memory().total // 2


def start_tree(command: Sequence[str], *, most_memory: int | None = None, **options: Any) -> "subprocess.Popen[bytes]":
    """``Popen``, for a process whose whole tree ``kill_tree`` can end: by its group, or on Windows its job object."""
    if sys.platform == "win32":
        from lathe.system import job_object

        flags = DETACHED["creationflags"] | job_object.CREATE_SUSPENDED
        process = subprocess.Popen(command, creationflags=flags, **options)
        job_object.adopt(process, most_memory)
        return process
    return subprocess.Popen(command, **DETACHED, **options)


def kill_tree(pid: int) -> list[psutil.Process]:
    """End a process that ``start_tree`` started, and all that it started. Returns those, without waiting."""
    family: list[psutil.Process] = []
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        family = [root, *root.children(recursive=True)]
    # A job or a group also holds those whose parent has already gone.
    if sys.platform == "win32":
        from lathe.system import job_object

        for member in set(job_object.terminate(pid)) - {process.pid for process in family}:
            with suppress(psutil.Error):
                family.append(psutil.Process(member))
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)
    for process in family:
        with suppress(psutil.Error):
            process.kill()
    return family


def launchable(command: Sequence[str], environment: Mapping[str, str]) -> tuple[list[str], dict[str, str]]:
    """The command and environment to give the system, so that every argument arrives as text."""
    if sys.platform == "win32" and is_batch_file(command[0]):
        shell, line = through_cmd(command)
        return shell, {**environment, **line}
    return list(command), dict(environment)


def start_process(
    command: Sequence[str],
    *,
    folder: Path | None = None,
    environment: Mapping[str, str] | None = None,
    stdin: int = subprocess.DEVNULL,
) -> "subprocess.Popen[bytes]":
    """Start a program outside the sandbox, with its output and its errors on one pipe."""
    try:
        launched, variables = launchable(command, scrubbed_environment() if environment is None else environment)
        return start_tree(
            launched,
            most_memory=most_program_memory(),
            cwd=folder,
            env=variables,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
    except (OSError, ValueError) as error:
        raise ToolError(f"Cannot start {Path(command[0]).name}: {getattr(error, 'strerror', error)}.") from None


async def run_process(
    command: Sequence[str],
    *,
    folder: Path | None = None,
    environment: Mapping[str, str] | None = None,
    timeout: float | None = None,
    on_output: Callable[[str], None] = lambda text: None,
    redact: Redact = lambda text: text,
    stdin: int = subprocess.DEVNULL,
) -> Finished:
    """Run a program to its end. Cancelling ends it too. ``on_output`` is called from another thread.

    Long output is never cut inside what ``redact`` would mask.
    """
    process = start_process(command, folder=folder, environment=environment, stdin=stdin)
    # Threads, because the window's event loop cannot watch child processes on every platform.
    output = _Output(process, _encoding_of(command[0]), on_output, redact)
    output.start()
    code = None
    try:
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                code = await in_thread(process.wait)
    finally:
        killed = kill_tree(process.pid)
        await in_thread(lambda: _wait_until_gone(killed, output))
    return Finished(code, output.text)


def _encoding_of(program: str) -> str:
    """Windows's own programs, such as cmd and ipconfig, write in the console's OEM code page, and so does a .bat file.

    A .cmd file is most often a shim for a program that writes UTF-8, as those of Node.js are.
    """
    windows, path = os.environ.get("SYSTEMROOT"), Path(program)
    return CONSOLE_ENCODING if windows and (path.is_relative_to(windows) or path.suffix.lower() == ".bat") else "utf-8"


def _wait_until_gone(killed: list[psutil.Process], output: threading.Thread) -> None:
    deadline = time.monotonic() + 2
    output.join(2)
    wait_for_exits(killed, deadline)


def wait_for_exits(processes: Sequence[psutil.Process], deadline: float) -> None:
    """A zombie counts as gone, since nobody may be left to reap it. ``deadline`` is on the monotonic clock."""
    for process in processes:
        with suppress(psutil.Error):
            while process.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                time.sleep(0.005)


class _Output(threading.Thread):
    def __init__(
        self, process: "subprocess.Popen[bytes]", encoding: str, show: Callable[[str], None], redact: Redact
    ) -> None:
        super().__init__(daemon=True)
        self._process = process
        self._encoding = encoding
        self._show = show
        self._redact = redact
        self._start = self._end = ""
        self._length = 0

    @property
    def text(self) -> str:
        end, extra = self._end, len(self._end) - LONGEST_OUTPUT // 2
        if extra > 0:
            end = end[safe_cut(end, extra, self._redact) :]
        dropped = self._length - len(self._start) - len(end)
        gap = f"\n[{dropped:,} characters left out]\n" if dropped else ""
        return (self._start + gap + end).replace("\r\n", "\n")

    def run(self) -> None:
        assert self._process.stdout
        decoder = codecs.getincrementaldecoder(self._encoding)("replace")
        with self._process.stdout as pipe:
            while data := os.read(pipe.fileno(), 65536):
                self._add(decoder.decode(data))
        self._add(decoder.decode(b"", final=True))
        self._process.wait()

    def _add(self, text: str) -> None:
        half = LONGEST_OUTPUT // 2
        room = max(half - len(self._start), 0)
        if 0 < room <= len(text):
            room = safe_cut(self._start + text, half, self._redact) - len(self._start)
        self._start += text[:room]
        self._end = (self._end + text[room:])[-half - LONGEST_KEY :]
        self._length += len(text)
        if text[:room]:
            self._show(text[:room])
