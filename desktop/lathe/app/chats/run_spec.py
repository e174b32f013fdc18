"""The one value that describes a run. The window, command line, Python API, server and benchmarks all make one."""

from dataclasses import dataclass, field
from typing import Any

from lathe.agent.hooks import Hooks
from lathe.core.approval import Approver, nobody
from lathe.core.events import Event, Prompt
from lathe.core.model import LanguageModel, ToolChoice
from lathe.core.tools import Tool
from lathe.store.setup import Setup


@dataclass(frozen=True, slots=True)
class TurnOptions:
    """Who decides on a turn's calls, and what the turn is held to."""

    approver: Approver = nobody
    hooks: Hooks = field(default_factory=Hooks)
    max_steps: int | None = None
    tool_choice: ToolChoice = "auto"
    response_schema: dict[str, Any] | None = None
    grounded: bool = False
    """Look in the workspace for the model, while the chat's file tools are on, and guide a small model's calls."""


@dataclass(frozen=True, slots=True)
class RunSpec:
    """A prompt with all that it runs with. Give it to ``Chat.start``, ``Chat.ask`` or ``ChatManager.run``."""

    prompt: Prompt
    setup: Setup | None = None
    """The model, system prompt, tools and folder, which the chat then keeps. ``None`` is the chat's own."""
    options: TurnOptions = field(default_factory=TurnOptions)
    model: LanguageModel | None = None
    """Used in place of the model that the setup names."""
    functions: tuple[Tool, ...] = ()
    """The caller's own tools, offered beside those that the setup names."""
    history: tuple[Event, ...] = ()
    """What came before the prompt, for a chat that is not saved."""
    replaces: str | None = None
    """The id of a turn that this is another version of. That turn, and all after it, stay on their own branch."""
