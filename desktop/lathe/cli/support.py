"""Helpers that the command line's commands share."""

from __future__ import annotations

import functools
import json
from collections.abc import Awaitable, Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from lathe.cli.completion import tool_names
from lathe.core.escaping import printable

if TYPE_CHECKING:
    from lathe.app import App
    from lathe.app.chats.chat import Chat
    from lathe.core.tools import Tool

F = TypeVar("F", bound=Callable[..., Any])


def with_app(function: Callable[..., Awaitable[int | None]]) -> Callable[..., None]:
    """Run an async command, handing it an ``App`` first. What it returns is the exit status."""

    @functools.wraps(function)
    def command(*args: Any, **kwargs: Any) -> None:
        import asyncio

        from lathe.app import App

        async def main() -> int | None:
            async with App() as app:
                return await function(app, *args, **kwargs)

        click.get_current_context().exit(asyncio.run(main()) or 0)

    return command


def tool_options(function: F) -> F:
    function = click.option(
        "--functions", multiple=True, metavar="CODE_OR_FILE", help="Python whose functions become tools."
    )(function)
    return click.option(
        "-T",
        "--tool",
        "tools",
        multiple=True,
        shell_complete=tool_names,
        metavar="NAME",
        help='A tool, a group, or Toolbox("arg"). Repeatable.',
    )(function)


yes_option = click.option("--yes", is_flag=True, help="Approve whatever would ask. Deny rules still hold.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


async def choose_tools(
    app: App, chat: Chat, tools: Sequence[str], functions: Sequence[str], folder: str = "."
) -> tuple[Tool, ...]:
    """Apply ``-T`` and ``--functions``, which replace the chat's selection, work in ``folder``, and answer MCP
    servers' questions in the terminal.

    Returns the tools that ``--functions`` defines.
    """
    from lathe.cli.elicitation import TerminalElicitor

    app.tools.servers.attend(chat, TerminalElicitor())
    own = tuple(tool for code in functions for tool in app.tools.own_code(code))
    if chat.workspace.root != Path(folder).resolve():
        chat.configure(workspace=str(Path(folder).absolute()))
    if tools or functions:
        await app.tools.check(tools, chat)
        chat.configure(tools=tuple(tools), local_tools=())
    return own


def echo_json(value: Any) -> None:
    click.echo(json.dumps(value))


def echo_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(*columns, box=None, pad_edge=False)
    for column in table.columns:
        column.overflow = "fold"
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    console = Console()
    if not console.is_terminal:
        console.width = 10_000  # one row a line, for grep
    console.print(table)
