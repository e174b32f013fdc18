"""``lathe undo``."""

from __future__ import annotations

import datetime
import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lathe.cli.support import echo_table, with_app
from lathe.core.errors import LatheError

if TYPE_CHECKING:
    from lathe.app import App
    from lathe.store.undo import Change, Undone

LISTED = 50


@click.command("undo")
@click.argument("turn", required=False)
@click.option("--list", "listing", is_flag=True, help="List the turns that can be undone.")
@click.option("--diff", is_flag=True, help="Show what the turn changed, and undo nothing.")
@click.option("--force", "--yes", "force", is_flag=True, help="Also undo files that have changed since.")
@click.option("--keep-changed", is_flag=True, help="Leave files that have changed since, and undo the rest.")
@click.option("--only", multiple=True, metavar="PATH", help="Undo only this file or folder. May be repeated.")
@click.option("--forget", is_flag=True, help="Erase all that is kept for undo, to free its space.")
@with_app
async def command(
    app: App,
    turn: str | None,
    listing: bool,
    diff: bool,
    force: bool,
    keep_changed: bool,
    only: tuple[str, ...],
    forget: bool,
) -> int:
    """Put back the files that a turn changed: by default, the latest turn that changed any."""
    if force and keep_changed:
        raise click.UsageError("Give --force or --keep-changed, not both.")
    if forget:
        if turn or only or listing or diff or keep_changed:
            raise click.UsageError("--forget erases every turn, and goes only with --yes.")
        return await _forget(app, force)
    if listing:
        await _list(app)
        return 0
    turn = turn or next((past.id for past in await app.control.undoable_turns(1)), None)
    if turn is None:
        click.echo("Nothing to undo.")
        return 0
    changes = [change for change in await app.control.review(turn) if not change.undone]
    if not changes:
        raise LatheError(f"The turn {turn} has no changes to undo. See `lathe undo --list`.")
    paths = [Path(path).parent.resolve() / Path(path).name for path in map(os.path.abspath, only)] or None
    if paths and not (changes := [change for change in changes if change.is_among(set(paths))]):
        raise LatheError(f"The turn {turn} has no such change to undo. See `lathe undo {turn} --diff`.")
    if diff:
        await _show(app, changes)
        return 0
    newer = [change.path for change in changes if change.changed_since]
    if newer and not (force or keep_changed):
        force = await _ask_to_overwrite(newer)
    overwrite, keep = (newer, []) if force else ([], newer)
    app.control.undo_waits.connect(lambda text: click.echo(_name(text), err=True))
    return _report(await app.control.undo(turn, overwrite, keep, paths))


async def _list(app: App) -> None:
    rows = []
    for past in await app.control.undoable_turns(LISTED):
        first, *others = app.control.changed_files(past.id)
        files = f"{first} and {len(others)} more" if others else first
        rows.append((past.id, f"{datetime.datetime.fromtimestamp(past.at):%Y-%m-%d %H:%M}", past.chat_title, files))
    echo_table(["Turn", "When", "Chat", "Files"], rows)


async def _forget(app: App, confirmed: bool) -> int:
    if not confirmed:
        raise LatheError(
            "Deleted files would be gone for good, and nothing so far could be undone. Add --yes to go on."
        )
    await app.control.forget_changes()
    click.echo("Erased all that was kept for undo.")
    return 0


async def _show(app: App, changes: list[Change]) -> None:
    from lathe.cli.approval import echo_diff

    for change in changes:
        since = " (and changed since)" * change.changed_since
        click.secho(f"{change.kind.capitalize()} {_name(change.path)}{since}", bold=True)
        echo_diff(await app.control.diff(change))


async def _ask_to_overwrite(newer: list[Path]) -> bool:
    from lathe.cli.terminal import choose, is_interactive

    click.echo("\n  ".join(["Changed since that turn:", *map(_name, newer)]), err=True)
    if not is_interactive():
        raise LatheError("Nothing was undone. Add --force to undo these too, or --keep-changed to leave them.")
    key = await choose({"y": "undo these too", "k": "keep these, undo the rest", "n": "undo nothing"})
    if key in (None, "n"):
        raise LatheError("Nothing was undone.")
    return key == "y"


def _report(outcome: Undone) -> int:
    for change in outcome.restored:
        if change.source:
            click.echo(f"Moved {_name(change.path)} back to {_name(change.source)}")
        else:
            click.echo(f"{'Restored' if change.before else 'Removed'} {_name(change.path)}")
    for path in outcome.kept:
        click.echo(f"Kept {_name(path)}")
    for path, cause in outcome.failed.items():
        click.echo(f"Could not restore {_name(path)}: {cause}", err=True)
    if outcome.rescue:
        click.echo(f"To get the later changes back: lathe undo {outcome.rescue}")
    return int(bool(outcome.failed))


def _name(path: Path | str) -> str:
    from lathe.core.approval import one_line

    return one_line(str(path))
