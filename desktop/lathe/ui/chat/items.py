"""A turn's events as the things that the timeline shows. No Qt here."""

from dataclasses import dataclass, field
from typing import Literal

from lathe.core.events import Approval, Cut, Done, Error, Event, Notice, Progress, Prompt, Status, Step, ToolResult
from lathe.core.messages import Call, Text, Thinking

KEPT_OUTPUT = 100_000
"""Characters of a running call's output. Its result is kept whole."""

_ENDINGS = {
    "step_limit": "The step limit was reached, so the model answered with what it had. Send a message to go on.",
    "repeating": "The model kept repeating a call that had failed, so it was asked to answer without it.",
    "length": "The reply was cut off at the token limit.",
    "stopped": "Stopped.",
    "interrupted": "Lathe closed before this turn finished.",
}


@dataclass(eq=False)
class Asked:
    prompt: Prompt
    turn: int


@dataclass(eq=False)
class Said:
    text: str
    thinking: bool
    finished: bool = False
    opened: bool = False


@dataclass(eq=False)
class Called:
    call: Call
    approval: Approval | None = None
    output: str = ""
    outcome: ToolResult | None = None
    opened: bool = False


@dataclass(eq=False)
class Noted:
    text: str
    kind: Literal["notice", "cut", "error"]


@dataclass(eq=False)
class Summary:
    """A turn's last item: what it is busy with, and then what it cost."""

    turn: int
    turn_id: str
    replies: list[Said] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    status: Status | None = None
    called: bool = False
    done: Done | None = None


Item = Asked | Said | Called | Noted | Summary


class TurnItems:
    def __init__(self, turn: int, events: list[Event]) -> None:
        prompt = events[0]
        assert isinstance(prompt, Prompt)
        self.summary = Summary(turn, prompt.id)
        self.items: list[Item] = [Asked(prompt, turn), self.summary]
        self._calls: dict[str, Called] = {}
        self._saying: Said | None = None
        for event in events[1:]:
            self.add(event)

    def add(self, event: Event) -> list[Item]:
        """Returns the items that changed or are new. A new one goes just before the summary."""
        changed: list[Item] = []
        saying = self._saying
        continues = isinstance(event, Text | Thinking) and saying and saying.thinking == isinstance(event, Thinking)
        if saying and not continues and isinstance(event, Text | Thinking | Call | Step | Done):
            saying.finished, self._saying = True, None
            changed.append(saying)
        if self.summary.status or isinstance(event, Status):
            self.summary.status = event if isinstance(event, Status) else None
            changed.append(self.summary)
        return changed + self._apply(event)

    def _apply(self, event: Event) -> list[Item]:
        match event:
            case Text(text) | Thinking(text) if self._saying:
                self._saying.text += text
                return [self._saying]
            case Text(text) | Thinking(text) if text.strip():
                self._saying = Said(text, isinstance(event, Thinking))
                if isinstance(event, Text):
                    self.summary.replies.append(self._saying)
                return self._new(self._saying)
            case Call():
                self._calls[event.id], self.summary.called = Called(event), True
                return self._new(self._calls[event.id])
            case Approval() | Progress() | ToolResult() if event.id in self._calls:
                return [_advance(self._calls[event.id], event)]
            case Step():
                self.summary.steps.append(event)
                return [self.summary]
            case Cut():
                return self._new(Noted(_cut_text(event), "cut"))
            case Notice(text):
                return self._new(Noted(text, "notice"))
            case Error(message):
                return self._new(Noted(message, "error"))
            case Done(reason):
                self.summary.done = event
                return [*(self._new(Noted(_ENDINGS[reason], "notice")) if reason in _ENDINGS else []), self.summary]
        return []

    def _new(self, item: Item) -> list[Item]:
        self.items.insert(-1, item)
        return [item]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _advance(item: Called, event: Approval | Progress | ToolResult) -> Called:
    if isinstance(event, Approval):
        item.approval = event
    elif isinstance(event, Progress):
        item.output = (item.output + event.text)[-KEPT_OUTPUT:]
    else:
        item.outcome, item.output = event, ""
    return item


def _cut_text(cut: Cut) -> str:
    counts = {"turn": cut.turns, "tool result": cut.results}
    lost = [noun if count == 1 else counted(count, noun) for noun, count in counts.items() if count]
    return f"The context is full. From here on, the model no longer reads the oldest {' and '.join(lost)}."
