"""The chat history as a model reads it: messages derived from a branch's events."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace

from lathe.core.events import Approval, Aside, Cut, Event, Lookup, Prompt, Step, ToolResult, joined
from lathe.core.messages import Answer, Call, Message, Opaque, Part, Picture, Text, Thinking
from lathe.core.results import Image, Result

DROPPED = "[This old result was removed to save space.]"
ANSWER_NOW = "Do not call any more tools. Answer the user now with what you have, and say what is left undone."
"""Said for one step only. Format 1 stored it as an ``Aside``, which is therefore not read again."""
UNANSWERED = "[Stopped before answering.]"


def split_turns(events: Iterable[Event]) -> list[list[Event]]:
    turns: list[list[Event]] = []
    for event in events:
        if isinstance(event, Prompt):
            turns.append([])
        if turns:
            turns[-1].append(event)
    return turns


def unfinished_results(events: Iterable[Event], cause: str) -> list[ToolResult]:
    """A failed result for each call that has none, so that a turn can end early."""
    waiting: dict[str, ToolResult] = {}
    for event in events:
        if isinstance(event, Call):
            waiting[event.id] = ToolResult(event.id, Result(error=f"{cause} before this call finished."))
        elif isinstance(event, ToolResult):
            waiting.pop(event.id, None)
    return list(waiting.values())


def to_messages(
    events: Sequence[Event],
    cut: Cut | None = None,
    pages: Mapping[str, str | None] = {},
    lookups: Container[str] = (),
) -> list[Message]:
    """The branch less what ``cut`` removes, in an order that every template accepts.

    ``pages`` has, by call id, what this model reads of a result in place of ``ToolResult.seen``. ``lookups`` has the
    ids of the retrieved context that it may read.
    """
    events = [event for event in events if not isinstance(event, Lookup) or event.id in lookups]
    turns = split_turns(events)
    results = [event.id for event in events if isinstance(event, ToolResult)]
    prompts = [event.id for event in events if isinstance(event, Prompt)]
    dropped = set(results[: _count_to(results, cut.last_result if cut else None)])
    messages: list[Message] = []
    for turn in turns[_count_to(prompts, cut.last_turn if cut else None) :]:
        if messages and messages[-1].role != "assistant":
            messages.append(Message.of("assistant", UNANSWERED))
        messages += _turn_messages(turn, dropped, pages)
    if cut and cut.summary:
        messages[0] = _prefaced(messages[0], cut.summary)
    return messages


def _prefaced(message: Message, text: str) -> Message:
    return replace(message, parts=(Text(f"{text}\n\n"), *message.parts))


def with_aside(message: Message, text: str) -> Message:
    """A prompt or a step's results, with words from Lathe after them."""
    *earlier, last = message.parts
    assert message.role != "assistant" and isinstance(last, Text | Answer), "an aside follows a prompt or a result"
    return replace(message, parts=(*earlier, replace(last, text=f"{last.text}\n\n{text}")))


def _count_to(ids: list[str], last: str | None) -> int:
    return ids.index(last) + 1 if last in ids else 0


def _turn_messages(turn: list[Event], dropped: set[str], pages: Mapping[str, str | None]) -> list[Message]:
    results = {event.id: event for event in turn if isinstance(event, ToolResult)}
    denied = {event.id for event in turn if isinstance(event, Approval) and event.decision == "deny"}
    messages: list[Message] = []
    parts: list[Part] = []

    def answer(call: Call) -> Answer:
        event = results.get(call.id)
        if event is None:  # still running: only a request made to warm the model reads this
            return Answer(call.id, call.name, "")
        text = pages.get(call.id, event.seen) or _worded(event.result)
        if call.id in dropped:
            return Answer(call.id, call.name, min(text, DROPPED, key=len), event.result.ok, call.id in denied)
        pictures = [Picture(call.name, it.base64, it.media_type) for it in event.result.views if isinstance(it, Image)]
        return Answer(call.id, call.name, text, event.result.ok, call.id in denied, tuple(pictures))

    def end_reply() -> None:
        reply = Message("assistant", tuple(joined(parts)))
        parts.clear()
        if reply.calls:
            messages.extend([reply, Message("tool", tuple(map(answer, reply.calls)))])
        elif reply.text.strip():
            messages.append(reply)

    for event in turn:
        if isinstance(event, Prompt):
            messages.append(Message("user", (*event.attached, Text(event.text))))
        elif isinstance(event, Lookup) and event.text:
            messages[0] = _prefaced(messages[0], event.text)
        elif isinstance(event, Text | Thinking | Call | Opaque):
            parts.append(event)
        elif isinstance(event, Step):
            end_reply()
        elif isinstance(event, Aside) and event.text != ANSWER_NOW:
            messages[-1] = with_aside(messages[-1], event.text)
    end_reply()
    return messages


def _worded(result: Result) -> str:
    """A small model copies a labelled number more surely than a bare one, which it tends to regroup wrongly."""
    return f'{{"result": {result.text}}}' if type(result.output) in (int, float) else result.text
