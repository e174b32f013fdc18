"""Asking a person about a call."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Literal, assert_never

from lathe.core.effects import Effect, Foreign, Reach, Read, Run, Write
from lathe.core.errors import ToolError
from lathe.core.escaping import revealed
from lathe.core.messages import Call
from lathe.core.results import Code, Diff, View
from lathe.core.rules import Rule
from lathe.core.tools import Tool

Choice = Literal["once", "chat", "always", "deny"]


@dataclass(frozen=True, slots=True)
class Question:
    call: Call
    tool: Tool
    effects: tuple[Effect, ...]
    preview: View | None = None
    warnings: tuple[str, ...] = ()
    """Why this call asks when others like it may not, and what undo will not cover."""
    rules: tuple[Rule, ...] = ()
    """What "this chat" and "always" will allow."""
    choices: tuple[Choice, ...] = ("once", "deny")
    """Only those that would have an effect: no saved rule stops a call that always asks."""
    chat: str = ""
    """The chat's title."""
    waiting: int = 0
    """How many more of this step's calls are queued to ask."""
    revise: Callable[[dict[str, Any]], Awaitable["Question"]] | None = None
    """The question as it would be with other arguments. Raises ``ToolError`` if they are wrong or denied."""
    later_changes: Callable[[], Awaitable[list["Question"]]] | None = None
    """For a change to files: what this step's later changes would ask, so that all can be answered together."""

    @property
    def facts(self) -> list[tuple[str, str]]:
        """What will happen, as labels and values that are each one line and safe to show."""
        return [(label, one_line(value)) for effect in self.effects for label, value in facts(effect)]

    @property
    def arguments_text(self) -> str:
        """JSON in which nothing is invisible."""
        text = json.dumps(self.call.arguments, ensure_ascii=False, indent=2)
        if revealed(text) == text:
            return text
        return "".join(letter if revealed(letter) == letter else json.dumps(letter)[1:-1] for letter in text)

    @property
    def shows_arguments(self) -> bool:
        """Whether the facts and the preview leave something out."""
        runs = any(isinstance(effect, Run) for effect in self.effects) and "timeout" not in self.call.arguments
        return self.tool.source != "built in" or not (runs or isinstance(self.preview, Diff | Code))


@dataclass(frozen=True, slots=True)
class Decision:
    choice: Choice
    reason: str = ""
    """Goes back to the model with a denial."""
    by: str = "user"
    arguments: dict[str, Any] | None = None
    """The arguments to run instead, if the person changed them."""
    rules: tuple[Rule, ...] | None = None
    """The rules to keep instead of the question's, if the person changed them."""
    later: tuple[tuple[Question, "Decision"], ...] = ()
    """Answers to the question's ``later_changes``. A call that has changed by the time its turn comes asks again."""


Approver = Callable[[Question], Awaitable[Decision]]


async def nobody(question: Question) -> Decision:
    """The approver where there is no one to ask."""
    reason = " ".join(("This call needs approval, and there is no one to ask.", *question.warnings))
    return Decision("deny", reason, by="nobody to ask")


def facts(effect: Effect) -> list[tuple[str, str]]:
    match effect:
        case Read():
            return [("Read", str(effect.path))]
        case Write():
            return [("Write", str(effect.path))]
        case Reach():
            request = [("Request", f"{effect.method} {effect.url}")] if effect.url else []
            return [("Host", effect.host), *request]
        case Run():
            access = "may change the workspace" if effect.writes else "only reads the workspace"
            return [
                ("Run", json.dumps(effect.command, ensure_ascii=False)),
                ("In", str(effect.folder)),
                ("Access", f"{access}; {'uses the network' if effect.network else 'needs no network'}"),
            ]
        case Foreign():
            return [("Code from", effect.source)]
        case _:
            assert_never(effect)


def parse_arguments(text: str) -> dict[str, Any]:
    """Arguments as a person typed them."""
    try:
        arguments = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ToolError(f"The arguments are not valid JSON: {error}.") from None
    if not isinstance(arguments, dict):
        raise ToolError('The arguments must be a JSON object, such as {"path": "notes.txt"}.')
    return arguments


def one_line(text: str) -> str:
    """Untrusted text that cannot pass itself off as a second line of the question."""
    return revealed(text).replace("\n", "\\n").replace("\t", "\\t")
