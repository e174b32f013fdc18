"""``lathe mcp``: managing MCP servers, and fetching their prompts and resources."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from lathe.cli.sources import add_shared_commands, agree, consent_option, report, show_sources
from lathe.cli.support import echo_json, echo_table, json_option, with_app
from lathe.core.errors import LatheError
from lathe.core.escaping import printable

if TYPE_CHECKING:
    from lathe.app import App
    from lathe.app.chats.chat import Chat
    from lathe.app.tools.mcp_library import McpListing
    from lathe.app.tools.mcp_servers import Addition
    from lathe.core.events import Prompt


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


@command.command("prompts")
@click.argument("server", required=False)
@json_option
@with_app
async def list_prompts(app: App, server: str | None, as_json: bool) -> None:
    """List the prompts of one server, or of all. An optional argument ends with ?."""
    found = await app.tools.library.prompts(server)
    rows = [(it.server, it.name, _arguments(it.schema), it.description) for it in found.items]
    _show_listing(found, ["Server", "Prompt", "Arguments", "Description"], rows, as_json)


@command.command("prompt")
@click.argument("server")
@click.argument("name")
@click.argument("arguments", metavar="[NAME=VALUE]...", nargs=-1)
@json_option
@with_app
async def get_prompt(app: App, server: str, name: str, arguments: tuple[str, ...], as_json: bool) -> None:
    """Print a prompt, to pipe to `lathe ask -`."""
    prompts = {it.name: it for it in (await app.tools.library.prompts(server)).items}
    if name not in prompts:
        raise LatheError(f"{server} has no prompt named {name!r}. See `lathe mcp prompts {server}`.")
    values = _pairs(arguments, "=", "A prompt's argument")
    _show_prompt(app, await app.tools.library.prompt(prompts[name], values, _attended_chat(app)), as_json)


@command.command("resources")
@click.argument("server", required=False)
@json_option
@with_app
async def list_resources(app: App, server: str | None, as_json: bool) -> None:
    """List the resources of one server, or of all. In a template, fill in each {name}."""
    found = await app.tools.library.resources(server)
    rows = [(it.server, it.uri, it.name, it.description) for it in found.items]
    _show_listing(found, ["Server", "URI", "Name", "Description"], rows, as_json)


@command.command("read")
@click.argument("server")
@click.argument("uri")
@json_option
@with_app
async def read_resource(app: App, server: str, uri: str, as_json: bool) -> None:
    """Print the text of a resource."""
    from lathe.core.events import Prompt

    files = await app.tools.library.resource(server, uri, _attended_chat(app))
    _show_prompt(app, Prompt("", files=tuple(files)), as_json)


add_shared_commands(command)


def _attended_chat(app: App) -> Chat:
    from lathe.cli.elicitation import TerminalElicitor

    chat = app.chats.new(saved=False, workspace=".")
    app.tools.servers.attend(chat, TerminalElicitor())
    return chat


def _arguments(schema: dict[str, Any]) -> str:
    return " ".join(name + "?" * (name not in schema["required"]) for name in schema["properties"])


def _show_listing(
    found: McpListing[Any], columns: list[str], rows: list[tuple[str, str, str, str]], as_json: bool
) -> None:
    for problem in found.problems:
        click.echo(printable(problem), err=True)
    if as_json:
        echo_json(list(map(asdict, found.items)))
    elif rows:
        echo_table(columns, [[" ".join(cell.split()) for cell in row] for row in rows])
    else:
        click.echo("There are none.", err=True)


def _show_prompt(app: App, prompt: Prompt, as_json: bool) -> None:
    from lathe.core.messages import Document
    from lathe.system.masking import masked

    if as_json:
        files = [{"type": it.type, **asdict(it)} for it in prompt.attached]
        echo_json(masked({"text": prompt.text, "files": files}, app.keychain.redact))
        return
    texts = [*(it.text for it in prompt.attached if isinstance(it, Document)), prompt.text]
    click.echo(printable(app.keychain.redact("\n\n".join(filter(None, texts)))))
    for picture in (it for it in prompt.attached if not isinstance(it, Document)):
        click.echo(printable(f"The picture {picture.name} is left out. --json includes it."), err=True)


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
