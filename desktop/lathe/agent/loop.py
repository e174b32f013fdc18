"""The agent loop. In one turn the model replies, its calls run, and so on until it answers."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from typing import Literal, Protocol

from lathe.agent.call_runner import CallRunner
from lathe.agent.context.budget import ContextWindow
from lathe.agent.context.history import ANSWER_NOW, with_aside
from lathe.agent.context.paging import READ_MORE
from lathe.agent.context.tool_selection import select_tools
from lathe.agent.guide import Guide
from lathe.agent.hooks import Hooks
from lathe.agent.permissions.gate import Gate
from lathe.core.events import Done, Event, Lookup, Step
from lathe.core.messages import Call, Text, new_id
from lathe.core.model import LanguageModel, Request
from lathe.core.tools import Tool

MOST_REPEATS = 2
MOST_STALLED = 5
"""Steps in a row in which every call failed, or gave what it had given before."""
WARM_AFTER_SECONDS = 0.1


class Transcript(Protocol):
    """Where a turn's events go."""

    @property
    def events(self) -> Sequence[Event]:
        """The whole branch, which ends with this turn."""

    def record(self, event: Event) -> None: ...

    async def flush(self) -> None:
        """Wait until what was recorded is stored."""


@dataclass
class Turn:
    """The tool-calling loop, from a prompt to an answer."""

    log: Transcript
    window: ContextWindow
    base: Request
    """The system message and the options."""
    tools: Sequence[Tool]
    gate: Gate
    max_steps: int
    hooks: Hooks = field(default_factory=Hooks)
    guide: Guide = field(default_factory=Guide)

    async def run(self) -> Done:
        window = self.window
        selection = await select_tools(self.guide.listed(self.tools), window)
        for event in selection.events:
            self.log.record(event)
        unlisted = (*selection.unlisted, window.pager.tool) if self.tools else ()
        tools = {tool.name: tool for tool in (*self.tools, *unlisted, *selection.listed)}
        runner = CallRunner(self.gate, tools, self.hooks, self.guide.objection)
        base = replace(self.base, tools=tuple(tool.definition for tool in selection.listed))

        def next_base() -> Request:
            known = [*selection.made_known(window.messages()), *[window.pager.tool] * window.has_pages]
            return self.guide.shape(replace(base, unlisted_tools=tuple(tool.definition for tool in known)))

        reason: Literal["step_limit", "repeating"] = "step_limit"
        stalled = 0
        for _ in range(self.max_steps):
            if conclusion := self.guide.conclusion():
                self.log.record(Text(conclusion))
                return Done("answered")
            discoveries = runner.discoveries
            step, called = await self._step(next_base(), runner)
            stalled = stalled + 1 if runner.discoveries == discoveries else 0
            if not called:
                return Done("length" if step.finish == "length" else "answered")
            if runner.repeats >= MOST_REPEATS or stalled >= MOST_STALLED:
                reason = "repeating"
                break
            base = replace(base, tool_choice="auto")  # a required call has been made
        await self._step(replace(next_base(), tool_choice="none"), runner, ANSWER_NOW)
        return Done(reason)

    async def _step(self, base: Request, runner: CallRunner, aside: str = "") -> tuple[Step, bool]:
        """One reply and the results of its calls, each of which starts as soon as it is complete and stored.

        ``aside`` is said to the model for this step alone.
        """
        window = self.window
        if cut := await window.needed_cut(base):
            self.log.record(cut)
        request = window.request(base)
        if aside:
            request = replace(request, messages=(*request.messages[:-1], with_aside(request.messages[-1], aside)))
        reply_ended = asyncio.Event()
        tasks: list[asyncio.Task[None]] = []
        step = None

        async def answer(call: Call) -> None:
            outcome = await runner.run(call, reply_ended)
            await reply_ended.wait()
            if call.name != READ_MORE.name:
                outcome = replace(outcome, seen=await window.pager.first_page(outcome))
            self.log.record(outcome)

        try:
            async with aclosing(window.model.stream(request)) as stream:
                async for event in stream:
                    if isinstance(event, Call):
                        if base.tool_choice == "none":
                            continue
                        event = self._with_unused_id(event)
                    self.log.record(event)
                    if isinstance(event, Call):
                        await self.log.flush()
                        tasks.append(asyncio.create_task(answer(event)))
                    elif isinstance(event, Step):
                        step = event
            assert step is not None, "a model ends each reply with a Step"
            window.pager.share_among(len(tasks))
            reply_ended.set()
            await self._wait_for(tasks, base)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        return step, bool(tasks)

    async def _wait_for(self, tasks: list[asyncio.Task[None]], base: Request) -> None:
        """A slow call or an approval leaves the model idle, so it reads ahead meanwhile."""

        async def read_ahead() -> None:
            await asyncio.sleep(WARM_AFTER_SECONDS)
            await self.window.model.warm(self.window.request(base))

        warming = asyncio.create_task(read_ahead())
        try:
            await asyncio.gather(*tasks)
        finally:
            warming.cancel()

    def _with_unused_id(self, call: Call) -> Call:
        """Some servers number the calls of every reply from zero."""
        used = any(isinstance(event, Call) and event.id == call.id for event in self.log.events)
        return replace(call, id=new_id()) if used else call


async def warm(model: LanguageModel, base: Request, tools: Sequence[Tool], events: Sequence[Event]) -> None:
    """Let the model read ahead into the turn that ``events`` would open."""
    window = await ContextWindow.of(model, events)
    window.lookups = {event.id for event in events if isinstance(event, Lookup)}  # only a local model reads ahead
    selection = await select_tools(tools, window)
    await model.warm(window.request(replace(base, tools=tuple(tool.definition for tool in selection.listed))))
