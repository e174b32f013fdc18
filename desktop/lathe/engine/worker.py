"""Running llama.cpp so that an idle model leaves no OpenMP threads behind."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


def on_new_thread(work: Callable[[], T]) -> T:
    """Wait for ``work`` to be done on a thread that then ends, and takes its OpenMP team with it.

    While a process has more such threads than processors, even idle ones, libgomp sleeps at each barrier instead of
    spinning. That slows every other model by about an eighth.
    """
    with ThreadPoolExecutor(1, "lathe-compute") as thread:
        return thread.submit(work).result()
