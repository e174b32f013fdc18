"""The Python API. ``sync_api`` wraps it for code that is not async."""

import asyncio
import copy
import os
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypedDict, Unpack

from lathe.agent.hooks import Hooks
from lathe.app import App
from lathe.app.chats.attachments import load_attachments
from lathe.app.chats.run_spec import RunSpec, TurnOptions
from lathe.core.approval import Approver, nobody
from lathe.core.errors import Denied, LatheError
from lathe.core.events import Event, Prompt, Trace, Transient
from lathe.core.messages import Attachment, Call, Text
from lathe.core.model import LanguageModel, ToolChoice
from lathe.core.results import Result
from lathe.core.tools import Tool


class ChainArguments(TypedDict, total=False):
    """The keyword arguments of ``chain``; see docs/python.md."""

    system: str
    attachments: Iterable[str | os.PathLike[str] | Attachment]
    tools: Iterable[Any]
    before_call: Callable[[Tool, Call], Any]
    after_call: Callable[[Tool, Call, Result], Any]
    approver: Approver
    max_steps: int
    tool_choice: ToolChoice
    workspace: str | os.PathLike[str]
    grounded: bool
    options: dict[str, Any]
    history: Iterable[Event]


@dataclass
class PendingCall:
    """A call that waits for the caller. Change ``arguments``, or settle it without running it."""

    name: str
    arguments: dict[str, Any]
    _outcome: Result | Denied | None = field(default=None, repr=False)

    def supply(self, output: Any) -> None:
        """Give the model this as the result."""
        from lathe.plugins.outputs import to_result

        self._outcome = to_result(output)

    def deny(self, reason: str = "") -> None:
        self._outcome = Denied(reason)


class AsyncModel:
    """A model for async code, from ``get_async_model``. It has an ``App`` of its own."""

    def __init__(self, model: str | os.PathLike[str] | LanguageModel | None = None, **options: Any) -> None:
        self._app = App()
        self._given = os.fspath(model) if isinstance(model, os.PathLike) else model
        self._options = self._app.settings.load().engine.checked(options)

    def chain(self, prompt: str, **arguments: Unpack[ChainArguments]) -> "AsyncReply":
        """One prompt through the tool loop. Nothing runs until the reply is read."""
        if unknown := arguments.keys() - ChainArguments.__annotations__.keys():
            raise TypeError(f"chain() takes no {min(unknown)!r}. Sampling settings go in options={{...}}.")
        if isinstance(arguments.get("attachments"), str | os.PathLike):
            raise TypeError("attachments takes a list, such as attachments=[path].")
        if arguments.get("max_steps", 1) < 1:
            raise ValueError("max_steps must be at least 1.")
        return AsyncReply(self, prompt, arguments)

    async def find(self, options: dict[str, Any] | None = None) -> LanguageModel:
        """The model behind this one. Raises ``ModelError`` if there is none of that name."""
        if self._given is None or isinstance(self._given, str):
            return await self._app.models.get(self._given, options or self._options)
        return self._given

    async def close(self) -> None:
        await self._app.close()
        self._app = App()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _run(self, prompt: Prompt, arguments: ChainArguments) -> AsyncGenerator[Event, None]:
        app = self._app
        tools = list(arguments.get("tools", app.settings.load().tools.local if arguments.get("grounded") else ()))
        options = app.settings.load().engine.checked({**self._options, **arguments.get("options", {})})
        turn = TurnOptions(
            arguments.get("approver", nobody),
            Hooks(arguments.get("before_call"), arguments.get("after_call")),
            arguments.get("max_steps"),
            arguments.get("tool_choice", "auto"),
            grounded=arguments.get("grounded", False),
        )
        setup = app.chats.fresh_setup(
            system=arguments.get("system") or "",
            tools=tuple(tool for tool in tools if isinstance(tool, str)),
            workspace=os.fspath(arguments.get("workspace", ".")),
            options=options,
        )
        functions = tuple(app.tools.own(tool for tool in tools if not isinstance(tool, str)))
        spec = RunSpec(prompt, setup, turn, await self.find(options), functions, tuple(arguments.get("history", ())))
        async with aclosing(app.chats.run(spec)) as events:
            async for event in events:
                yield event


class AsyncReply:
    """Runs once, when first read; reading it again replays it. Leaving a loop over it early stops it."""

    def __init__(self, model: AsyncModel, prompt: str, arguments: ChainArguments) -> None:
        self._model = model
        self._prompt = Prompt(prompt)
        self._arguments: ChainArguments = {**arguments, "history": list(arguments.get("history", ()))}
        self._seen: list[Event] | None = None
        self._failure: Exception | None = None

    @property
    def history(self) -> list[Event]:
        """The chat so far. Pass it to ``chain`` to go on from here."""
        kept = [event for event in self._seen or () if not isinstance(event, Transient | Trace)]
        return [*self._arguments["history"], self._prompt, *kept]

    async def events(self) -> AsyncGenerator[Event, None]:
        """Everything that happens, as ``lathe ask --json`` prints it."""
        if self._seen is not None:
            for event in self._seen:
                yield event
            if self._failure:
                raise self._failure
            return
        self._seen = []
        try:
            self._prompt = replace(self._prompt, files=await load_attachments(self._arguments.get("attachments", ())))
            async with aclosing(self._model._run(self._prompt, self._arguments)) as events:
                async for event in events:
                    self._seen.append(event)
                    yield event
        except Exception as error:
            self._failure = error
            raise

    async def chunks(self) -> AsyncGenerator[str, None]:
        async with aclosing(self.events()) as events:
            async for event in events:
                if isinstance(event, Text):
                    yield event.text

    def __aiter__(self) -> AsyncIterator[str]:
        return self.chunks()

    async def text(self) -> str:
        return "".join([chunk async for chunk in self])

    async def steps(self) -> AsyncGenerator[PendingCall, None]:
        """The manual loop: each call waits here, and goes on when the loop body ends."""
        if self._seen is not None or "before_call" in self._arguments:
            raise LatheError("steps() must be the first read of a reply, and takes the place of before_call.")
        waiting: asyncio.Queue[tuple[PendingCall, asyncio.Event] | None] = asyncio.Queue()

        async def pause(tool: Tool, call: Call) -> Call | Result:
            pending, resumed = PendingCall(call.name, copy.deepcopy(call.arguments)), asyncio.Event()
            waiting.put_nowait((pending, resumed))
            await resumed.wait()
            if isinstance(pending._outcome, Denied):
                raise pending._outcome
            return pending._outcome or replace(call, arguments=pending.arguments)

        self._arguments["before_call"] = pause
        running = asyncio.create_task(self.text())
        running.add_done_callback(lambda _: waiting.put_nowait(None))
        try:
            while item := await waiting.get():
                yield item[0]
                item[1].set()
            await running
        finally:
            running.cancel()
            await asyncio.wait([running])


def get_async_model(name: str | os.PathLike[str] | LanguageModel | None = None, **options: Any) -> AsyncModel:
    """By name, GGUF path or ``provider/model``; the default model if none is given. ``options`` are as for ``-o``."""
    return AsyncModel(name, **options)
