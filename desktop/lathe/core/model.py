"""What the loop needs from a model, local or remote."""

import datetime
from collections.abc import AsyncGenerator
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from lathe.core.events import ModelEvent
from lathe.core.messages import Message
from lathe.core.tools import Definition


@dataclass(frozen=True, slots=True)
class Options:
    """Sampling settings. ``None`` leaves the choice to the model."""

    temperature: float | None = None
    top_p: float | None = None
    top_k: int | None = None
    min_p: float | None = None
    repeat_penalty: float | None = None
    seed: int | None = None
    max_tokens: int | None = None
    thinking: bool | None = None


@dataclass(frozen=True, slots=True)
class Named:
    """The ``tool_choice`` that requires a call to this tool."""

    name: str


ToolChoice = Literal["auto", "required", "none"] | Named


@dataclass(frozen=True, slots=True)
class Request:
    """Messages are an optional system one, then user, assistant and tool ones in a well-formed order."""

    messages: tuple[Message, ...]
    tools: tuple[Definition, ...] = ()
    """Listed in the prompt, even when ``tool_choice`` is ``"none"``, so that the cache holds."""
    unlisted_tools: tuple[Definition, ...] = ()
    """Callable too, but made known by a message: listing them would rewrite the cached prompt."""
    tool_choice: ToolChoice = "auto"
    options: Options = field(default_factory=Options)
    response_schema: dict[str, Any] | None = None
    """A JSON Schema that the answer's text must fit."""
    chat_id: str = ""
    date: datetime.date = field(default_factory=datetime.date.today)
    """Today's date for templates that print it. Fixed for a chat, so that the cache survives midnight."""


class LanguageModel(Protocol):
    """A chat model, local or remote."""

    @property
    def name(self) -> str: ...

    def stream(self, request: Request) -> AsyncGenerator[ModelEvent, None]:
        """One reply, ending with a ``Step``. Closing or cancelling it frees the model at once."""

    async def context_size(self) -> int | None:
        """How many tokens a prompt and its reply may hold together, if known."""

    async def count(self, content: Request | str) -> int:
        """The tokens in a whole rendered request, or in plain text."""

    async def warm(self, request: Request) -> None:
        """Get ready for a request that will start like this one. Only a hint: doing nothing is right too."""

    async def close(self) -> None: ...
