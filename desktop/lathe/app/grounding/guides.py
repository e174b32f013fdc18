"""The guides of a grounded turn: one that guards any model's writes, and one that leads a small model step by step."""

import ast
import json
import re
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

from lathe.agent.context.history import split_turns
from lathe.agent.context.tool_search import best_tools
from lathe.agent.guide import Guide
from lathe.app.grounding.route import Route, Stage
from lathe.core.context import Workspace
from lathe.core.errors import ToolError
from lathe.core.events import Approval, Event, Step, ToolResult
from lathe.core.messages import Call
from lathe.core.model import Request
from lathe.core.results import Result, Table
from lathe.core.tools import Definition, Tool
from lathe.core.words import words

DEFAULT_GROUPS = ("core", "display", "files", "search", "tables")
ANSWERING = ("query_table", "calculate", "current_time", "show_html")
"""The tools whose result the model puts into words."""
MOST_TRIES = 2
MOST_EXTRAS = 4
_AGGREGATE = re.compile(r"^(sum|avg|count)\((?:\*|(.+?))\):", re.MULTILINE)
_PARSERS: dict[str, Callable[[str], object]] = {".py": ast.parse, ".json": json.loads, ".toml": tomllib.loads}
_LABELS = {"sum": "Total", "avg": "Average", "count": "Matching rows"}


@dataclass
class OverwriteGuard(Guide):
    """A model is told once before it replaces a file that it has neither read nor written in this chat."""

    events: Sequence[Event]
    workspace: Workspace

    def objection(self, call: Call) -> str | None:
        path = self._path(call)
        if call.name != "write_file" or not (path and path.is_relative_to(self.workspace.root)):
            return None
        answered = {event.id for event in self.events if isinstance(event, ToolResult)}
        earlier = [it for it in self.events if isinstance(it, Call) and it.id in answered]
        if any(it.name in ("read_file", "write_file") and self._path(it) == path for it in earlier):
            return None
        if not (path.is_file() and path.stat().st_size):
            return None
        return (
            f"Not written: {self.workspace.name(path)} already has content that you have not read, which this would "
            "destroy. To add to it use append_file, and to change a part use edit_file. Or choose a new name."
        )

    def _path(self, call: Call) -> Path | None:
        try:
            return self.workspace.resolve(call.arguments["path"])
        except (KeyError, TypeError, ValueError, OSError, RuntimeError, ToolError):
            return None


@dataclass
class StageGuide(OverwriteGuard):
    """Lists only the tools of a route, and holds the grammar to each of its calls in turn. Then the model answers.

    Tools that the user has added to the defaults stay within reach: those that fit the request are offered too.
    """

    route: Route
    request: str
    _stages: list[Stage] = field(default_factory=list)
    _extras: list[str] = field(default_factory=list)

    def listed(self, tools: Sequence[Tool]) -> Sequence[Tool]:
        extras = [tool for tool in tools if tool.group not in DEFAULT_GROUPS]
        if len(extras) > MOST_EXTRAS and self.route.stages:
            extras = best_tools(extras, self.request, MOST_EXTRAS)
        self._extras = [tool.name for tool in extras]
        self._stages = [stage for stage in self.route.stages if any(tool.name == stage.tool for tool in tools)]
        return [*(tool for tool in tools if any(tool.name == stage.tool for stage in self._stages)), *extras]

    def shape(self, request: Request) -> Request:
        if (stage := self._next_stage()) is None:
            names = [tool.name for tool in (*request.tools, *request.unlisted_tools)]
            free = tuple(name for name in names if all(name != stage.tool for stage in self._stages))
            return replace(request, callable_tools=free) if free else replace(request, tool_choice="none")
        return replace(
            request,
            tool_choice="required",
            callable_tools=(stage.tool, *self._extras),
            argument_schemas={it.name: _narrowed(it, stage) for it in request.tools if it.name == stage.tool},
            max_calls=stage.most_calls,
        )

    def objection(self, call: Call) -> str | None:
        """A small model would only send the same call again, so an earlier objection does not count as being told."""
        before, after = (str(call.arguments.get(key, "")) for key in ("before", "after"))
        if call.name == "edit_file" and _is_unlike(before, after, self.request):
            return (
                "Not changed: the new line would lose most of the old one. Give the whole line, with the change made."
            )
        if call.name == "edit_file" and self._breaks_syntax(call, before, after):
            return "Not changed: the file would then have a syntax error. Replace whole lines, and keep their indents."
        return OverwriteGuard([], self.workspace).objection(call)

    def _breaks_syntax(self, call: Call, before: str, after: str) -> bool:
        name = str(call.arguments.get("path", ""))
        text = self.route.texts.get(name, "")
        return before in text and _parses(name, text) and not _parses(name, text.replace(before, after, 1))

    def conclusion(self) -> str | None:
        """A small model misreports what it did, so a change, or a failure, is told in the tool's own words."""
        outcomes = self._outcomes()
        if self._next_stage() or any(name in self._extras for name, _ in outcomes):
            return None
        if not outcomes:
            return None if self._extras else self.route.verdict or None
        changes = [it.text.partition("\n")[0] + "." for name, it in outcomes if it.ok and name not in ANSWERING]
        last_name, last = outcomes[-1]
        if not last.ok:
            first = next(it for name, it in outcomes if name == last_name and it.error)
            return " ".join([*changes, f"That could not be done. {first.error}"])
        if (
            not changes
            and self._stages[-1].quoted
            and [len(it.rows) for it in last.views if isinstance(it, Table)] == [1]
        ):
            return _AGGREGATE.sub(lambda it: f"{_LABELS[it[1]]} {it[2] or ''}".strip() + ":", last.text).replace(
                "\n", "  \n"
            )
        return " ".join(changes) or None

    def _outcomes(self) -> list[tuple[str, Result]]:
        turn = split_turns(self.events)[-1]
        names = {event.id: event.name for event in turn if isinstance(event, Call)}
        return [(names[event.id], event.result) for event in turn if isinstance(event, ToolResult)]

    def _next_stage(self) -> Stage | None:
        turn = split_turns(self.events)[-1]
        done = {name for name, result in self._outcomes() if result.ok}
        denied = any(isinstance(event, Approval) and event.decision == "deny" for event in turn)
        failures = sum(isinstance(event, Step) for event in turn) - len(done)
        if denied or failures >= MOST_TRIES or done & {*self._extras}:
            return None
        return next((stage for stage in self._stages if stage.tool not in done), None)


def _is_unlike(before: str, after: str, request: str) -> bool:
    """Whether an edit drops most of a line's words, other than those that the request names."""
    old = [word for word in words(before) if word not in words(request) or word in words(after)]
    return len(old) > 2 and 3 * sum(word in words(after) for word in old) < len(old)


def _parses(name: str, text: str) -> bool:
    parse: Callable[[str], object] = _PARSERS.get(PurePosixPath(name).suffix.lower(), str)
    try:
        parse(text)
    except (SyntaxError, ValueError, RecursionError):
        return False
    return True


def _narrowed(tool: Definition, stage: Stage) -> dict[str, Any]:
    def schema(arguments: dict[str, Any]) -> dict[str, Any]:
        properties = {name: arguments.get(name, usual) for name, usual in tool.parameters["properties"].items()}
        return {**tool.parameters, "properties": {name: it for name, it in properties.items() if it is not None}}

    if len(stage.either) < 2:
        return schema(stage.arguments | next(iter(stage.either), {}))
    return {"anyOf": [schema(stage.arguments | each) for each in stage.either]}
