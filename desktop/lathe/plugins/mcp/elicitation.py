"""MCP elicitation: a server's question to the user, which a front end answers."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit


@dataclass(frozen=True, slots=True)
class Elicitation:
    """A form to fill in, or a page to open. All of it but ``server`` is the server's own text."""

    server: str
    message: str
    schema: dict[str, Any] = field(default_factory=dict)
    url: str = ""


@dataclass(frozen=True, slots=True)
class ElicitationReply:
    action: Literal["accept", "decline", "cancel"]
    content: dict[str, Any] | None = None


Elicitor = Callable[[Elicitation], Awaitable[ElicitationReply]]


async def unattended(request: Elicitation) -> ElicitationReply:
    """The elicitor where there is no one to ask."""
    return ElicitationReply("cancel")


@dataclass(frozen=True, slots=True)
class Caller:
    """The chat behind a request to a server: what the server may ask of it, and tell it, meanwhile."""

    chat: str = ""
    workspace: Path | None = None
    elicit: Elicitor = unattended
    progress: Callable[[str], None] = lambda text: None


def is_web_address(url: str) -> bool:
    """Any other scheme would have the desktop open a file or start a program."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.hostname) and url.isprintable() and "\\" not in url


def options_of(schema: Any) -> list[tuple[Any, str]]:
    """The values that a field offers, each with its title or an empty one, however the schema spells them."""
    if not isinstance(schema, dict):
        return []
    if isinstance(values := schema.get("enum"), list):
        titles = schema.get("enumNames")
        named = isinstance(titles, list) and len(titles) == len(values)
        return [(value, str(schema["enumNames"][at]) if named else "") for at, value in enumerate(values)]
    branches = schema.get("oneOf") or schema.get("anyOf") or ()
    if all(isinstance(branch, dict) and "const" in branch for branch in branches):
        return [(branch["const"], str(branch.get("title", ""))) for branch in branches]
    return []


def form_fault(schema: dict[str, Any], values: dict[str, Any]) -> str | None:
    """What is wrong with a form's values, for the person who gave them."""
    from jsonschema import FormatChecker

    from lathe.system.json_schema import SchemaValidator

    fields = {name: it if isinstance(it, dict) else {} for name, it in schema.get("properties", {}).items()}
    validator = SchemaValidator(schema)
    for name, wanted in fields.items():
        title, shape = wanted.get("title") or name, wanted.get("format")
        if name not in values or values[name] == "":
            if name in schema.get("required", ()):
                return f"{title} is needed."
        elif error := validator.error(values[name], wanted):
            return f"{title}: {error.message[:200]}."
        elif shape in _SHAPES and not FormatChecker().conforms(values[name], shape):
            return f"{title} must be {_SHAPES[shape]}."
    return None


_SHAPES = {"email": "an email address", "date": "a date, such as 2026-03-31"}
