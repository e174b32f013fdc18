"""Short ways to run a turn in a test."""

from lathe.app.chats.run_spec import TurnOptions


def chat_with(app, model, *functions, tools=(), **setup):
    chat = app.chats.new(tools=tools, workspace=".", **setup)
    chat.model = model
    chat.functions = app.tools.own(functions)
    return chat


async def run(app, model, *functions, **options):
    return [event async for event in chat_with(app, model, *functions).ask("Go", TurnOptions(**options))]


def of_type(events, kind):
    return [event for event in events if isinstance(event, kind)]
