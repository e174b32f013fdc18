"""The permission gate: every tool call, from any front end, is validated, judged, approved and run through here."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

from lathe.agent.permissions.call_scheduler import CallScheduler
from lathe.agent.permissions.executor import CallExecutor
from lathe.agent.permissions.gate_services import GateServices
from lathe.core.events import Event, ToolResult
from lathe.core.messages import Call
from lathe.core.tools import Tool

CHANGES_FOLDER = "change_dir"


@dataclass
class Gate:
    """The permission gate for one turn's tool calls."""

    services: GateServices
    _scheduler: CallScheduler = field(default_factory=CallScheduler, init=False)

    @property
    def record(self) -> Callable[[Event], None]:
        return self.services.record

    async def run(self, tool: Tool, call: Call, reply_ended: asyncio.Event | None = None) -> ToolResult:
        """A failure or a denial is a result too. Only cancellation raises.

        A call may arrive while the model is still writing its reply. Unless it is allowed and only
        reads, it then waits for ``reply_ended``. Calls that touch the same path run, and calls that
        need approval ask, in the order in which they arrive.
        """
        with self._scheduler.join(alone=tool.name == CHANGES_FOLDER) as scheduled:
            return await CallExecutor(self.services, tool, call, scheduled).finish(reply_ended)
