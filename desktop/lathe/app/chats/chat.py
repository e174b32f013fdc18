"""One chat: its setup, and the turn that is running in it."""

from __future__ import annotations

import asyncio
import datetime
import logging
import textwrap
import time
from collections.abc import AsyncGenerator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from lathe.agent.context.history import unfinished_results
from lathe.agent.hooks import Hooks
from lathe.app import App, close_if_closable
from lathe.app.chats.event_log import EventLog
from lathe.core.approval import Approver, nobody
from lathe.core.context import Workspace
from lathe.core.errors import LatheError, describe
from lathe.core.events import Done, Error, Event, Prompt
from lathe.core.messages import Call, Message, new_id
from lathe.core.model import Model, Request, ToolChoice
from lathe.core.results import Result
from lathe.core.signal import Signal
from lathe.core.tools import Tool
from lathe.store.chats import ChatRow, ChatStore
from lathe.store.setup import Setup

logger = logging.getLogger(__name__)
LONGEST_PROMPT = 2_000_000
"""In characters, attachments included."""


@dataclass(frozen=True, slots=True)
class TurnOptions:
    approver: Approver = nobody
    hooks: Hooks = field(default_factory=Hooks)
    max_steps: int | None = None
    tool_choice: ToolChoice = "auto"
    response_schema: dict[str, Any] | None = None


