"""Authorizing one tool call: validate and plan it, judge it by the rules, and ask for approval."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, Literal

from lathe.agent.permissions.call_scheduler import ScheduledCall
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
)
from lathe.agent.permissions.rule_proposals import propose
from lathe.agent.permissions.timeout import CallTimeout
from lathe.agent.validation import check_arguments
from lathe.core.approval import Decision, Question
from lathe.core.context import Context
from lathe.core.effects import Effect, Foreign, Reach, Read, Write
from lathe.core.errors import Denied, ToolError
from lathe.core.events import Approval
from lathe.core.messages import Call
from lathe.core.results import Result
from lathe.core.rules import Grant
from lathe.core.tools import Tool
from lathe.system.masking import masked
from lathe.system.threads import in_thread


class CallAuthorizer:
    """Decides whether a call may run, and then what it may do while it runs."""

    policy: Policy

    def __init__(
        self, services: GateServices, tool: Tool, call: Call, scheduled: ScheduledCall, context: Callable[[], Context]
    ) -> None:
        self._services = services
        self._tool = tool
        self._written = self._call = call
        self._scheduled = scheduled
        self._context = context
        self._approved: set[Effect] = set()
        """What a person has approved for this call."""
        self.warned: tuple[str, ...] = ()
        """What a person was told when asked."""
        self.stamps: dict[Path, tuple[int, int]] | None = None
        """The files to be written, as they were when a person approved."""

    async def authorize(self, reply_ended: asyncio.Event | None) -> PreparedCall:
        """Returns the call as it may run, or raises ``Denied``."""
        self._services.permissions.note_definition(self._tool, self._call.id)
        self.policy = self._services.permissions.policy(self._tool)
        self._scheduled.foresee = self._foresee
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
        self.announce("allow", by)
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
        context = self._context()
        async with CallTimeout(services.permissions.limits).running():
            plan = await self._tool.plan(call.arguments, context)
        return PreparedCall(call, plan, tuple(made_real(effect, services.workspace.current) for effect in plan.effects))

    async def _verdict(self, effects: tuple[Effect, ...]) -> Verdict:
        """Off the loop, since it may look for links, or probe the sandbox."""
        policy = self.policy
        return await in_thread(lambda: policy.judge_all(effects)) if effects else policy.judge(None)

    async def _judge(self, effects: tuple[Effect, ...]) -> Verdict:
        """By the rules as they are now. Web content read since the model wrote this call cannot have steered it."""
        self.policy = replace(self._services.permissions.policy(self._tool), read_web=self.policy.read_web)
        verdict = await self._verdict(effects)
        if verdict.action == "deny":
            self.announce("deny", verdict.by)
            raise Denied(f"The call was denied. {verdict.why}")
        return verdict

    async def _negotiate(self, prepared: PreparedCall) -> tuple[PreparedCall, str]:
        """Ask, and ask again if changed arguments have effects that the person has not seen."""
        shown, stamps = prepared, stamps_of(prepared.effects)

        async def present(candidate: PreparedCall) -> Question:
            nonlocal shown, stamps
            now = stamps_of(candidate.effects)
            call, effects, preview = candidate.call, candidate.effects, candidate.plan.preview
            question = await question_for(call, effects, preview, self.policy, self._services)
            shown, stamps, self.warned = candidate, now, question.warnings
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
                    self.announce("deny", f"{decision.by}, whose changed arguments were wrong")
                    raise
            if (await self._judge(prepared.effects)).action == "ask" and prepared.effects != shown.effects:
                await self._scheduled.wait_to_ask()
                continue
            by = decision.by + (", after its definition changed" if self.policy.changed else "")
            self._keep(decision, prepared.effects)
            if decision.by != "user":
                self.warned = ()
            elif prepared.effects == shown.effects:
                self.stamps = stamps
            return prepared, by

    async def _foresee(self) -> Question | None:
        if self._tool.source == "built in":
            with suppress(Exception):  # the call reports its own failure when its turn comes
                check_arguments(self._tool.definition, self._call.arguments)
                prepared = await self._prepare(self._call)
                effects = prepared.effects
                if self._only_changes_files(effects) and (await self._verdict(effects)).action == "ask":
                    return await question_for(self._call, effects, prepared.plan.preview, self.policy, self._services)
        return None

    def _only_changes_files(self, effects: tuple[Effect, ...]) -> bool:
        return self._tool.source == "built in" and {type(effect) for effect in effects} - {Read} == {Write}

    async def _ask(self, question: Question) -> Decision:
        scheduler = self._scheduled.scheduler
        async with scheduler.questions:
            decision = scheduler.take_answer(question) or await self._services.approver(question)
        scheduler.answered |= {shown.call.id: (shown, answer) for shown, answer in decision.later}
        if decision.choice == "deny":
            self.announce("deny", decision.by)
            who = "The user denied this call." if decision.by == "user" else "The call was denied."
            raise Denied(f"{who} {decision.reason}".strip())
        return decision

    def _keep(self, decision: Decision, effects: tuple[Effect, ...]) -> None:
        permissions, policy = self._services.permissions, self.policy
        self._approved.update(replace(it, follow=True) if isinstance(it, Write) else it for it in effects)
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

    async def must_ask(self, effect: Effect) -> bool:
        """For an effect that the call did not declare. Raises ``Denied``."""
        return (await self._judge((effect,))).action == "ask" and not self.allows(effect)

    async def ask_midway(self, effect: Effect) -> None:
        question = await question_for(self._call, (effect,), lambda: None, self.policy, self._services)
        warnings = ("The call, already under way, now needs this too.", *question.warnings)
        decision = await self._ask(replace(question, warnings=warnings))
        await self._judge((effect,))
        self._keep(decision, (effect,))
        self.announce("allow", decision.by)

    def allows(self, effect: Effect) -> bool:
        """An approval covers what is inside it, but for anything that asks for a reason of its own."""
        verdict = self.policy.judge(effect)
        if verdict.action != "ask":
            return verdict.action == "allow"
        return any(self.policy.judge(approved) == verdict for approved in _covering(self._approved, effect))

    def with_changes_told(self, result: Result) -> Result:
        return with_changes_told(result, self._masked(self._written), self._masked(self._call))

    def _masked(self, call: Call) -> Call:
        return replace(call, arguments=masked(call.arguments, self._services.redact))

    def _unmasked(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """A person edits arguments with their keys masked. Those that were left alone keep their keys."""
        shown = self._masked(self._call).arguments
        return arguments | {
            key: it for key, it in self._call.arguments.items() if key in arguments and arguments[key] == shown.get(key)
        }

    def announce(self, decision: Literal["allow", "deny"], by: str) -> None:
        changed = self._call.arguments != self._written.arguments
        arguments = masked(self._call.arguments, self._services.redact) if changed else None
        self._services.record(Approval(self._call.id, decision, by, arguments))


def _covering(approved: set[Effect], effect: Effect) -> Iterator[Effect]:
    """A path is looked up, not compared with each, since one call may move thousands of files."""
    if isinstance(effect, Read | Write):
        return filter(approved.__contains__, map(type(effect), chain([effect.path], effect.path.parents)))
    return (it for it in tuple(approved) if it == effect or _covers_request(it, effect))


def _covers_request(approved: Effect, effect: Effect) -> bool:
    if not (isinstance(approved, Reach) and isinstance(effect, Reach)):
        return False
    same_server = (approved.host, port_of(approved)) == (effect.host, port_of(effect))
    return same_server and effect.method in (approved.method, "GET")
