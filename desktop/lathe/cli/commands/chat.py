"""``lathe chat``: a conversation in the terminal."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING

import click

from lathe.cli.turn_flags import TurnFlags, attachment_option, continue_option, turn_flags
from lathe.core.approval import one_line

if TYPE_CHECKING:
    from lathe.app import App
    from lathe.app.chats.chat import Chat
    from lathe.cli.turns import TerminalTurns

HELP = "!multi starts several lines, which !end ends. !attach FILE adds a file. Ctrl+C stops a reply, and exit leaves."


@click.command("chat")
@attachment_option
@continue_option
@turn_flags
def command(attachments: tuple[str, ...], resume: bool, flags: TurnFlags) -> None:
    """Hold a conversation. Each message runs as `lathe ask` would run it."""
    import asyncio

    from lathe.app import App
    from lathe.cli.turns import TerminalTurns

    # The loop rests while a line is typed, so the line editor has the main thread, and Ctrl+C ends only one turn.
    with asyncio.Runner() as runner:
        app = App()
        turns = TerminalTurns(app, flags)
        try:
            chat = runner.run(_begin(app, turns, resume))
            for text, paths in _messages(list(attachments)):
                try:
                    runner.run(_send(turns, chat, text, paths))
                except KeyboardInterrupt:
                    if not sys.stdin.isatty():
                        raise
                    click.secho("\nStopped.", err=True, dim=True)
        finally:
            runner.run(app.close())
    click.get_current_context().exit(int(turns.failed and not sys.stdin.isatty()))


async def _begin(app: App, turns: TerminalTurns, resume: bool) -> Chat:
    from lathe.cli.turns import latest_chat

    chat = latest_chat(app) if resume else app.chats.new(workspace=".")
    await turns.set_up(chat)
    if sys.stdin.isatty():
        place = one_line(f"Chatting with {chat.setup.model or app.models.default()} in {chat.workspace.root}.")
        click.secho(f"{place}\n{HELP}", err=True, dim=True)
    return chat


async def _send(turns: TerminalTurns, chat: Chat, text: str, paths: list[str]) -> None:
    from lathe.app.chats.attachments import load_attachments
    from lathe.core.events import Prompt

    with turns.reporting():
        await turns.run(chat, Prompt(text, files=await load_attachments(paths)))


def _messages(paths: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Each message, with the files that were attached since the last."""
    from lathe.core.context import expanded

    if sys.stdin.isatty():
        with suppress(ImportError):  # Windows' console edits lines itself
            import_module("readline")
    while (line := _line("> ")) is not None and (text := line.strip()) not in ("exit", "quit"):
        if text.startswith("!attach "):
            if (path := expanded(text.removeprefix("!attach ").strip(" '\""))).is_file():
                paths.append(str(path))
            else:
                click.echo(one_line(f"There is no file {path}."), err=True)
            continue
        if text == "!multi":
            lines = []
            while (line := _line("")) is not None and line.strip() != "!end":
                lines.append(line)
            text = "\n".join(lines)
        if text.strip():
            yield text, paths
            paths = []


def _line(prompt: str) -> str | None:
    """``None`` at the end of input."""
    shown = sys.stdin.isatty() and sys.stdout.isatty()
    if sys.stdin.isatty() and not shown:
        click.echo(prompt, nl=False, err=True)
    try:
        return input(prompt * shown).removeprefix("\ufeff").removesuffix("\r")
    except EOFError:
        return None
    except UnicodeError as error:
        raise click.ClickException(f"The input is not {sys.stdin.encoding} text: {error}") from None
