"""Printing a turn's streamed events in the terminal, as text or JSON."""

import json
from typing import TYPE_CHECKING, TextIO

import click

from lathe.core.context import Workspace
from lathe.core.escaping import printable
from lathe.core.events import Approval, Cut, Done, Error, Event, Lookup, Notice, Step, ToolResult, to_json
from lathe.core.messages import Call, Text, Thinking

if TYPE_CHECKING:
    from lathe.app import App

MOST_CHANGES = 10
ENDINGS = {
    "step_limit": "Stopped calling tools at the step limit.",
    "repeating": "Stopped calling tools: the model kept repeating itself, and was getting nowhere.",
    "length": "The reply was cut off at the token limit.",
}


def _aside(text: str) -> None:
    click.secho(printable(text), err=True, dim=True)


def show_remark(event: Event) -> None:
    if isinstance(event, Notice):
        _aside(event.text)
    elif isinstance(event, Cut):
        _aside("The chat outgrew the context, so the model no longer reads its oldest parts.")


async def show_changes(app: "App", turn_id: str, workspace: Workspace) -> None:
    """What the journal says that the turn changed, whatever the model claims."""
    if app.control.changed_files(turn_id):
        changes = await app.control.review(turn_id)
        lines = [f"{change.kind} {workspace.name(change.path)}" for change in changes[:MOST_CHANGES]]
        more = f", and {len(changes) - MOST_CHANGES:,} more" * (len(changes) > MOST_CHANGES)
        _aside(f"Files: {', '.join(lines)}{more}. `lathe undo` takes this back.")


class JsonPrinter:
    """The machine-readable output of ``--json``."""

    def __init__(self, out: TextIO) -> None:
        self._out = out

    def show(self, event: Event) -> None:
        if isinstance(event, Lookup | Text | Thinking | Call | Approval | ToolResult | Step | Error | Done):
            click.echo(json.dumps(to_json(event)), self._out)
        else:
            show_remark(event)


class TextPrinter:
    """The answer goes to ``out``, and all else to standard error."""

    def __init__(self, out: TextIO, debug: bool) -> None:
        self._out = out
        self._debug = debug
        self._mid_line = False

    def show(self, event: Event) -> None:
        if isinstance(event, Text):
            click.echo(printable(event.text), self._out, nl=False)
            self._mid_line = not event.text.endswith("\n")
            return
        if self._mid_line and isinstance(event, Call | Step | Error | Done):
            click.echo(file=self._out)
            self._mid_line = False
        if isinstance(event, Error):
            click.echo(f"Error: {printable(event.message)}", err=True)
        elif isinstance(event, Done) and event.reason in ENDINGS:
            _aside(ENDINGS[event.reason])
        elif isinstance(event, Approval) and event.decision == "deny":
            _aside(f"A call was denied ({event.by}).")
        elif isinstance(event, Lookup) and self._debug:
            _aside("\n  ".join([event.summary, *event.text.splitlines()]))
        elif isinstance(event, Call) and self._debug:
            _aside(f"Tool call: {event.name}({json.dumps(event.arguments, ensure_ascii=False)})")
        elif isinstance(event, Call) and event.problem:
            _aside(f"A call to {event.name} did not run: {event.problem}")
        elif isinstance(event, ToolResult) and self._debug:
            _aside("  " + event.result.text.replace("\n", "\n  "))
        else:
            show_remark(event)
