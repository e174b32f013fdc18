"""``lathe tools``."""

from __future__ import annotations

import sys
from contextlib import redirect_stdout
from typing import TYPE_CHECKING

import click

from lathe.cli.support import choose_tools, echo_json, echo_table, json_option, tool_options, with_app, yes_option
from lathe.core.errors import LatheError
from lathe.core.escaping import printable

if TYPE_CHECKING:
    from lathe.app import App


@click.group("tools")
def command() -> None:
    """List tools, or run one by hand."""


@command.command("list")
@tool_options
@json_option
@with_app
async def list_tools(app: App, tools: tuple[str, ...], functions: tuple[str, ...], as_json: bool) -> None:
    """Show every tool, or only those that -T and --functions choose."""
    with redirect_stdout(sys.stderr):
        chat = app.chats.new(saved=False, workspace=".")
        own = await choose_tools(app, chat, tools, functions)
        found = await chat.tools(own) if tools or functions else await app.tools.all()
    for problem in app.tools.problems():
        click.echo(printable(problem), err=True)
    if as_json:
        echo_json(
            [
                {
                    "name": tool.name,
                    "group": tool.group,
                    "description": tool.definition.description,
                    "parameters": tool.definition.parameters,
                }
                for tool in found
            ]
        )
    else:
        rows = [(tool.group, tool.name, tool.definition.description.partition("\n")[0]) for tool in found]
        echo_table(["Group", "Tool", "Description"], rows)


@command.command("run")
@click.argument("name")
@click.argument("arguments", metavar="JSON", default="{}")
@tool_options
@yes_option
@with_app
async def run_tool(
    app: App, name: str, arguments: str, tools: tuple[str, ...], functions: tuple[str, ...], yes: bool
) -> int:
    """Make one call through the gate, and print its result. A JSON of - is read from standard input."""
    from lathe.cli.approval import approver
    from lathe.cli.printer import show_remark
    from lathe.core.approval import parse_arguments
    from lathe.core.results import Result

    with redirect_stdout(sys.stderr):
        try:
            parsed = parse_arguments(
                sys.stdin.buffer.read().decode("utf-8-sig", "replace") if arguments == "-" else arguments
            )
            chat = app.chats.new(saved=False, workspace=".", tools=())
            own = await choose_tools(app, chat, tools, functions)
            if all(tool.name != name for tool in await chat.tools(own)):
                chat.configure(tools=(*tools, f"*/{name}"))
            chat.happened.connect(show_remark)
            result = await chat.run_tool(name, parsed, approver(yes), own)
        except LatheError as error:
            result = Result(error=str(error))
    echo_json(result.to_json())
    return 0 if result.ok else 1
