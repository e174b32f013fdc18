"""A quick score of how well a model calls tools. The tools are made up, and nothing is run."""

import json
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from typing import Any

from lathe.app import App
from lathe.core.messages import Answer, Call, Message, Text
from lathe.core.model import LanguageModel, Request
from lathe.core.tools import Definition

MOST_TOKENS = 2048
Use = tuple[str, dict[str, Any]]


def _tool(name: str, description: str, **properties: dict[str, Any]) -> Definition:
    return Definition(name, description, {"type": "object", "properties": properties, "required": list(properties)})


_TEXT = {"type": "string"}
TOOLS = (
    _tool("get_weather", "Get the current weather in a city.", city=_TEXT),
    _tool("track_parcel", "Find where a parcel is.", tracking_code=_TEXT),
    _tool(
        "add_task",
        "Add a task to the to-do list.",
        title=_TEXT,
        priority={"type": "string", "enum": ["low", "normal", "high"]},
        due_in_days={"type": "integer"},
    ),
    _tool("add_numbers", "Add up a list of numbers.", numbers={"type": "array", "items": {"type": "number"}}),
)


@dataclass(frozen=True, slots=True)
class Case:
    """One prompt of the tool-calling check, and the calls or words that pass it."""

    skill: str
    prompt: str
    calls: list[Use] = field(default_factory=list)
    """In any order. A text argument passes if it contains this text."""
    earlier: tuple[Message, ...] = ()
    """What came after the prompt."""
    says: str = ""


CASES = (
    Case("Makes a call", "What is the weather in Lisbon right now?", [("get_weather", {"city": "Lisbon"})]),
    Case("Picks the right tool", "Where is my parcel ZX-4471-Q?", [("track_parcel", {"tracking_code": "ZX-4471-Q"})]),
    Case(
        "Fills in typed arguments",
        "Add a high priority task to renew my passport, due in 14 days.",
        [("add_task", {"title": "passport", "priority": "high", "due_in_days": 14})],
    ),
    Case("Passes a list", "Add up 1284, 77.5 and 9310.", [("add_numbers", {"numbers": [1284, 77.5, 9310]})]),
    Case(
        "Makes two calls at once",
        "What is the weather in Oslo and in Cairo right now?",
        [("get_weather", {"city": "Oslo"}), ("get_weather", {"city": "Cairo"})],
    ),
    Case("Answers when no tool is needed", "How do you say thank you in Spanish?", says="gracias"),
    Case(
        "Uses a result",
        "Where is my parcel RB-2090-K?",
        earlier=(
            Message("assistant", (Call("tryout001", "track_parcel", {"tracking_code": "RB-2090-K"}),)),
            Message("tool", (Answer("tryout001", "track_parcel", "It is at the depot in Utrecht."),)),
        ),
        says="Utrecht",
    ),
)


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a model did on one case of the tool-calling check."""

    skill: str
    passed: bool
    reply: str
    """The calls that the model made, or else what it said."""
    seconds: float


async def check_tool_calling(app: App, model: LanguageModel) -> AsyncGenerator[Outcome, None]:
    """One outcome for each of ``CASES``, with the sampling settings that a chat would have."""
    options = app.settings.load().for_model(model.name).options
    options = replace(options, max_tokens=options.max_tokens or MOST_TOKENS)
    await app.models.prepare(model)  # so that no case is timed with the load
    for case in CASES:
        start = time.monotonic()
        request = Request((Message.of("user", case.prompt), *case.earlier), TOOLS, options=options)
        async with aclosing(model.stream(request)) as events:
            reply = Message("assistant", tuple([each async for each in events if isinstance(each, Text | Call)]))
        yield Outcome(case.skill, _passes(case, reply), _describe(reply), time.monotonic() - start)


def _passes(case: Case, reply: Message) -> bool:
    made_each = all(any(_is(call, *wanted) for call in reply.calls) for wanted in case.calls)
    return made_each and len(reply.calls) == len(case.calls) and _matches(reply.text, case.says)


def _is(call: Call, name: str, arguments: dict[str, Any]) -> bool:
    same_shape = call.problem is None and call.name == name and call.arguments.keys() == arguments.keys()
    return same_shape and all(_matches(call.arguments[key], wanted) for key, wanted in arguments.items())


def _matches(value: Any, wanted: Any) -> bool:
    if isinstance(wanted, str):
        return isinstance(value, str) and wanted.casefold() in value.casefold()
    return bool(value == wanted)


def _describe(reply: Message) -> str:
    calls = [f"{call.name} {call.problem or json.dumps(call.arguments, ensure_ascii=False)}" for call in reply.calls]
    text = "; ".join(calls) or " ".join(reply.text.split()) or "(nothing)"
    return text if len(text) <= 200 else f"{text[:199]}…"
