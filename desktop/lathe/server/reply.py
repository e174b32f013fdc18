"""A reply as it grows, whichever API the client speaks, and the base of what writes it in one."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, Literal

from lathe.core.events import Approval, Event, Notice, Step, ToolResult, joined
from lathe.core.messages import Call, Text, Thinking, new_id
from lathe.server.errors import ApiError
from lathe.server.request import ApiRequest

Json = dict[str, Any]
Output = Text | Thinking | Call


class StopSequences:
    """Holds back text that may turn out to be the start of a stop sequence."""

    def __init__(self, stops: list[str]) -> None:
        self._stops = [stop for stop in stops if stop]
        self._held = ""
        self.reached: str | None = None

    def release(self, text: str) -> str:
        text = self._held + text
        self.reached = min((stop for stop in self._stops if stop in text), key=text.index, default=None)
        safe = max(0, len(text) + 1 - max(map(len, self._stops), default=1))
        self._held = "" if self.reached else text[safe:]
        return text[: text.index(self.reached) if self.reached else safe]

    def flush(self) -> str:
        text, self._held = self._held, ""
        return text


class Reply:
    """What goes to the client: text, thinking and calls, with the usage and why it ended."""

    def __init__(self, request: ApiRequest, model: str) -> None:
        self.request = request
        self.model = model
        self.id = new_id()
        self.created = int(time.time())
        self.stops = StopSequences(request.body.stop)
        self.calls: list[Call] = []
        """Those for the client to run."""
        self._pieces: list[Output] = []
        self._made: dict[str, Json] = {}
        self._steps: list[Step] = []
        self._notices = list(request.notices)

    def take(self, event: Event) -> list[Output]:
        """Note an event, and give what it adds to the reply."""
        pieces = [piece for piece in self._read(event) if isinstance(piece, Call) or piece.text]
        self._pieces += pieces
        return pieces

    @property
    def parts(self) -> list[Output]:
        return joined(self._pieces)

    def written(self, kind: type[Text] | type[Thinking]) -> str:
        return "".join(piece.text for piece in self._pieces if isinstance(piece, kind))

    @property
    def finish(self) -> Literal["length", "tool_calls", "stop"]:
        if self._steps and self._steps[-1].finish == "length":
            return "length"
        return "tool_calls" if self.calls else "stop"

    @property
    def usage(self) -> tuple[int, int, int]:
        """The tokens of the prompts, those of them that were cached, and those of the output."""
        return (
            sum(step.prompt_tokens for step in self._steps),
            sum(step.cached_tokens for step in self._steps),
            sum(step.output_tokens for step in self._steps),
        )

    @property
    def extras(self) -> Json:
        """Lathe's own fields, which every API's last object has."""
        made = {"calls": list(self._made.values())} if self.request.body.mode == "tools" else {}
        return made | ({"notices": self._notices} if self._notices else {})

    def _read(self, event: Event) -> Iterator[Output]:
        if isinstance(event, Thinking | Call | Step):
            yield Text(self.stops.flush())
        if isinstance(event, Text):
            yield Text(self.stops.release(event.text))
        elif isinstance(event, Thinking):
            yield event
        elif isinstance(event, Step):
            self._steps.append(event)
        elif isinstance(event, Notice):
            self._notices.append(event.text)
        elif isinstance(event, Call) and self.request.body.mode == "tools":
            self._made[event.id] = {"id": event.id, "name": event.name, "arguments": event.arguments}
        elif isinstance(event, Call) and event.problem:
            self._notices.append(f"A call to {event.name} is left out. {event.problem}")
        elif isinstance(event, Call) and not (self.calls and self.request.one_call):
            self.calls.append(event)
            yield event
        elif isinstance(event, Approval) and event.id in self._made:
            self._made[event.id] |= {"decision": event.decision, "by": event.by}
            if event.arguments is not None:
                self._made[event.id]["arguments"] = event.arguments
        elif isinstance(event, ToolResult) and event.id in self._made:
            self._made[event.id] |= event.result.to_json()


class ReplyWriter(ABC):
    """Writes a ``Reply`` in one API's JSON: whole, or as the events of a stream."""

    last_line = ""

    def __init__(self, reply: Reply) -> None:
        self.reply = reply

    @abstractmethod
    def whole(self) -> Json: ...

    @abstractmethod
    def opening(self) -> Iterator[Json]: ...

    @abstractmethod
    def delta(self, piece: Output) -> Iterator[Json]: ...

    @abstractmethod
    def closing(self) -> Iterator[Json]: ...

    def failure(self, error: ApiError) -> Json:
        return error.body()


class BlockWriter(ReplyWriter):
    """For an API that streams a reply as numbered blocks, each with a start, deltas and an end."""

    index = -1
    _open: type | None = None

    @abstractmethod
    def start_block(self, piece: Output) -> Iterator[Json]: ...

    @abstractmethod
    def block_delta(self, piece: Output) -> Json: ...

    @abstractmethod
    def end_block(self, part: Output) -> Iterator[Json]: ...

    def delta(self, piece: Output) -> Iterator[Json]:
        if isinstance(piece, Call) or type(piece) is not self._open:
            yield from self.closing_block()
            self.index, self._open = self.index + 1, type(piece)
            yield from self.start_block(piece)
        yield self.block_delta(piece)

    def closing_block(self) -> Iterator[Json]:
        if self._open:
            yield from self.end_block(self.reply.parts[self.index])
