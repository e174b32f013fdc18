"""``lathe run``: running, listing and deleting saved jobs."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from lathe.cli.completion import job_blanks, job_names
from lathe.cli.support import echo_json, echo_table, with_app
from lathe.cli.turn_flags import TurnFlags, attachment_option, turn_flags
from lathe.core.approval import one_line
from lathe.core.errors import LatheError

if TYPE_CHECKING:
    from lathe.app import App
    from lathe.app.jobs.saved import SavedJob


@click.command("run")
@click.argument("name", required=False, shell_complete=job_names)
@click.argument("values", metavar="[KEY=VALUE]...", nargs=-1, shell_complete=job_blanks)
@attachment_option
@click.option("--json", "as_json", is_flag=True, help="Print one event a line, or the list of jobs as JSON.")
@click.option("--delete", is_flag=True, help="Delete the job.")
@turn_flags
@with_app
async def command(
    app: App,
    name: str | None,
    values: tuple[str, ...],
    attachments: tuple[str, ...],
    as_json: bool,
    delete: bool,
    flags: TurnFlags,
) -> int:
    """Run a saved job in its own folder, with its blanks filled. With no NAME, list the jobs."""
    from lathe.cli.prompt_input import read_prompt
    from lathe.cli.turns import TerminalTurns

    if delete:
        if name is None:
            raise click.UsageError("Name the job to delete.")
        app.jobs.delete(name)
        click.echo(one_line(f"Deleted {name}."))
        return 0
    if name is None:
        _list(app.jobs.all(), as_json)
        return 0
    turns = TerminalTurns(app, flags, as_json=as_json)
    with turns.reporting():
        job = app.jobs.get(name)
        prompt = await read_prompt(job.filled(await _values(job, values)), attachments)
        chat = app.jobs.new_chat(job, ".")
        await turns.set_up(chat, chat.setup.workspace)
        await turns.run(chat, prompt)
    return int(turns.failed)


async def _values(job: SavedJob, given: tuple[str, ...]) -> dict[str, str]:
    """A lone blank needs no key, and a terminal asks for whatever is missing."""
    from lathe.cli.terminal import is_interactive, read_line

    if len(given) == len(job.blanks) == 1 and not (given[0].partition("=")[0].isidentifier() and "=" in given[0]):
        return {job.blanks[0]: given[0].removeprefix(f"{job.blanks[0]}=")}
    if bare := [text for text in given if "=" not in text]:
        raise LatheError(f"Give each value as KEY=VALUE, which {bare[0]!r} is not.")
    values = {key: value for key, _, value in (text.partition("=") for text in given)}
    for blank in job.blanks:
        if blank not in values and is_interactive() and values.keys() <= {*job.blanks}:
            values[blank] = await read_line(f"{blank}: ") or ""
    return values


def _list(jobs: list[SavedJob], as_json: bool) -> None:
    if as_json:
        echo_json(
            [
                {"name": it.name, "request": it.request, "blanks": it.blanks, "folder": it.setup.workspace}
                | {"model": it.setup.model, "tools": it.setup.tools}
                for it in jobs
            ]
        )
    elif jobs:
        echo_table(["Job", "Request", "Folder"], [(it.name, it.excerpt, it.setup.workspace) for it in jobs])
    else:
        click.echo("There are no saved jobs. `lathe ask PROMPT --save NAME` saves one.", err=True)
