"""Batch inference ("For each file"): each file or row gets one short run, which fills one row of a table."""

from __future__ import annotations

import asyncio
import hashlib
import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import aclosing
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from lathe.app import App
from lathe.app.chats.run_spec import RunSpec, TurnOptions
from lathe.app.grounding.lookup import TINY_MODEL, parameters_of
from lathe.app.jobs.extraction import Extraction, as_amounts
from lathe.app.jobs.items import ItemReader
from lathe.app.jobs.schemas import Schema, described
from lathe.core.approval import Approver, nobody
from lathe.core.errors import ContextError, LatheError, ModelError, describe
from lathe.core.events import Done, Notice, Prompt
from lathe.core.messages import Attachment, Document, Text
from lathe.core.model import BlindModelError, ChoiceScorer, LanguageModel
from lathe.core.results import Table
from lathe.core.signal import Signal
from lathe.store.batches import BatchRow, BatchSpec, BatchStore
from lathe.system.threads import in_thread

AT_ONCE = 4
"""Requests in flight, which a provider or the local engine may decode as one batch."""
MOST_SAME_FAILURES = 5
"""So many answers in a row that fail alike end a run: the cause is not in the items."""
LOCAL_OPTIONS = {"temperature": 0, "max_tokens": 2048}
ANSWER = "answer"
"""The one column of a batch that has no schema."""
LONGEST_INLINE = 2000
"""In characters. A tiny model gets a shorter item as its whole message, and the request joins the cached prefix."""
FILL_IN = "Fill in the fields from this file."
EMPTY_IF_ABSENT = "Use null for a field that the attached file does not give."


