"""The processor and memory that this process may use, container limits included."""

import ctypes
import math
import os
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import psutil

T = TypeVar("T")

CGROUP = Path("/sys/fs/cgroup")
_claims: WeakKeyDictionary[Any, Callable[[Any], int]] = WeakKeyDictionary()
_claiming = threading.Lock()


@dataclass(frozen=True, slots=True)
class SystemMemory:
    """Total and available RAM. In bytes."""

    total: int
    available: int


def memory() -> SystemMemory:
    machine = psutil.virtual_memory()
    total, available = machine.total, machine.available
    if limit := _limit("memory.max"):
        total, available = min(total, limit[0]), min(available, limit[0])
    with _claiming:
        return SystemMemory(total, max(0, available - sum(claim(owner) for owner, claim in _claims.items())))


def set_aside(owner: T, claim: Callable[[T], int]) -> None:
    """While ``owner`` lives, the bytes that it has yet to allocate do not count as available."""
    with _claiming:
        _claims[owner] = claim


def release_freed_memory() -> None:
    """glibc keeps freed blocks of up to 32 MB for each thread's later use, until asked (``malloc_trim``)."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(ctypes.c_size_t(0))


def cores() -> int:
    """Physical cores: a second thread on one core only slows a model down."""
    counts = [psutil.cpu_count(logical=False) or os.cpu_count() or 1, len(_processors())]
    if limit := _limit("cpu.max"):
        counts.append(math.ceil(limit[0] / limit[1]))
    return min(counts)


class Crowd:
    """How busy other programs have kept our processors since this was made."""

    def __init__(self) -> None:
        self._start = time.monotonic()
        self._others = _seconds_used_by_others()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._start

    def free_processors(self) -> float:
        return len(_processors()) - (_seconds_used_by_others() - self._others) / max(self.seconds, 0.01)

    def quiet(self) -> bool:
        """Whether a timing taken meanwhile can be trusted."""
        return self.free_processors() > 0.8 * len(_processors())


def _seconds_used_by_others() -> float:
    times = psutil.cpu_times(percpu=True)
    ours = [times[index] for index in _processors() if index < len(times)]
    return sum(each.user + each.system + getattr(each, "nice", 0.0) for each in ours) - time.process_time()


def _processors() -> list[int]:
    if hasattr(os, "sched_getaffinity"):
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


def _limit(name: str) -> list[int]:
    """The numbers in one of Linux's control-group files, or none if it sets no limit."""
    try:
        words = (CGROUP / name).read_text().split()
    except OSError:
        return []
    return [] if "max" in words else [int(word) for word in words]