class Chat(EventLog):
    """Get one from ``app.chats``. A saved chat reaches the database with its first prompt."""

    def __init__(self, app: App, row: ChatRow, *, saved: bool) -> None:
        super().__init__(app, row.id, saved=saved)
        self._row = row
        self._task: asyncio.Task[Done] | None = None
        self.workspace = _workspace(row.setup)
        self.model: Model | None = None
        """Used in place of the model that the setup names."""
        self.functions: list[Tool] = []
        """The caller's own tools, offered beside those that the setup names."""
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
        setup = replace(self.setup, **changes)
        setup = replace(setup, system=self._app.keychain.redact(setup.system))
        if "folder" in changes:
            self.workspace = _workspace(setup)
        self._update(setup=setup)

    def start(self, prompt: str | Prompt, options: TurnOptions | None = None) -> asyncio.Future[Done]:
        """Begin a turn, which runs until it ends or ``stop`` is called. Failures become ``Error`` events."""
        prompt = Prompt(prompt) if isinstance(prompt, str) else prompt
        if len(prompt.text) + sum(map(len, prompt.attachments.values())) > LONGEST_PROMPT:
            raise LatheError(f"A prompt, with its attachments, may hold at most {LONGEST_PROMPT:,} characters.")
        redact = self._app.keychain.redact  # a dropped .env file must not take a key to the database or the model
        files = {name: redact(text) for name, text in prompt.attachments.items()}
        prompt = replace(prompt, text=redact(prompt.text), attachments=files)
        self._acquire()
        try:
            self._close_interrupted_turn()
            self._row = replace(self._row, title=self.title or _title(prompt), updated=time.time())
            if self.saved:
                ChatStore(self._app.database).save(self._row)
            self.record(prompt)
        except BaseException:
            self._release()
            raise
        ended: asyncio.Future[Done] = asyncio.get_running_loop().create_future()
        self._task = asyncio.create_task(self._run(prompt, options or TurnOptions()))
        self._task.add_done_callback(lambda task: self._finish(task, ended))
        self.changed.emit(self)
        return ended

    async def ask(self, prompt: str | Prompt, options: TurnOptions | None = None) -> AsyncGenerator[Event, None]:
        """A turn as its events, from the one after the ``Prompt`` to ``Done``. Leaving early stops it."""
        self.start(prompt, options)
        task = self._task
        queue: asyncio.Queue[Event] = asyncio.Queue()
        disconnect = self.happened.connect(queue.put_nowait)
        try:
            while not isinstance(event := await queue.get(), Done):
                yield event
            yield event
        finally:
            disconnect()
            if self._task is task:
                await self.stop()

    async def stop(self) -> None:
        if task := self._task:
            task.cancel()
            await asyncio.wait([task])

    async def tools(self) -> list[Tool]:
        """What is switched on. The caller's own function wins over another tool of the same name."""
        chosen = [*await self._app.tools.select(self.setup.tools, self), *self.functions]
        return list({tool.name: tool for tool in chosen}.values())

    async def run_tool(self, name: str, arguments: dict[str, Any], approver: Approver = nobody) -> Result:
        """One call through the gate, outside any turn. It is logged and can be undone, but is not part of the chat."""
        from lathe.agent.call_runner import CallRunner

        def record(event: Event) -> None:
            self._app.log.note(self.id, event)
            if not self.saved:
                self.happened.emit(event)

        tools = {tool.name: tool for tool in await self.tools()}
        call = Call(new_id(), name, arguments)
        gate = self._app.control.gate(self, call.id, approver, record)
        record(call)
        outcome = await CallRunner(gate, tools, Hooks()).run(call)
        record(outcome)
        return outcome.result

    async def warm(self, draft: str = "") -> None:
        """Let the model read the chat and what the user has typed so far. A failure waits for the real turn."""
        from lathe.agent.loop import warm

        if not self.running:
            try:
                model, base = await self._model_and_request(TurnOptions())
                await warm(model, base, await self.tools(), [*self.events, Prompt(draft)])
            except LatheError as error:
                logger.debug("Could not read ahead: %s", error)

    async def close(self) -> None:
        """Free what the chat holds. It can still be used, with its tools starting afresh."""
        await self.stop()
        while self.state:
            await close_if_closable(self.state.popitem()[1])

    async def _run(self, prompt: Prompt, options: TurnOptions) -> Done:
        from lathe.agent.loop import Turn

        await self._app.chats.wake(self)
        model, base = await self._model_and_request(options)
        gate = self._app.control.gate(self, prompt.id, options.approver, self.record)
        max_steps = options.max_steps or self._app.settings.load().limits.max_steps
        turn = Turn(self.events, self.record, model, base, await self.tools(), gate, max_steps, options.hooks)
        async with self._app.models.using(model, self.record):
            return await turn.run()

    async def _model_and_request(self, options: TurnOptions) -> tuple[Model, Request]:
        setup = self.setup
        model = self.model or await self._app.models.get(setup.model, setup.options)
        return model, Request(
            (Message.of("system", setup.system),) if setup.system else (),
            tool_choice=options.tool_choice,
            options=self._app.settings.load().for_model(model.name).overridden(setup.options).options,
            response_schema=options.response_schema,
            chat_id=self.id if self.saved else "",
            date=datetime.date.fromtimestamp(self._row.created),
        )

    def _finish(self, task: asyncio.Task[Done], ended: asyncio.Future[Done]) -> None:
        last: list[Event] = []
        self.failure = error = None if task.cancelled() else task.exception()
        if task.cancelled():
            done = Done("stopped")
        elif error:
            logger.info("A turn failed", exc_info=error)
            last.append(Error(self._app.keychain.redact(describe(error))))
            done = Done("error")
        else:
            done = task.result()
        self._task = None
        try:
            for event in (*unfinished_results(self.events, "The turn was stopped"), *last, done):
                try:
                    self.record(event)
                except LatheError:  # such as a full disk: still say so, and let the next turn close this one
                    self.happened.emit(event)
        finally:
            self._release()
            if not ended.done():
                ended.set_result(done)
        moved = self.workspace.current != self.workspace.root
        try:
            self._update(setup=replace(self.setup, folder=str(self.workspace.current) if moved else ""))
        except LatheError:
            self.changed.emit(self)

    def _update(self, **changes: Any) -> None:
        row = replace(self._row, **changes)
        if row != self._row and self.saved and self.turn_count:
            ChatStore(self._app.database).save(row)
        self._row = row
        self.changed.emit(self)


def _workspace(setup: Setup) -> Workspace:
    root = Path(setup.workspace).expanduser().resolve()
    return Workspace(root, Path(setup.folder) if setup.folder else root)


def _title(prompt: Prompt) -> str:
    text = " ".join((prompt.text[:500] or ", ".join(prompt.attachments)).split())
    return text if len(text) <= 60 else textwrap.wrap(text, 59)[0] + "…"
