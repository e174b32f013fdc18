"""``lathe ask``."""

from __future__ import annotations

import sys
from contextlib import aclosing, redirect_stdout
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from lathe.cli.support import choose_tools, tool_options, with_app, yes_option
from lathe.core.errors import LatheError

if TYPE_CHECKING:
    from lathe.app import App
    from lathe.app.chats.chat import Chat


@click.command("ask")
@click.argument("prompt")
@click.option("-m", "--model", help="A name, a GGUF path, or provider/model.")
@click.option("-s", "--system", help="The system prompt.")
@tool_options
@click.option("--td", "--tools-debug", "debug", is_flag=True, help="Show each call and its result.")
@click.option(
    "-o", "--option", "options", type=(str, str), multiple=True, metavar="KEY VALUE", help="Such as temperature 0."
)
@click.option("--max-steps", type=click.IntRange(min=1), help="How many replies may call tools.")
@click.option("-c", "--continue", "resume", is_flag=True, help="Continue the latest chat.")
@click.option("--json", "as_json", is_flag=True, help="Print one event a line.")
@yes_option
@with_app
async def command(
    app: App,
    prompt: str,
    model: str | None,
    system: str | None,
    tools: tuple[str, ...],
    functions: tuple[str, ...],
    debug: bool,
    options: tuple[tuple[str, str], ...],
    max_steps: int | None,
    resume: bool,
    as_json: bool,
    yes: bool,
) -> int:
    """Send one prompt through the tool loop. A PROMPT of - is read from standard input."""
    from lathe.app.chats.run_spec import RunSpec, TurnOptions
    from lathe.cli.approval import approver
    from lathe.cli.printer import JsonPrinter, TextPrinter
    from lathe.core.events import Done, Error, Prompt

    printer = JsonPrinter(sys.stdout) if as_json else TextPrinter(sys.stdout, debug)
    failed = False
    with redirect_stdout(sys.stderr):  # a tool's own prints must not mix with the answer
        try:
            prompt = sys.stdin.read() if prompt == "-" else prompt
            if not prompt.strip():
                raise LatheError("The prompt is empty.")
            chat = _latest(app) if resume else app.chats.new(workspace=".")
            chosen = await _model_choice(app, chat, model, system, dict(options))
            own = await choose_tools(app, chat, tools, functions)
            turn = TurnOptions(approver(yes), max_steps=max_steps)
            spec = RunSpec(Prompt(prompt), replace(chat.setup, **chosen), turn, functions=own)
            async with aclosing(chat.ask(spec)) as events:
                async for event in events:
                    printer.show(event)
                    failed |= isinstance(event, Error)
        except LatheError as error:
            printer.show(Error(str(error)))
            printer.show(Done("error"))
            failed = True
    return int(failed)


def _latest(app: App) -> Chat:
    rows = app.chats.recent(1)
    if not rows:
        raise LatheError("There is no chat to continue.")
    return app.chats.open(rows[0].id)


async def _model_choice(
    app: App, chat: Chat, model: str | None, system: str | None, options: dict[str, Any]
) -> dict[str, Any]:
    """The setup's fields that the flags decide, checked first so that a mistake does not spoil a continued chat."""
    options = app.settings.load().engine.checked({**chat.setup.options, **options})
    name = app.models.portable_name(model) if model else chat.setup.model
    await app.models.get(name, options)
    return {"model": name, "system": chat.setup.system if system is None else system, "options": options}
