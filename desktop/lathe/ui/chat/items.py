"""A turn's events as the things that the timeline shows. No Qt here."""

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from lathe.core.call_summary import CHANGING, CallSummary, counted, summarize
from lathe.core.events import (
    Approval,
    Cut,
    Done,
    Error,
    Event,
    Lookup,
    Notice,
    Progress,
    Prompt,
    Status,
    Step,
    ToolResult,
)
from lathe.core.messages import Call, Text, Thinking
from lathe.core.results import Table

if TYPE_CHECKING:
    from lathe.store.undo import Change

KEPT_OUTPUT = 100_000
"""Characters of a running call's output. Its result is kept whole."""

_ENDINGS = {
    "step_limit": "The step limit was reached, so the model answered with what it had.",
    "repeating": "The model kept repeating a call that had failed, so it was asked to answer without it.",
    "length": "The reply was cut off at the token limit.",
    "stopped": "Stopped.",
    "interrupted": "Lathe closed before this turn finished.",
}
_UNFINISHED = ("step_limit", "length", "interrupted")
_PAGE_MARK = re.compile(r"\[Page (\d+)\]\n")


@dataclass(eq=False)
class Asked:
    """The user's message."""

    prompt: Prompt
    turn: int


@dataclass(eq=False)
class Said:
    """A run of the model's reply, or of its thinking."""

    text: str
    thinking: bool
    finished: bool = False
    opened: bool = False


@dataclass(eq=False)
class Called:
    """A tool call, as far as it has got."""

    call: Call
    approval: Approval | None = None
    output: str = ""
    outcome: ToolResult | None = None
    opened: bool = False
    seen: int | None = None
    """How many characters of the result the model has read, if it was given only a part at first."""

    @property
    def arguments(self) -> dict[str, Any]:
        """What ran, which the user may have changed."""
        changed = self.approval.arguments if self.approval else None
        return self.call.arguments if changed is None else changed

    @property
    def summary(self) -> CallSummary:
        return summarize(self.call.name, self.arguments)

    @property
    def denied(self) -> bool:
        return self.approval is not None and self.approval.decision == "deny"

    @property
    def succeeded(self) -> bool:
        return self.outcome is not None and self.outcome.result.ok

    @property
    def share_seen(self) -> str:
        """Such as "3 of 40 pages" or "8%". Empty if the model read it all."""
        if self.outcome is None or self.seen is None or self.seen >= len(text := self.outcome.result.text):
            return ""
        if 0 < (pages := text.count("[Page ", 0, self.seen)) < (all_pages := text.count("[Page ")):
            return f"{pages} of {all_pages} pages"
        return f"{max(100 * self.seen // len(text), 1)}%"


@dataclass(eq=False)
class CallRun:
    """Calls with no reply between them, and the thinking among them. Several fold into one line."""

    members: list[Called | Said]
    opened: bool = False

    @property
    def calls(self) -> list[Called]:
        return [member for member in self.members if isinstance(member, Called)]


@dataclass(eq=False)
class Noted:
    """A line from Lathe itself. With a ``detail``, it opens to that."""

    text: str
    kind: Literal["notice", "unfinished", "lookup", "cut", "error"]
    turn: int
    detail: str = ""
    opened: bool = False


@dataclass(eq=False)
class Summary:
    """A turn's last item: what it is busy with, and then its sources, what it changed and what it cost."""

    turn: int
    prompt: Prompt
    replies: list[Said] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    calls: dict[str, Called] = field(default_factory=dict)
    sources: dict[str, list[int]] = field(default_factory=dict)
    """Each file that the answer could draw on, with the pages that were read, the most relevant first."""
    status: Status | None = None
    done: Done | None = None
    watched: bool = False
    """It ended while it was on screen, so the journal cannot have forgotten it yet."""
    changes: "list[Change] | None" = None
    """From the journal, once that has been read."""

    @property
    def turn_id(self) -> str:
        return self.prompt.id

    @property
    def failed_to_change(self) -> bool:
        """Given an empty journal: whether a change was tried, and nothing else can have made one."""
        kinds = [(it.summary.kind, it.succeeded, it.outcome and not it.denied) for it in self.calls.values()]
        return (
            any(kind in CHANGING for kind, _, _ in kinds)
            and not any(kind in ("run", "code", "other") and ran for kind, _, ran in kinds)
            and (self.watched or not any(kind in CHANGING and succeeded for kind, succeeded, _ in kinds))
        )


Item = Asked | Said | CallRun | Noted | Summary


