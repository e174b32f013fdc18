"""Everything that happens in a chat. Front ends show these, and the store keeps them.

A turn runs from a ``Prompt`` to a ``Done``. Each model step yields ``Text``, ``Thinking`` and
``Call`` parts and ends with a ``Step``; each call ends with exactly one ``ToolResult``.
"""

from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar, Literal, get_args

from lathe.core.messages import Call, Opaque, Text, Thinking, new_id
from lathe.core.results import Result


@dataclass(frozen=True, slots=True)
class Prompt:
    """The user's request. Its ``id`` names the turn that it opens."""

    type: ClassVar[str] = "prompt"
    text: str
    attachments: dict[str, str] = field(default_factory=dict)
    """The text of each attached file, by name."""
    id: str = field(default_factory=new_id)


@dataclass(frozen=True, slots=True)
class Approval:
    """The gate's decision on a call. ``by`` names the person, rule or default that made it."""

    type: ClassVar[str] = "approval"
    id: str
    decision: Literal["allow", "deny"]
    by: str
    arguments: dict[str, Any] | None = None
    """What runs, if that is not what the model wrote."""


@dataclass(frozen=True, slots=True)
class ToolResult:
    type: ClassVar[str] = "tool_result"
    id: str
    result: Result
    seconds: float = 0.0
    seen: str | None = None
    """What the model reads, if that is not the whole of ``result.text``."""


@dataclass(frozen=True, slots=True)
class Step:
    """The end of one reply from the model, and what it cost."""

    type: ClassVar[str] = "step"
    prompt_tokens: int
    cached_tokens: int
    output_tokens: int
    seconds: float
    prefill_seconds: float = 0.0
    """The part of ``seconds`` before the first token."""
    finish: Literal["stop", "length"] = "stop"
    model: str = ""
    context_size: int | None = None
    passes: int | None = None
    """Forward passes spent on the output, where known."""
    id: str = field(default_factory=new_id)

    @property
    def tokens_per_second(self) -> float:
        decoding = self.seconds - self.prefill_seconds
        return self.output_tokens / decoding if decoding > 0 else 0.0


@dataclass(frozen=True, slots=True)
class Trace:
    """Exactly what the model saw and wrote in the step with this ``id``. Comes just before it."""

    type: ClassVar[str] = "trace"
    id: str
    prompt: str
    output: str
    cached_characters: int = 0
    """How much of the start of ``prompt`` came from the cache."""
    tokens_by_part: dict[str, int] = field(default_factory=dict)
    seconds_by_part: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Aside:
    """Words from Lathe to the model, added to the end of the latest prompt or result."""

    type: ClassVar[str] = "aside"
    text: str


@dataclass(frozen=True, slots=True)
class Shortlist:
    """The tools whose definitions the prompt lists, when there are too many to list them all."""

    type: ClassVar[str] = "shortlist"
    names: list[str]


@dataclass(frozen=True, slots=True)
class Cut:
    """From here on the model no longer reads the chat's first ``turns`` turns and ``results`` results."""

    type: ClassVar[str] = "cut"
    turns: int
    results: int


@dataclass(frozen=True, slots=True)
class Notice:
    """Something that the user should know, which did not stop the turn."""

    type: ClassVar[str] = "notice"
    text: str


@dataclass(frozen=True, slots=True)
class Progress:
    """More output from the running call with this ``id``. Its result replaces it."""

    type: ClassVar[str] = "progress"
    id: str
    text: str


@dataclass(frozen=True, slots=True)
class Status:
    """What the model is busy with before it writes, such as loading or reading the prompt."""

    type: ClassVar[str] = "status"
    text: str
    fraction: float | None = None


@dataclass(frozen=True, slots=True)
class Error:
    type: ClassVar[str] = "error"
    message: str


@dataclass(frozen=True, slots=True)
class Done:
    type: ClassVar[str] = "done"
    reason: Literal["answered", "step_limit", "repeating", "length", "stopped", "interrupted", "error"]


ModelEvent = Text | Thinking | Call | Opaque | Step | Trace | Notice | Status
Event = ModelEvent | Prompt | Approval | ToolResult | Aside | Shortlist | Cut | Progress | Error | Done
Transient = Progress | Status
"""Shown while they last, and never stored."""

_EVENTS = {event.type: event for event in get_args(Event)}


def to_json(event: Event) -> dict[str, Any]:
    """The form that ``--json`` prints and the store keeps. Fields that are ``None`` are left out."""
    if isinstance(event, ToolResult):
        seen = {} if event.seen is None else {"seen": event.seen}
        return {"type": event.type, "id": event.id, **event.result.to_json(), "seconds": event.seconds, **seen}
    return {"type": event.type, **{key: value for key, value in asdict(event).items() if value is not None}}


def from_json(data: dict[str, Any]) -> Event:
    if data["type"] == ToolResult.type:
        return ToolResult(data["id"], Result.from_json(data), data["seconds"], data.get("seen"))
    event: Event = _EVENTS[data["type"]](**{key: value for key, value in data.items() if key != "type"})
    return event
