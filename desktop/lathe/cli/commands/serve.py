"""``lathe serve``: running the local HTTP API server."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from lathe.cli.support import with_app

if TYPE_CHECKING:
    from lathe.app import App


@click.command("serve")
@click.option("--port", type=click.IntRange(0, 65535), default=8080, show_default=True, help="0 takes any free port.")
@click.option("-m", "--model", help="The model to use when a request names none.")
@click.option("-T", "--tool", "tools", multiple=True, metavar="NAME", help='A tool or group for "mode": "tools".')
@click.option("--host", metavar="ADDRESS", help="The address to listen on, in place of the settings' or 127.0.0.1.")
@click.option("--keep-token", is_flag=True, help="Save the token in the keychain, so that it stays the same.")
@with_app
async def command(
    app: App, port: int, model: str | None, tools: tuple[str, ...], host: str | None, keep_token: bool
) -> None:
    """Serve OpenAI's and Anthropic's APIs on loopback. LATHE_API_KEY sets its token."""
    import asyncio

    from lathe.system.key_names import SERVER

    if model:
        await app.models.get(model)
    await app.tools.check(tools, app.chats.new(saved=False, workspace="."))
    make_server = click.get_current_context().obj.api_server
    server = make_server(app, port=port, model=model, tools=tools or None, workspace=".", address=host)
    await server.start()
    source = app.keychain.source(SERVER)
    if keep_token:
        await server.keep_token()
    click.echo(f"Serving at {server.url}")
    known = {"environment": "the value of LATHE_API_KEY", "keychain": "the one in the keychain"}
    click.echo(f"Token: {known.get(source or '', server.token)}")
    if server.warning:
        click.echo(server.warning, err=True)
    await asyncio.Future()
