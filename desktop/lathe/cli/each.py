"""``lathe ask --each``: running a batch in the terminal, and printing its rows as they are done."""

import sys
from pathlib import Path
from typing import Literal

import click

from lathe.app.jobs.batches import ANSWER, Batch
from lathe.app.jobs.items import find_files
from lathe.cli.turns import json_line
from lathe.core.approval import Approver, one_line
from lathe.core.errors import LatheError
from lathe.core.escaping import printable
from lathe.core.results import Table
from lathe.store.batches import BatchRow
from lathe.system.atomic import write_atomically
from lathe.tables.export import csv_text, table_bytes

RowFormat = Literal["text", "json", "csv"]


async def run_batch(batch: Batch, approver: Approver, form: RowFormat, output: Path | None, *, redo: bool) -> bool:
    """Whether every item was done. With ``output``, the table goes to that file in place of standard output."""
    if output:
        table_bytes(Table([], []), output.name)  # a wrong name is refused before the work, not after
        if not output.absolute().parent.is_dir():
            raise LatheError(f"There is no folder {output.parent}.")
        if output.exists() and any(it.exists() and it.samefile(output) for it in find_files(batch.spec)):
            raise LatheError(f"{output} is one of the files to read, so the table must be saved elsewhere.")
    if host := batch.remote_host:  # naming the files is the user's choice to send them, as with -a
        _aside(f"Each item is sent to {host}.")
    printer = _RowPrinter(batch, None if output else form)
    disconnect = batch.changed.connect(printer.changed)
    try:
        await batch.start(approver, agreed_host=host, redo=redo)
    finally:
        disconnect()
        printer.clear_progress()
    if output and batch.done:
        write_atomically(output, table_bytes(batch.table(), output.name))
    if batch.problem:
        raise LatheError(batch.problem)
    kept = f" {batch.reused:,} had not changed, and kept their answers." * bool(batch.reused)
    _aside(f"{batch.progress}.{kept}" + " The same command tries the rest again." * bool(batch.failed))
    return not batch.failed


class _RowPrinter:
    """Rows end in any order, and are printed in the table's."""

    def __init__(self, batch: Batch, form: RowFormat | None) -> None:
        self._batch, self._form = batch, form
        self._next = 0

    def changed(self, _: int | None) -> None:
        batch = self._batch
        self.clear_progress()
        while self._next in batch.settled:
            self._print(batch.rows[self._next])
            self._next += 1
        if sys.stderr.isatty() and batch.running:
            click.secho(f"{len(batch.settled):,} of {len(batch.rows):,}", nl=False, err=True, dim=True)

    def clear_progress(self) -> None:
        if sys.stderr.isatty():
            click.echo("\r\x1b[K", nl=False, err=True)

    def _print(self, row: BatchRow) -> None:
        columns, cells = self._batch.columns, self._batch.cells(row)
        if remark := row.problem or row.note:
            _aside(one_line(f"{row.name}: {remark}"))
        if self._form == "csv":
            text = csv_text([columns, cells] if self._next == 0 else [cells])
            click.echo(printable(text) if sys.stdout.isatty() else text.encode(errors="replace"), nl=False)
        elif self._form == "json":
            click.echo(
                json_line(dict(zip(columns, cells, strict=True)) | ({"error": row.problem} if row.problem else {}))
            )
        elif self._form == "text" and row.values:
            click.echo(printable(f"{one_line(row.name)}: {row.values[ANSWER]}"))


def _aside(text: str) -> None:
    click.secho(printable(text), err=True, dim=True)
