"""Compaction: an extractive summary that stands in for the turns that no longer fit.

It is made from the turns' own words, so it costs no model time and can invent nothing.
"""

from collections.abc import Sequence

from lathe.core.events import Event, Prompt, ToolResult, joined
from lathe.core.messages import Call, Text

HEADING = "Summary of earlier turns, which are no longer shown:"
LONGEST_QUOTE = 160
MOST_CALLS = 6


def summarise(turns: Sequence[Sequence[Event]], room: int) -> str | None:
    """In at most ``room`` bytes. The first turn, which usually sets the goal, and then the latest that fit."""
    kept: dict[int, str] = {}
    room -= len(HEADING)
    for index in dict.fromkeys([0, *reversed(range(len(turns)))]):
        line = _line(turns[index])
        if (room := room - len(line.encode(errors="replace"))) < 0:
            break
        kept[index] = line
    return "\n".join([HEADING, *(kept[index] for index in sorted(kept))]) if kept else None


def _line(turn: Sequence[Event]) -> str:
    prompt = turn[0]
    assert isinstance(prompt, Prompt)
    worked = {event.id for event in turn if isinstance(event, ToolResult) and event.result.ok}
    calls = [event for event in turn if isinstance(event, Call) and event.id in worked]
    done = [f"{call.name}({_quote(str(next(iter(call.arguments.values()), '')), 40)})" for call in calls[-MOST_CALLS:]]
    said = [event.text for event in joined(turn) if isinstance(event, Text)]
    parts = [f"- User: {_quote(prompt.text)}", *[f"Done: {', '.join(done)}"] * bool(done)]
    return " | ".join([*parts, *(f"Answer: {_quote(text)}" for text in said[-1:])])


def _quote(text: str, length: int = LONGEST_QUOTE) -> str:
    text = " ".join(text[: 4 * length].split())
    return text if len(text) <= length else f"{text[:length]}…"
