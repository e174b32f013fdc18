"""Tool definitions and planned calls, the same for built-in tools, plugins and MCP servers."""

import hashlib
import json
from collections.abc import Awaitable, Callable
from dataclasses import asdict, dataclass
from typing import Any

from lathe.core.context import Context
from lathe.core.effects import Effect
from lathe.core.results import Result, View


@dataclass(frozen=True, slots=True)
class Definition:
    """What the model is told. ``parameters`` is the JSON Schema of an object."""

    name: str
    description: str
    parameters: dict[str, Any]

    @property
    def fingerprint(self) -> str:
        """Changes whenever the definition does."""
        return hashlib.sha256(json.dumps(asdict(self), sort_keys=True).encode()).hexdigest()[:16]


@dataclass(frozen=True, slots=True)
class Plan:
    """A call with its arguments resolved once, so that what the gate judges is what runs."""

    run: Callable[[], Awaitable[Result]]
    effects: tuple[Effect, ...] = ()
    preview: Callable[[], View | None] = lambda: None
    """What to show someone who is asked to approve the call. May read files, so call it only then."""


@dataclass(frozen=True, slots=True)
class Tool:
    """A function that a model can call: its definition, and how to plan a call to it."""

    definition: Definition
    plan: Callable[[dict[str, Any], Context], Awaitable[Plan]]
    """Given arguments that fit the schema. Changes nothing; raises ``ToolError`` to reject them."""
    group: str = "custom"
    source: str = "built in"
    trusted: bool = False
    """The caller's own code, which runs without asking. A deny rule still stops it."""

    @property
    def name(self) -> str:
        return self.definition.name
