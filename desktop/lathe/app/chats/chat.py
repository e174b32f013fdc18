"""One chat: its setup, and the turn that is running in it."""

from __future__ import annotations

import asyncio
import datetime
import logging
import textwrap
import time
from collections.abc import AsyncGenerator, Sequence
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from lathe.agent.guide import Guide
from lathe.agent.hooks import Hooks
from lathe.app import App, close_if_closable
from lathe.app.chats.event_log import EventLog
from lathe.app.chats.run_spec import RunSpec, TurnOptions
from lathe.app.chats.turn_start import allow_attached_tables, undo_aside, with_local_tools
from lathe.core.approval import Approver, nobody
from lathe.core.context import Workspace
from lathe.core.errors import LatheError, describe
from lathe.core.events import Done, Error, Event, Prompt
from lathe.core.messages import Call, Document, Message, new_id
from lathe.core.model import ChoiceScorer, LanguageModel, Request
from lathe.core.results import Result
from lathe.core.signal import Signal
from lathe.core.tools import Tool
from lathe.store.chats import ChatRow, ChatStore
from lathe.store.setup import Setup
from lathe.system.threads import in_thread

logger = logging.getLogger(__name__)
LONGEST_PROMPT = 2_000_000
"""In characters, attachments included."""


class Chat(EventLog):
    """A conversation, which runs one turn at a time. Get one from ``app.chats``.

    A saved chat reaches the database with its first prompt.
    """

    def __init__(self, app: App, row: ChatRow, *, saved: bool) -> None:
        super().__init__(app, row.id, saved=saved)
        self._row = row
        self._task: asyncio.Task[Done] | None = None
        self._ending: asyncio.Task[Done] | None = None
        self.workspace = _workspace(row.setup)
        self.model: LanguageModel | None = None
        """As in ``RunSpec``, for every turn whose own spec gives none."""
        self.functions: list[Tool] = []
        self.state: dict[str, Any] = {}
        """Whatever tools and services keep for this chat while Lathe runs."""
        self.failure: BaseException | None = None
        """What ended the last turn, if it ended with an ``Error``."""
        self.changed: Signal[Chat] = Signal()
        """The title, the setup or ``running`` changed."""

    @property
    def title(self) -> str:
        return self._row.title

    @property
    def setup(self) -> Setup:
        return self._row.setup

    @property
    def running(self) -> bool:
        return self._task is not None

    def rename(self, title: str) -> None:
        self._update(title=" ".join(title.split()) or self.title)

    def configure(self, **changes: Any) -> None:
        """Change fields of the setup. They take effect from the next turn."""
        if "workspace" in changes:
            changes.setdefault("folder", "")
        if "tools" in changes:  # a group that is switched on or off by hand is no longer a default
            switched = {*changes["tools"]} ^ {*self.setup.tools}
            changes.setdefault("local_tools", tuple(it for it in self.setup.local_tools if it not in switched))
        setup = replace(self.setup, **changes)
        setup = replace(setup, system=self._app.keychain.redact(setup.system))
        if "folder" in changes:
            self.workspace = _workspace(setup)
        self._update(setup=setup)
        if "model" in changes:
            self._fit_tools_to(setup.model)

    def start(self, run: RunSpec | Prompt | str, options: TurnOptions | None = None) -> asyncio.Future[Done]:
        """Begin a turn, which runs until it ends or ``stop`` is called. Failures become ``Error`` events."""
        if not isinstance(run, RunSpec):
            run = RunSpec(Prompt(run) if isinstance(run, str) else run, options=options or TurnOptions())
        run = replace(run, prompt=self._admitted(run.prompt))
        assert not (run.history and self.saved), "a saved chat has a history of its own"
        self._acquire()
        try:
            if run.setup and run.setup != self.setup:
                self.configure(**{field.name: getattr(run.setup, field.name) for field in fields(Setup)})
            row = replace(self._row, title=self.title or _title(run.prompt), updated=time.time())
            if self.saved:
                ChatStore(self._app.database).save(row)
            else:
                self.events.extend(run.history)
            self._open_turn(run.prompt, run.replaces)
        except BaseException:
            self._release()
            raise
        self._row = row
        self._task = asyncio.create_task(self._run(run))
        self._ending = asyncio.create_task(self._finish(self._task))
        self._show(run.prompt)
        if run.replaces:
            self.branched.emit(None)
        self.changed.emit(self)
        return asyncio.shield(self._ending)

    async def ask(self, run: RunSpec | Prompt | str, options: TurnOptions | None = None) -> AsyncGenerator[Event, None]:
        """A turn as its events, from the one after the ``Prompt`` to ``Done``. Leaving early stops it."""
        ended = self.start(run, options)
        task = self._task
        queue: asyncio.Queue[Event | None] = asyncio.Queue()
        disconnect = self.happened.connect(queue.put_nowait)
        ended.add_done_callback(lambda _: queue.put_nowait(None))
        try:
            while (event := await queue.get()) and not isinstance(event, Done):
                yield event
            yield await ended
        finally:
            disconnect()
            if self._task is task:
                await self.stop()

    async def stop(self) -> None:
        if self._task and self._ending:
            self._task.cancel()
            await asyncio.wait([self._ending])

    async def tools(self, functions: Sequence[Tool] = ()) -> list[Tool]:
        """What is switched on. The caller's own function wins over another tool of the same name."""
        chosen = [*await self._app.tools.select(self.setup.tools, self), *(functions or self.functions)]
        return list({tool.name: tool for tool in chosen}.values())

    async def run_tool(
        self, name: str, arguments: dict[str, Any], approver: Approver = nobody, functions: Sequence[Tool] = ()
    ) -> Result:
        """One call through the gate, outside any turn. It is logged and can be undone, but is not part of the chat."""
        from lathe.agent.call_runner import CallRunner

        def record(event: Event) -> None:
            self._app.log.note(self.id, event)
            if not self.saved:
                self.happened.emit(event)

        tools = {tool.name: tool for tool in await self.tools(functions)}
        call = Call(new_id(), name, arguments)
        gate = self._app.control.gate(self, call.id, approver, record)
        record(call)
        outcome = await CallRunner(gate, tools, Hooks()).run(call)
        record(outcome)
        return outcome.result

    async def warm(self, draft: str = "") -> None:
        """Let the model read the chat and what the user has typed so far. A failure waits for the real turn."""
        from lathe.agent.loop import warm
        from lathe.app.grounding.intent import restate
        from lathe.app.grounding.lookup import SMALL_MODEL, parameters_of

        if not self.running:
            try:
                model, base = await self._model_and_request(RunSpec(Prompt(draft)))
                tools = await self.tools()
                if _reads_files(tools) and isinstance(model, ChoiceScorer) and await parameters_of(model) < SMALL_MODEL:
                    await restate(model, base, ".")  # the rest of its prompt depends on the request
                    return
                events = await in_thread(lambda: self.events)
                base = _with_instructions(base, self._app.tools.instructions(tools))
                await warm(model, base, tools, [*events, Prompt(draft)])
            except LatheError as error:
                logger.debug("Could not read ahead: %s", error)

    async def close(self) -> None:
        """Free what the chat holds. It can still be used, with its tools starting afresh."""
        await self.stop()
        while self.state:
            await close_if_closable(self.state.popitem()[1])

    def _admitted(self, prompt: Prompt) -> Prompt:
        """Within the limit, and with keys masked, so that a dropped .env file takes none to the database or model."""
        if len(prompt.text) + sum(len(it.text) for it in prompt.attached if isinstance(it, Document)) > LONGEST_PROMPT:
            raise LatheError(f"A prompt, with its attachments, may hold at most {LONGEST_PROMPT:,} characters.")
        redact = self._app.keychain.redact
        files = tuple(replace(it, text=redact(it.text)) if isinstance(it, Document) else it for it in prompt.attached)
        used = any(node.id == prompt.id for node in self.tree().nodes.values())
        return Prompt(redact(prompt.text), id=new_id() if used else prompt.id, files=files)

    async def _run(self, run: RunSpec) -> Done:
        from lathe.agent.context.budget import ContextWindow
        from lathe.agent.loop import Turn
        from lathe.app.grounding.excerpts import fit_attachments
        from lathe.app.grounding.lookup import Grounding

        await self._app.chats.wake(self)
        model, base = await self._model_and_request(run)
        gate = self._app.control.gate(self, run.prompt.id, run.options.approver, self.record)
        max_steps = run.options.max_steps or self._app.settings.load().limits.max_steps
        self._fit_tools_to(model.name)
        tools = await self.tools(run.functions)
        await self._app.models.prepare(model, self.record, grammars=False)  # the turn may make no call
        window, guide = await ContextWindow.of(model, self.events), Guide()
        for notice in await fit_attachments(window):
            self.record(notice)
        await in_thread(partial(allow_attached_tables, self._app, self.id, run.prompt))
        if undone := await in_thread(partial(undo_aside, self._app, self.events, self.workspace)):
            self.record(undone)
        base = _with_instructions(base, self._app.tools.instructions(tools))
        if run.options.grounded and _reads_files(tools):
            logging_gate = self._app.control.gate(self, "", run.options.approver, partial(self._app.log.note, self.id))
            names = [tool.name for tool in tools]
            guide = await Grounding(self._app, logging_gate, self.record, window, base, names).run()
        return await Turn(self, window, base, tools, gate, max_steps, run.options.hooks, guide).run()

    def _fit_tools_to(self, model: str | None) -> None:
        if (setup := with_local_tools(self._app, self.setup, model)) != self.setup:
            self._update(setup=setup)

    async def _model_and_request(self, run: RunSpec) -> tuple[LanguageModel, Request]:
        setup = self.setup
        model = run.model or self.model or await self._app.models.get(setup.model, setup.options)
        return model, Request(
            (Message.of("system", setup.system),) if setup.system else (),
            tool_choice=run.options.tool_choice,
            options=self._app.settings.load().for_model(model.name).overridden(setup.options).options,
            response_schema=run.options.response_schema,
            chat_id=self.id if self.saved else "",
            date=datetime.date.fromtimestamp(self._row.created),
        )

    async def _finish(self, task: asyncio.Task[Done]) -> Done:
        """Closes the turn however it ends. Stop cancels ``task``, and never this."""
        try:
            await asyncio.wait([task])
            self.failure = None if task.cancelled() else task.exception()
            try:
                await self.flush()
            except Exception as error:
                self.failure = error
            last: list[Event] = []
            if self.failure:
                logger.info("A turn failed", exc_info=self.failure)
                last.append(Error(self._app.keychain.redact(describe(self.failure))))
            done = Done("error") if self.failure else Done("stopped") if task.cancelled() else task.result()
            await self._close_turn("The turn was stopped", *last, done)
        finally:
            self._task = self._ending = None
            self._release()
        moved = self.workspace.current != self.workspace.root
        try:
            self._update(setup=replace(self.setup, folder=str(self.workspace.current) if moved else ""))
        except LatheError:
            self.changed.emit(self)
        return done

    def _update(self, **changes: Any) -> None:
        row = replace(self._row, **changes)
        if row != self._row and self.saved and self.turn_count:
            ChatStore(self._app.database).save(row)
        self._row = row
        self.changed.emit(self)


def _reads_files(tools: Sequence[Tool]) -> bool:
    return any((tool.group, tool.name) == ("files", "read_file") for tool in tools)


def _with_instructions(base: Request, instructions: list[str]) -> Request:
    """MCP servers' instructions follow the chat's own system prompt."""
    system = "\n\n".join([*(message.text for message in base.messages), *instructions])
    return replace(base, messages=(Message.of("system", system),)) if instructions else base


def _workspace(setup: Setup) -> Workspace:
    root = Path(setup.workspace).expanduser().resolve()
    return Workspace(root, Path(setup.folder) if setup.folder else root)


def _title(prompt: Prompt) -> str:
    text = " ".join((prompt.text[:500] or ", ".join(file.name for file in prompt.attached)).split())
    return text if len(text) <= 60 else textwrap.wrap(text, 59)[0] + "…"
