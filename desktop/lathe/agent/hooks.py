"""Hooks: the caller's callbacks before and after each tool call."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from lathe.core.messages import Call
from lathe.core.results import Result
from lathe.core.tools import Tool


@dataclass(frozen=True, slots=True)
class Hooks:
    """Either may be sync or async. ``before_call`` gets one call at a time, in the model's order.

    ``before_call`` may return a changed ``Call`` to run instead, or a ``Result`` to give without
    running anything, or raise ``Denied``. What it lets through still passes the gate.
    """

    before_call: Callable[[Tool, Call], Any] | None = None
    after_call: Callable[[Tool, Call, Result], object] | None = None


async def settled(value: Any) -> Any:
    return await value if inspect.isawaitable(value) else value
