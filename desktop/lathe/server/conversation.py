"""A client's messages as a chat's events, from which the loop's own code makes a well-formed history."""

import base64
from collections.abc import Iterable
from functools import lru_cache

from lathe.app.chats.attachments import load_attachment
from lathe.core.errors import ToolError
from lathe.core.events import Aside, Event, Prompt, Step, ToolResult
from lathe.core.messages import Attachment, Call, Document, Message, Picture, Text, Thinking
from lathe.core.results import Image, Result
from lathe.server.errors import ApiError

Content = Text | Document | Picture


class ClientHistory:
    """A builder. Messages in a row from one side become one, since many templates want the sides to alternate."""

    def __init__(self) -> None:
        self._system: list[str] = []
        self._events: list[Event] = []
        self._used: set[str] = set()
        self._waiting: dict[str, str] = {}  # from the client's id, which may come round again, to a unique one

    @property
    def system(self) -> str:
        """Many templates refuse a late system message, so all of them go first."""
        return "\n\n".join(filter(None, self._system))

    def events(self) -> list[Event]:
        self._check_answered()
        return self._events if self._events and isinstance(self._events[0], Prompt) else [Prompt(""), *self._events]

    def say(self, role: str, content: Iterable[Content]) -> None:
        text, files = _split(content)
        if files and role != "user":
            raise ApiError(400, f"A message from the {role} can hold only text.", param="messages")
        if role == "assistant":
            self.reply(Text(f"\n\n{text}" if text and isinstance(self._last, Text) else text))
        elif role == "user":
            self._check_answered()
            if isinstance(last := self._last, Prompt):
                text, files = f"{last.text}\n\n{text}", (*last.files, *files)
                self._events.pop()
            self._events.append(Prompt(text, files=files))
        else:
            self._system.append(text)

    def reply(self, part: Text | Thinking | Call) -> None:
        if isinstance(self._last, ToolResult):
            self._check_answered()
        if isinstance(part, Call):
            unique = f"{part.id}_{len(self._events)}" if part.id in self._used else part.id
            self._waiting[part.id] = unique
            self._used.add(part.id)
            self._events.append(Call(unique, part.name, part.arguments))
        elif part.text:
            self._events.append(part)

    def result(self, call_id: str | None, content: Iterable[Content], *, failed: bool = False) -> None:
        if call_id not in self._waiting:
            raise ApiError(400, f"No open call has the id {call_id!r}.", param="messages")
        if not isinstance(self._last, ToolResult):
            self._events.append(Step(0, 0, 0, 0.0))
        text, files = _split(content)
        message = Message("tool", (*files, Text(text)))
        views = tuple(Image(picture.base64, picture.media_type) for picture in message.pictures)
        result = Result(error=message.text, views=views) if failed else Result(message.text, views=views)
        self._events.append(ToolResult(self._waiting.pop(call_id), result))

    def after_results(self, content: list[Content]) -> None:
        """What came in the same message as some results, and so opens no new turn unless it has files."""
        text, files = _split(content)
        if files:
            self.say("user", content)
        elif text:
            self._events.append(Aside(text))

    @property
    def _last(self) -> Event | None:
        return self._events[-1] if self._events else None

    def _check_answered(self) -> None:
        if self._waiting:
            raise ApiError(400, f"No tool message answers the call {next(iter(self._waiting))!r}.", param="messages")


@lru_cache(maxsize=8)  # a client sends every picture again with each turn
def attached(data: str | None, name: str) -> tuple[Attachment, ...]:
    """A picture or a file, given as base64 or a ``data:`` URL. Lathe fetches nothing and opens no path for a client."""
    try:
        raw = base64.b64decode("".join((data or "?").rpartition(";base64,")[2].split()), validate=True)
    except ValueError:
        raise ApiError(400, f"Send {name} itself, as base64 or a data: URL. Lathe fetches no URL.") from None
    try:
        return tuple(load_attachment(raw, name))
    except ToolError as error:
        raise ApiError(400, str(error)) from None


def picture(data: str | None) -> tuple[Attachment, ...]:
    found = attached(data, "the image")
    if not all(isinstance(each, Picture) for each in found):
        raise ApiError(400, "The image is not a picture. Send PNG, JPEG, GIF, WebP, TIFF or BMP.")
    return found


def _split(content: Iterable[Content]) -> tuple[str, tuple[Attachment, ...]]:
    parts = list(content)
    files = tuple(part for part in parts if not isinstance(part, Text))
    return "\n".join(part.text for part in parts if isinstance(part, Text)), files
