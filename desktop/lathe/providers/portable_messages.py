"""Making a chat that any model may have written acceptable to the one that reads it next."""

import hashlib
import json
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, assert_never

from lathe.core.messages import Answer, Call, Document, Message, Opaque, Part, Picture, Text, Thinking
from lathe.core.model import Named, Request
from lathe.core.tools import Definition
from lathe.providers.schemas import tool_schema
from lathe.system.keychain import Keychain

_ANY_ID = re.compile(r"[A-Za-z0-9_-]{1,40}")
_MISTRAL_ID = re.compile(r"[A-Za-z0-9]{9}")


def portable(request: Request, owner: str, keychain: Keychain) -> Request:
    """With every tool listed, keys masked, documents as text, and only ``owner``'s opaque parts.

    Names, ids and schemas are ones that each API accepts.
    """
    id_shape = _MISTRAL_ID if "stral" in owner.lower() else _ANY_ID  # Mistral, Devstral, Codestral and the rest

    def wire_id(identifier: str) -> str:
        return identifier if id_shape.fullmatch(identifier) else _digest(identifier)

    def convert(part: Part) -> Part:
        match part:
            case Text() | Thinking() | Document():
                return replace(part, text=keychain.redact(part.text))
            case Call():
                arguments = masked_arguments(part, keychain)
                return replace(part, id=wire_id(part.id), name=wire_name(part.name), arguments=arguments)
            case Answer():
                return replace(part, id=wire_id(part.id), name=wire_name(part.name), text=keychain.redact(part.text))
            case Opaque() | Picture():
                return part
            case _:
                assert_never(part)

    def converted(message: Message) -> Message:
        parts: tuple[Part, ...] = (*message.pictures, Text(message.text)) if message.role == "user" else message.parts
        return Message(message.role, tuple(map(convert, parts)))

    def fitted(tool: Definition) -> Definition:
        return replace(tool, name=wire_name(tool.name), parameters=tool_schema(tool.parameters))

    own = without_opaque(request, lambda part: part.owner != owner)
    tools = {tool.name: fitted(tool) for tool in (*request.tools, *request.unlisted_tools)}
    choice = request.tool_choice
    return replace(
        request,
        messages=tuple(map(converted, own.messages)),
        tools=tuple(tools.values()),
        unlisted_tools=(),
        tool_choice=Named(wire_name(choice.name)) if isinstance(choice, Named) else choice,
    )


def without_opaque(request: Request, unwanted: Callable[[Opaque], bool]) -> Request:
    messages = [
        Message(message.role, tuple(p for p in message.parts if not (isinstance(p, Opaque) and unwanted(p))))
        for message in request.messages
    ]
    return replace(request, messages=tuple(messages))


def masked_arguments(call: Call, keychain: Keychain) -> dict[str, Any]:
    return dict(json.loads(keychain.redact_json(json.dumps(call.arguments))))


def wire_name(name: str) -> str:
    """The name itself if every API accepts it, or else a likeness that no other name shares."""
    if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_-]{0,63}", name):
        return name
    return f"_{re.sub('[^A-Za-z0-9]', '_', name)[:50]}_{_digest(name)}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:9]
