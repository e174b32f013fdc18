"""``lathe plugins``: installing, managing and scaffolding plugins."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from lathe.cli.sources import add_shared_commands, agree, consent_option, report, show_sources
from lathe.cli.support import echo_table, json_option, with_app
from lathe.core.escaping import printable

if TYPE_CHECKING:
    from lathe.app import App
    from lathe.plugins.origin import Origin


@click.group("plugins")
def command() -> None:
    """Install and manage plugins: extensions, llm plugins and skills."""


@command.command("list")
@json_option
@with_app
async def list_plugins(app: App, as_json: bool) -> None:
    """Load each plugin and each file in the tools folder, and show how it went."""
    sources = app.tools.sources
    empty = f"No plugins. Try `lathe plugins known`, or put a .py file in {sources.tools_folder}"
    await show_sources(app, [source for source in sources.all() if source.kind != "MCP server"], as_json, empty)


@command.command("known")
def known() -> None:
    """Show some plugins and MCP servers to start with."""
    from lathe.plugins.known import known_plugins

    echo_table(["Name", "What it does", "Command"], [(it.name, it.about, it.how) for it in known_plugins()])


@command.command("install")
@click.argument("source")
@consent_option
@with_app
async def install(app: App, source: str, yes: bool) -> int:
    """Install from a folder, a .py file, a git URL, OWNER/REPO on GitHub, or a package name."""
    return await _install(app, source, yes)


@command.command("update")
@click.argument("name")
@consent_option
@with_app
async def update(app: App, name: str, yes: bool) -> int:
    """Install a plugin again from where it came."""
    return await _install(app, app.tools.plugins.origin(name), yes)


@command.command("remove")
@click.argument("name")
@with_app
async def remove(app: App, name: str) -> None:
    """Remove a plugin, with its packages and data."""
    app.tools.plugins.origin(name)  # a tools file is the user's own work, and is not deleted from here
    await app.tools.plugins.remove(name)
    click.echo(f"Removed {name}.")


@command.command("new")
@click.argument("folder", type=click.Path(path_type=Path))
def new(folder: Path) -> None:
    """Write a working plugin, with a test, into a new folder."""
    from lathe.plugins.scaffold import write_plugin

    write_plugin(folder)
    click.echo(printable(f"Wrote {folder}. Test it with `pytest {folder}`, then: lathe plugins install {folder}"))


add_shared_commands(command)


async def _install(app: App, source: str | Origin, yes: bool) -> int:
    async with app.tools.plugins.proposing(source) as proposal:
        agree(
            f"{proposal.describe()}\nA plugin can do whatever you can, so install only what you trust.", "Install", yes
        )
        return report(app, [await app.tools.plugins.install(proposal)])
