"""Blocking work that may never return."""

import asyncio
import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


async def in_thread(work: Callable[[], T]) -> T:
    """Like ``asyncio.to_thread``, but work that hangs holds no pool slot and does not stop Lathe from exiting."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()
    threading.Thread(target=contextvars.copy_context().run, args=(fulfil, future, work), daemon=True).start()
    return await asyncio.wrap_future(future)


def fulfil(future: Future[T], work: Callable[[], T]) -> None:
    """Do the work on this thread, and give its outcome to a future that is running."""
    try:
        future.set_result(work())
    except (SystemExit, StopIteration) as error:  # neither can cross into the event loop as itself
        future.set_exception(RuntimeError(repr(error)))
    except BaseException as error:
        future.set_exception(error)
