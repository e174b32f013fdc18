"""What each API's module provides, and the parts that they share."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NoReturn

from lathe.core.messages import Call, Opaque, Text, Thinking, new_id
from lathe.core.model import Options, Request
from lathe.providers.connection import ProviderConnection

Json = dict[str, Any]
Written = Text | Thinking | Call | Opaque

CUT_OFF = "The call was cut off by the token limit, and did not run. Make it shorter."
UNNAMED = "unnamed"


@dataclass(frozen=True, slots=True)
class ModelInfo:
    """What a provider says about one of its models."""

    context_size: int | None = None
    max_output: int | None = None
    thinking: str | None = None
    """How it can be asked to think, in its own API's word."""
    relayed_to: str | None = None
    """The host that a local server passes this model's chats on to."""
    vision: bool | None = None


@dataclass(slots=True)
class PartialCall:
    """A call that is still arriving."""

    id: str = ""
    name: str = ""
    arguments: str = ""

    def finished(self, *, cut_off: bool = False) -> Call:
        identifier, name = self.id or new_id(), self.name or UNNAMED
        try:
            # A tool without parameters may get no text at all, but so may one that the limit interrupted.
            arguments = json.loads(self.arguments.strip() or ("" if cut_off else "{}"), parse_constant=_not_json)
        except (ValueError, RecursionError) as error:
            return Call(identifier, name, {}, CUT_OFF if cut_off else f"The arguments are not valid JSON: {error}.")
        if not isinstance(arguments, dict | None):
            return Call(identifier, name, {}, "The arguments must be a JSON object.")
        return Call(identifier, name, arguments or {}, None if self.name else "The call names no tool.")


class StreamReader(ABC):
    """Turns one streamed reply into parts, and keeps its totals."""

    def __init__(self, owner: str, request: Request) -> None:
        self.owner = owner
        self.request = request
        self.ended = False
        """The provider said that the reply is whole."""
        self.cut_off = False
        self.blocked: str | None = None
        """The provider's word for why it withheld the rest."""
        self.prompt_tokens: int | None = None
        self.cached_tokens = 0
        self.output_tokens: int | None = None
        self.seconds_by_part: dict[str, float] = {}
        self._drafts: list[PartialCall] = []

    @property
    def calling(self) -> bool:
        """A call has begun to arrive."""
        return bool(self._drafts)

    @abstractmethod
    def read(self, piece: Json) -> Iterator[Written]: ...

    def rest(self) -> Iterator[Written]:
        """What had to wait for the end."""
        for draft in self._drafts:
            yield draft.finished(cut_off=self.cut_off or self.blocked is not None)


class Adapter(ABC):
    """The base class that translates between Lathe's requests and one provider API's wire format."""

    reader: type[StreamReader]
    lacks: tuple[str, ...] = ()
    """The fields of ``Options`` that the API has no place for."""

    def headers(self, key: str | None) -> dict[str, str]:
        return {"authorization": f"Bearer {key}"} if key else {}

    @abstractmethod
    async def models(self, connection: ProviderConnection) -> dict[str, ModelInfo]:
        """Those that can chat, by name."""

    async def facts(self, connection: ProviderConnection, model: str) -> ModelInfo:
        return (await self.models(connection)).get(model, ModelInfo())

    @abstractmethod
    def path(self, model: str) -> str: ...

    @abstractmethod
    def body(self, model: str, request: Request, facts: ModelInfo) -> Json:
        """``request`` has been through ``portable``."""


def given(**fields: Any) -> Json:
    """Without the fields that are ``None`` or an empty list or object, which many servers refuse."""
    return {name: value for name, value in fields.items() if value not in (None, [], {})}


def thinks(options: Options) -> bool | None:
    """Whether the options switch thinking on or off, in any of their ways."""
    if options.reasoning_effort == "none" or options.thinking_budget == 0:
        return False
    return True if options.thinking is None and options.thinking_budget else options.thinking


def system_text(request: Request) -> str | None:
    return "\n\n".join(message.text for message in request.messages if message.role == "system") or None


def as_text(arguments: Any) -> str:
    """Arguments as JSON text, whether they came as that or as an object."""
    return arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)


def _not_json(word: str) -> NoReturn:
    raise ValueError(f"{word} is not a JSON value")
