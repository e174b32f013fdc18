"""``lathe ask``."""

from __future__ import annotations

import os
import sys
from contextlib import aclosing, redirect_stdout, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from lathe.cli.support import choose_tools, tool_options, with_app, yes_option
from lathe.core.errors import LatheError

if TYPE_CHECKING:
    from lathe.app import App
    from lathe.app.chats.chat import Chat
    from lathe.core.events import Prompt

LONGEST_JOINED = 8000
"""In characters. Longer piped text is attached, so that it can be searched if it does not fit the context."""


@click.command("ask")
@click.argument("prompt", required=False)
@click.option(
    "-a", "--attachment", "attachments", multiple=True, metavar="FILE", help="A document, table or picture. Repeatable."
)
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
    prompt: str | None,
    attachments: tuple[str, ...],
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
    """Send one prompt through the tool loop. What is piped in joins the prompt, or is the prompt."""
    from lathe.app.chats.run_spec import RunSpec, TurnOptions
    from lathe.cli.approval import approver
    from lathe.cli.printer import JsonPrinter, TextPrinter, show_changes
    from lathe.core.events import Done, Error

    printer = JsonPrinter(sys.stdout) if as_json else TextPrinter(sys.stdout, debug)
    failed = False
    with redirect_stdout(sys.stderr):  # a tool's own prints must not mix with the answer
        try:
            request = await _prompt(prompt, attachments)
            chat = _latest(app) if resume else app.chats.new(workspace=".")
            chosen = await _model_choice(app, chat, model, system, dict(options))
            own = await choose_tools(app, chat, tools, functions)
            turn = TurnOptions(approver(yes), max_steps=max_steps, grounded=True)
            spec = RunSpec(request, replace(chat.setup, **chosen), turn, functions=own)
            async with aclosing(chat.ask(spec)) as events:
                async for event in events:
                    printer.show(event)
                    failed |= isinstance(event, Error)
            await show_changes(app, request.id, chat.workspace)
        except LatheError as error:
            printer.show(Error(str(error)))
            printer.show(Done("error"))
            failed = True
    return int(failed)


async def _prompt(typed: str | None, paths: tuple[str, ...]) -> Prompt:
    from lathe.app.chats.attachments import load_attachments
    from lathe.cli.terminal import is_interactive
    from lathe.core.events import Prompt
    from lathe.core.messages import Document

    files = await load_attachments(path for path in paths if path != "-")
    text = "" if typed in (None, "-") else str(typed)
    if (not is_interactive() or "-" in (typed, *paths)) and (data := await _standard_input()):
        match piped := await load_attachments([data], "Standard input"):
            case [Document(text=content)] if not text or len(content) <= LONGEST_JOINED:
                text = f"{content.rstrip()}\n\n{text}".lstrip("\n") if text else content
            case _:
                files += piped
    if not text.strip():
        raise LatheError("The prompt is empty.")
    return Prompt(text, files=files)


async def _standard_input() -> bytes:
    """All of it, however slow the program that writes it. One byte past the limit is enough for a refusal."""
    import asyncio

    from lathe.documents.reader import LARGEST_DOCUMENT
    from lathe.system.threads import in_thread

    def read() -> bytes:
        data = bytearray()
        # Not sys.stdin.buffer: a thread left waiting in it at Ctrl-C holds a lock that Python needs to exit.
        with suppress(AttributeError, OSError):  # there is none
            while len(data) <= LARGEST_DOCUMENT and (block := os.read(sys.stdin.fileno(), 1 << 20)):
                data += block
        return bytes(data)

    hint = asyncio.get_running_loop().call_later(5, lambda: click.echo("Waiting for standard input to end.", err=True))
    try:
        return await in_thread(read)
    finally:
        hint.cancel()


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
