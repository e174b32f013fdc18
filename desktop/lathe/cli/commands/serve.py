"""``lathe serve``: running the local HTTP API server."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

import click

from lathe.cli.support import with_app

if TYPE_CHECKING:
    from lathe.app import App


@click.command("serve")
@click.option("--port", type=click.IntRange(0, 65535), default=8080, show_default=True, help="0 takes any free port.")
@click.option("-m", "--model", help="The model to use when a request names none.")
@click.option("-T", "--tool", "tools", multiple=True, metavar="NAME", help='A tool or group for "mode": "tools".')
@with_app
async def command(app: App, port: int, model: str | None, tools: tuple[str, ...]) -> None:
    """Serve an OpenAI-compatible API on loopback. LATHE_API_KEY sets its token."""
    import asyncio

    if model:
        await app.models.get(model)
    await app.tools.check(tools, app.chats.new(saved=False, workspace="."))
    make_server = click.get_current_context().obj.api_server
    server = make_server(app, port=port, model=model, tools=tools or None, workspace=".")
    await server.start()
    click.echo(f"Serving at {server.url}")
    click.echo("Token: " + ("the value of LATHE_API_KEY" if os.environ.get("LATHE_API_KEY") else server.token))
    await asyncio.Future()
