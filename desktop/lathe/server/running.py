"""The two modes: one reply whose calls go to the client, or a whole turn with Lathe's own tools."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace

from lathe.agent.context.history import to_messages
from lathe.app import App
from lathe.app.chats.run_spec import RunSpec, TurnOptions
from lathe.core.approval import Approver
from lathe.core.events import Event, Prompt, Step
from lathe.core.messages import Message, Text, Thinking
from lathe.core.model import LanguageModel, Request
from lathe.server.errors import ApiError
from lathe.server.reply import Output, Reply
from lathe.server.request import ApiRequest


@dataclass(frozen=True, slots=True)
class ToolMode:
    """Set by whoever starts the server. Nothing in a request can change it."""

    approver: Approver
    tools: Sequence[str] | None
    """``None`` is ``tools.default``, without the file tools that a local model gets in the user's own chats."""
    workspace: str


async def run(app: App, model: LanguageModel, reply: Reply, mode: ToolMode) -> AsyncGenerator[Output, None]:
    """Fills in ``reply``, and yields each piece on the way."""
    asked = reply.request
    source = _turn(app, model, asked, mode) if asked.body.mode == "tools" else _step(app, model, asked)
    async with aclosing(source) as events:
        async for event in events:
            for piece in reply.take(event):
                yield piece
            if reply.stops.reached:
                break
    if reply.stops.reached:  # the model never got to report its usage
        prompt = await model.count(model_request(app, model, asked))
        reply.take(Step(prompt, 0, await model.count(reply.written(Thinking) + reply.written(Text)), 0.0))


def model_request(app: App, model: LanguageModel, asked: ApiRequest) -> Request:
    system = [Message.of("system", asked.history.system)] if asked.history.system else []
    return Request(
        (*system, *to_messages(asked.history.events())),
        asked.tools,
        options=app.settings.load().for_model(model.name).overridden(asked.body.options).options,
        response_schema=asked.response_schema,
        max_calls=1 if asked.one_call else None,
        raw=asked.raw,
    )


def _step(app: App, model: LanguageModel, asked: ApiRequest) -> AsyncGenerator[Event, None]:
    choice = asked.choice_among([tool.name for tool in asked.tools])
    return model.stream(replace(model_request(app, model, asked), tool_choice=choice))


async def _turn(app: App, model: LanguageModel, asked: ApiRequest, mode: ToolMode) -> AsyncGenerator[Event, None]:
    *history, prompt = asked.history.events()
    if asked.tools or not isinstance(prompt, Prompt):
        raise ApiError(400, 'With "mode": "tools", send no tools, and end with a user message.', param="mode")
    setup = app.chats.fresh_setup(
        system=asked.history.system,
        workspace=mode.workspace,
        options=asked.body.options,
        tools=app.settings.load().tools.default if mode.tools is None else tuple(mode.tools),
        local_tools=(),
    )
    async with app.chats.temporary(setup) as chat:
        choice = asked.choice_among([tool.name for tool in await chat.tools()])
        options = TurnOptions(mode.approver, tool_choice=choice, response_schema=asked.response_schema)
        async with aclosing(chat.ask(RunSpec(prompt, None, options, model, history=tuple(history)))) as events:
            async for event in events:
                yield event
