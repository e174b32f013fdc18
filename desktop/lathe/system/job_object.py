"""Windows job objects, which hold a process and all that it starts. They bound only its life and its memory."""

import ctypes
import subprocess
import sys
import threading
from typing import Any

import psutil

assert sys.platform == "win32"

import pywintypes  # noqa: E402
import win32job  # noqa: E402

CREATE_SUSPENDED = 0x4
_jobs: dict[int, Any] = {}
"""By the id of each job's first process. Windows ends a job's processes when Lathe's handle closes, as in a crash."""
_lock = threading.Lock()


def adopt(process: "subprocess.Popen[bytes]", most_memory: int | None) -> None:
    """Put a process that was started suspended into a new job, and only then let it run."""
    try:
        job: Any = win32job.CreateJobObject(None, "")  # type: ignore[func-returns-value]  # its stub is wrong
        limits = win32job.QueryInformationJobObject(job, win32job.JobObjectExtendedLimitInformation)
        flags = win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | win32job.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
        if most_memory:
            flags |= win32job.JOB_OBJECT_LIMIT_JOB_MEMORY
            limits["JobMemoryLimit"] = most_memory
        limits["BasicLimitInformation"]["LimitFlags"] = flags
        win32job.SetInformationJobObject(job, win32job.JobObjectExtendedLimitInformation, limits)
        win32job.AssignProcessToJobObject(job, process._handle)  # type: ignore[attr-defined]
        with _lock:
            for pid in [pid for pid, old in _jobs.items() if not _members(old)]:
                del _jobs[pid]
            _jobs[process.pid] = job
        psutil.Process(process.pid).resume()
    except (pywintypes.error, psutil.Error) as error:
        process.kill()
        raise ctypes.WinError(getattr(error, "winerror", None)) from error


def terminate(pid: int) -> list[int]:
    """End the job that began with this process, if there is one. Returns the ids of the processes that it held."""
    with _lock:
        job = _jobs.pop(pid, None)
    if job is None:
        return []
    members = _members(job)
    win32job.TerminateJobObject(job, 1)
    return members


def _members(job: Any) -> list[int]:
    return list(win32job.QueryInformationJobObject(job, win32job.JobObjectBasicProcessIdList))
