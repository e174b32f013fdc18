"""Everything that happens in a chat. Front ends show these, and the store keeps them.

A turn runs from a ``Prompt`` to a ``Done``. Each model step yields ``Text``, ``Thinking`` and
``Call`` parts and ends with a ``Step``; each call ends with exactly one ``ToolResult``.
"""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from itertools import groupby
from typing import Any, ClassVar, Literal, TypeVar, get_args

from lathe.core.messages import Attachment, Call, Document, Opaque, Picture, Text, Thinking, new_id
from lathe.core.results import Result

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Prompt:
    """The user's request. Its ``id`` names the turn that it opens."""

    type: ClassVar[str] = "prompt"
    text: str
    attachments: dict[str, str] = field(default_factory=dict)
    """Text by file name, as format 1 held attachments. Read ``attached``, which includes these."""
    id: str = field(default_factory=new_id)
    files: tuple[Attachment, ...] = ()

    @property
    def attached(self) -> tuple[Attachment, ...]:
        return (*(Document(name, text) for name, text in self.attachments.items()), *self.files)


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
    """What the model that made the call read, if that was not the whole of ``result.text``."""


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
class Lookup:
    """Retrieved context: what Lathe itself read in the workspace for the model, before the turn's first step."""

    type: ClassVar[str] = "lookup"
    id: str
    """Of its entry in the log."""
    summary: str
    """One line for the user."""
    text: str
    """Exactly what the model is given, ahead of the prompt."""
    sources: list[dict[str, Any]] = field(default_factory=list)
    """The absolute ``path`` and the ``page`` (or ``None``) of each passage and table in it."""
    host: str | None = None
    """The provider that the user agreed to send it to, if it left this machine."""
    folder: str = ""


@dataclass(frozen=True, slots=True)
class Shortlist:
    """The tools whose definitions the prompt lists, when there are too many to list them all."""

    type: ClassVar[str] = "shortlist"
    names: list[str]


@dataclass(frozen=True, slots=True)
class Cut:
    """Context truncation: the branch's first ``turns`` turns and ``results`` results are no longer read.

    It binds only a model whose prompts have the same ``limit``. Any other works out a cut of its own.
    """

    type: ClassVar[str] = "cut"
    turns: int
    results: int
    last_turn: str | None = None
    last_result: str | None = None
    """The ids of the latest turn and result that are left out."""
    limit: int | None = None
    summary: str | None = None
    """What the model reads in place of the turns that are left out."""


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
Event = ModelEvent | Prompt | Approval | ToolResult | Aside | Lookup | Shortlist | Cut | Progress | Error | Done
Transient = Progress | Status
"""Shown while they last, and never stored."""

_ATTACHMENTS = {kind.type: kind for kind in (Document, Picture)}
_EVENTS = {event.type: event for event in get_args(Event)}


def to_json(event: Event) -> dict[str, Any]:
    """The form that ``--json`` prints and the store keeps. Fields that are ``None`` are left out."""
    if isinstance(event, ToolResult):
        seen = {} if event.seen is None else {"seen": event.seen}
        return {"type": event.type, "id": event.id, **event.result.to_json(), "seconds": event.seconds, **seen}
    if isinstance(event, Prompt):
        files = {"files": [{"type": file.type, **asdict(file)} for file in event.files]} if event.files else {}
        return {"type": event.type, "text": event.text, "attachments": event.attachments, "id": event.id, **files}
    return {"type": event.type, **{key: value for key, value in asdict(event).items() if value is not None}}


def from_json(data: dict[str, Any]) -> Event:
    if data["type"] == ToolResult.type:
        return ToolResult(data["id"], Result.from_json(data), data["seconds"], data.get("seen"))
    if "files" in data:
        data = {**data, "files": tuple(_tagged(_ATTACHMENTS, file) for file in data["files"])}
    event: Event = _tagged(_EVENTS, data)
    return event


def _tagged(kinds: dict[str, Any], data: dict[str, Any]) -> Any:
    return kinds[data["type"]](**{key: value for key, value in data.items() if key != "type"})


def joined(events: Iterable[T]) -> list[T]:
    """With each run of streamed text or thinking as one event."""
    whole: list[Any] = []
    for kind, run in groupby(events, type):
        if kind is Text or kind is Thinking:
            whole.append(kind("".join(piece.text for piece in run if isinstance(piece, Text | Thinking))))
        else:
            whole += run
    return whole