class TurnItems:
    """The view model of one turn, which takes its events one at a time."""

    def __init__(self, turn: int, events: list[Event]) -> None:
        prompt = events[0]
        assert isinstance(prompt, Prompt)
        self.summary = Summary(turn, prompt)
        self.items: list[Item] = [Asked(prompt, turn), self.summary]
        self._runs: dict[Called | Said, CallRun] = {}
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
            changed.append(self._runs.get(saying, saying))
        if self.summary.status or isinstance(event, Status):
            self.summary.status = event if isinstance(event, Status) else None
            changed.append(self.summary)
        return changed + self._apply(event)

    def _apply(self, event: Event) -> list[Item]:
        summary = self.summary
        match event:
            case Text(text) | Thinking(text) if self._saying:
                self._saying.text += text
                return [self._runs.get(self._saying, self._saying)]
            case Thinking(text) if text.strip():
                self._saying = Said(text, thinking=True)
                return self._join_run(self._saying) if isinstance(self.items[-2], CallRun) else self._new(self._saying)
            case Text(text) if text.strip():
                self._saying = Said(text, thinking=False)
                summary.replies.append(self._saying)
                return self._new(self._saying)
            case Call():
                summary.calls[event.id] = Called(event)
                return self._join_run(summary.calls[event.id])
            case Approval() | Progress() | ToolResult() if event.id in summary.calls:
                return [self._runs[called] for called in self._advance(summary.calls[event.id], event)]
            case Step():
                summary.steps.append(event)
                return [summary]
            case Lookup():
                for source in event.sources:
                    self._cite(source.get("path"), source.get("page"))
                return self._note(
                    event.summary + (f" · sent to {event.host}" if event.host else ""), "lookup", event.text
                )
            case Cut():
                return self._note(_cut_text(event), "cut", event.summary or "")
            case Notice(text):
                return self._note(text, "notice")
            case Error(message):
                return self._note(message, "error")
            case Done(reason):
                summary.done = event
                kind: Literal["unfinished", "notice"] = "unfinished" if reason in _UNFINISHED else "notice"
                return [*(self._note(_ENDINGS[reason], kind) if reason in _ENDINGS else []), summary]
        return []

    def _new(self, item: Item) -> list[Item]:
        self.items.insert(-1, item)
        return [item]

    def _note(self, text: str, kind: Any, detail: str = "") -> list[Item]:
        return self._new(Noted(text, kind, self.summary.turn, detail))

    def _join_run(self, member: Called | Said) -> list[Item]:
        run = self.items[-2]
        if not isinstance(run, CallRun):
            self._new(run := CallRun([]))
        run.members.append(member)
        self._runs[member] = run
        return [run]

    def _advance(self, item: Called, event: Approval | Progress | ToolResult) -> list[Called]:
        if isinstance(event, Approval):
            item.approval = event
        elif isinstance(event, Progress):
            item.output = (item.output + event.text)[-KEPT_OUTPUT:]
        else:
            item.outcome, item.output, item.seen = event, "", None if event.seen is None else len(event.seen)
            if event.result.ok:
                self._cite_call(item, event)
                continued = self.summary.calls.get(str(item.arguments.get("result")))
                if item.call.name == "read_more" and continued and continued.seen is not None:
                    continued.seen += len(event.result.text)
                    return [item, continued]
        return [item]

    def _cite_call(self, item: Called, outcome: ToolResult) -> None:
        if item.call.name in ("read_file", "query_table", "chart_table"):
            first = _PAGE_MARK.match(outcome.result.output) if isinstance(outcome.result.output, str) else None
            self._cite(item.arguments.get("path"), int(first[1]) if first and first[1] != "1" else None)
        elif item.call.name == "search_documents":
            for view in outcome.result.views:
                if isinstance(view, Table) and view.columns[:2] == ["path", "page"]:
                    for path, page, *_ in view.rows:
                        self._cite(path, page)

    def _cite(self, path: object, page: object) -> None:
        if path and isinstance(path, str):
            pages = self.summary.sources.setdefault(path, [])
            if isinstance(page, int) and page not in pages:
                pages.append(page)


def _cut_text(cut: Cut) -> str:
    counts = {"turn": cut.turns, "tool result": cut.results}
    lost = " and ".join(noun if count == 1 else counted(count, noun) for noun, count in counts.items() if count)
    if cut.summary:
        return f"The context is full. The model now reads a summary in place of the oldest {lost}."
    return f"The context is full. From here on, the model no longer reads the oldest {lost}."
