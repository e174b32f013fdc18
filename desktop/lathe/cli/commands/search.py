"""``lathe search``."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lathe.cli.support import echo_json, echo_table, json_option, with_app
from lathe.core.errors import LatheError
from lathe.core.escaping import printable
from lathe.library.units import size_text

if TYPE_CHECKING:
    from lathe.app import App
    from lathe.core.passages import SearchResults


@click.command("search")
@click.argument("query", nargs=-1)
@click.option("-n", "--limit", type=click.IntRange(1, 100), default=5, show_default=True, help="How many passages.")
@json_option
@click.option("--index", is_flag=True, help="Index this folder now and from now on, even if it is home or huge.")
@click.option("--list", "listing", is_flag=True, help="List the folders that have an index.")
@click.option("--delete", is_flag=True, help="Delete the index of this folder, and those of what is in it.")
@click.option("--add-embedder", is_flag=True, help="Download a small embedding model, to search by meaning too.")
@click.option(
    "--embedder", type=click.Path(path_type=Path), metavar="FILE", help="Use an embedding GGUF that you have."
)
@click.option("--remove-embedder", is_flag=True, help="Remove the embedding model.")
@with_app
async def command(
    app: App,
    query: tuple[str, ...],
    limit: int,
    as_json: bool,
    index: bool,
    listing: bool,
    delete: bool,
    add_embedder: bool,
    embedder: Path | None,
    remove_embedder: bool,
) -> None:
    """Find the passages in the current folder's documents that best match QUERY, with their file and page."""
    from lathe.app.search import document_search

    words, folder, search = " ".join(query).strip(), Path.cwd().resolve(), document_search(app)
    if not (words or index or listing or delete or add_embedder or embedder or remove_embedder):
        raise click.UsageError("Give a question, or some words to search for.")
    await _change_embedder(app, add_embedder, embedder, remove_embedder)
    if delete:
        roots = [root for root in search.indexes.indexed() if root.is_relative_to(folder)]
        for root in roots:
            search.indexes.delete(root)
            _say(f"Deleted the index of {root}.")
        if not roots:
            _say(f"{folder} has no index.")
    if index:
        search.indexes.consent(folder)
    if words or index:
        found = await search.search(words, folder, limit=limit, progress=_now_and_then())
        if found.needs_consent:
            raise LatheError(found.notes[0])
        for note in found.notes:
            _say(note)
        if words:
            _show(found, folder, as_json)
        else:
            _say(f"Indexed {folder}.")
    if listing:
        sizes = sorted(search.indexes.indexed().items())
        if as_json:
            echo_json([{"path": str(root), "size": size} for root, size in sizes])
        else:
            echo_table(["Folder", "Index"], [(root, size_text(size)) for root, size in sizes])


async def _change_embedder(app: App, download: bool, file: Path | None, remove: bool) -> None:
    from lathe.app.models.embeddings import embedding_models

    models = embedding_models(app)
    if remove:
        _say(f"Removed {(await models.remove()).name}.")
    if download:
        started, show = await models.pull(), _now_and_then()
        _say(f"Pulling {started.plan.name} ({size_text(started.plan.size)}) from {started.plan.repo}.")
        models.downloads.changed.connect(lambda it: show(it.summary))
        await models.downloads.wait(started)
    if file:
        await models.add(file)
    if download or file:
        _say(f"Search now uses {models.get().name}.")


def _show(found: SearchResults, folder: Path, as_json: bool) -> None:
    named = [(passage.path.relative_to(folder).as_posix(), passage) for passage in found.passages]
    if as_json:
        echo_json([{"path": name, "page": passage.page, "text": passage.text} for name, passage in named])
        return
    for name, passage in named:
        click.secho(printable(", ".join(filter(None, (name, passage.place)))), bold=True)
        click.echo(f"{printable(passage.text)}\n")
    if not named:
        _say("No passage matches.")


def _now_and_then() -> Callable[[str], None]:
    """Shows progress every few seconds, and less often in a log."""
    pause = 2 if sys.stderr.isatty() else 15
    shown = time.monotonic()

    def show(status: str) -> None:
        nonlocal shown
        if time.monotonic() > shown + pause:
            shown = time.monotonic()
            _say(status)

    return show


def _say(text: str) -> None:
    click.echo(printable(text), err=True)
