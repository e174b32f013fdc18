"""``lathe models``."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import aclosing, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from lathe.cli.support import echo_json, echo_table, json_option, with_app
from lathe.core.errors import ModelError
from lathe.core.escaping import printable
from lathe.library.units import size_text

if TYPE_CHECKING:
    from lathe.app import App
    from lathe.app.models.downloads import Download
    from lathe.library.index import LibraryEntry


@click.group("models")
def command() -> None:
    """Download, add and manage local models."""


@command.command("list")
@json_option
@with_app
async def list_models(app: App, as_json: bool) -> None:
    """Show the models on this machine, including those of LM Studio, Ollama and the hub cache."""
    entries = await app.models.local()
    default = app.models.portable_name(app.models.default() or "")
    rows = [_describe(entry) | {"default": entry.name == default} for entry in entries]
    if as_json:
        echo_json(rows)
        return
    if rows:
        cells = [
            (row["name"], row["problem"] or size_text(row["size"]), row["source"], "yes" if row["default"] else "")
            for row in rows
        ]
        echo_table(["Name", "Size", "Source", "Default"], cells)
    else:
        _say("There is no model yet. `lathe models pull` downloads the one that suits this machine.")
    for pending in app.models.index.downloads():
        plan = pending.plan
        _say(f"Unfinished: {plan.name}. `lathe models pull {plan.repo}:{plan.quant or plan.name}` goes on with it.")


@command.command()
@click.argument("reference", metavar="[OWNER/REPO[:QUANT]]", required=False)
@with_app
async def pull(app: App, reference: str | None) -> None:
    """Download a GGUF from the hub, or go on with one that was interrupted.

    The address of a repository or a file works too. With no argument, downloads the model that suits this machine.
    """
    from lathe.library.catalogue import caution_for, recommend

    if reference is None:
        reference = recommend(await app.models.machine(), app.models.usual_context()).reference
    downloads = app.models.downloads
    download = await downloads.pull(reference)
    plan = download.plan
    _say(f"Pulling {plan.name} ({size_text(plan.size)}) from {plan.repo}. {caution_for(plan.repo)}".strip())
    try:
        with _progress() as show:
            downloads.changed.connect(show)
            entry = await downloads.wait(download)
    finally:
        await downloads.pause(download)  # after Ctrl-C, the window must not go on with it unasked
    _announce(app, entry)


@command.command()
@click.argument("path", type=click.Path(path_type=Path))
@with_app
async def add(app: App, path: Path) -> None:
    """Use a GGUF that you have. It stays where it is."""
    _announce(app, await app.models.add(path))


@command.command()
@click.argument("name", required=False)
@with_app
async def default(app: App, name: str | None) -> None:
    """Show the default model, or set it to a name, a GGUF path or provider/model."""
    if name:
        click.echo(printable(f"The default model is {await app.models.set_default(name)}."))
    else:
        click.echo(printable((await app.models.get()).name))


@command.command()
@click.argument("name")
@with_app
async def remove(app: App, name: str) -> None:
    """Remove a model. Its file is deleted only if Lathe downloaded it."""
    entry = await app.models.remove(name)
    click.echo(printable(f"Deleted {entry.name}." if entry.plan else f"Removed {entry.name}. {entry.path} was kept."))


@command.command()
@click.option("--context", type=click.IntRange(min=256), help="The context size, in tokens, to judge the fit at.")
@json_option
@with_app
async def catalogue(app: App, context: int | None, as_json: bool) -> None:
    """Show models that were trained to call tools, and which of them fit this machine."""
    from lathe.library.catalogue import catalogue, recommend

    machine, context = await app.models.machine(), context or app.models.usual_context()
    best = recommend(machine, context)
    rows = [
        {
            "reference": each.reference,
            "size": each.size if as_json else size_text(each.size),
            "licence": each.licence,
            "fit": machine.fit(each.needed(context)).value,
            "recommended": each == best if as_json else "yes" * (each == best),
        }
        for each in catalogue()
    ]
    if as_json:
        echo_json(rows)
    else:
        echo_table(["Model", "Size", "Licence", "Fit", "Recommended"], [list(row.values()) for row in rows])
        _say(f"Judged for {machine}, at a context of {context:,} tokens.")


@command.command()
@click.argument("words", nargs=-1, required=True)
@json_option
@with_app
async def search(app: App, words: tuple[str, ...], as_json: bool) -> None:
    """Search the hub for repositories of GGUFs."""
    hits = await app.models.downloads.search(" ".join(words))
    if as_json:
        echo_json([asdict(hit) for hit in hits])
    elif hits:
        echo_table(["Repository", "Downloads"], [(hit.repo, f"{hit.downloads:,}") for hit in hits])
    else:
        _say("Nothing on the hub matches that.")


@command.command()
@click.argument("name", required=False)
@json_option
@with_app
async def test(app: App, name: str | None, as_json: bool) -> None:
    """Score a model on a few everyday jobs, in a temporary folder of made-up files."""
    from lathe.app.models.model_check import check_model_on_jobs

    outcomes = []
    async with aclosing(check_model_on_jobs(app, await app.models.get(name))) as trial:
        async for outcome in trial:
            outcomes.append(outcome)
            if not as_json:
                click.echo(printable(f"{'pass' if outcome.passed else 'FAIL'}  {outcome.skill}: {outcome.reply}"))
    if as_json:
        echo_json([asdict(outcome) for outcome in outcomes])
    else:
        click.echo(f"{sum(outcome.passed for outcome in outcomes)} of {len(outcomes)} passed.")


def _describe(entry: LibraryEntry) -> dict[str, Any]:
    from lathe.library.gguf_header import read_facts

    row = {"name": entry.name, "path": str(entry.path), "source": entry.source, "downloaded": bool(entry.plan)}
    try:
        facts = read_facts(entry.path)
    except ModelError as error:
        return row | {"size": None, "architecture": None, "problem": str(error)}
    return row | {"size": facts.size, "architecture": facts.architecture, "problem": None}


def _announce(app: App, entry: LibraryEntry) -> None:
    is_default = app.models.default() == entry.name
    click.echo(printable(f"{entry.name} is ready{', and is the default model' if is_default else ''}."))


def _say(text: str) -> None:
    click.echo(printable(text), err=True)


@contextmanager
def _progress() -> Iterator[Callable[[Download], None]]:
    """A bar on a terminal; elsewhere, a line for each tenth and each change of activity."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn

        columns = BarColumn(24), TextColumn("{task.description}", markup=False)
        with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task("", total=1)
            yield lambda each: bar.update(task, completed=each.fraction, description=printable(each.summary))
        return
    shown = set()

    def show(download: Download) -> None:
        if download.state == "running" and (stage := (int(download.fraction * 10), download.note)) not in shown:
            shown.add(stage)
            _say(f"{download.fraction:4.0%}  {download.summary}")

    yield show
