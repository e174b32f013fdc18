"""The pictures in a request, whether a user attached them or a tool returned them."""

from collections.abc import Callable
from dataclasses import replace

from lathe.core.messages import Answer, Message, Part, Picture, Text
from lathe.core.model import Request

PICTURE_TOKENS = 1600
"""An estimate, on the high side. Providers scale a picture down to about this much."""


def all_pictures(request: Request) -> list[Picture]:
    returned = [picture for message in request.messages for answer in message.answers for picture in answer.pictures]
    return [*(picture for message in request.messages for picture in message.pictures), *returned]


def prompt_pictures(request: Request) -> list[Picture]:
    """Those that the user is asking about now, which a reply cannot do without."""
    return next((message.pictures for message in reversed(request.messages) if message.role == "user"), [])


def without_pictures(request: Request, unwanted: Callable[[Picture], bool]) -> Request:
    """With a note in place of each, so that the model does not pretend to see it."""
    return _mapped(request, lambda picture: None if unwanted(picture) else picture)


def elided(request: Request) -> Request:
    """Without the pictures' bytes, for a trace or a token estimate."""
    return _mapped(request, lambda picture: replace(picture, base64=f"({len(picture.base64):,} characters)"))


def data_url(picture: Picture) -> str:
    return f"data:{picture.media_type};base64,{picture.base64}"


def _mapped(request: Request, change: Callable[[Picture], Picture | None]) -> Request:
    def convert(part: Part) -> Part:
        if isinstance(part, Picture):
            return change(part) or Text(_note(part))
        if isinstance(part, Answer) and part.pictures:
            notes = "".join(_note(picture) for picture in part.pictures if not change(picture))
            return replace(part, text=part.text + notes, pictures=tuple(filter(None, map(change, part.pictures))))
        return part

    return replace(request, messages=tuple(Message(it.role, tuple(map(convert, it.parts))) for it in request.messages))


def _note(picture: Picture) -> str:
    return f"\n(A picture, {picture.name}, is left out here: you cannot see it.)\n"
