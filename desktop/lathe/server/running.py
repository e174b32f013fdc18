"""The two modes: one reply whose calls go to the client, or a whole turn with Lathe's own tools."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from typing import Any

from lathe.agent.context.history import to_messages
from lathe.app import App
from lathe.app.chats.run_spec import RunSpec, TurnOptions
from lathe.core.approval import Approver
from lathe.core.events import Event, Prompt, Step
from lathe.core.messages import Message
from lathe.core.model import LanguageModel, Request
from lathe.server.errors import ApiError
from lathe.server.reply import CompletionWriter
from lathe.server.request import Completion


@dataclass(frozen=True, slots=True)
class ToolMode:
    """Set by whoever starts the server. Nothing in a request can change it."""

    approver: Approver
    tools: Sequence[str] | None
    """``None`` is what a new chat starts with."""
    workspace: str


async def run(
    app: App, model: LanguageModel, completion: Completion, reply: CompletionWriter, mode: ToolMode
) -> AsyncGenerator[dict[str, Any], None]:
    """Fills in ``reply``, and yields each delta on the way."""
    source = _turn(app, model, completion, mode) if completion.mode == "tools" else _step(app, model, completion)
    async with aclosing(source) as events:
        async for event in events:
            if delta := reply.take(event):
                yield delta
            if reply.stopped:
                break
    if reply.stopped:  # the model never got to report its usage
        prompt = await model.count(_request(app, model, completion))
        reply.take(Step(prompt, 0, await model.count(reply.written), 0.0))


def _request(app: App, model: LanguageModel, completion: Completion) -> Request:
    system = [Message.of("system", completion.system)] if completion.system else []
    return Request(
        (*system, *to_messages(completion.events())),
        completion.definitions,
        options=app.settings.load().for_model(model.name).overridden(completion.options).options,
        response_schema=completion.response_schema,
    )


def _step(app: App, model: LanguageModel, completion: Completion) -> AsyncGenerator[Event, None]:
    choice = completion.choice_among([tool.name for tool in completion.definitions])
    return model.stream(replace(_request(app, model, completion), tool_choice=choice))


async def _turn(app: App, model: LanguageModel, completion: Completion, mode: ToolMode) -> AsyncGenerator[Event, None]:
    *history, prompt = completion.events()
    if completion.tools or not isinstance(prompt, Prompt):
        raise ApiError(400, 'With "mode": "tools", send no tools, and end with a user message.', param="mode")
    setup = app.chats.fresh_setup(
        system=completion.system, workspace=mode.workspace, options=completion.options, local_tools=()
    )
    async with app.chats.temporary(setup if mode.tools is None else replace(setup, tools=tuple(mode.tools))) as chat:
        choice = completion.choice_among([tool.name for tool in await chat.tools()])
        options = TurnOptions(mode.approver, tool_choice=choice, response_schema=completion.response_schema)
        async with aclosing(chat.ask(RunSpec(prompt, None, options, model, history=tuple(history)))) as events:
            async for event in events:
                yield event
