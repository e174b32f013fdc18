"""``lathe logs``: reading and erasing the audit log of tool calls."""

from __future__ import annotations

import datetime
import json
import time
from itertools import islice
from typing import TYPE_CHECKING

import click

from lathe.cli.support import echo_table, json_option, with_app

if TYPE_CHECKING:
    from lathe.app import App
    from lathe.store.log import Filter, LogEntry, Outcome

SHOWN = 50


@click.command("logs")
@click.option("-q", "--search", default="", metavar="WORDS", help="Only calls that mention each of these.")
@click.option("-T", "--tool", metavar="NAME", help="Only calls to this tool.")
@click.option("--chat", metavar="ID", help="Only this chat's calls.")
@click.option("--outcome", type=click.Choice(["ok", "failed", "denied", "unfinished"]))
@click.option("--since", type=click.DateTime(), metavar="DATE", help="Such as 2026-03-01, in local time.")
@click.option("-n", "--count", type=click.IntRange(0, 10**9), help=f"The latest this many; 0 for all. [table: {SHOWN}]")
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@click.option("--erase", is_flag=True, help="Erase the calls that the filters choose, for good.")
@click.option("--erase-deleted-chats", is_flag=True, help="Erase deleted chats and their calls now, not in a day.")
@click.option("--yes", is_flag=True, help="Erase without asking.")
@with_app
async def command(
    app: App,
    search: str,
    tool: str | None,
    chat: str | None,
    outcome: Outcome | None,
    since: datetime.datetime | None,
    count: int | None,
    as_json: bool,
    as_csv: bool,
    erase: bool,
    erase_deleted_chats: bool,
    yes: bool,
) -> None:
    """Show tool calls, oldest first, with their results and who decided."""
    from lathe.store.log import Filter, to_csv, to_json_list

    if as_json and as_csv:
        raise click.UsageError("Give --json or --csv, not both.")
    wanted = Filter(search, tool, chat, outcome, since)
    if erase or erase_deleted_chats:
        if as_json or as_csv or count is not None:
            raise click.UsageError("Erasing takes no --json, --csv or --count.")
        if erase_deleted_chats and (erase or wanted != Filter()):
            raise click.UsageError("--erase-deleted-chats takes no filters, and no --erase.")
        if erase:
            _erase_calls(app, wanted, yes)
        else:
            _erase_deleted_chats(app, yes)
        return
    if count is None and not (as_json or as_csv):
        count = SHOWN
    entries = list(islice(app.log.entries(wanted), count or None))[::-1]
    if as_json or as_csv:
        click.echo((to_json_list if as_json else to_csv)(entries).encode(), nl=False)
    elif entries:
        echo_table(["When", "Chat", "Tool", "Arguments", "Outcome", "Result", "Took", "Decided by"], map(_row, entries))
    else:
        click.echo("No calls.", err=True)


def _erase_calls(app: App, wanted: Filter, sure: bool) -> None:
    if not sure and (count := app.log.count(wanted)):
        click.confirm(f"Erase {count:,} of the log's calls, for good?", abort=True, err=True)
    click.echo(f"Erased {app.log.erase(wanted):,} of the log's calls.")


def _erase_deleted_chats(app: App, sure: bool) -> None:
    from lathe.store.chats import ChatStore

    if not sure:
        click.confirm("Erase every deleted chat and its calls, for good?", abort=True, err=True)
    ChatStore(app.database).purge(time.time())
    app.log.expire()
    click.echo("Erased the deleted chats.")


def _row(entry: LogEntry) -> list[str]:
    cells = [
        f"{entry.time:%Y-%m-%d %H:%M:%S}",
        entry.chat_title or entry.chat,
        entry.tool,
        json.dumps(entry.arguments, ensure_ascii=False),
        entry.outcome,
        entry.result.text if entry.result else "",
        "" if entry.seconds is None else f"{entry.seconds:.2f} s",
        entry.by or "",
    ]
    lines = (" ".join(cell.split()) for cell in cells)
    return [line if len(line) <= 80 else f"{line[:79]}…" for line in lines]