class Batch:
    """One batch's rows, and the run that fills them. Get one from ``app.batches``."""

    def __init__(self, app: App, spec: BatchSpec) -> None:
        self._app = app
        self._store = BatchStore(app.database)
        self._task: asyncio.Task[None] | None = None
        self._failures: list[str] = []
        self.spec = spec
        self._set_rows(self._store.rows(spec.id))
        self.settled: set[int] = set()
        """The positions of the rows that the latest run has finished with."""
        self.reused = 0
        """How many of those kept an earlier run's answer."""
        self.problem = ""
        """What ended the latest run early."""
        self.changed: Signal[int | None] = Signal()
        """The row at this position changed or was settled. With ``None``, any may have, and so may ``running``."""

    @property
    def running(self) -> bool:
        return self._task is not None

    @property
    def fields(self) -> list[str]:
        return list(self.spec.schema["properties"]) if self.spec.schema else [ANSWER]

    @property
    def remote_host(self) -> str | None:
        """Where the items would be sent, if they would leave this machine."""
        return self._app.models.remote_host(self.spec.model)

    @property
    def done(self) -> int:
        return sum(row.values is not None for row in self.rows)

    @property
    def failed(self) -> int:
        return sum(bool(row.problem) for row in self.rows)

    @property
    def progress(self) -> str:
        return f"{self.done:,} of {len(self.rows):,} done" + f", {self.failed:,} failed" * bool(self.failed)

    @property
    def columns(self) -> list[str]:
        """``file``, then a source table's own columns, then one for each field."""
        given = [f"{name} (source)" if name in ("file", *self.fields) else name for name in self._given]
        return ["file", *given, *self.fields]

    def cells(self, row: BatchRow) -> list[Any]:
        return [row.name, *map((row.cells or {}).get, self._given), *map((row.values or {}).get, self.fields)]

    def table(self) -> Table:
        """For saving. A text column that holds only amounts becomes numbers, which a spreadsheet can add up."""
        rows = [self.cells(row) for row in self.rows]
        for at in range(-len(self.fields), 0):
            for row, value in zip(rows, as_amounts([row[at] for row in rows]), strict=True):
                row[at] = value
        return Table(self.columns, rows)

    def start(
        self,
        approver: Approver = nobody,
        *,
        agreed_host: str | None = None,
        model: LanguageModel | None = None,
        redo: bool = False,
    ) -> asyncio.Future[None]:
        """Do the items that are new, changed or failed, or with ``redo`` all of them.

        ``agreed_host`` is where the user has agreed to send them. What ends the run early becomes ``problem``.
        """
        if self.remote_host not in (None, agreed_host):
            raise LatheError(f"This would send every item to {self.remote_host}, which you have not agreed to.")
        lock = FileLock(self._app.paths.locks / f"batch-{self.spec.id}", timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise LatheError("This batch is already running.") from None

        def ended(task: asyncio.Task[None]) -> None:
            lock.release()
            failure = None if task.cancelled() else task.exception()
            self._task, self.problem = None, self._app.keychain.redact(describe(failure)) if failure else ""
            self.changed.emit(None)
            finished.set_result(None)

        finished: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self.settled, self.reused, self.problem, self._failures = set(), 0, "", []
        self._task = asyncio.create_task(self._run(approver, model, redo))
        self._task.add_done_callback(ended)
        self.changed.emit(None)
        return asyncio.shield(finished)

    async def stop(self) -> None:
        """Rows that are done stay."""
        if task := self._task:
            task.cancel()
            await asyncio.wait([task])

    def _set_rows(self, rows: list[BatchRow]) -> None:
        self.rows = rows
        self._given = list({name: None for row in rows for name in row.cells or ()})

    async def _run(self, approver: Approver, model: LanguageModel | None, redo: bool) -> None:
        app, spec = self._app, self.spec
        stored = [] if redo else await in_thread(lambda: self._store.rows(spec.id))
        earlier = [row for row in stored if row.values is not None]
        async with app.chats.temporary(app.chats.fresh_setup(workspace=spec.folder, tools=())) as chat:
            reader, by_name = ItemReader(app, chat, approver), {row.name: row for row in earlier}
            items = await reader.items(spec)
            model = model or await app.models.get(spec.model, spec.options)
            rows = [old if (old := by_name.get(it.name)) and old.cells == it.cells else it for it in items]
            await self._stored(lambda: self._store.save(spec, rows))
            self._set_rows(rows)
            self.changed.emit(None)
            waiting, done = iter(enumerate(items)), {row.digest: row for row in earlier}
            workers = [asyncio.create_task(self._work(waiting, done, reader, model)) for _ in range(AT_ONCE)]
            try:
                await asyncio.gather(*workers)
            finally:
                for worker in workers:
                    worker.cancel()
                await asyncio.wait(workers)

    async def _work(
        self,
        waiting: Iterator[tuple[int, BatchRow]],
        done: Mapping[str, BatchRow],
        reader: ItemReader,
        model: LanguageModel,
    ) -> None:
        for position, row in waiting:
            try:
                files = await reader.read(row)
            except LatheError as error:
                await self._keep(position, replace(row, problem=str(error)))
                continue
            row = replace(row, digest=hashlib.sha256(json.dumps([asdict(it) for it in files]).encode()).hexdigest())
            if same := done.get(row.digest):
                self.reused += 1
                await self._keep(position, replace(row, values=same.values, note=same.note))
                continue
            if self.rows[position].values is not None:  # what it said before the file changed no longer holds
                await self._keep(position, row)
            await self._app.models.prepare(model)  # a model that cannot load ends the run, and fails no row
            try:
                values, note = await self._ask(model, files)
            except LatheError as error:
                problem = self._app.keychain.redact(str(error))
                await self._keep(position, replace(row, problem=problem))
                self._failures.append(problem)
                if _is_model_down(error) and self._failures[-MOST_SAME_FAILURES:] == [problem] * MOST_SAME_FAILURES:
                    raise
            else:
                self._failures.clear()
                await self._keep(position, replace(row, values=values, note=note))

    async def _ask(self, model: LanguageModel, files: tuple[Attachment, ...]) -> tuple[dict[str, Any], str]:
        app, spec = self._app, self.spec
        system, prompt, extraction = spec.system, Prompt(spec.request.strip() or FILL_IN, files=files), None
        if spec.schema:
            texts = [it.text for it in files if isinstance(it, Document)]
            held = len(texts) == len(files) and await parameters_of(model) < TINY_MODEL
            source = app.keychain.redact("\n".join(texts)) if held else None
            extraction = await in_thread(lambda: Extraction.of(spec.schema or {}, source))
            rule = "" if held else EMPTY_IF_ABSENT  # told of null, a small model gives it for what is there
            if source and source.strip() and len(source) <= LONGEST_INLINE:
                system, prompt = f"{system}\n\n{prompt.text}", Prompt(_compact(source))
            system = f"{system}\n\n{described(spec.schema)}\n{rule}".strip()
        defaults = LOCAL_OPTIONS if isinstance(model, ChoiceScorer) else {}
        setup = app.chats.fresh_setup(workspace=spec.folder, tools=(), system=system, options=defaults | spec.options)
        options = TurnOptions(response_schema=extraction.schema if extraction else None)
        answer, notes = "", []
        async with aclosing(app.chats.run(RunSpec(prompt, setup, options, model))) as events:
            async for event in events:
                if isinstance(event, Text):
                    answer += event.text
                elif isinstance(event, Notice):
                    notes.append(event.text)
                elif event == Done("length"):
                    raise LatheError("The answer was cut off at the token limit.")
        return extraction.values(answer) if extraction else {ANSWER: answer.strip()}, " ".join(notes)

    async def _keep(self, position: int, row: BatchRow) -> None:
        if row != self.rows[position]:
            await self._stored(lambda: self._store.save_row(self.spec.id, position, row))
            self.rows[position] = row
        if row.values is not None or row.problem:
            self.settled.add(position)
        self.changed.emit(position)

    async def _stored(self, write: Callable[[], None]) -> None:
        """A write that has begun ends before a stop does, so that it cannot land in a later run."""
        writing = asyncio.ensure_future(in_thread(write))
        try:
            await asyncio.shield(writing)
        finally:
            await asyncio.wait([writing])


def _compact(text: str) -> str:
    """Padding costs tokens, and reading the item is most of a run's time."""
    return re.sub(r"\n+", "\n", re.sub(r"[ \t]+", " ", text))


def _is_model_down(error: LatheError) -> bool:
    return isinstance(error, ModelError) and not isinstance(error, BlindModelError | ContextError)


class Batches:
    """Makes, lists and deletes batches, and keeps one ``Batch`` object for each that is open."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._store = BatchStore(app.database)
        self._open: dict[str, Batch] = {}

    async def new(
        self,
        request: str,
        folder: Path,
        sources: Sequence[str],
        schema: Schema | None = None,
        *,
        model: str | None = None,
        by_row: bool = False,
        system: str = "",
        options: Mapping[str, Any] = {},
    ) -> Batch:
        """With the rows of an earlier batch that asked the same of the same model."""
        app = self._app
        if not (request.strip() or schema):
            raise LatheError("Give a request, or name the columns that you want.")
        if schema is not None and not schema.get("properties"):
            raise LatheError("The schema of a row must be an object with properties, one for each column.")
        if schema and "file" in schema["properties"]:
            raise LatheError("The column 'file' is always there. Give your own another name.")
        checked = app.settings.load().engine.checked(dict(options))
        name = app.models.portable_name(model) if model else app.models.default() or (await app.models.get()).name
        request, system = app.keychain.redact(request), app.keychain.redact(system)
        return self.open(
            BatchSpec(request, str(folder.resolve()), tuple(sources), name, schema, by_row, system, checked)
        )

    def open(self, spec: BatchSpec) -> Batch:
        if spec.id not in self._open:
            self._open[spec.id] = Batch(self._app, spec)
        return self._open[spec.id]

    def recent(self) -> list[BatchSpec]:
        return self._store.specs()

    async def delete(self, spec: BatchSpec) -> None:
        if batch := self._open.pop(spec.id, None):
            await batch.stop()
        self._store.delete(spec.id)

    async def close(self) -> None:
        for batch in self._open.values():
            await batch.stop()
