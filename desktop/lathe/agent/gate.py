"""The one place where a call is checked, judged and run."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from lathe.agent.arguments import check_arguments
from lathe.core.approval import Approver, Question
from lathe.core.context import CallScope, Context, Workspace
from lathe.core.effects import Effect, Read
from lathe.core.errors import Denied, LatheError
from lathe.core.events import Approval, Event, Progress, ToolResult
from lathe.core.messages import Call
from lathe.core.results import Result
from lathe.core.tools import Plan, Tool
from lathe.system.settings import Settings


@dataclass
class Gate:
    """Serves one turn."""

    settings: Callable[[], Settings]
    workspace: Workspace
    approver: Approver
    context: Callable[[Tool, CallScope], Context]
    record: Callable[[Event], None]
    _slots: asyncio.Semaphore = field(init=False)

    def __post_init__(self) -> None:
        self._slots = asyncio.Semaphore(self.settings().limits.max_concurrent_calls)

    async def run(self, tool: Tool, call: Call, reply_ended: asyncio.Event | None = None) -> ToolResult:
        """A failure or a denial is a result too. Only cancellation raises.

        A call may arrive while the model is still writing its reply. Unless it is allowed and only
        reads, it then waits for ``reply_ended``.
        """
        loop = asyncio.get_running_loop()

        def progress(text: str) -> None:
            loop.call_soon_threadsafe(self.record, Progress(call.id, text))

        async def require(effect: Effect) -> None:
            await self._judge(tool, call, Plan(plan.run, (effect,)))

        scope = CallScope(progress, self._allowed, require)
        started = None
        try:
            check_arguments(tool.definition, call.arguments)
            plan = await tool.plan(call.arguments, self.context(tool, scope))
            if reply_ended and (tool.trusted or not all(map(self._allowed, plan.effects))):
                await reply_ended.wait()
            await self._judge(tool, call, plan)
            seconds = self.settings().limits.timeout_seconds
            async with self._slots, asyncio.timeout(seconds):
                started = time.monotonic()
                result = await plan.run()
        except TimeoutError:
            result = Result(error="The call timed out.")
        except LatheError as error:
            result = Result(error=str(error))
        except Exception as error:
            result = Result(error=f"{type(error).__name__}: {error}")
        finally:
            scope.cancelled.set()
        return ToolResult(call.id, result, time.monotonic() - started if started else 0.0)

    def _allowed(self, effect: Effect) -> bool:
        return isinstance(effect, Read) and effect.path.is_relative_to(self.workspace.root)

    async def _judge(self, tool: Tool, call: Call, plan: Plan) -> None:
        if tool.trusted or all(map(self._allowed, plan.effects)):
            self.record(Approval(call.id, "allow", "default"))
            return
        decision = await self.approver(Question(call, tool, plan.effects, plan.preview()))
        self.record(Approval(call.id, "deny" if decision.choice == "deny" else "allow", decision.by))
        if decision.choice == "deny":
            raise Denied(f"The user denied this call. {decision.reason}".strip())
