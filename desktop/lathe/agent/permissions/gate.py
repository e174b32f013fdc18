"""The one place where a call is checked, judged and run."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

from lathe.agent.permissions.call_scheduler import Line
from lathe.agent.permissions.executor import Passage
from lathe.agent.permissions.gate_services import Surroundings
from lathe.core.events import Event, ToolResult
from lathe.core.messages import Call
from lathe.core.tools import Tool

CHANGES_FOLDER = "change_dir"


@dataclass
class Gate:
    """Serves one turn."""

    around: Surroundings
    _line: Line = field(default_factory=Line, init=False)

    @property
    def record(self) -> Callable[[Event], None]:
        return self.around.record

    async def run(self, tool: Tool, call: Call, reply_ended: asyncio.Event | None = None) -> ToolResult:
        """A failure or a denial is a result too. Only cancellation raises.

        A call may arrive while the model is still writing its reply. Unless it is allowed and only
        reads, it then waits for ``reply_ended``. Calls that touch the same path run, and calls that
        need approval ask, in the order in which they arrive.
        """
        with self._line.join(alone=tool.name == CHANGES_FOLDER) as place:
            return await Passage(self.around, tool, call, place).finish(reply_ended)
