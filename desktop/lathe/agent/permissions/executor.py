"""The tool call executor: authorize a call, lock what it writes, run it in its time limit, and mask the result."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lathe.agent.permissions.authorizer import CallAuthorizer
from lathe.agent.permissions.call_lock import CallLock
from lathe.agent.permissions.call_scheduler import ScheduledCall
from lathe.agent.permissions.checked_files import CheckedFiles
from lathe.agent.permissions.gate_services import GateServices
from lathe.agent.permissions.prepared_call import PreparedCall, made_real, stamps_of, with_note
from lathe.agent.permissions.timeout import CallTimeout
from lathe.core.context import CallScope
from lathe.core.effects import Effect, Reach, Read, Run, Write
from lathe.core.errors import Denied, SettingsError, ToolError, describe
from lathe.core.events import Notice, Progress, ToolResult
from lathe.core.messages import Call
from lathe.core.results import Result
from lathe.core.tools import Tool
from lathe.system.masking import ProgressStream, masked_result


class CallExecutor:
    """Takes one tool call from its arrival to its result, and guards its writes meanwhile."""

    _lock: CallLock
    _timeout: CallTimeout

    def __init__(self, services: GateServices, tool: Tool, call: Call, scheduled: ScheduledCall) -> None:
        self._services = services
        self._call_id = call.id
        self._scheduled = scheduled
        self._authorizer = CallAuthorizer(
            services, tool, call, scheduled, lambda: services.context(self._scope, CheckedFiles(services, self))
        )
        self._next_extension = 0.0
        self._progress = ProgressStream(lambda text: services.record(Progress(call.id, text)), services.redact)
        self._scope = CallScope(
            self._progress.write,
            self._authorizer.allows,
            self._require,
            hidden=lambda: self._authorizer.policy.hidden(),
            read_only=lambda: self._authorizer.policy.read_only(),
            extend=lambda seconds: self._timeout.extend(seconds),
            mask=services.redact,
        )

    async def finish(self, reply_ended: asyncio.Event | None) -> ToolResult:
        seconds = 0.0
        try:
            self._timeout = CallTimeout(self._services.permissions.limits)
            self._lock = CallLock(
                self._services, self._timeout, self._warn, lambda: self._authorizer.policy.unwritable()
            )
            try:
                result = await self._run(await self._authorizer.authorize(reply_ended))
            finally:
                seconds = self._timeout.seconds
        except SettingsError as error:
            self._authorizer.announce("deny", "broken settings")
            result = Result(error=f"No tool can run until the user corrects the settings. {error}")
        except (Exception, SystemExit) as error:  # the model may be able to work round even a tool's own fault
            result = Result(error=describe(error))
        finally:
            self._scope.cancelled.set()
            await asyncio.sleep(0)  # the tool's last words are still on their way
            self._progress.close()
        result = self._authorizer.with_changes_told(result)
        return ToolResult(self._call_id, masked_result(result, self._services.redact), seconds)

    async def _run(self, prepared: PreparedCall) -> Result:
        services = self._services
        await services.flush()  # the log holds who allowed a call before it has any effect
        await self._scheduled.wait_for_slot(services.permissions.limits.max_concurrent_calls)
        async with self._lock.holding(prepared.effects):
            if self._authorizer.stamps not in (None, stamps_of(prepared.effects)):
                raise ToolError("Not run: the file changed while the user was deciding. Read it again, then retry.")
            prepared.check_links(services.workspace.current)
            self._note_web(prepared.effects)
            try:
                async with self._timeout.running():
                    result = await prepared.plan.run()
            finally:
                self._scope.cancelled.set()
        return with_note(result, self._lock.taken_back) if self._lock.taken_back else result

    async def _require(self, effect: Effect) -> None:
        effect = made_real(effect, self._services.workspace.current)
        must_ask = await self._authorizer.must_ask(effect)
        if must_ask or not self._lock.covers(effect):
            async with self._lock.let_go(effect):
                if must_ask:
                    await self._authorizer.ask_midway(effect)
        self._note_web((effect,))

    @contextmanager
    def writing(self, *paths: Path) -> Iterator[None]:
        if self._scope.cancelled.is_set() or self._scheduled.stage != "running":
            raise ToolError("The call is not running, so it may not write.")
        for path in paths:
            if not self._authorizer.allows(Write(path)):
                raise Denied(f"This call was not allowed to write {path}.")
        with self._lock.writing(*paths):
            yield

    def may_read(self, path: Path) -> bool:
        return self._authorizer.allows(Read(path))

    def is_protected(self, effect: Read | Write) -> bool:
        return self._authorizer.policy.restricts(effect) and not self._authorizer.allows(effect)

    def tick(self) -> None:
        if self._scope.cancelled.is_set():
            raise ToolError("The call was stopped.")
        if time.monotonic() > self._next_extension:
            self._next_extension = time.monotonic() + 1
            self._timeout.extend(self._services.permissions.limits.timeout_seconds)

    def _note_web(self, effects: tuple[Effect, ...]) -> None:
        if any(isinstance(effect, Reach) or (isinstance(effect, Run) and effect.network) for effect in effects):
            self._services.permissions.note_web()

    def _warn(self, text: str) -> None:
        if text not in self._authorizer.warned:
            self._services.record(Notice(text))
