"""A conversation as a model reads it: messages made of typed parts."""

import base64
import secrets
import string
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal


def new_id() -> str:
    """Nine letters and digits: the one shape of call id that every chat template accepts."""
    return "".join(secrets.choice(string.ascii_letters + string.digits) for _ in range(9))


@dataclass(frozen=True, slots=True)
class Text:
    type: ClassVar[str] = "text"
    text: str


@dataclass(frozen=True, slots=True)
class Thinking:
    type: ClassVar[str] = "thinking"
    text: str


@dataclass(frozen=True, slots=True)
class Call:
    """A model's request to run a tool."""

    type: ClassVar[str] = "tool_call"
    id: str
    name: str
    arguments: dict[str, Any]
    problem: str | None = None
    """Set when the call was malformed or cut off. It then never runs, and the model is told this."""


@dataclass(frozen=True, slots=True)
class Opaque:
    """Data that one kind of model wants back unchanged, such as signed thinking. Others skip it."""

    type: ClassVar[str] = "opaque"
    owner: str
    data: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Document:
    """An attached file, as its text."""

    type: ClassVar[str] = "document"
    name: str
    text: str
    path: str = ""
    """Where it was attached from, if it is a file on this machine."""


@dataclass(frozen=True, slots=True)
class Picture:
    """An image for a vision model: attached by the user, or returned by a tool."""

    type: ClassVar[str] = "picture"
    name: str
    base64: str = field(repr=False)
    media_type: str = "image/png"

    @classmethod
    def from_bytes(cls, name: str, data: bytes, media_type: str = "image/png") -> "Picture":
        return cls(name, base64.b64encode(data).decode(), media_type)

    @property
    def data(self) -> bytes:
        return base64.b64decode(self.base64)


Attachment = Document | Picture


@dataclass(frozen=True, slots=True)
class Answer:
    """The outcome of a call, as the text that the model reads."""

    id: str
    name: str
    text: str
    ok: bool = True
    denied: bool = False
    """The user or a rule refused the call."""
    pictures: tuple[Picture, ...] = ()


Part = Text | Thinking | Call | Opaque | Answer | Document | Picture
Role = Literal["system", "user", "assistant", "tool"]


@dataclass(frozen=True, slots=True)
class Message:
    """One turn. A ``tool`` message answers every call of the message before it, in call order."""

    role: Role
    parts: tuple[Part, ...]

    @classmethod
    def of(cls, role: Role, text: str) -> "Message":
        return cls(role, (Text(text),))

    @property
    def text(self) -> str:
        """What was written, after the text of each attached document."""
        documents = [f"Attached file {part.name}:\n{part.text}" for part in self.parts if isinstance(part, Document)]
        return "\n\n".join([*documents, "".join(part.text for part in self.parts if isinstance(part, Text))])

    @property
    def pictures(self) -> list[Picture]:
        return [part for part in self.parts if isinstance(part, Picture)]

    @property
    def thinking(self) -> str:
        return "".join(part.text for part in self.parts if isinstance(part, Thinking))

    @property
    def calls(self) -> list[Call]:
        return [part for part in self.parts if isinstance(part, Call)]

    @property
    def answers(self) -> list[Answer]:
        return [part for part in self.parts if isinstance(part, Answer)]
