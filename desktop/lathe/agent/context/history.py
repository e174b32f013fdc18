"""Turning a chat's events into the messages that a model reads."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from lathe.core.events import Approval, Aside, Cut, Event, Prompt, Step, ToolResult
from lathe.core.messages import Answer, Call, Message, Opaque, Part, Text, Thinking
from lathe.core.results import Result

DROPPED = "[This old result was removed to save space.]"
UNANSWERED = "[Stopped before answering.]"


def split_turns(events: Iterable[Event]) -> list[list[Event]]:
    turns: list[list[Event]] = []
    for event in events:
        if isinstance(event, Prompt):
            turns.append([])
        if turns:
            turns[-1].append(event)
    return turns


def latest_cut(events: Sequence[Event]) -> Cut:
    return next((event for event in reversed(events) if isinstance(event, Cut)), Cut(0, 0))


def unfinished_results(events: Iterable[Event], cause: str) -> list[ToolResult]:
    """A failed result for each call that has none, so that a turn can end early."""
    waiting: dict[str, ToolResult] = {}
    for event in events:
        if isinstance(event, Call):
            waiting[event.id] = ToolResult(event.id, Result(error=f"{cause} before this call finished."))
        elif isinstance(event, ToolResult):
            waiting.pop(event.id, None)
    return list(waiting.values())


def to_messages(events: Sequence[Event], cut: Cut | None = None) -> list[Message]:
    """The chat less what ``cut`` (by default, the latest one) removes, in an order that every template accepts."""
    cut = cut or latest_cut(events)
    results = [event for event in events if isinstance(event, ToolResult)]
    dropped = {result.id for result in results[: cut.results]}
    messages: list[Message] = []
    for turn in split_turns(events)[cut.turns :]:
        if messages and messages[-1].role != "assistant":
            messages.append(Message.of("assistant", UNANSWERED))
        messages += _turn_messages(turn, dropped)
    return messages


def _turn_messages(turn: list[Event], dropped: set[str]) -> list[Message]:
    results = {event.id: event for event in turn if isinstance(event, ToolResult)}
    denied = {event.id for event in turn if isinstance(event, Approval) and event.decision == "deny"}
    messages: list[Message] = []
    parts: list[Part] = []

    def answer(call: Call) -> Answer:
        event = results.get(call.id)
        if event is None:  # still running: only a request made to warm the model reads this
            return Answer(call.id, call.name, "")
        text = _worded(event.result) if event.seen is None else event.seen
        text = min(text, DROPPED, key=len) if call.id in dropped else text
        return Answer(call.id, call.name, text, event.result.ok, call.id in denied)

    def end_reply() -> None:
        reply = Message("assistant", _joined(parts))
        parts.clear()
        if reply.calls:
            messages.extend([reply, Message("tool", tuple(map(answer, reply.calls)))])
        elif reply.text.strip():
            messages.append(reply)

    for event in turn:
        if isinstance(event, Prompt):
            files = [f"Attached file {name}:\n{text}" for name, text in event.attachments.items()]
            messages.append(Message.of("user", "\n\n".join([*files, event.text])))
        elif isinstance(event, Text | Thinking | Call | Opaque):
            parts.append(event)
        elif isinstance(event, Step):
            end_reply()
        elif isinstance(event, Aside):
            *earlier, last = messages[-1].parts
            assert isinstance(last, Text | Answer), "an aside follows a prompt or a result"
            messages[-1] = replace(messages[-1], parts=(*earlier, replace(last, text=f"{last.text}\n\n{event.text}")))
    end_reply()
    return messages


def _worded(result: Result) -> str:
    """A small model copies a labelled number more surely than a bare one, which it tends to regroup wrongly."""
    return f'{{"result": {result.text}}}' if type(result.output) in (int, float) else result.text


def _joined(parts: list[Part]) -> tuple[Part, ...]:
    """Streamed pieces as whole parts."""
    whole: list[Part] = []
    for kind, run in groupby(parts, type):
        if kind is Text or kind is Thinking:
            whole.append(kind("".join(part.text for part in run if isinstance(part, Text | Thinking))))
        else:
            whole += run
    return tuple(whole)
