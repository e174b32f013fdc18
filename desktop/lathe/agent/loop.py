"""One turn: the model replies, its calls run, and so on until it answers."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from typing import Literal

from lathe.agent.call_runner import CallRunner
from lathe.agent.context.budget import needed_cut, with_history
from lathe.agent.context.paging import READ_MORE, Pager, page
from lathe.agent.context.tool_selection import select_tools
from lathe.agent.hooks import Hooks
from lathe.agent.permissions.gate import Gate
from lathe.core.events import Aside, Done, Event, Step, ToolResult
from lathe.core.messages import Call, new_id
from lathe.core.model import Model, Request
from lathe.core.tools import Tool

MOST_REPEATS = 2
WARM_AFTER_SECONDS = 0.1
ANSWER_NOW = "Do not call any more tools. Answer the user now with what you have, and say what is left undone."


@dataclass
class Turn:
    """``events`` is the whole chat, ending with this turn's prompt; ``record`` adds to it."""

    events: Sequence[Event]
    record: Callable[[Event], None]
    model: Model
    base: Request
    """The system message and the options."""
    tools: Sequence[Tool]
    gate: Gate
    max_steps: int
    hooks: Hooks = field(default_factory=Hooks)

    async def run(self) -> Done:
        selection = await select_tools(self.tools, self.events, self.model)
        for event in selection.events:
            self.record(event)
        pager = Pager(self.model, self.events)
        unlisted = (*selection.unlisted, pager.tool) if self.tools else ()
        runner = CallRunner(self.gate, {tool.name: tool for tool in (*unlisted, *selection.listed)}, self.hooks)
        base = replace(self.base, tools=tuple(tool.definition for tool in selection.listed))

        def next_base() -> Request:
            paged = any(isinstance(event, ToolResult) and event.seen for event in self.events)
            known = [*selection.made_known(self.events), *([pager.tool] if paged else [])]
            return replace(base, unlisted_tools=tuple(tool.definition for tool in known))

        reason: Literal["step_limit", "repeating"] = "step_limit"
        for _ in range(self.max_steps):
            step, called = await self._step(next_base(), runner, pager)
            if not called:
                return Done("length" if step.finish == "length" else "answered")
            if runner.repeats >= MOST_REPEATS:
                reason = "repeating"
                break
            base = replace(base, tool_choice="auto")  # a required call has been made
        self.record(Aside(ANSWER_NOW))
        await self._step(replace(next_base(), tool_choice="none"), runner, pager)
        return Done(reason)

    async def _step(self, base: Request, runner: CallRunner, pager: Pager) -> tuple[Step, bool]:
        """One reply and the results of its calls, each of which starts as soon as it is complete."""
        if cut := await needed_cut(self.model, base, self.events):
            self.record(cut)
        reply_ended = asyncio.Event()
        tasks: list[asyncio.Task[None]] = []
        step = None

        async def answer(call: Call) -> None:
            outcome = await runner.run(call, reply_ended)
            await reply_ended.wait()
            if call.name != READ_MORE.name:
                text = outcome.result.text
                if (length := await pager.first_page(text)) < len(text):
                    outcome = replace(outcome, seen=page(text, pager.next_number(), 0, length))
            self.record(outcome)

        try:
            async with aclosing(self.model.stream(with_history(base, self.events))) as stream:
                async for event in stream:
                    if isinstance(event, Call):
                        if base.tool_choice == "none":
                            continue
                        event = self._with_unused_id(event)
                        tasks.append(asyncio.create_task(answer(event)))
                    elif isinstance(event, Step):
                        step = event
                    self.record(event)
            assert step is not None, "a model ends each reply with a Step"
            pager.share_among(len(tasks))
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
            await self.model.warm(with_history(base, self.events))

        warming = asyncio.create_task(read_ahead())
        try:
            await asyncio.gather(*tasks)
        finally:
            warming.cancel()

    def _with_unused_id(self, call: Call) -> Call:
        """Some servers number the calls of every reply from zero."""
        used = any(isinstance(event, Call) and event.id == call.id for event in self.events)
        return replace(call, id=new_id()) if used else call


async def warm(model: Model, base: Request, tools: Sequence[Tool], events: Sequence[Event]) -> None:
    """Let the model read ahead into the turn that ``events`` would open."""
    selection = await select_tools(tools, events, model)
    await model.warm(with_history(replace(base, tools=tuple(tool.definition for tool in selection.listed)), events))
