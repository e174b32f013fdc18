"""The tool call executor: plan, schedule, judge by the rules, ask for approval, lock, run, and mask the result."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from lathe.agent.permissions.call_lock import CallLock
from lathe.agent.permissions.call_scheduler import ScheduledCall
from lathe.agent.permissions.checked_files import CheckedFiles
from lathe.agent.permissions.gate_services import GateServices
from lathe.agent.permissions.patterns import port_of
from lathe.agent.permissions.policy import CHANGED, Policy, Verdict
from lathe.agent.permissions.prepared_call import (
    PreparedCall,
    holds_a_key,
    made_real,
    question_for,
    stamps_of,
    with_changes_told,
    with_note,
)
from lathe.agent.permissions.rule_proposals import propose
from lathe.agent.permissions.timeout import CallTimeout
from lathe.agent.validation import check_arguments
from lathe.core.approval import Decision, Question
from lathe.core.context import CallScope
from lathe.core.effects import Effect, Foreign, Reach, Read, Run, Write
from lathe.core.errors import Denied, SettingsError, ToolError, describe
from lathe.core.events import Approval, Notice, Progress, ToolResult
from lathe.core.messages import Call
from lathe.core.results import Result
from lathe.core.rules import Grant
from lathe.core.tools import Tool
from lathe.system.masking import ProgressStream, masked, masked_result
from lathe.system.threads import in_thread


class CallExecutor:
    """Takes one tool call through validation, the permission check, approval, locking and execution."""

    _policy: Policy
    _lock: CallLock
    _timeout: CallTimeout

    def __init__(self, services: GateServices, tool: Tool, call: Call, scheduled: ScheduledCall) -> None:
        self._services = services
        self._tool = tool
        self._written = self._call = call
        self._scheduled = scheduled
        self._approved: list[Effect] = []
        """What a person has approved for this call."""
        self._warned: tuple[str, ...] = ()
        """What a person was told when asked."""
        self._stamps: dict[Path, tuple[int, int]] | None = None
        """The files to be written, as they were when a person approved."""
        self._next_extension = 0.0
        self._progress = ProgressStream(lambda text: services.record(Progress(call.id, text)), services.redact)
        self._scope = CallScope(
            self._progress.write,
            self._allowed,
            self._require,
            hidden=lambda: self._policy.hidden(),
            read_only=lambda: self._policy.read_only(),
            extend=lambda seconds: self._timeout.extend(seconds),
            mask=services.redact,
        )

    async def finish(self, reply_ended: asyncio.Event | None) -> ToolResult:
        seconds = 0.0
        try:
            self._services.permissions.note_definition(self._tool, self._call.id)
            self._policy = self._services.permissions.policy(self._tool)
            self._timeout = CallTimeout(self._services.permissions.limits)
            self._lock = CallLock(self._services, self._timeout, self._warn, lambda: self._policy.unwritable())
            self._scheduled.foresee = self._foresee
            try:
                result = await self._run(await self._admit(reply_ended))
            finally:
                seconds = self._timeout.seconds
        except SettingsError as error:
            self._announce("deny", "broken settings")
            result = Result(error=f"No tool can run until the user corrects the settings. {error}")
        except (Exception, SystemExit) as error:  # the model may be able to work round even a tool's own fault
            result = Result(error=describe(error))
        finally:
            self._scope.cancelled.set()
            await asyncio.sleep(0)  # the tool's last words are still on their way
            self._progress.close()
        result = with_changes_told(result, self._masked(self._written), self._masked(self._call))
        return ToolResult(self._call.id, masked_result(result, self._services.redact), seconds)

    async def _admit(self, reply_ended: asyncio.Event | None) -> PreparedCall:
        prepared = await self._schedule()
        early = not self._tool.trusted and all(isinstance(effect, Read) for effect in prepared.effects)
        if (
            reply_ended
            and not reply_ended.is_set()
            and not (early and (await self._verdict(prepared.effects)).action == "allow")
        ):
            await reply_ended.wait()
        verdict = await self._judge(prepared.effects)
        if verdict.action == "ask":
            await self._scheduled.wait_to_ask()
            verdict = await self._judge(prepared.effects)  # an earlier answer may have settled it
        by = verdict.by
        if verdict.action == "ask" or self._call.id in self._scheduled.scheduler.answered:
            prepared, by = await self._negotiate(prepared)
        elif any(isinstance(effect, Foreign) for effect in prepared.effects):
            self._services.permissions.accept_definition(self._tool)
        self._announce("allow", by)
        self._scheduled.reach("allowed")
        return prepared

    async def _schedule(self) -> PreparedCall:
        """A call that had to wait for earlier ones is planned again, since they may have changed what it means."""
        await self._scheduled.wait_to_plan()
        check_arguments(self._tool.definition, self._call.arguments)
        try:
            prepared = await self._prepare(self._call)
        except ToolError:
            if not await self._scheduled.wait_for_writers():
                raise
            prepared = await self._prepare(self._call)
        while await self._scheduled.claim(prepared.effects, self._services.workspace.root):
            prepared = await self._prepare(self._call)
        return prepared

    async def _prepare(self, call: Call) -> PreparedCall:
        services = self._services
        context = services.context(self._scope, CheckedFiles(services, self))
        async with CallTimeout(services.permissions.limits).running():
            plan = await self._tool.plan(call.arguments, context)
        return PreparedCall(call, plan, tuple(made_real(effect, services.workspace.current) for effect in plan.effects))

    async def _verdict(self, effects: tuple[Effect, ...]) -> Verdict:
        """Off the loop, since it may look for links, or probe the sandbox."""
        policy = self._policy
        return await in_thread(lambda: policy.judge_all(effects)) if effects else policy.judge(None)

    async def _judge(self, effects: tuple[Effect, ...]) -> Verdict:
        """By the rules as they are now. Web content read since the model wrote this call cannot have steered it."""
        self._policy = replace(self._services.permissions.policy(self._tool), read_web=self._policy.read_web)
        verdict = await self._verdict(effects)
        if verdict.action == "deny":
            self._announce("deny", verdict.by)
            raise Denied(f"The call was denied. {verdict.why}")
        return verdict

    async def _negotiate(self, prepared: PreparedCall) -> tuple[PreparedCall, str]:
        """Ask, and ask again if changed arguments have effects that the person has not seen."""
        shown, stamps = prepared, stamps_of(prepared.effects)

        async def present(candidate: PreparedCall) -> Question:
            nonlocal shown, stamps
            now = stamps_of(candidate.effects)
            call, effects, preview = candidate.call, candidate.effects, candidate.plan.preview
            question = await question_for(call, effects, preview, self._policy, self._services)
            shown, stamps, self._warned = candidate, now, question.warnings
            later = self._scheduled.later_changes if self._only_changes_files(effects) else None
            return replace(question, waiting=self._scheduled.asking_behind, revise=revise, later_changes=later)

        async def revise(arguments: dict[str, Any]) -> Question:
            arguments = self._unmasked(arguments)
            check_arguments(self._tool.definition, arguments)
            candidate = await self._prepare(replace(self._call, arguments=arguments))
            if (verdict := await self._verdict(candidate.effects)).action == "deny":
                raise Denied(f"That would be denied. {verdict.why}")
            return await present(candidate)

        while True:
            decision = await self._ask(await present(prepared))
            if decision.arguments is not None and self._unmasked(decision.arguments) != self._call.arguments:
                self._call = replace(self._call, arguments=self._unmasked(decision.arguments))
                try:
                    prepared = await self._schedule()
                except ToolError:
                    self._announce("deny", f"{decision.by}, whose changed arguments were wrong")
                    raise
            if (await self._judge(prepared.effects)).action == "ask" and prepared.effects != shown.effects:
                await self._scheduled.wait_to_ask()
                continue
            by = decision.by + (", after its definition changed" if self._policy.changed else "")
            self._keep(decision, prepared.effects)
            if decision.by != "user":
                self._warned = ()
            elif prepared.effects == shown.effects:
                self._stamps = stamps
            return prepared, by

    async def _foresee(self) -> Question | None:
        if self._tool.source == "built in":
            with suppress(Exception):  # the call reports its own failure when its turn comes
                check_arguments(self._tool.definition, self._call.arguments)
                prepared = await self._prepare(self._call)
                effects = prepared.effects
                if self._only_changes_files(effects) and (await self._verdict(effects)).action == "ask":
                    return await question_for(self._call, effects, prepared.plan.preview, self._policy, self._services)
        return None

    def _only_changes_files(self, effects: tuple[Effect, ...]) -> bool:
        return self._tool.source == "built in" and {type(effect) for effect in effects} - {Read} == {Write}

    async def _ask(self, question: Question) -> Decision:
        scheduler = self._scheduled.scheduler
        async with scheduler.questions:
            decision = scheduler.take_answer(question) or await self._services.approver(question)
        scheduler.answered |= {shown.call.id: (shown, answer) for shown, answer in decision.later}
        if decision.choice == "deny":
            self._announce("deny", decision.by)
            who = "The user denied this call." if decision.by == "user" else "The call was denied."
            raise Denied(f"{who} {decision.reason}".strip())
        return decision

    def _keep(self, decision: Decision, effects: tuple[Effect, ...]) -> None:
        permissions, policy = self._services.permissions, self._policy
        self._approved += effects
        rules, choices = propose(policy, effects) if decision.choice != "once" else ((), ())
        if decision.choice in choices and not holds_a_key(rules, self._services.redact):
            rules = rules if decision.rules is None else decision.rules
            if decision.choice == "always":
                permissions.save(rules)
            else:
                permissions.grant([Grant(rule, policy.read_web) for rule in rules if rule.action == "allow"])
        foreign = [policy.judge(effect) for effect in effects if isinstance(effect, Foreign)]
        if foreign and (decision.choice != "once" or all(verdict.why != CHANGED for verdict in foreign)):
            permissions.accept_definition(self._tool)

    async def _run(self, prepared: PreparedCall) -> Result:
        services = self._services
        await services.flush()  # the log holds who allowed a call before it has any effect
        await self._scheduled.wait_for_slot(services.permissions.limits.max_concurrent_calls)
        async with self._lock.holding(prepared.effects):
            if self._stamps not in (None, stamps_of(prepared.effects)):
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
        effects = (made_real(effect, self._services.workspace.current),)
        if (await self._judge(effects)).action == "ask" and not self._allowed(effects[0]):
            async with self._lock.let_go(effects[0]):
                question = await question_for(self._call, effects, lambda: None, self._policy, self._services)
                warnings = ("The call, already under way, now needs this too.", *question.warnings)
                decision = await self._ask(replace(question, warnings=warnings))
                await self._judge(effects)
                self._keep(decision, effects)
                self._announce("allow", decision.by)
        elif not self._lock.covers(effects[0]):
            async with self._lock.let_go(effects[0]):
                pass
        self._note_web(effects)

    def _allowed(self, effect: Effect) -> bool:
        """An approval covers what is inside it, but for anything that asks for a reason of its own."""
        verdict = self._policy.judge(effect)
        if verdict.action != "ask":
            return verdict.action == "allow"
        return any(_covers(approved, effect) and self._policy.judge(approved) == verdict for approved in self._approved)

    @contextmanager
    def writing(self, *paths: Path) -> Iterator[None]:
        if self._scope.cancelled.is_set() or self._scheduled.stage != "running":
            raise ToolError("The call is not running, so it may not write.")
        for path in paths:
            if not self._allowed(Write(path)):
                raise Denied(f"This call was not allowed to write {path}.")
        with self._lock.writing(*paths):
            yield

    def may_read(self, path: Path) -> bool:
        return self._allowed(Read(path))

    def is_protected(self, effect: Read | Write) -> bool:
        return self._policy.restricts(effect) and not self._allowed(effect)

    def tick(self) -> None:
        if self._scope.cancelled.is_set():
            raise ToolError("The call was stopped.")
        if time.monotonic() > self._next_extension:
            self._next_extension = time.monotonic() + 1
            self._timeout.extend(self._services.permissions.limits.timeout_seconds)

    def _note_web(self, effects: tuple[Effect, ...]) -> None:
        if any(isinstance(effect, Reach) or (isinstance(effect, Run) and effect.network) for effect in effects):
            self._services.permissions.note_web()

    def _masked(self, call: Call) -> Call:
        return replace(call, arguments=masked(call.arguments, self._services.redact))

    def _unmasked(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """A person edits arguments with their keys masked. Those that were left alone keep their keys."""
        shown = self._masked(self._call).arguments
        return arguments | {
            key: it for key, it in self._call.arguments.items() if key in arguments and arguments[key] == shown.get(key)
        }

    def _warn(self, text: str) -> None:
        if text not in self._warned:
            self._services.record(Notice(text))

    def _announce(self, decision: Literal["allow", "deny"], by: str) -> None:
        changed = self._call.arguments != self._written.arguments
        arguments = masked(self._call.arguments, self._services.redact) if changed else None
        self._services.record(Approval(self._call.id, decision, by, arguments))


def _covers(approved: Effect, effect: Effect) -> bool:
    if isinstance(approved, Read | Write) and isinstance(effect, type(approved)):
        return effect.path.is_relative_to(approved.path)
    if isinstance(approved, Reach) and isinstance(effect, Reach):
        same_server = (approved.host, port_of(approved)) == (effect.host, port_of(effect))
        return same_server and effect.method in (approved.method, "GET")
    return approved == effect
