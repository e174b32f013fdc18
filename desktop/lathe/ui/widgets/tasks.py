"""Async tasks and signal connections that last no longer than the widget that owns them."""

import asyncio
import sys
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from lathe.core.errors import LatheError
from lathe.core.signal import Signal

T = TypeVar("T")
_running: set[asyncio.Task[Any]] = set()
failed: Signal[tuple[LatheError, QWidget]] = Signal()
"""An error that the user should see, and the widget whose work raised it."""


def spawn(work: Coroutine[Any, Any, T], owner: QWidget) -> asyncio.Task[T]:
    """Start a task, which is cancelled if ``owner`` is deleted. A ``LatheError`` from it is shown in a dialog."""
    task = asyncio.ensure_future(work)
    _running.add(task)
    connection = owner.destroyed.connect(lambda: task.cancel())

    def ended(_: object) -> None:
        _running.discard(task)
        if isValid(owner):
            QObject.disconnect(connection)
        if not task.cancelled() and (error := task.exception()):
            _report(error, owner)

    task.add_done_callback(ended)
    return task


def perform(action: Callable[[], object], owner: QWidget) -> None:
    """Call a sync or async function for the user, with failures shown as ``spawn`` shows them."""
    try:
        outcome = action()
    except LatheError as error:
        _report(error, owner)
    else:
        if asyncio.iscoroutine(outcome):
            spawn(outcome, owner)


def listen(signal: Signal[T], listener: Callable[[T], object], owner: QObject) -> None:
    """Follow one of the app's signals until ``owner`` is deleted."""
    disconnect = signal.connect(listener)
    owner.destroyed.connect(lambda: disconnect())


async def cancel_all() -> None:
    tasks = _running - {asyncio.current_task()}
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


def _report(error: BaseException, owner: QWidget) -> None:
    if isinstance(error, LatheError) and isValid(owner):
        failed.emit((error, owner))
    else:
        sys.excepthook(type(error), error, error.__traceback__)
