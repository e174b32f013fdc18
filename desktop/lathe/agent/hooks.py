"""The caller's own say before and after each call."""

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from lathe.core.messages import Call
from lathe.core.results import Result
from lathe.core.tools import Tool

T = TypeVar("T")
MaybeAwaitable = T | Awaitable[T]


@dataclass(frozen=True, slots=True)
class Hooks:
    """Either may be sync or async. ``before_call`` gets one call at a time, in the model's order.

    ``before_call`` may return a changed ``Call`` to run instead, or a ``Result`` to give without
    running anything, or raise ``Denied``. What it lets through still passes the gate.
    """

    before_call: Callable[[Tool, Call], MaybeAwaitable[Any]] | None = None
    after_call: Callable[[Tool, Call, Result], MaybeAwaitable[object]] | None = None


async def settled(value: MaybeAwaitable[T]) -> T:
    return await value if inspect.isawaitable(value) else value
