"""Shell completion for the names of models, tools and saved jobs. It starts no model, plugin or server."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import click

from lathe.core.errors import LatheError

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

    from lathe.app import App


def _names(find: Callable[[App], Iterable[str]], incomplete: str) -> list[str]:
    import asyncio

    from lathe.app import App

    async def found() -> list[str]:
        async with App() as app:
            return sorted({name for name in find(app) if name.startswith(incomplete) and name.isprintable()})

    try:
        return asyncio.run(found())
    except (LatheError, OSError):  # the command itself will say what is wrong
        return []


def model_names(context: click.Context, parameter: click.Parameter, incomplete: str) -> list[CompletionItem]:
    """Or files, if no model's name starts so."""
    from click.shell_completion import CompletionItem

    names = _names(lambda app: (entry.name for entry in app.models.entries()), incomplete)
    return list(map(CompletionItem, names)) or [CompletionItem(incomplete, type="file")]


def tool_names(context: click.Context, parameter: click.Parameter, incomplete: str) -> list[str]:
    def find(app: App) -> list[str]:
        built_in = [name for item in app.tools.catalogue().items for name in (item.name, item.group)]
        return [*built_in, *(source.name for source in app.tools.sources.all())]

    return _names(find, incomplete)


def job_names(context: click.Context, parameter: click.Parameter, incomplete: str) -> list[str]:
    return _names(lambda app: (job.name for job in app.jobs.all()), incomplete)


def job_blanks(context: click.Context, parameter: click.Parameter, incomplete: str) -> list[str]:
    return _names(lambda app: (f"{it}=" for it in app.jobs.get(context.params["name"] or "").blanks), incomplete)
