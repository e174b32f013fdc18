"""Asking a person about a call."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Literal

from lathe.core.effects import Effect
from lathe.core.messages import Call
from lathe.core.results import View
from lathe.core.tools import Tool


@dataclass(frozen=True, slots=True)
class Question:
    call: Call
    tool: Tool
    effects: tuple[Effect, ...]
    preview: View | None = None


@dataclass(frozen=True, slots=True)
class Decision:
    choice: Literal["once", "chat", "always", "deny"]
    reason: str = ""
    """Goes back to the model with a denial."""
    by: str = "user"
    arguments: dict[str, Any] | None = None
    """The arguments to run instead, if the person changed them."""


Approver = Callable[[Question], Awaitable[Decision]]


async def nobody(question: Question) -> Decision:
    """The approver where there is no one to ask."""
    return Decision("deny", "This call needs approval, and there is no one to ask.", by="nobody to ask")
