"""``lathe mcp``: managing MCP servers."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from lathe.cli.sources import add_shared_commands, agree, consent_option, report, show_sources
from lathe.cli.support import json_option, with_app
from lathe.core.errors import LatheError
from lathe.core.escaping import printable

if TYPE_CHECKING:
    from lathe.app import App
    from lathe.app.tools.mcp_servers import Addition


@click.group("mcp")
def command() -> None:
    """Add and manage MCP servers. A server's name is the group of its tools."""


@command.command("add", context_settings={"ignore_unknown_options": True})
@click.argument("name")
@click.argument("target", metavar="URL | -- COMMAND [ARGUMENT]...", nargs=-1, required=True)
@click.option("--env", "variables", multiple=True, metavar="NAME=VALUE", help="A variable for its program.")
@click.option("--header", "headers", multiple=True, metavar="'NAME: VALUE'", help="A header for each request.")
@click.option("--token", help="A bearer token. Give - to type it unseen.")
@click.option("--yes", is_flag=True, hidden=True, expose_value=False)
@with_app
async def add(
    app: App,
    name: str,
    target: tuple[str, ...],
    variables: tuple[str, ...],
    headers: tuple[str, ...],
    token: str | None,
) -> int:
    """Add a server and try it. Secrets go to the keychain."""
    from lathe.plugins.mcp.importing import Listed, typed_server

    token = click.prompt("Token", hide_input=True) if token == "-" else token
    entry = typed_server(target, _pairs(variables, "=", "--env"), _pairs(headers, ":", "--header"), token)
    (addition,) = app.tools.servers.propose([Listed(name, entry)])
    for note in addition.notes:
        click.echo(printable(note))
    await _add(app, [addition])
    source = app.tools.sources.get(addition.name)
    await source.start()
    return report(app, [source])


@command.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@consent_option
@with_app
async def import_(app: App, file: Path, yes: bool) -> None:
    """Add the servers in a file from Claude Desktop, Cursor, VS Code or LM Studio. The file is not changed."""
    from lathe.plugins.mcp.importing import read_servers

    additions = app.tools.servers.propose(read_servers(file.expanduser()))
    listing = "\n".join(addition.describe() for addition in additions)
    usable = [addition.name for addition in additions if addition.entry]
    if not usable:
        raise LatheError(f"No server in {file.name} can be used.\n{listing}")
    agree(listing, "Add these servers", yes)
    await _add(app, additions)
    click.echo(f"Added {', '.join(usable)}. `lathe mcp list` starts them and shows their state.")


@command.command("list")
@json_option
@with_app
async def list_servers(app: App, as_json: bool) -> None:
    """Start each server, and show how it went."""
    servers = [source for source in app.tools.sources.all() if source.kind == "MCP server"]
    await show_sources(app, servers, as_json, "No MCP servers. Use `lathe mcp add` or `lathe mcp import`.")


@command.command("login")
@click.argument("name")
@with_app
async def login(app: App, name: str) -> int:
    """Sign in to a server in your browser."""
    from lathe.system.threads import in_thread

    server = app.tools.servers.get(name)
    if not (keychain := await in_thread(app.keychain.state)).available:
        raise LatheError(f"{keychain.detail} A sign-in would end with this command. Sign in from the window instead.")
    await server.sign_in()
    return report(app, [server])


@command.command("remove")
@click.argument("name")
@with_app
async def remove(app: App, name: str) -> None:
    """Remove a server, with its secrets."""
    await app.tools.servers.remove(name)
    click.echo(f"Removed {name}.")


add_shared_commands(command)


async def _add(app: App, additions: list[Addition]) -> None:
    for notice in await app.tools.servers.add(additions):
        click.echo(printable(notice))
    for addition in additions:
        for key in app.tools.servers.get(addition.name).missing_keys if addition.entry else ():
            click.echo(printable(f"{addition.name} still needs a key. Set it with: lathe keys set {key}"))


def _pairs(texts: tuple[str, ...], separator: str, option: str) -> dict[str, str]:
    if not all(separator in text for text in texts):  # not repeated in the message: it may be a secret
        raise LatheError(f"{option} takes a name, then {separator}, then a value.")
    return {name.strip(): value.strip() for name, _, value in (text.partition(separator) for text in texts)}
