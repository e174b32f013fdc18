"""Seeing each of a turn's calls through to a result."""

import asyncio
import difflib
import json
from collections.abc import Callable, Mapping
from dataclasses import replace

from lathe.agent.context.paging import READ_MORE
from lathe.agent.hooks import Hooks, settled
from lathe.agent.permissions.gate import Gate
from lathe.agent.permissions.prepared_call import with_changes_told
from lathe.agent.validation import coerce_arguments
from lathe.core.errors import Denied
from lathe.core.events import Approval, ToolResult
from lathe.core.messages import Call
from lathe.core.results import Result
from lathe.core.tools import Tool

MOST_NAMES = 12
Objection = Callable[[Call], str | None]
"""Why a call should not run as it is, for the model to read."""


class CallRunner:
    """Takes a call past the caller's hooks to the gate, and refuses one that has just failed."""

    def __init__(
        self, gate: Gate, tools: Mapping[str, Tool], hooks: Hooks, objection: Objection = lambda call: None
    ) -> None:
        self._gate = gate
        self._tools = tools
        self._hooks = hooks
        self._objection = objection
        self._seen: set[int] = set()
        self.discoveries = 0
        """How many calls have succeeded with a result that the same call had not given before."""
        self._failed: dict[str, str] = {}
        self._in_order = asyncio.Lock()
        self.repeats = 0
        """How often the model has sent a call again that had just failed."""

    async def run(self, call: Call, reply_ended: asyncio.Event | None = None) -> ToolResult:
        key = json.dumps([call.name, call.arguments], sort_keys=True)
        if key in self._failed:
            self.repeats += 1
            error = f"Not run: this same call just failed. Change it, or answer without it. ({self._failed[key]})"
            return ToolResult(call.id, Result(error=error))
        if objection := self._objection(call):  # not kept as a failure: once told, the model may insist
            return ToolResult(call.id, Result(error=objection))
        outcome = await self._attempt(call, reply_ended)
        if outcome.result.error is None:
            self._failed.clear()  # it may have removed the cause
            self._seen.add(hash((key, outcome.result.text)))
            self.discoveries = len(self._seen)
        else:
            self._failed[key] = outcome.result.error[:200]
        return outcome

    async def _attempt(self, call: Call, reply_ended: asyncio.Event | None) -> ToolResult:
        if call.problem:
            return ToolResult(call.id, Result(error=call.problem))
        tool = self._tools.get(call.name)
        if tool is None:
            self._gate.record(Approval(call.id, "deny", "not switched on"))
            return ToolResult(call.id, Result(error=self._unknown(call.name)))
        call = replace(call, arguments=coerce_arguments(tool.definition, call.arguments))
        chosen = await self._before(tool, call, reply_ended)
        ran = call if isinstance(chosen, Result) else chosen
        if isinstance(chosen, Result):
            outcome = ToolResult(call.id, chosen)
        else:
            outcome = await self._gate.run(tool, chosen, reply_ended)
        if self._hooks.after_call:
            await settled(self._hooks.after_call(tool, ran, outcome.result))
        return replace(outcome, result=with_changes_told(outcome.result, call, ran))

    async def _before(self, tool: Tool, call: Call, reply_ended: asyncio.Event | None) -> Call | Result:
        if self._hooks.before_call is None:
            return call
        try:
            async with self._in_order:
                if reply_ended:
                    await reply_ended.wait()
                chosen = await settled(self._hooks.before_call(tool, call))
        except Denied as denial:
            self._gate.record(Approval(call.id, "deny", "caller"))
            return Result(error=f"The call was denied. {denial}".strip())
        if isinstance(chosen, Result):
            self._gate.record(Approval(call.id, "allow", "caller, who supplied the result"))
            return chosen
        if isinstance(chosen, Call) and chosen.arguments != call.arguments:
            self._gate.record(Approval(call.id, "allow", "caller, who changed it", chosen.arguments))
            return replace(call, arguments=chosen.arguments)
        return call

    def _unknown(self, name: str) -> str:
        if not self._tools:
            return "No tools are switched on. Answer without one."
        names = difflib.get_close_matches(name[:80], self._tools.keys() - {READ_MORE.name}, MOST_NAMES, cutoff=0)
        return f"No tool named {name[:80]!r} is switched on. Use one of: {', '.join(names)}."
