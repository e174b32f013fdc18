"""What the loop needs from a model, local or remote."""

import datetime
from collections.abc import AsyncGenerator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, runtime_checkable

from lathe.core.errors import ModelError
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
    presence_penalty: float | None = None
    frequency_penalty: float | None = None
    reasoning_effort: str | None = None
    """Such as ``"low"`` or ``"high"``, for a model whose template takes it. ``"none"`` turns thinking off."""
    thinking_budget: int | None = None
    """The most tokens of thinking, after which the model has to answer."""
    template_variables: Mapping[str, Any] | None = None
    """More variables for a local model's chat template: the API's ``chat_template_kwargs``."""


@dataclass(frozen=True, slots=True)
class Named:
    """The ``tool_choice`` that requires a call to this tool."""

    name: str


ToolChoice = Literal["auto", "required", "none"] | Named


@dataclass(frozen=True, slots=True)
class Request:
    """Messages are an optional system one, then user, assistant and tool ones in a well-formed order.

    A local model goes on with a last message that is the assistant's, and gives only what it adds.
    """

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
    argument_schemas: Mapping[str, dict[str, Any]] = field(default_factory=dict)
    """By tool name, a narrower JSON Schema for its arguments. Only a local model's grammar sees it, never a prompt."""
    callable_tools: tuple[str, ...] | None = None
    """Limits a local model's grammar to these tools. The others stay in the prompt."""
    max_calls: int | None = None
    """A local model's reply ends after this many calls."""
    raw: bool = False
    """A text completion, for a local model: the last message is the whole prompt, and its special tokens count."""


class BlindModelError(ModelError):
    """The prompt has a picture, and the model has no vision."""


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


@runtime_checkable
class ChoiceScorer(Protocol):
    """A model that can also choose among a few options, as a classifier, for the price of reading the prompt."""

    name: str

    async def score(self, request: Request, choices: Sequence[str]) -> list[float]:
        """The log-probability of each choice as the start of the reply, with thinking off.

        A choice counts up to the first token that no other shares. All that comes before the last user message is
        cached, and no chat loses its own cached state.
        """
